// Package facts reads tables of any width, with a fact on each line.
package facts

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/internal/ingest"
	"example.com/kge/internal/textfile"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// Table is the facts of one file. They are complete after [Reader.Finish].
type Table struct {
	Arity  int
	Tuples []graph.ID

	path      string
	isCSV     bool
	separator byte
	// first is the first row. It may be a header, so its tuple is only reserved, and its fields are not interned.
	first     []string
	firstLine int
}

// Reader reads tables into one dictionary.
type Reader struct {
	terms *graph.Dict
	// small holds the ids, plus one, of the small whole numbers seen so far. They are the bulk of large
	// files, and their terms are costly to spell out.
	small []graph.ID
	// pending lists the places in a table's tuples that still hold such a number instead of its id.
	// Reading a block's worth first lets the cache misses overlap.
	pending []int
	text    []byte
	quoted  bufio.Reader
}

// NewReader returns a reader that interns in terms.
func NewReader(terms *graph.Dict) *Reader { return &Reader{terms: terms} }

// Read reads a file with tabs between its fields or, if it is a CSV file, commas or semicolons.
func (r *Reader) Read(path string, isCSV bool) (*Table, error) {
	t := &Table{path: path, isCSV: isCSV, separator: '\t'}
	return t, textfile.Read(path, func(in *bufio.Reader) error {
		return ingest.EachBlock(in, func(block *ingest.Block) error {
			if err := r.readBlock(t, block); err != nil {
				return err
			}
			if block.Line == 1 { // room for the rest of a file that goes on as it starts
				t.Tuples = grow.By(t.Tuples, len(t.Tuples)*(textfile.SizeHint(path)/len(block.Text)))
			}
			return nil
		})
	})
}

func (r *Reader) readBlock(t *Table, block *ingest.Block) error {
	r.pending = r.pending[:0]
	for text, number := block.Text, block.Line; len(text) > 0; number++ {
		if rest, ok := r.addNumbers(t, text); ok {
			text = rest
			continue
		}
		var line []byte
		line, text, _ = bytes.Cut(text, []byte{block.End})
		if fault := r.addLine(t, line, number); fault != nil {
			fault.Line = number
			return fault
		}
	}
	var touched graph.ID
	for _, at := range r.pending {
		if n := int(t.Tuples[at]); n >= len(r.small) {
			r.small = grow.By(r.small, n+1-len(r.small))[:n+1]
		}
		touched |= r.small[t.Tuples[at]]
	}
	runtime.KeepAlive(touched)
	for _, at := range r.pending {
		n := t.Tuples[at]
		if r.small[n] == 0 {
			r.text = append(strconv.AppendUint(append(r.text[:0], '"'), uint64(n), 10), `"^^<`+rdf.XSD+"integer>"...)
			r.small[n] = r.terms.InternBytes(graph.Literal, r.text) + 1
		}
		t.Tuples[at] = r.small[n] - 1
	}
	return nil
}

// addNumbers is [Reader.addLine] for the next line of a text, if it has only small whole numbers.
func (r *Reader) addNumbers(t *Table, text []byte) (rest []byte, ok bool) {
	tuples, pending, at := t.Tuples, r.pending, 0
	for column := 1; column <= t.Arity; column++ {
		start, n := at, graph.ID(0)
		for ; at < len(text) && text[at]-'0' <= 9; at++ {
			n = 10*n + graph.ID(text[at]-'0')
		}
		digits, end := at-start, t.separator
		if column == t.Arity {
			if end = '\n'; at < len(text) && text[at] == '\r' {
				at++
			}
		}
		if digits == 0 || digits > 7 || digits > 1 && text[start] == '0' || at == len(text) || text[at] != end {
			return nil, false
		}
		tuples, pending, at = append(tuples, n), append(pending, len(tuples)), at+1
	}
	t.Tuples, r.pending = tuples, pending
	return text[at:], t.Arity > 0
}

func (r *Reader) addLine(t *Table, line []byte, number int) *ingest.SyntaxError {
	if len(bytes.TrimSpace(line)) == 0 || t.isCSV && len(bytes.Trim(line, ",; \t\r")) == 0 {
		return nil
	} else if !utf8.Valid(line) {
		return ingest.Faultf("this line is not UTF-8; save the file in that encoding")
	}
	if t.first == nil && t.isCSV {
		if fault := t.chooseSeparator(string(line)); fault != nil {
			return fault
		}
	}
	var room [8]string
	fields, fault := r.split(t, room[:0], string(line))
	switch {
	case fault != nil:
		return fault
	case t.first == nil:
		t.first, t.firstLine, t.Arity, t.Tuples = slices.Clone(fields), number, len(fields), make([]graph.ID, len(fields))
	case len(fields) != t.Arity:
		return ingest.Faultf("the number of fields is %d here, but %d in line %d; each line is one fact, with one %q between fields, and there is no title",
			len(fields), t.Arity, t.firstLine, t.separator)
	default:
		t.Tuples = grow.By(t.Tuples, len(fields))
		for _, field := range fields {
			t.Tuples = append(t.Tuples, r.terms.Intern(termOf(field)))
		}
	}
	return nil
}

// chooseSeparator takes the one that the first row of a CSV file has most often outside quotes.
func (t *Table) chooseSeparator(line string) *ingest.SyntaxError {
	var commas, semicolons, tabs int
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 0 {
			commas, semicolons, tabs = commas+strings.Count(part, ","), semicolons+strings.Count(part, ";"), tabs+strings.Count(part, "\t")
		}
	}
	switch {
	case tabs > 0:
	case commas > 0 && semicolons > 0:
		return ingest.Faultf("both commas and semicolons could separate the fields; add a header, or put this line's fields in quotes")
	case semicolons > 0:
		t.separator = ';'
	default:
		t.separator = ','
	}
	return nil
}

// split appends the fields of a line, without the space and the quotes around them.
func (r *Reader) split(t *Table, fields []string, line string) ([]string, *ingest.SyntaxError) {
	if !t.isCSV || !strings.Contains(line, `"`) {
		for more := true; more; {
			var field string
			field, line, more = strings.Cut(line, string(rune(t.separator)))
			fields = append(fields, unquote(strings.Trim(field, " \r")))
		}
		return fields, nil
	}
	r.quoted.Reset(strings.NewReader(strings.TrimRight(line, " \r")))
	records := csv.NewReader(&r.quoted)
	records.Comma, records.TrimLeadingSpace = rune(t.separator), t.separator != '\t'
	record, err := records.Read()
	if err != nil {
		return nil, ingest.Faultf("a quote is out of place, or is not closed on its line")
	}
	for _, field := range record {
		fields = append(fields, strings.Trim(field, " "))
	}
	return fields, nil
}

// unquote undoes the quotes that a spreadsheet puts around a field.
func unquote(field string) string {
	if len(field) < 2 || field[0] != '"' || field[len(field)-1] != '"' {
		return field
	}
	return strings.ReplaceAll(field[1:len(field)-1], `""`, `"`)
}

func termOf(field string) (graph.Kind, string) {
	// With only an exponent, 12e3 is likelier a code than a number.
	if number, ok := syntax.Number(field); ok && (!strings.ContainsAny(field, "eE") || strings.ContainsAny(field[1:], ".+-")) {
		return graph.Literal, number.Text
	}
	return graph.Name, field
}
