package focl

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kge/rules/syntax"
)

// maxEnumerated is the most combinations of constants that a clause may draw from its types. Past
// it, a target with listed negatives is run on a relation of the tuples to classify.
const maxEnumerated = 1 << 20

// runnable is a clause as it is written out: equalities are substituted, and literals for types
// or for the tuples to classify make it safe.
type runnable struct {
	head []term
	body body
}

// runnables prepares a definition to be written out, base cases first.
func (t *Task) runnables(target *relation, d definition) []runnable {
	d = slices.Clone(d)
	slices.SortStableFunc(d, func(a, b *clause) int { return len(a.calls) - len(b.calls) })
	classifies := target.classifies || target.negatives != nil && !d.recursive() &&
		slices.ContainsFunc(d, func(c *clause) bool { return combinations(target, c) > maxEnumerated })
	clauses := make([]runnable, len(d))
	for i, c := range d {
		head, b := c.body.unified(target, false)
		if classifies {
			clauses[i] = runnable{head, slices.Concat(body{{relation: t.input(target), args: head}}, b)}
		} else {
			clauses[i] = runnable{head, slices.Concat(typeGuards(target, head, b), b)}
		}
	}
	return clauses
}

// typeGuards returns a literal for each variable of the head that the body does not keep in its type.
func typeGuards(target *relation, head []term, b body) (guards body) {
	for p, arg := range head {
		if d := target.domains[p]; arg.isVariable() && !slices.Concat(b, guards).confines(arg, d) {
			guards = append(guards, literal{relation: d.asRelation(), args: []term{arg}})
		}
	}
	return guards
}

// combinations counts the ways in which a clause's head draws constants from its types.
func combinations(target *relation, c *clause) float64 {
	head, b := c.body.unified(target, false)
	n := 1.0
	for _, guard := range typeGuards(target, head, b) {
		n *= float64(guard.relation.tuples.rows)
	}
	return n
}

// confines reports whether some literal of the body keeps a variable within a type.
func (b body) confines(v term, d *domain) bool {
	for _, l := range b {
		for p, arg := range l.args {
			if l.operator != holds || arg != v {
				continue
			}
			values := l.relation.tuples.columns[p]
			if l.relation.target {
				values = l.relation.domains[p].members // it may derive more than its examples
			}
			if d.hasAll(values) {
				return true
			}
		}
	}
	return false
}

// input returns the relation of a target's tuples to classify: its examples and tests, sorted so
// that nothing tells their labels.
func (t *Task) input(target *relation) *relation {
	if target.input == nil {
		all := concat(target.tuples, *target.negatives, target.tests[testsFalse], target.tests[testsTrue])
		target.input = newRelation(t.unusedName(target.name+"_input"), target.domains)
		target.input.setTuples(t.sorted(all))
	}
	return target.input
}

// sorted orders tuples by the text of their constants.
func (t *Task) sorted(tuples table) table {
	rows := spread(tuples.rows, tuples.rows)
	slices.SortFunc(rows, func(a, b uint32) int {
		for _, column := range tuples.columns {
			if column[a] != column[b] {
				return strings.Compare(t.constants.Text(column[a]), t.constants.Text(column[b]))
			}
		}
		return 0
	})
	return tuples.pick(rows)
}

// unusedName returns the name, with underscores added for as long as it is taken.
func (t *Task) unusedName(name string) string {
	for t.relation(name) != nil || slices.ContainsFunc(t.domains, func(d *domain) bool { return d.listing != nil && d.listing.name == name }) {
		name += "_"
	}
	return name
}

// rule spells a clause out. Variables are named as they appear, and one that appears once is _.
func (t *Task) rule(target *relation, c runnable) syntax.Rule {
	uses := map[term]int{}
	for _, l := range append(body{{args: c.head}}, c.body...) {
		for _, arg := range l.args {
			uses[arg]++
		}
	}
	next := target.arity()
	numbers := map[term]int{}
	spell := func(args []term) []syntax.Term {
		terms := make([]syntax.Term, len(args))
		for p, arg := range args {
			switch _, named := numbers[arg]; {
			case arg.isConstant():
				terms[p] = t.spell(arg.constant())
				continue
			case arg == anything || uses[arg] == 1:
				terms[p] = syntax.Variable("_")
				continue
			case int(arg) < target.arity():
				numbers[arg] = int(arg)
			case !named:
				numbers[arg] = next
				next++
			}
			terms[p] = syntax.Variable(variableName(numbers[arg]))
		}
		return terms
	}
	rule := syntax.Rule{Head: &syntax.Atom{Predicate: target.name, Args: spell(c.head)}}
	for _, l := range c.body {
		rule.Body = append(rule.Body, t.condition(l, spell(l.args)))
	}
	return rule
}

func variableName(number int) string {
	name := string(rune('A' + number%26))
	if number >= 26 {
		name += strconv.Itoa(number / 26)
	}
	return name
}

// signs spells each built-in test, and then the same test with its sides swapped.
var signs = [...][2]string{equal: {"=", "="}, unequal: {"!=", "!="}, less: {"<", ">"}, atMost: {"<=", ">="}}

func (t *Task) condition(l literal, args []syntax.Term) syntax.Literal {
	switch {
	case l.relation == nil && l.args[0].isConstant():
		return syntax.Comparison{Op: signs[l.operator][1], Left: args[1], Right: args[0]}
	case l.relation == nil:
		return syntax.Comparison{Op: signs[l.operator][0], Left: args[0], Right: args[1]}
	case l.relation.name == "":
		l.relation.name = t.unusedName("type_" + l.relation.typeOf.name)
	}
	atom := syntax.Atom{Predicate: l.relation.name, Args: args}
	if l.operator == fails {
		return syntax.Negation{Atom: atom}
	}
	return atom
}
