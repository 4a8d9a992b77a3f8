package datasets

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// files plans a folder in this layout. Its ids are the rows of d. The writers leave errors to atomicfile.
func (y layout) files(d *graph.Splits, name string) (files []outputFile, notes []string, err error) {
	for _, id := range slices.Concat(d.Entities, d.Relations) {
		if label := d.Terms.Text(id); y.name == "kb2e" && strings.Contains(label, " ") {
			return nil, nil, fmt.Errorf("KB2E would cut the label %s at its space; write the layout openke, which has ids", ingest.Excerpt(label))
		}
	}
	if n := len(d.Background); n > 0 {
		notes = append(notes, "left out "+count(n, "triple")+" that are not embedded, since the layout holds only facts")
	}
	if n := len(d.ValidFalse) + len(d.TestFalse); n > 0 {
		notes = append(notes, "left out "+count(n, "false triple")+", since the layout holds only true ones")
	}
	lists := [splits][]graph.Triple{slices.Concat(d.Train, d.SchemaFacts), d.Valid, d.Test}
	for s, triples := range lists {
		files = append(files, outputFile{split(s).String() + y.splitSuffix, y.splitWriter(d, triples)})
	}
	files = append(files, outputFile{y.entities, y.mapWriter(d.Terms, d.Entities)}, outputFile{y.relations, y.mapWriter(d.Terms, d.Relations)})
	switch y.name {
	case "openke":
		files = append(files, outputFile{"type_constrain.txt", typeConstraints(len(d.Relations), lists)})
	case "libkge":
		files = append(files, outputFile{"dataset.yaml", libKGEManifest(d, name, lists)})
	}
	return files, notes, nil
}

func (y layout) splitWriter(d *graph.Splits, triples []graph.Triple) func(io.Writer) error {
	return func(w io.Writer) error {
		if y.counted {
			fmt.Fprintln(w, len(triples))
		}
		var row []byte
		field := func(id graph.ID, label func(graph.ID) string) {
			if y.ids {
				row = strconv.AppendUint(row, uint64(id), 10)
			} else {
				row = append(row, label(id)...)
			}
			row = append(row, y.separator)
		}
		for _, t := range triples {
			row = row[:0]
			if field(t.Head, d.Entity); y.tailFirst {
				field(t.Tail, d.Entity)
				field(t.Relation, d.Relation)
			} else {
				field(t.Relation, d.Relation)
				field(t.Tail, d.Entity)
			}
			row[len(row)-1] = '\n'
			w.Write(row)
		}
		return nil
	}
}

func (y layout) mapWriter(terms *graph.Dict, rows []graph.ID) func(io.Writer) error {
	return func(w io.Writer) error {
		if y.counted {
			fmt.Fprintln(w, len(rows))
		}
		for row, id := range rows {
			if y.idFirst {
				fmt.Fprintf(w, "%d\t%s\n", row, terms.Text(id))
			} else {
				fmt.Fprintf(w, "%s\t%d\n", terms.Text(id), row)
			}
		}
		return nil
	}
}

// typeConstraints lists the heads and then the tails that each relation has in any split, which
// OpenKE's tester wants to find.
func typeConstraints(relations int, lists [splits][]graph.Triple) func(io.Writer) error {
	return func(w io.Writer) error {
		ends := make([][2][]graph.ID, relations)
		for _, t := range slices.Concat(lists[:]...) {
			of := &ends[t.Relation]
			of[0], of[1] = append(of[0], t.Head), append(of[1], t.Tail)
		}
		fmt.Fprintln(w, relations)
		for relation, sides := range ends {
			for _, entities := range sides {
				slices.Sort(entities)
				entities = slices.Compact(entities)
				fmt.Fprintf(w, "%d\t%d", relation, len(entities))
				for _, entity := range entities {
					fmt.Fprintf(w, "\t%d", entity)
				}
				fmt.Fprintln(w)
			}
		}
		return nil
	}
}

func libKGEManifest(d *graph.Splits, name string, lists [splits][]graph.Triple) func(io.Writer) error {
	return func(w io.Writer) error {
		fmt.Fprintf(w, "dataset:\n  name: %q\n  num_entities: %d\n  num_relations: %d\n", name, len(d.Entities), len(d.Relations))
		for _, file := range []string{"entity_ids", "relation_ids"} {
			fmt.Fprintf(w, "  files.%[1]s.filename: %[1]s.del\n  files.%[1]s.type: map\n", file)
		}
		for s, triples := range lists {
			fmt.Fprintf(w, "  files.%[1]s.filename: %[1]s.del\n  files.%[1]s.size: %[2]d\n  files.%[1]s.split_type: %[1]s\n  files.%[1]s.type: triples\n", split(s), len(triples))
		}
		return nil
	}
}
