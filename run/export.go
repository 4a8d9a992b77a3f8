package run

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
)

// ExportNumPy writes each table to dir as NAME.npy, and the rows' labels as entities.txt and
// relations.txt. It returns their paths. Unless replace is set, none of them may exist.
func ExportNumPy(dir string, e *embed.Embedding, splits *graph.Splits, replace bool) (paths []string, err error) {
	x := export{dir: dir, extension: ".npy"}
	for _, t := range e.Tables {
		x.add(t.Name+x.extension, func(w io.Writer) error { return writeNumPy(w, t) })
	}
	x.add("entities.txt", func(w io.Writer) error { return writeLabels(w, splits.Terms, splits.Entities, "") })
	x.add("relations.txt", func(w io.Writer) error {
		if err := writeLabels(w, splits.Terms, splits.Relations, ""); err != nil || !e.Config.Reciprocal {
			return err
		}
		return writeLabels(w, splits.Terms, splits.Relations, inverseMark)
	})
	return x.write(replace)
}

// inverseMark stands before the label of a relation's inverse.
const inverseMark = "^"

// export is the files of one format, yet to be written.
type export struct {
	dir, extension string
	names          []string
	writers        []func(io.Writer) error
}

func (x *export) add(name string, write func(io.Writer) error) {
	x.names, x.writers = append(x.names, name), append(x.writers, write)
}

// write also removes what an earlier export in this format had and this one lacks, since it would
// pass for part of this model. A hidden file lists the names, so that no file of the user's goes.
func (x *export) write(replace bool) (paths []string, err error) {
	earlier := false
	for _, name := range x.names {
		path := filepath.Join(x.dir, name)
		if _, err := os.Lstat(path); err == nil && !replace {
			return nil, fmt.Errorf("%s exists; choose another folder, or replace it with --force", path)
		} else if err == nil {
			earlier = true
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(x.dir, 0o777); err != nil {
		return nil, err
	}
	list := filepath.Join(x.dir, ".kge-export"+x.extension+".list")
	listed, err := os.ReadFile(list)
	if err != nil && x.extension == ".npy" {
		listed = []byte("normals.npy projections.npy") // an export without a list can have these
	}
	var files []atomicfile.File
	for i, path := range paths {
		files = append(files, atomicfile.File{Path: path, Fill: x.writers[i]})
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return nil, err
	}
	for name := range strings.FieldsSeq(string(listed)) {
		if earlier && filepath.Base(name) == name && !slices.Contains(x.names, name) {
			if err := os.Remove(filepath.Join(x.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return paths, atomicfile.WriteBytes(list, []byte(strings.Join(x.names, "\n")+"\n"))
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
