package datasets

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// labelMap is a file that numbers labels. Its row i has the label and the id that are number i in the two dictionaries.
type labelMap struct {
	name        string
	labels, ids *graph.Dict
}

// decoder returns a function that replaces a term of from, which is an id, by its label in to.
func (m *labelMap) decoder(from, to *graph.Dict) func(*graph.ID) error {
	decoded := make([]graph.ID, from.Len()) // plus one
	return func(term *graph.ID) error {
		if decoded[*term] == 0 {
			row, ok := m.ids.Lookup(graph.Name, from.Text(*term))
			if !ok {
				return fmt.Errorf("%s has no id %s; are the files of one graph, and the columns in their usual order?", m.name, ingest.Excerpt(from.Text(*term)))
			}
			decoded[*term] = to.Intern(graph.Name, m.labels.Text(row)) + 1
		}
		*term = decoded[*term] - 1
		return nil
	}
}

func readLabelMap(dir folder, name string, idFirst bool) (*labelMap, error) {
	path := dir.named(name)
	if path == "" {
		return nil, fmt.Errorf("%s has no %s, which gives the ids their labels", dir.path, name)
	}
	m := &labelMap{name, graph.NewDict(), graph.NewDict()}
	return m, withText(file{path: path}, func(in *bufio.Reader) error { return m.read(in, idFirst) })
}

func (m *labelMap) read(in io.Reader, idFirst bool) error {
	return ingest.EachBlock(in, func(block *ingest.Block) error {
		number := block.Line
		for line := range bytes.SplitSeq(block.Text, []byte{block.End}) {
			if fault := m.add(bytes.Trim(line, " \t\r"), idFirst, number == 1); fault != nil {
				fault.Line = number
				return fault
			}
			number++
		}
		return nil
	})
}

func (m *labelMap) add(line []byte, idFirst, mayBeCount bool) *ingest.SyntaxError {
	cut := bytes.LastIndexAny(line, " \t")
	if idFirst {
		cut = bytes.IndexAny(line, " \t")
	}
	if len(line) == 0 || cut < 0 && mayBeCount {
		return nil
	}
	label, id := bytes.Trim(line[:max(cut, 0)], " \t"), bytes.Trim(line[cut+1:], " \t")
	if idFirst {
		label, id = id, label
	}
	if _, err := strconv.ParseUint(string(id), 10, 64); err != nil || cut < 0 {
		return ingest.Faultf("expected a label and its id, found %s", ingest.Excerpt(line))
	}
	if row := graph.ID(m.ids.Len()); m.ids.InternBytes(graph.Name, id) != row || m.labels.InternBytes(graph.Name, label) != row {
		return ingest.Faultf("the label %s or the id %s is listed twice", ingest.Excerpt(label), id)
	}
	return checkLabel(label, labelRole)
}

// locate finds the column of a table that holds this map's relations, and whether it holds their
// ids. Where both the second and the third could, the usual order of the layout stands.
func (m *labelMap) locate(f file, usuallyLast bool) (ids, last bool, err error) {
	candidates := []int{1, 2}
	if usuallyLast {
		candidates = []int{2, 1}
	}
	err = withText(f, func(in *bufio.Reader) error {
		sample, err := ingest.Peek(in, ingest.SampleSize)
		if err != nil {
			return err
		}
		lines := sampleLines(sample)
		d, err := findDialect(lines, f.Format, extension(f.path))
		best := 0
		for _, known := range []*graph.Dict{m.labels, m.ids} {
			for _, column := range candidates {
				found := 0
				for _, line := range lines {
					if row := d.row(line); len(row) >= 3 {
						if _, ok := known.Lookup(graph.Name, row[column]); ok {
							found++
						}
					}
				}
				if found > best {
					best, ids, last = found, known == m.ids, column == 2
				}
			}
		}
		if err == nil && best == 0 && f.Columns == "" {
			return fmt.Errorf("neither its second nor its third column holds the relations of %s; give the order with --columns", m.name)
		}
		return err
	})
	return ids, last, err
}
