// Package table writes tables of results as Markdown and as LaTeX. Whatever a cell holds stays text.
package table

import (
	"strings"
	"unicode"
)

// Document is a titled series of tables.
type Document struct {
	Title  string
	Tables []Table
	// Notes are paragraphs that follow the tables.
	Notes []string
}

// Table is a table whose first TextColumns hold text, and whose others hold numbers.
type Table struct {
	Title, Caption string
	Header         []string
	TextColumns    int
	// Groups are runs of rows, with a rule between them.
	Groups [][]Row
}

// Row is a line of a table. One that is Quoted holds the figures of others.
type Row struct {
	Cells  []Cell
	Quoted bool
}

// Cell is some text, or a number with its spread.
type Cell struct {
	Text, Spread string
	Best         bool
}

// TextRow returns a row of plain cells.
func TextRow(texts ...string) (row Row) {
	for _, text := range texts {
		row.Cells = append(row.Cells, Cell{Text: text})
	}
	return row
}

// String returns the cell as plain text on one line.
func (c Cell) String() string {
	if c.Spread == "" {
		return oneLine(c.Text)
	}
	return c.Text + " ± " + c.Spread
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text)
}
