// Package report writes one self-contained HTML page for a run or for a grid. The page loads
// nothing, and needs its script only to sort tables and to search the map.
package report

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/table"
	"example.com/kge/pipeline"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Options says how to report.
type Options struct {
	// Split is what a run is ranked on. If it is empty, that is the split that the run was first
	// ranked on. A grid has its own.
	Split pipeline.Split
	// Threads is 0 for all cores.
	Threads int
}

// Page is a report that is ready to be written.
type Page struct {
	Title, Subtitle string
	tiles           []tile
	sections        []section
}

// tile is a headline figure.
type tile struct{ Name, Value, Detail string }

type section struct {
	Title, Text string
	Blocks      []block
}

// block has one of its fields set.
type block struct {
	Charts []chart
	Table  *table.Table
	// Folded is a table that opens on a click.
	Folded *table.Table
	Map    *entityMap
	List   []string
}

// New reports on the run or the grid in a folder.
func New(ctx context.Context, dir string, o Options) (*Page, error) {
	if grid.IsFolder(dir) {
		return ofGrid(ctx, dir, o)
	}
	return ofRun(ctx, dir, o)
}

// add appends a section, without its empty blocks.
func (p *Page) add(title, text string, blocks ...block) {
	s := section{Title: title, Text: text}
	for _, b := range blocks {
		hasRows := func(t *table.Table) bool { return t != nil && len(t.Groups) > 0 && len(t.Groups[0]) > 0 }
		if len(b.Charts) > 0 || hasRows(b.Table) || hasRows(b.Folded) || b.Map != nil || len(b.List) > 0 {
			s.Blocks = append(s.Blocks, b)
		}
	}
	p.sections = append(p.sections, s)
}

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	// The policy lets the page's own script run, and nothing else run or load.
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		*Page
		Tiles    []tile
		Sections []section
		Policy   string
		Style    template.CSS
		Script   template.JS
	}{
		p, p.tiles, p.sections,
		fmt.Sprintf("default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'", base64.StdEncoding.EncodeToString(digest[:])),
		template.CSS(style), template.JS(script),
	})
}
