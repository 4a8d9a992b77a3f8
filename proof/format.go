package proof

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// EmptyClause is how the empty clause is printed.
const EmptyClause = "□"

// Format writes a clause in standard notation: a list in square brackets, anything else in braces.
func (t *Terms) Format(clause Clause, notation Notation) string {
	return Enclose(t.literalTexts(clause), notation)
}

// Enclose writes literals that are already text as a clause.
func Enclose(literals []string, notation Notation) string {
	switch {
	case len(literals) == 0:
		return EmptyClause
	case notation == List:
		return "[" + strings.Join(literals, ", ") + "]"
	}
	return "{" + strings.Join(literals, ", ") + "}"
}

// FormatLiteral writes a literal in standard notation.
func (t *Terms) FormatLiteral(l Literal) string { return t.formatLiteral(l, ownName) }

func (t *Terms) literalTexts(clause Clause) []string {
	texts := make([]string, len(clause))
	for i, l := range clause {
		texts[i] = t.FormatLiteral(l)
	}
	return texts
}

// Normalize returns the distinct literals of a clause in the order of their names, with variables
// renamed X1, X2, … as they appear. Clauses that are equal as sets give the same result; so do most
// that differ only in the names of variables. It adds to t.
func (t *Terms) Normalize(clause Clause) Clause {
	type named struct {
		Literal
		atom string
	}
	sorted := make([]named, len(clause))
	for i, l := range clause {
		sorted[i] = named{l, t.formatLiteral(l&^1, anonymous)}
	}
	slices.SortStableFunc(sorted, func(a, b named) int {
		if order := strings.Compare(a.atom, b.atom); order != 0 {
			return order
		}
		return cmp.Compare(a.Literal&1, b.Literal&1)
	})
	var renamed []Term
	normal := make(Clause, 0, len(clause))
	run := 0 // where the literals that look alike without their variables start
	for i, n := range sorted {
		if i > 0 && n.atom != sorted[i-1].atom {
			run = len(normal)
		}
		if l := Positive(t.rename(n.Atom(), &renamed)) | n.Literal&1; !slices.Contains(normal[run:], l) {
			normal = append(normal, l)
		}
	}
	return normal
}

func (t *Terms) rename(term Term, seen *[]Term) Term {
	entry := t.entries[term]
	switch {
	case entry.ground:
		return term
	case entry.kind == variable:
		if !slices.Contains(*seen, term) {
			*seen = append(*seen, term)
		}
		return t.Variable("X" + strconv.Itoa(slices.Index(*seen, term)+1))
	}
	args := make([]Term, len(entry.args))
	for i, arg := range entry.args {
		args[i] = t.rename(arg, seen)
	}
	return t.Apply(t.name(term), args...)
}

func ownName(name string) string { return name }
func anonymous(string) string    { return "_" }

func (t *Terms) formatLiteral(l Literal, variableName func(string) string) string {
	atom := &t.entries[l.Atom()]
	if atom.kind == constant && !l.Negated() {
		return t.name(l.Atom())
	}
	var text []byte
	if l.Negated() {
		text = append(text, "¬"...)
	}
	return string(t.appendTerm(text, l.Atom(), variableName))
}

func (t *Terms) appendTerm(text []byte, term Term, variableName func(string) string) []byte {
	entry := &t.entries[term]
	switch {
	case entry.kind == variable:
		return append(text, variableName(t.name(term))...)
	case entry.kind == constant:
		return append(text, t.name(term)...)
	}
	separator := ","
	if entry.equation {
		separator = Equals
	} else {
		text = append(text, t.name(term)...)
	}
	text = append(text, '(')
	for i, arg := range entry.args {
		if i > 0 {
			text = append(text, separator...)
		}
		text = t.appendTerm(text, arg, variableName)
	}
	return append(text, ')')
}
