package rdf

import (
	"bufio"
	"io"
	"strings"

	"example.com/kge/graph"
)

// LabelBase turns a name that is no IRI, such as a table's label, into one when it is written.
const LabelBase = "urn:kge:"

// AppendTerm appends a term as N-Triples writes it.
func AppendTerm(to []byte, terms *graph.Dict, id graph.ID) []byte {
	text := terms.Text(id)
	switch terms.Kind(id) {
	case graph.Blank:
		return append(to, text...)
	case graph.Literal:
		end := max(strings.LastIndexByte(text, '"'), 1)
		return append(appendEscaped(append(to, '"'), text[1:end]), text[end:]...)
	}
	if to = append(to, '<'); IsIRI(text) {
		return append(append(to, text...), '>')
	}
	return append(appendPercentEncoded(append(to, LabelBase...), text, "%#[]"), '>')
}

func appendEscaped(to []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' && c != 0x7F {
			to = append(to, c)
		} else if i := strings.IndexByte("\t\b\n\r\f\"\\", c); i >= 0 {
			to = append(to, '\\', `tbnrf"\`[i])
		} else {
			to = append(to, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return to
}

// Writer writes N-Triples. It does not check that subjects and predicates are of a kind that RDF allows.
type Writer struct {
	out   *bufio.Writer
	terms *graph.Dict
	// plain marks the names that are known to be IRIs, so that each is checked once.
	plain []bool
}

// NewWriter returns a writer of triples over these terms. End with [Writer.Flush].
func NewWriter(w io.Writer, terms *graph.Dict) *Writer {
	return &Writer{bufio.NewWriterSize(w, 1<<16), terms, make([]bool, terms.Len())}
}

// Write writes one line. Once it has failed, it goes on failing.
func (w *Writer) Write(t graph.Triple) error {
	line := w.out.AvailableBuffer()
	for _, id := range [...]graph.ID{t.Head, t.Relation, t.Tail} {
		if known := int(id) < len(w.plain); known && w.plain[id] {
			line = append(append(append(line, '<'), w.terms.Text(id)...), '>', ' ')
		} else {
			start := len(line)
			line = append(AppendTerm(line, w.terms, id), ' ')
			if known { // any change to a name makes it longer
				w.plain[id] = line[start] == '<' && len(line)-start == len(w.terms.Text(id))+len("<> ")
			}
		}
	}
	_, err := w.out.Write(append(line, '.', '\n'))
	return err
}

// Flush writes what is still buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

// WriteNTriples writes a graph as N-Triples, in its order.
func WriteNTriples(w io.Writer, g *graph.Graph) error {
	out := NewWriter(w, g.Terms)
	for _, t := range g.Triples {
		if err := out.Write(t); err != nil {
			return err
		}
	}
	return out.Flush()
}
