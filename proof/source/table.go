package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kge/internal/ingest"
)

// table is a file of nodes, edges or questions, with its header found.
type table struct {
	path      string
	role      role
	text      []byte // the rows below the header
	above     int    // the number of lines before text
	separator rune
	header    []string
	column    [fieldCount]int // plus one; 0 if the table lacks the field
}

type role int

const (
	noRole role = iota
	nodeTable
	edgeTable
	questionTable
	resultTable // grades or planted errors, which kge writes beside the others
)

// maxTitle is the most lines that may stand above a header.
const maxTitle = 50

// readTable takes for the header the first line that, under some separator, names the columns that a
// table needs. The rows cannot tell the separator, since clauses are full of commas.
func (l *loader) readTable(r io.Reader, path string) (*table, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for above := 1; above <= maxTitle && len(text) > 0; above++ {
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		for _, separator := range "\t,;|" {
			t := &table{path: path, text: text, above: above, separator: separator}
			t.header, _ = t.reader(line).Read() // a line that is no CSV is no header
			if err := t.findColumns(l.columns); t.role != noRole {
				return t, err
			}
		}
	}
	return nil, errNoHeader
}

var errNoHeader = errors.New("this is no TraceCheck, LRAT, TSTP or GraphML, and no table with a known header: " +
	"nodes need the columns node and clause, edges parent and child, and questions question and premises; " +
	"map other names as in --column clause=text")

func (t *table) reader(text []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord = t.separator, -1
	// Programs that write tabs seldom quote.
	r.LazyQuotes, r.TrimLeadingSpace = t.separator == '\t', t.separator != '\t'
	return r
}

func (t *table) has(f field) bool { return t.column[f] > 0 }

func (t *table) findColumns(names columns) (ambiguous error) {
	var matches [fieldCount]match
	id := 0 // the column that is called just that
	for i, name := range t.header {
		switch f, m := names.field(name); {
		case m == noMatch && fold(name) == "id":
			id = i + 1
		case m > matches[f]:
			t.column[f], matches[f] = i+1, m
		case m == matches[f] && m != noMatch:
			fault := ingest.Faultf("both %q and %q could be the %s; rename one, or choose with --column %[3]s=NAME", t.header[t.column[f]-1], name, f)
			fault.Line, ambiguous = t.above, fault
		}
	}
	switch {
	case t.has(parentField) && t.has(childField):
		t.role = edgeTable
	case t.has(clauseField) && (t.has(nodeField) || id > 0 && (t.has(proofField) || !t.has(premisesField))):
		t.role, t.column[nodeField] = nodeTable, cmp.Or(t.column[nodeField], id)
	case t.has(proofField) || t.has(nodeField):
		if slices.Contains(t.header, "errors") {
			t.role = resultTable
		}
	case t.has(premisesField) && (t.has(questionField) || id > 0), t.has(resolutionField) && t.has(questionField):
		t.role, t.column[questionField] = questionTable, cmp.Or(t.column[questionField], id)
	}
	return ambiguous
}

// each visits the rows that are neither empty nor the header again.
func (t *table) each(ctx context.Context, visit func(*record) error) error {
	rows := t.reader(t.text)
	rows.ReuseRecord = true
	var r record
	for ctx.Err() == nil {
		row, err := rows.Read()
		if err == io.EOF {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: a quote is out of place or not closed", t.path, t.above+bad.StartLine)
		}
		line, _ := rows.FieldPos(0)
		r.line = int32(t.above + line)
		if slices.Equal(row, t.header) || !slices.ContainsFunc(row, isFilled) {
			continue
		}
		if err = t.fill(&r, row); err == nil {
			err = visit(&r)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", t.path, r.line, err)
		}
	}
	return ctx.Err()
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (t *table) fill(r *record, row []string) error {
	for _, cell := range row {
		if t.separator == '\t' && strings.Contains(cell, "\n") && strings.Contains(cell, "\t") {
			return errors.New("a quote that opens in this row is not closed in it")
		}
	}
	row = t.rejoinClauses(row)
	if len(row) > len(t.header) && slices.ContainsFunc(row[len(t.header):], isFilled) {
		return fmt.Errorf("the row has %d fields, but the header %d; put a field that holds %q in quotes", len(row), len(t.header), t.separator)
	}
	for f, column := range t.column {
		if r.values[f] = ""; column > 0 && column <= len(row) {
			r.values[f] = strings.TrimSpace(row[column-1])
		}
		// A data frame with gaps turns whole numbers into decimals, often in only one of the tables.
		if whole, ok := strings.CutSuffix(r.values[f], ".0"); ok && strings.Trim(whole, "0123456789") == "" {
			r.values[f] = whole
		}
		if !utf8.ValidString(r.values[f]) {
			return fmt.Errorf("the %s %s is not UTF-8; save the table as UTF-8", field(f), ingest.Excerpt(r.values[f]))
		}
	}
	return nil
}

// rejoinClauses mends a field of clauses that was typed without quotes, and fell apart at its commas.
func (t *table) rejoinClauses(row []string) []string {
	at := max(t.column[clauseField], t.column[premisesField]) - 1
	if at < 0 || at >= len(row) || !strings.ContainsAny(row[at], "{[") {
		return row
	}
	end := at + max(0, len(row)-len(t.header))
	// A row may also leave out its last fields. The clause then runs on to its closing bracket.
	for !strings.ContainsAny(row[end], "}]") {
		if end++; end == len(row) || strings.ContainsAny(row[end], "{[") {
			return row
		}
	}
	return slices.Replace(row, at, end+1, strings.Join(row[at:end+1], string(t.separator)))
}
