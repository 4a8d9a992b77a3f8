package datasets

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// Names holds a readable name for some terms of a dictionary. Its zero value has none.
type Names struct {
	// The name of term i ends at Ends[i] in Text, and starts where that of the term before it ends.
	Ends []uint32
	Text []byte
}

// Of returns the name of a term, or "".
func (n Names) Of(term graph.ID) string {
	if int(term) >= len(n.Ends) {
		return ""
	}
	name := n.Text[:n.Ends[term]]
	if term > 0 {
		name = name[n.Ends[term-1]:]
	}
	return unsafe.String(unsafe.SliceData(name), len(name))
}

// Valid reports whether the two lists fit each other.
func (n Names) Valid() bool {
	return len(n.Ends) == 0 || slices.IsSorted(n.Ends) && int(n.Ends[len(n.Ends)-1]) == len(n.Text)
}

// Renumbered returns the names of one dictionary's terms for those of another.
func (n Names) Renumbered(from, to *graph.Dict) (names Names) {
	if len(n.Text) == 0 {
		return Names{}
	}
	for term := range graph.ID(to.Len()) {
		if was, ok := from.Lookup(to.Kind(term), to.Text(term)); ok {
			names.Text = append(names.Text, n.Of(was)...)
		}
		names.Ends = append(names.Ends, uint32(len(names.Text)))
	}
	return names
}

// namesBeside returns the path of the names file that lies in a folder, or beside a file, or "".
func namesBeside(source string) string {
	stems := []string{"names"}
	if info, err := os.Stat(source); err != nil {
		return ""
	} else if !info.IsDir() {
		source, stems = filepath.Dir(source), []string{stemOf(source) + ".names", "names"}
	}
	dir, _ := listFolder(source) // a folder that cannot be listed offers no names
	for _, stem := range stems {
		for _, name := range dir.matching(stem) {
			if slices.Contains([]string{".tsv", ".csv", ".txt"}, extension(name)) {
				return filepath.Join(source, name)
			}
		}
	}
	return ""
}

// ReadNames reads a table whose rows hold a label and its name, and returns how many of the
// terms it names. Rows of other labels are passed over, and so is a title or a header. Of two names
// for one label, the first counts.
func ReadNames(path string, terms *graph.Dict, o ReadOptions) (names Names, named int, err error) {
	type span struct{ from, to uint32 }
	var text []byte
	spans := make([]span, terms.Len())
	err = withText(file{path: path}, func(in *bufio.Reader) error {
		return eachNameRow(in, path, terms, o, func(label, name []byte) error {
			term, known := lookupLabel(terms, label)
			switch {
			case !known || spans[term].to > 0:
				return nil
			case !utf8.Valid(name):
				return fmt.Errorf("the name %s is not UTF-8; name the file's encoding, as in --encoding windows-1252", ingest.Excerpt(name))
			case len(text)+len(name) > math.MaxInt32:
				return fmt.Errorf("its names take more than 2 GB")
			}
			spans[term], text = span{uint32(len(text)), uint32(len(text) + len(name))}, append(text, name...)
			named++
			return nil
		})
	})
	if err != nil || named == 0 {
		return Names{}, 0, err
	}
	names = Names{make([]uint32, len(spans)), make([]byte, 0, len(text))}
	for term, s := range spans {
		names.Text = append(names.Text, text[s.from:s.to]...)
		names.Ends[term] = uint32(len(names.Text))
	}
	return names, named, nil
}

// lookupLabel also finds an IRI that is written in angle brackets.
func lookupLabel(terms *graph.Dict, label []byte) (graph.ID, bool) {
	term, known := terms.Lookup(graph.Name, string(label))
	if !known && len(label) > 2 && label[0] == '<' && label[len(label)-1] == '>' {
		return terms.Lookup(graph.Name, string(label[1:len(label)-1]))
	}
	return term, known
}

