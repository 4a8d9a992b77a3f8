package datasets

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/ingest"
	"example.com/kge/rdf"
)

// syntax is a format in which one file holds a graph.
type syntax struct {
	name, extension string
	write           func(io.Writer, *graph.Graph) error
}

var syntaxes = []syntax{{"tsv", ".tsv", WriteTSV}, {"ntriples", ".nt", rdf.WriteNTriples}, {"turtle", ".ttl", rdf.WriteTurtle}}

// FileFormats lists the formats that [WriteGraph] takes.
func FileFormats() (names []string) {
	for _, s := range syntaxes {
		names = append(names, s.name)
	}
	return names
}

// FolderFormats lists the formats that [WriteFolder] takes: those of files, and the layouts of other tools.
func FolderFormats() []string {
	names := FileFormats()
	for _, y := range layouts {
		names = append(names, y.name)
	}
	return names
}

// FormatOfOutput returns the one of [FileFormats] that a file's extension stands for, or "".
func FormatOfOutput(path string) string {
	for _, s := range syntaxes {
		if strings.EqualFold(filepath.Ext(path), s.extension) {
			return s.name
		}
	}
	return ""
}

func syntaxNamed(format string) (syntax, error) {
	if i := slices.Index(FileFormats(), format); i >= 0 {
		return syntaxes[i], nil
	}
	return syntax{}, fmt.Errorf("cannot write the format %q", format)
}

// WriteTSV writes a graph's triples as rows of labels, in their order and without a header. A label
// with a tab or a line break is an error.
func WriteTSV(w io.Writer, g *graph.Graph) error {
	out := bufio.NewWriterSize(w, 1<<16)
	checked := make([]bool, g.Terms.Len())
	for _, t := range g.Triples {
		row := out.AvailableBuffer()
		for _, id := range [...]graph.ID{t.Head, t.Relation, t.Tail} {
			label := g.Terms.Text(id)
			if !checked[id] && strings.ContainsAny(label, "\t\r\n") {
				return fmt.Errorf("a table cannot hold %s, which has a tab or a line break; write RDF instead", ingest.Excerpt(label))
			}
			checked[id], row = true, append(append(row, label...), '\t')
		}
		row[len(row)-1] = '\n'
		if _, err := out.Write(row); err != nil {
			return err
		}
	}
	return out.Flush()
}

// WriteGraph writes a graph in one of [FileFormats]. The notes say what the format could not keep.
func WriteGraph(w io.Writer, g *graph.Graph, format string) (notes []string, err error) {
	s, err := syntaxNamed(format)
	if err != nil {
		return nil, err
	}
	g, notes = s.fit(g)
	return notes, s.write(w, g)
}

// fit returns the part of a graph that the syntax can hold.
func (s syntax) fit(g *graph.Graph) (_ *graph.Graph, notes []string) {
	if s.name != "tsv" {
		used := make([]bool, g.Terms.Len())
		for _, t := range g.Triples {
			used[t.Head], used[t.Relation], used[t.Tail] = true, true, true
		}
		for id := range graph.ID(len(used)) {
			if used[id] && g.Terms.Kind(id) == graph.Name && !rdf.IsIRI(g.Terms.Text(id)) {
				return g, []string{"labels that are no IRIs are written as in " + string(rdf.AppendTerm(nil, g.Terms, id))}
			}
		}
		return g, nil
	}
	// A table would give literals back as entities.
	hasLiteral := func(t graph.Triple) bool { return g.Terms.Kind(t.Tail) == graph.Literal }
	if n := countMatches(g.Triples, hasLiteral); n > 0 {
		fitted := &graph.Graph{Terms: g.Terms, Triples: slices.DeleteFunc(slices.Clone(g.Triples), hasLiteral)}
		return fitted, []string{"left out " + count(n, "literal") + ", which tables do not hold"}
	}
	return g, nil
}

// outputFile is a file that is yet to be written.
type outputFile struct {
	name string
	fill func(io.Writer) error
}

// WriteFolder writes the splits in one of [FolderFormats], to a folder that must be new or empty.
// The format "" is the plainest that loses nothing. The notes say what the format could not keep.
// Background and SchemaFacts go with train.
func WriteFolder(path string, d *graph.Splits, format string) (notes []string, err error) {
	var files []outputFile
	if i := slices.IndexFunc(layouts, func(y layout) bool { return y.name == format }); i >= 0 {
		files, notes, err = layouts[i].files(d, filepath.Base(path))
	} else {
		files, notes, err = splitFiles(d, format)
	}
	if err != nil {
		return nil, err
	}
	if err := CheckNewFolder(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	// Train is the first file and is written last, so that a folder left unfinished cannot be loaded.
	var all []atomicfile.File
	for _, f := range slices.Backward(files) {
		all = append(all, atomicfile.File{Path: filepath.Join(path, f.name), Fill: f.fill})
	}
	if err := atomicfile.WriteAll(all...); err != nil {
		return nil, err
	}
	return notes, nil
}

// CheckNewFolder reports whether [WriteFolder] would refuse a path.
func CheckNewFolder(path string) error {
	isKept := func(entry os.DirEntry) bool { return !atomicfile.IsLeftover(entry.Name()) }
	if entries, err := os.ReadDir(path); slices.ContainsFunc(entries, isKept) || err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s exists; choose a new or empty folder", path)
	}
	return nil
}

func splitFiles(d *graph.Splits, format string) (files []outputFile, notes []string, err error) {
	if format == "" {
		format = "tsv"
		for id := range graph.ID(d.Terms.Len()) {
			if d.Terms.Kind(id) != graph.Name {
				format = "ntriples"
			}
		}
	}
	s, err := syntaxNamed(format)
	if err != nil {
		return nil, nil, err
	}
	for _, list := range []struct {
		stem              string
		facts, background []graph.Triple
	}{
		{"train", slices.Concat(d.Train, d.SchemaFacts), d.Background}, {"valid", d.Valid, nil}, {"test", d.Test, nil},
		{"valid_negatives", d.ValidFalse, nil}, {"test_negatives", d.TestFalse, nil},
	} {
		g := &graph.Graph{Terms: d.Terms}
		for _, t := range list.facts {
			g.Triples = append(g.Triples, d.AsTerms(t))
		}
		if g.Triples = append(g.Triples, list.background...); list.stem == "train" {
			g, notes = s.fit(g)
		}
		if len(g.Triples) > 0 {
			files = append(files, outputFile{list.stem + s.extension, func(w io.Writer) error { return s.write(w, g) }})
		}
	}
	return files, notes, nil
}
