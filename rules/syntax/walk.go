package syntax

import (
	"iter"
	"slices"
)

// Leaves yields the variables and constants of a term, from left to right.
func (t Term) Leaves() iter.Seq[Term] {
	return func(yield func(Term) bool) { walkTerms(yield, t) }
}

// Leaves yields the variables and constants of literals, from left to right.
func Leaves(body ...Literal) iter.Seq[Term] {
	return func(yield func(Term) bool) { walkLiterals(yield, body) }
}

func walkTerms(yield func(Term) bool, terms ...Term) bool {
	for _, t := range terms {
		if t.Kind == OperationTerm && !walkTerms(yield, t.Args...) || t.Kind != OperationTerm && !yield(t) {
			return false
		}
	}
	return true
}

func walkLiterals(yield func(Term) bool, body []Literal) bool {
	more := true
	for i := 0; more && i < len(body); i++ {
		switch l := body[i].(type) {
		case Atom:
			more = walkTerms(yield, l.Args...)
		case Negation:
			more = walkTerms(yield, l.Atom.Args...)
		case Comparison:
			more = walkTerms(yield, l.Left, l.Right)
		case Aggregate:
			more = walkTerms(yield, l.Result) && walkTerms(yield, l.Terms...) && walkLiterals(yield, l.Body)
		case Each:
			more = walkTerms(yield, l.Member, l.List) && walkLiterals(yield, l.Body)
		}
	}
	return more
}

// Atoms yields every atom of a body, and whether it stands outside all negations and aggregates.
func Atoms(body []Literal) iter.Seq2[Atom, bool] {
	return func(yield func(Atom, bool) bool) { walkAtoms(yield, body, true) }
}

func walkAtoms(yield func(Atom, bool) bool, body []Literal, positive bool) bool {
	more := true
	for i := 0; more && i < len(body); i++ {
		switch l := body[i].(type) {
		case Atom:
			more = yield(l, positive)
		case Negation:
			more = yield(l.Atom, false)
		case Aggregate:
			more = walkAtoms(yield, l.Body, false)
		case Each:
			more = walkAtoms(yield, l.Body, positive)
		}
	}
	return more
}

// Variables returns the named variables of a body in the order in which they first appear,
// leaving out those that only stand inside braces.
func Variables(body []Literal) []string {
	var names []string
	for _, l := range body {
		leaves := Leaves(l)
		switch l := l.(type) {
		case Aggregate:
			leaves = l.Result.Leaves()
		case Each:
			leaves = l.List.Leaves()
		}
		for t := range leaves {
			if t.Kind == VariableTerm && !t.IsWildcard() && !slices.Contains(names, t.Text) {
				names = append(names, t.Text)
			}
		}
	}
	return names
}

// IsGround reports whether the atom has no variables.
func (a Atom) IsGround() bool {
	return walkTerms(func(t Term) bool { return t.Kind != VariableTerm }, a.Args...)
}

// Substitute returns a body with some variables replaced by their values.
func Substitute(body []Literal, values map[string]Term) []Literal {
	var term func(Term) Term
	terms := func(some []Term) []Term {
		replaced := slices.Clone(some)
		for i, t := range some {
			replaced[i] = term(t)
		}
		return replaced
	}
	term = func(t Term) Term {
		if value, ok := values[t.Text]; ok && t.Kind == VariableTerm {
			return value
		}
		return Term{t.Kind, t.Text, terms(t.Args)}
	}
	body = slices.Clone(body)
	for i, l := range body {
		switch l := l.(type) {
		case Atom:
			body[i] = Atom{l.Predicate, terms(l.Args)}
		case Negation:
			body[i] = Negation{Atom{l.Atom.Predicate, terms(l.Atom.Args)}}
		case Comparison:
			body[i] = Comparison{l.Op, term(l.Left), term(l.Right)}
		case Aggregate:
			body[i] = Aggregate{term(l.Result), l.Function, terms(l.Terms), Substitute(l.Body, values)}
		case Each:
			body[i] = Each{l.Member, term(l.List), Substitute(l.Body, values)}
		}
	}
	return body
}