func eachNameRow(in *bufio.Reader, path string, terms *graph.Dict, o ReadOptions, visit func(label, name []byte) error) error {
	if from, _ := encodingNamed(o.Encoding); from != nil {
		in = bufio.NewReaderSize(from.NewDecoder().Reader(in), ingest.SampleSize)
	}
	sample, err := ingest.Peek(in, ingest.SampleSize)
	if err != nil {
		return err
	}
	d := findNamesShape(sampleLines(sample), extension(path) == ".csv", terms)
	row := func(fields [][]byte) error {
		if fields = tidy(fields); len(fields) <= max(d.label, d.name) || len(fields[d.name]) == 0 {
			return nil
		} else if d.separator == ' ' {
			return visit(fields[0], bytes.Join(fields[1:], []byte(" ")))
		}
		return visit(fields[d.label], fields[d.name])
	}
	var fields [][]byte
	if d.quoted {
		text := &csvText{blocks: ingest.NewBlocks(in)}
		for records := d.csvReader(text); ; text.recordSize = 0 {
			record, err := records.Read()
			if err == io.EOF {
				return nil
			} else if bad, ok := err.(*csv.ParseError); ok {
				return &ingest.SyntaxError{Line: bad.StartLine, Message: "a quote is out of place; a field that holds one must be in quotes, with its own doubled"}
			} else if err != nil {
				return err
			}
			fields = asFields(fields[:0], record)
			if err := row(fields); err != nil {
				return err
			}
		}
	}
	return ingest.EachBlock(in, func(block *ingest.Block) error {
		for line := range bytes.SplitSeq(block.Text, []byte{block.End}) {
			fields = d.split(fields[:0], line)
			if err := row(fields); err != nil {
				return err
			}
		}
		return nil
	})
}

// namesShape says how the rows of a names file are split, and which columns count.
type namesShape struct {
	dialect
	label, name int
}

// findNamesShape takes the dialect and the column that show the most known labels. The names are in
// the column that a header calls so, or else in the next one, or else in the one before.
func findNamesShape(lines []string, isCSV bool, terms *graph.Dict) namesShape {
	candidates := []dialect{{separator: '\t'}, {'\t', true}, {',', true}, {';', true}, {'|', true}, {separator: ' '}}
	best, most := namesShape{candidates[0], 0, 1}, 0
	if isCSV {
		best.dialect, candidates = candidates[2], candidates[1:]
	}
	for _, d := range candidates {
		var found [4]int // by column
		titled, width := -1, 0
		for _, line := range lines {
			row, before := d.row(line), found
			for column := 0; column < min(len(row), len(found)) && len(row) > 1; column++ {
				if _, known := lookupLabel(terms, []byte(row[column])); known && (column == 0 || d.separator != ' ') {
					found[column]++
				}
			}
			if found != before {
				width = max(width, len(row))
			} else if width == 0 && len(row) > 1 && titled < 0 && d.separator != ' ' {
				titled = slices.IndexFunc(row, func(field string) bool { return strings.EqualFold(field, "name") })
			}
		}
		label := slices.Index(found[:], slices.Max(found[:]))
		if found[label] <= most {
			continue
		}
		if best, most = (namesShape{d, label, label + 1}), found[label]; titled >= 0 && titled != label {
			best.name = titled
		} else if best.name == width {
			best.name = label - 1
		}
	}
	return best
}

// readNames reads the names file beside the source, if there is one. Since nobody asked for that
// file by name, a fault in it is a note.
func (l *loader) readNames(d *Dataset) {
	path := namesBeside(l.source)
	if path == "" || path == filepath.Clean(l.source) {
		return
	}
	names, named, err := ReadNames(path, l.terms, l.options.ReadOptions)
	if d.Names = names; err != nil {
		l.notef("read no names: %v", err)
	} else if named == 0 {
		l.notef("read no names: no row of %s has one of the graph's labels and a name", filepath.Base(path))
	} else {
		l.notef("read %s from %s", count(named, "name"), filepath.Base(path))
	}
}
