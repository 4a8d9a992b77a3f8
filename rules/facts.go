package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/rules/syntax"
)

// Relation is the input facts of one predicate.
type Relation struct {
	Predicate string
	// Arity is at least 1. It may be 0 where there are no tuples, which defines the predicate with any arity.
	Arity int
	// Tuples lie back to back, as ids in the dictionary of the run's graph. They may repeat.
	Tuples []graph.ID
	// Source is what messages call the facts, such as the name of their file.
	Source string
}

func (r Relation) where() string { return cmp.Or(r.Source, "the given facts") }

// ReadFacts reads each file PREDICATE.tsv in a folder, with a fact on each line and tabs between its
// arguments. A file may be compressed, and may end in .facts instead. A field that looks like a number
// is one, unless it has a leading zero; any other is a name. The relations come in the order of their names.
func ReadFacts(dir string, terms *graph.Dict) (facts []Relation, notes []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if slices.Contains([]string{".gz", ".zst", ".bz2"}, strings.ToLower(filepath.Ext(name))) {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		}
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case entry.IsDir() || strings.HasPrefix(name, "."):
		case extension == ".csv":
			notes = append(notes, fmt.Sprintf("%s is not read: facts come from tab-separated .tsv files", path))
		case extension == ".tsv" || extension == ".facts":
			r := Relation{Predicate: strings.TrimSuffix(name, filepath.Ext(name)), Source: path}
			if err := r.read(terms); err != nil {
				return nil, nil, err
			}
			facts = append(facts, r)
		}
	}
	if len(facts) == 0 {
		return nil, nil, fmt.Errorf("%s has no facts; it should hold a tab-separated file PREDICATE.tsv for each predicate", dir)
	}
	return facts, notes, nil
}

func (r *Relation) read(terms *graph.Dict) error {
	text, err := ReadText(r.Source)
	if err != nil {
		return err
	}
	lineEnd := "\n"
	if !strings.Contains(text, lineEnd) {
		lineEnd = "\r"
	}
	number, firstLine := 0, 0
	numerals := map[string]graph.ID{} // whose terms are costly to spell out
	for line := range strings.SplitSeq(text, lineEnd) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		if !utf8.ValidString(line) {
			return fmt.Errorf("%s:%d: this line is not UTF-8; save the file in that encoding", r.Source, number)
		}
		before := len(r.Tuples)
		r.Tuples = grow.By(r.Tuples, r.Arity)
		for field := range strings.SplitSeq(strings.TrimSuffix(line, "\r"), "\t") {
			r.Tuples = append(r.Tuples, internField(terms, unquote(strings.Trim(field, " ")), numerals))
		}
		if arity := len(r.Tuples) - before; r.Arity == 0 {
			r.Arity, firstLine = arity, number
		} else if arity != r.Arity {
			return fmt.Errorf("%s:%d: this line has %s, but line %d has %d; each line is one fact, with one tab between fields",
				r.Source, number, counted(arity, "field", "fields"), firstLine, r.Arity)
		}
	}
	if r.hasHeader(terms) {
		return fmt.Errorf("%s:%d: this line looks like a header or a title; delete it or, if it is a fact, move it down",
			r.Source, firstLine)
	}
	return nil
}

// hasHeader reports whether the first tuple has only names, and in some column is at odds with all the several others:
// a word above numbers, or nothing above something.
func (r *Relation) hasHeader(terms *graph.Dict) bool {
	isNumber := func(id graph.ID) bool { return terms.Kind(id) == graph.Literal }
	if r.Arity == 0 || len(r.Tuples) < 3*r.Arity || slices.ContainsFunc(r.Tuples[:r.Arity], isNumber) {
		return false
	}
	for column := range r.Arity {
		first := terms.Text(r.Tuples[column])
		differs := func(id graph.ID) bool {
			return first == "" && terms.Text(id) != "" || isNumber(id) && strings.ContainsFunc(first, unicode.IsLetter)
		}
		at := r.Arity + column
		for at < len(r.Tuples) && differs(r.Tuples[at]) {
			at += r.Arity
		}
		if at >= len(r.Tuples) {
			return true
		}
	}
	return false
}

// unquote undoes the quotes that a spreadsheet puts around a field.
func unquote(field string) string {
	if len(field) < 2 || field[0] != '"' || field[len(field)-1] != '"' {
		return field
	}
	return strings.ReplaceAll(field[1:len(field)-1], `""`, `"`)
}

func internField(terms *graph.Dict, field string, numbers map[string]graph.ID) graph.ID {
	digits := strings.TrimPrefix(field, "-")
	if digits == "" || digits[0] < '0' || digits[0] > '9' {
		return terms.Intern(graph.Name, field)
	}
	id, ok := numbers[field]
	if !ok {
		// With an exponent, 12e3 is likelier a code than a number.
		if number, ok := syntax.Number(field); ok && (!strings.ContainsAny(digits, "eE") || strings.ContainsAny(digits, ".+-")) {
			id = terms.Intern(graph.Literal, number.Text)
		} else {
			id = terms.Intern(graph.Name, field)
		}
		numbers[field] = id
	}
	return id
}
