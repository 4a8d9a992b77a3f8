package facts

import (
	"slices"
	"strings"
	"unicode"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// verdict is what a table's first row looks like.
type verdict uint8

const (
	unclear verdict = iota
	fact
	header
	title
)

// columnWords are common names of columns.
var columnWords = strings.Fields("id name from to source target src dst head relation tail subject predicate object parent child key value label type weight")

// Finish drops or interns the first row of each table, and returns the number of headers. Unless hasHeaders is "yes"
// or "no", a tab-separated file should have none, and a CSV file that does not show it by itself is like the others.
func (r *Reader) Finish(tables []*Table, hasHeaders string) (headers int, err error) {
	verdicts, amongCSV := make([]verdict, len(tables)), map[verdict]bool{}
	for i, t := range tables {
		verdicts[i] = r.judge(t)
		amongCSV[verdicts[i]] = amongCSV[verdicts[i]] || t.isCSV
	}
	for i, t := range tables {
		v, problem := verdicts[i], ""
		switch {
		case t.first == nil:
			continue
		case hasHeaders == "no":
			v = fact
		case v == title:
			problem = "this line looks like a title; delete it, or say --header no"
		case hasHeaders == "yes":
			v = header
		case !t.isCSV && v == header:
			problem = "this line looks like a header; delete it, or say --header yes or --header no"
		case t.isCSV && v == unclear && amongCSV[fact] == amongCSV[header]:
			problem = "this line could be a header or a fact; say --header yes or --header no"
		case t.isCSV && v == unclear && amongCSV[header]:
			v = header
		}
		if problem != "" {
			return 0, &ingest.SyntaxError{File: t.path, Line: t.firstLine, Message: problem}
		}
		if v == header {
			t.Tuples, headers = t.Tuples[t.Arity:], headers+1
			continue
		}
		for column, field := range t.first {
			t.Tuples[column] = r.terms.Intern(termOf(field))
		}
	}
	return headers, nil
}

// judge comes before any first row is interned, so the dictionary has only terms of facts.
func (r *Reader) judge(t *Table) verdict {
	numbers, recurring, columnNames := 0, 0, 0
	for _, field := range t.first {
		kind, text := termOf(field)
		if _, known := r.terms.Lookup(kind, text); kind == graph.Literal {
			numbers++
		} else if known && field != "" {
			recurring++
		} else if slices.Contains(columnWords, strings.ToLower(field)) {
			columnNames++
		}
	}
	switch {
	case t.first == nil:
		return unclear
	case numbers > 0:
		return fact
	case t.Arity > 1 && strings.Join(t.first[1:], "") == "" && r.allBelow(t, 1, func(id graph.ID) bool { return r.terms.Text(id) != "" }):
		return title
	case columnNames == t.Arity || r.hasWordAboveNumbers(t):
		return header
	case 2*recurring > t.Arity || recurring > 0 && columnNames == 0 && t.Arity == 2:
		return fact
	}
	return unclear
}

func (r *Reader) hasWordAboveNumbers(t *Table) bool {
	for column, field := range t.first {
		if strings.ContainsFunc(field, unicode.IsLetter) && r.allBelow(t, column, func(id graph.ID) bool { return r.terms.Kind(id) == graph.Literal }) {
			return true
		}
	}
	return false
}

// allBelow reports whether there are several rows below the first, and all pass a test in a column.
func (r *Reader) allBelow(t *Table, column int, test func(graph.ID) bool) bool {
	at := t.Arity + column
	for at < len(t.Tuples) && test(t.Tuples[at]) {
		at += t.Arity
	}
	return at >= len(t.Tuples) && len(t.Tuples) >= 3*t.Arity
}
