package run

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/team"
	"example.com/kge/rdf"
)

// TextOptions are those of the exports that write numbers as text. Each number reads back as the
// same float32, a complex one takes two, and tables of matrices are left out.
type TextOptions struct {
	// Replace allows an earlier export to be replaced.
	Replace bool
	// Threads is 0 for all cores.
	Threads int
}

// ExportProjector writes each table for the TensorFlow Projector, as NAME.tsv with the vectors and
// NAME-metadata.tsv with their names and labels. It returns the paths.
func ExportProjector(ctx context.Context, dir string, e *embed.Embedding, d *Data, o TextOptions) (paths []string, err error) {
	x, labels := export{dir: dir, extension: ".tsv"}, NewLabels(d)
	oneField := strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)
	for _, t := range e.Tables {
		if t.Height > 0 {
			continue
		}
		x.add(t.Name+x.extension, func(w io.Writer) error {
			return writeLines(ctx, w, t.Rows.Len, o.Threads, func(line []byte, id graph.ID) []byte { return appendVector(line, t.Vector(id), '\t') })
		})
		x.add(t.Name+"-metadata"+x.extension, func(w io.Writer) error {
			io.WriteString(w, "name\tlabel\n")
			return writeLines(ctx, w, t.Rows.Len, o.Threads, func(line []byte, id graph.ID) []byte {
				label, name := labels.ofTable(t, id)
				return append(append(append(line, oneField.Replace(name)...), '\t'), oneField.Replace(label)...)
			})
		})
	}
	return x.write(o.Replace)
}

// ExportWord2Vec writes each table as NAME.vec, in word2vec's text format. It returns the paths.
func ExportWord2Vec(ctx context.Context, dir string, e *embed.Embedding, d *Data, o TextOptions) (paths []string, err error) {
	x, labels := export{dir: dir, extension: ".vec"}, NewLabels(d)
	for _, t := range e.Tables {
		if t.Height > 0 {
			continue
		}
		x.add(t.Name+x.extension, func(w io.Writer) error {
			fmt.Fprintln(w, t.Rows.Len, t.Width)
			return writeLines(ctx, w, t.Rows.Len, o.Threads, func(line []byte, id graph.ID) []byte {
				label, _ := labels.ofTable(t, id)
				return appendVector(append(appendWord(line, label), ' '), t.Vector(id), ' ')
			})
		})
	}
	return x.write(o.Replace)
}

// ofTable returns the label of a table's row, and its name or else the label again.
func (l Labels) ofTable(t *embed.Table, row graph.ID) (label, name string) {
	if t.Domain == embed.PerEntity {
		return l.Entities.Label(row), l.Entities.Display(row)
	}
	mark := ""
	if relations := graph.ID(len(l.Relations.terms)); row >= relations {
		mark, row = inverseMark, row-relations
	}
	return mark + l.Relations.Label(row), mark + l.Relations.Display(row)
}

// appendWord percent-encodes what would end a word. So that no two labels become one, it does the
// same to a percent sign, except in an IRI, where that means the same already.
func appendWord(to []byte, label string) []byte {
	isIRI := strings.Contains(label, "%") && rdf.IsIRI(strings.TrimPrefix(label, inverseMark))
	for _, r := range label {
		if unicode.IsSpace(r) || unicode.IsControl(r) || r == '%' && !isIRI {
			to = append(to, url.PathEscape(string(r))...)
		} else {
			to = append(to, string(r)...)
		}
	}
	return to
}

func appendVector(to []byte, vector []float32, separator byte) []byte {
	for _, x := range vector {
		to = append(strconv.AppendFloat(to, float64(x), 'g', -1, 32), separator)
	}
	return to[:len(to)-1]
}

// writeLines makes lines on all threads, a few blocks at a time, and writes them in order.
func writeLines(ctx context.Context, w io.Writer, lines, threads int, appendLine func([]byte, graph.ID) []byte) error {
	const perBlock = 256
	workers := team.New(threads)
	defer workers.Close()
	blocks := make([][]byte, 4*workers.Size())
	for first := 0; first < lines; first += perBlock * len(blocks) {
		workers.Run(len(blocks), func(_, i int) {
			block := blocks[i][:0]
			for line := first + i*perBlock; line < min(lines, first+(i+1)*perBlock); line++ {
				block = append(appendLine(block, graph.ID(line)), '\n')
			}
			blocks[i] = block
		})
		for _, block := range blocks {
			if _, err := w.Write(block); cmp.Or(err, ctx.Err()) != nil {
				return cmp.Or(err, ctx.Err())
			}
		}
	}
	return nil
}
