package classify

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/kge/internal/ingest"
	"example.com/kge/internal/spreadsheet"
)

// values returns a row's values as text, the class last.
func (t *Table) values(row *Row, quote func(string) string) []string {
	values := make([]string, 0, len(t.Attributes)+1)
	for a, attribute := range t.Attributes {
		if v := row.Value(int32(a)); v == Missing {
			values = append(values, "?")
		} else {
			values = append(values, quote(attribute.Values[v]))
		}
	}
	return append(values, quote(t.Class.Values[row.Class]))
}

// WriteCSV writes the table with the rows' names first and their class last.
func (t *Table) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	header := []string{"id"}
	for _, a := range t.Attributes {
		header = append(header, spreadsheet.Cell(a.Name))
	}
	if err := out.Write(append(header, spreadsheet.Cell(t.Class.Name))); err != nil {
		return err
	}
	for i := range t.Rows {
		if err := out.Write(append([]string{spreadsheet.Cell(t.Rows[i].Name)}, t.values(&t.Rows[i], spreadsheet.Cell)...)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// WriteARFF writes the table in Weka's format, the class last.
func (t *Table) WriteARFF(w io.Writer, relation string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "@relation %s\n\n", quoteARFF(relation))
	for _, a := range append(slices.Clip(t.Attributes), t.Class) {
		values := make([]string, len(a.Values))
		for i, v := range a.Values {
			values[i] = quoteARFF(v)
		}
		fmt.Fprintf(out, "@attribute %s {%s}\n", quoteARFF(a.Name), strings.Join(values, ","))
	}
	fmt.Fprint(out, "\n@data\n")
	for i := range t.Rows {
		fmt.Fprintln(out, strings.Join(t.values(&t.Rows[i], quoteARFF), ","))
	}
	return out.Flush()
}

func quoteARFF(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`,'"\%{}?`, r) }) {
		return text
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`).Replace(text) + "'"
}

// ReadARFF reads a table whose attributes are all nominal and whose last, the class, has two values.
// Errors start with the name and the line.
func ReadARFF(r io.Reader, name string) (*Table, error) {
	var reader arffReader
	text, err := ingest.Decode(r)
	if err != nil {
		return nil, ingest.InFile(name, err)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, math.MaxInt)
	for line := 1; lines.Scan(); line++ {
		words, err := splitARFF(lines.Text())
		if err == nil && len(words) > 0 {
			err = reader.add(words)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, ingest.InFile(name, err)
	}
	if len(reader.Rows) == 0 {
		return nil, fmt.Errorf("%s has no rows of data", name)
	}
	return &reader.Table, nil
}

type arffReader struct {
	Table
	inData bool
}

type arffWord struct {
	text   string
	quoted bool
}

func (w arffWord) is(keyword string) bool { return !w.quoted && strings.EqualFold(w.text, keyword) }

func (r *arffReader) add(words []arffWord) error {
	switch {
	case r.inData:
		return r.addRow(words)
	case words[0].is("@relation"):
	case words[0].is("@attribute"):
		if len(words) < 5 || !words[2].is("{") || !words[len(words)-1].is("}") {
			return errors.New("only nominal attributes are read, as in @attribute colour {red, green}")
		}
		a := Attribute{Name: words[1].text}
		for _, value := range words[3 : len(words)-1] {
			a.Values = append(a.Values, value.text)
		}
		r.Attributes = append(r.Attributes, a)
	case words[0].is("@data"):
		last := len(r.Attributes) - 1
		if last < 0 || len(r.Attributes[last].Values) != 2 {
			return errors.New("the last attribute is the class, and must have two values")
		}
		r.Attributes, r.Class, r.inData = r.Attributes[:last], r.Attributes[last], true
	default:
		return fmt.Errorf("expected @relation, @attribute or @data, not %.40q", words[0].text)
	}
	return nil
}

func (r *arffReader) addRow(words []arffWord) error {
	if words[0].is("{") {
		return errors.New("sparse rows are not read; write each row in full")
	}
	if len(words) != len(r.Attributes)+1 {
		return fmt.Errorf("the row has %d values for %d attributes", len(words), len(r.Attributes)+1)
	}
	row := Row{Name: fmt.Sprint(len(r.Rows) + 1), Class: slices.Index(r.Class.Values, words[len(r.Attributes)].text)}
	if row.Class < 0 {
		return fmt.Errorf("the class is %.40q, but must be one of %q", words[len(r.Attributes)].text, r.Class.Values)
	}
	for a, attribute := range r.Attributes {
		value := Missing
		if !words[a].is("?") {
			if value = slices.Index(attribute.Values, words[a].text); value < 0 {
				return fmt.Errorf("%.40q is no value of %s", words[a].text, attribute.Name)
			}
		}
		if value != 0 {
			row.Cells = append(row.Cells, Cell{int32(a), int32(value)})
		}
	}
	r.Rows = append(r.Rows, row)
	return nil
}

// splitARFF cuts a line into words and braces, at commas and white space, up to a comment.
func splitARFF(line string) (words []arffWord, err error) {
	for {
		if line = strings.TrimLeft(line, " \t,"); line == "" || line[0] == '%' {
			return words, nil
		}
		if line[0] != '\'' && line[0] != '"' {
			end := strings.IndexAny(line, " \t,{}%")
			if end < 0 {
				end = len(line)
			}
			end = max(end, 1) // a brace is a word of its own
			words, line = append(words, arffWord{text: line[:end]}), line[end:]
			continue
		}
		var text []byte
		end := 1
		for ; end < len(line) && line[end] != line[0]; end++ {
			c := line[end]
			if c == '\\' && end+1 < len(line) {
				end++
				if c = line[end]; strings.IndexByte("nrt", c) >= 0 {
					c = "\n\r\t"[strings.IndexByte("nrt", c)]
				}
			}
			text = append(text, c)
		}
		if end == len(line) {
			return nil, errors.New("a quote is not closed")
		}
		words, line = append(words, arffWord{string(text), true}), line[end+1:]
	}
}
