package engine

import (
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/value"
)

// term is a constant's id or, if negative, a variable.
type term int64

// wildcard stands for any value in a negated atom.
const wildcard term = math.MaxInt64

func variable(number int) term { return term(^number) }

func (t term) isVariable() bool { return t < 0 }
func (t term) isConstant() bool { return t >= 0 && t != wildcard }
func (t term) number() int      { return int(^t) }
func (t term) id() graph.ID     { return graph.ID(t) }

func constants(terms []term) []graph.ID {
	ids := make([]graph.ID, len(terms))
	for i, t := range terms {
		ids[i] = t.id()
	}
	return ids
}

// atom applies a relation to terms. An open atom has no relation yet: it is a subject, a predicate
// and an object, of which the predicate, or else the class, is a variable.
type atom struct {
	relation *relation
	args     []term
}

func (a atom) isOpen() bool      { return a.relation == nil }
func (a atom) equal(b atom) bool { return a.relation == b.relation && slices.Equal(a.args, b.args) }

// expression is a term, or an operation if it has operands.
type expression struct {
	term
	operator value.Operator
	operands *[2]expression
}

func (x expression) isTerm() bool { return x.operands == nil }

type literalKind uint8

const (
	positive    literalKind = iota
	negative                // no row matches the atom
	oldestMatch             // the arguments besides outer come from the first row that matches
	comparison              // left op right
	assignment              // left, a variable, takes the value of right
	builtInTest             // op(args)
	aggregate               // left, a variable, is op of the distinct args for which body holds
	each                    // body holds with each member of the list right as left
	path                    // the properties of the list right lead from args[0] to args[1]
)

// literal is one condition of a body.
type literal struct {
	kind literalKind
	atom
	op          string
	left, right expression
	body        []literal
	// outer lists the variables that an aggregate, an each or an oldestMatch takes from the rest of its rule.
	outer []term
	// sorts, if not nil, records how the sides of a comparison have turned out.
	sorts *Ordering
}

func holds(a atom) literal { return literal{kind: positive, atom: a} }

// unless returns a negation that only saves work. No rule relies on it, so it takes no part in stratification.
func unless(a atom) literal { return literal{kind: negative, op: shortcut, atom: a} }

const shortcut = "shortcut"

func (l *literal) hasAtom() bool { return l.kind <= oldestMatch }

// rule is a compiled rule, or one that the engine has made from it.
type rule struct {
	source    Source
	head      atom
	body      []literal
	variables int
	names     []string // of the source's variables, by number
	outermost int      // so many variables come first, and stand outside all braces in the source

	level int
	// deferred says that only the schema can tell whether the rule's negations and aggregates are stratified.
	deferred bool
	// feeder says that the rule only derives what is asked for, where too much does no harm.
	feeder bool
	// closes says that the rule makes its head transitive, so that what it derives is no edge.
	closes bool
	// renames says that the rule's head is only another name for the one atom of its body, so nothing need be copied.
	renames bool
	// wish is what the rule runs for, if it has a guard.
	wish *wish
	// origin is the specialised rule that this one comes from, which retires when its constants go stale.
	origin  *rule
	retired bool
}

// with returns a rule like r with another head and body.
func (r *rule) with(head atom, body ...literal) *rule {
	derived := *r
	derived.head, derived.body = head, body
	return &derived
}

// copiesAll reports whether a rule's head has the columns of its one atom, unchanged and unfiltered.
func (r *rule) copiesAll() bool {
	if len(r.body) != 1 || r.body[0].kind != positive || r.body[0].isOpen() {
		return false
	}
	distinct := make(variableSet, r.variables)
	distinct.addAll(r.head.args)
	return slices.Equal(r.head.args, r.body[0].args) && len(distinct.terms()) == len(r.head.args)
}

func (r *rule) newVariable() term {
	r.variables++
	return variable(r.variables - 1)
}

// eachTerm visits the terms of a literal, but of its inner body only the variables that it shares.
func (l *literal) eachTerm(visit func(term)) {
	if l.kind != aggregate {
		for _, t := range l.args {
			visit(t)
		}
	}
	for _, t := range l.outer {
		visit(t)
	}
	switch l.kind {
	case comparison, assignment:
		l.left.eachTerm(visit)
		l.right.eachTerm(visit)
	case aggregate:
		visit(l.left.term)
	case each, path:
		visit(l.right.term)
	}
}

