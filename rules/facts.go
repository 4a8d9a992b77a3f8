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
	fields := &fieldReader{terms: terms}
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
			if err := r.read(fields); err != nil {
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

func (r *Relation) read(fields *fieldReader) error {
	text, err := ReadText(r.Source)
	if err != nil {
		return err
	}
	lineEnd := "\n"
	if !strings.Contains(text, lineEnd) {
		lineEnd = "\r"
	}
	if !utf8.ValidString(text) {
		valid := strings.IndexRune(text, utf8.RuneError)
		return fmt.Errorf("%s:%d: this line is not UTF-8; save the file in that encoding", r.Source, 1+strings.Count(text[:valid], lineEnd))
	}
	number, firstLine := 0, 0
	for line := range strings.SplitSeq(text, lineEnd) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		before := len(r.Tuples)
		for more := true; more; {
			var id graph.ID
			id, line, more = fields.next(line)
			r.Tuples = append(r.Tuples, id)
		}
		if arity := len(r.Tuples) - before; r.Arity == 0 {
			r.Arity, firstLine = arity, number
			r.Tuples = grow.By(r.Tuples, min(arity*strings.Count(text, lineEnd), len(text)))
		} else if arity != r.Arity {
			return fmt.Errorf("%s:%d: this line has %s, but line %d has %d; each line is one fact, with one tab between fields",
				r.Source, number, counted(arity, "field", "fields"), firstLine, r.Arity)
		}
	}
	if r.hasHeader(fields.terms) {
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

// fieldReader interns the fields of lines.
type fieldReader struct {
	terms *graph.Dict
	// small holds the ids, plus one, of the small whole numbers seen so far. They are the bulk of large
	// fact files, and their terms are costly to spell out.
	small []graph.ID
}

// next interns the first field of a line, and returns the rest of the line if there is more.
func (f *fieldReader) next(line string) (id graph.ID, rest string, more bool) {
	number, end := 0, 0
	for ; end < min(len(line), 7) && line[end]-'0' <= 9; end++ {
		number = 10*number + int(line[end]-'0')
	}
	if rest = line[end:]; end == 0 || end > 1 && line[0] == '0' || rest != "" && rest != "\r" && rest[0] != '\t' {
		field, rest, more := strings.Cut(line, "\t")
		return f.intern(unquote(strings.Trim(field, " \r"))), rest, more
	}
	if number >= len(f.small) {
		f.small = grow.By(f.small, number+1-len(f.small))[:number+1]
	}
	if f.small[number] == 0 {
		f.small[number] = f.intern(line[:end]) + 1
	}
	rest, more = strings.CutPrefix(rest, "\t")
	return f.small[number] - 1, rest, more
}

func (f *fieldReader) intern(field string) graph.ID {
	// With only an exponent, 12e3 is likelier a code than a number.
	if number, ok := syntax.Number(field); ok && (!strings.ContainsAny(field, "eE") || strings.ContainsAny(field[1:], ".+-")) {
		return f.terms.Intern(graph.Literal, number.Text)
	}
	return f.terms.Intern(graph.Name, field)
}
