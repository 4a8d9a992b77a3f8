package run

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
)

// ExportNumPy writes each table to dir as NAME.npy, and the rows' labels as entities.txt and
// relations.txt. It returns their paths. Unless replace is set, none of them may exist.
func ExportNumPy(dir string, e *embed.Embedding, splits *graph.Splits, replace bool) (paths []string, err error) {
	var writers []func(io.Writer) error
	add := func(name string, write func(io.Writer) error) {
		paths, writers = append(paths, filepath.Join(dir, name)), append(writers, write)
	}
	for _, t := range e.Tables {
		add(t.Name+".npy", func(w io.Writer) error { return writeNumPy(w, t) })
	}
	add("entities.txt", func(w io.Writer) error { return writeLabels(w, splits.Terms, splits.Entities, "") })
	add("relations.txt", func(w io.Writer) error {
		if err := writeLabels(w, splits.Terms, splits.Relations, ""); err != nil || !e.Config.Reciprocal {
			return err
		}
		return writeLabels(w, splits.Terms, splits.Relations, "^")
	})
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil && !replace {
			return nil, fmt.Errorf("%s exists; choose another folder, or replace it with --force", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for i, path := range paths {
		if err := atomicfile.Write(path, writers[i]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// writeNumPy writes version 1.0 of the format, streaming the table without a copy of it.
func writeNumPy(w io.Writer, t *embed.Table) error {
	kind, shape := "<f4", t.Shape()
	if t.Complex {
		kind, shape[len(shape)-1] = "<c8", t.Width/2
	}
	sizes := strings.NewReplacer("[", "(", " ", ", ", "]", ")").Replace(fmt.Sprint(shape))
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", kind, sizes)
	const magic = "\x93NUMPY\x01\x00"
	header += strings.Repeat(" ", -(len(magic)+2+len(header)+1)&63) + "\n"
	w.Write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...))
	for piece := range pieces(t) {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// writeLabels writes one label a line, so a line break in a label is written as \n or \r.
func writeLabels(w io.Writer, terms *graph.Dict, ids []graph.ID, prefix string) error {
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`)
	for _, id := range ids {
		if _, err := fmt.Fprintf(w, "%s%s\n", prefix, oneLine.Replace(terms.Text(id))); err != nil {
			return err
		}
	}
	return nil
}