func (x expression) eachTerm(visit func(term)) {
	if x.isTerm() {
		visit(x.term)
		return
	}
	x.operands[0].eachTerm(visit)
	x.operands[1].eachTerm(visit)
}

// walk visits every literal of a body, and says whether it stands outside all negations and aggregates.
func walk(body []literal, monotone bool, visit func(l *literal, monotone bool)) {
	for i := range body {
		l := &body[i]
		visit(l, monotone && l.kind != negative)
		walk(l.body, monotone && l.kind != aggregate, visit)
	}
}

// negated returns the relations that a rule reads under a negation or an aggregate.
func (r *rule) negated() []*relation {
	var relations []*relation
	walk(r.body, true, func(l *literal, monotone bool) {
		if !monotone && l.relation != nil && l.op != shortcut {
			relations = append(relations, l.relation)
		}
	})
	return relations
}

// variableSet is a set of one rule's variables.
type variableSet []bool

// covers reports whether a term is a constant, a wildcard or a variable of the set.
func (s variableSet) covers(t term) bool { return !t.isVariable() || s[t.number()] }

func (s variableSet) coversAll(terms []term) bool {
	for _, t := range terms {
		if !s.covers(t) {
			return false
		}
	}
	return true
}

func (s variableSet) coversExpression(x expression) bool {
	if x.isTerm() {
		return s.covers(x.term)
	}
	return s.coversExpression(x.operands[0]) && s.coversExpression(x.operands[1])
}

func (s variableSet) has(t term) bool { return t.isVariable() && s[t.number()] }

func (s variableSet) add(t term) {
	if t.isVariable() {
		s[t.number()] = true
	}
}

func (s variableSet) addAll(terms []term) {
	for _, t := range terms {
		s.add(t)
	}
}

func (s variableSet) terms() []term {
	var terms []term
	for number, in := range s {
		if in {
			terms = append(terms, variable(number))
		}
	}
	return terms
}

// fixedColumns returns the columns of an atom whose values are known.
func (s variableSet) fixedColumns(a atom) []int {
	var columns []int
	for column, t := range a.args {
		if t != wildcard && s.covers(t) {
			columns = append(columns, column)
		}
	}
	return columns
}

// canRun reports whether the set holds all that a literal needs, other than a positive one.
func (s variableSet) canRun(l *literal) bool {
	switch l.kind {
	case comparison:
		return s.coversExpression(l.left) && s.coversExpression(l.right)
	case assignment:
		return s.coversExpression(l.right)
	case aggregate:
		return s.coversAll(l.outer)
	case oldestMatch:
		return s.coversAll(l.outer)
	case each, path:
		return s.covers(l.right.term)
	}
	return s.coversAll(l.args)
}

func pick(terms []term, columns []int) []term {
	picked := make([]term, len(columns))
	for i, column := range columns {
		picked[i] = terms[column]
	}
	return picked
}

// substitution replaces terms.
type substitution func(term) term

func replacing(old, replacement term) substitution {
	return func(t term) term {
		if t == old {
			return replacement
		}
		return t
	}
}

func (s substitution) terms(terms []term) []term {
	replaced := slices.Clone(terms)
	for i, t := range terms {
		replaced[i] = s(t)
	}
	return replaced
}

func (s substitution) expression(x expression) expression {
	if x.isTerm() {
		x.term = s(x.term)
	} else {
		x.operands = &[2]expression{s.expression(x.operands[0]), s.expression(x.operands[1])}
	}
	return x
}

// substituteAtom also replaces a property or class, and closes the atom if it can.
func (e *Engine) substituteAtom(a atom, s substitution) atom {
	a = e.open(a)
	return e.close(atom{a.relation, s.terms(a.args)})
}

func (e *Engine) substitute(body []literal, s substitution) []literal {
	body = slices.Clone(body)
	for i := range body {
		l := &body[i]
		if l.hasAtom() {
			l.atom = e.substituteAtom(l.atom, s)
			continue
		}
		l.args, l.outer, l.body = s.terms(l.args), s.terms(l.outer), e.substitute(l.body, s)
		l.left, l.right = s.expression(l.left), s.expression(l.right)
	}
	return body
}
