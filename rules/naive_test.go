package rules_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// model is the plain twin of the engine: a set of facts, and rules that are applied to all of them
// until nothing changes. It shares only the syntax tree with the engine. Terms are their text, numbers
// are small integers, and equality takes axioms.
type model struct {
	tuples map[string][][]string
	// depth holds each fact under its key, with the round that first gave it.
	depth map[string]int
}

type binding map[string]string

func newModel() *model { return &model{map[string][][]string{}, map[string]int{}} }

// asTriple writes the atoms of a graph in one way.
func asTriple(a syntax.Atom) syntax.Atom {
	switch {
	case !rdf.IsIRI(a.Predicate) || strings.HasPrefix(a.Predicate, syntax.KGE):
		return a
	case len(a.Args) == 1:
		return syntax.Atom{Predicate: "triple", Args: []syntax.Term{a.Args[0], syntax.Name(rdf.RDF + "type"), syntax.Name(a.Predicate)}}
	}
	return syntax.Atom{Predicate: "triple", Args: []syntax.Term{a.Args[0], syntax.Name(a.Predicate), a.Args[1]}}
}

func key(predicate string, tuple []string) string { return predicate + " " + strings.Join(tuple, " ") }

func (b binding) tuple(terms []syntax.Term) []string {
	tuple := make([]string, len(terms))
	for i, t := range terms {
		tuple[i], _ = b.value(t)
	}
	return tuple
}

func keyOf(fact syntax.Atom) string {
	fact = asTriple(fact)
	return key(fact.Predicate, binding{}.tuple(fact.Args))
}

func (m *model) add(predicate string, tuple []string, depth int) bool {
	if _, known := m.depth[key(predicate, tuple)]; known {
		return false
	}
	m.depth[key(predicate, tuple)] = depth
	m.tuples[predicate] = append(m.tuples[predicate], tuple)
	if predicate == "triple" {
		m.tuples[predicate+tuple[1]] = append(m.tuples[predicate+tuple[1]], tuple)
	}
	return true
}

func (m *model) addFact(fact syntax.Atom) {
	fact = asTriple(fact)
	m.add(fact.Predicate, binding{}.tuple(fact.Args), 0)
}

// run applies rules in rounds. Negations and aggregates read settled, which is m itself for one stratum.
func (m *model) run(rules []syntax.Rule, settled *model) {
	for round, changed := 1, true; changed; round++ {
		var found []syntax.Atom
		var tuples [][]string
		for _, r := range rules {
			head := syntax.Atom{Predicate: "violation"}
			if r.Head != nil {
				head = asTriple(*r.Head)
			}
			m.solve(r.Body, binding{}, settled, func(b binding) { found, tuples = append(found, head), append(tuples, b.tuple(head.Args)) })
		}
		changed = false
		for i, head := range found {
			changed = m.add(head.Predicate, tuples[i], round) || changed
		}
	}
}

func (b binding) value(t syntax.Term) (string, bool) {
	switch t.Kind {
	case syntax.VariableTerm:
		value, ok := b[t.Text]
		return value, ok
	case syntax.OperationTerm:
		left, leftOK := b.value(t.Args[0])
		right, rightOK := b.value(t.Args[1])
		x, _ := strconv.Atoi(left)
		y, _ := strconv.Atoi(right)
		results := map[string]int{"+": x + y, "-": x - y, "*": x * y, "mod": (x%max(y, 1) + y) % max(y, 1)}
		return strconv.Itoa(results[t.Text]), leftOK && rightOK
	}
	if numeral, ok := syntax.Numeral(t.Text); ok {
		return numeral, true
	}
	return t.Text, true
}

// unify extends a binding, or returns nil.
func (b binding) unify(terms []syntax.Term, tuple []string) binding {
	for i, t := range terms {
		if value, bound := b.value(t); bound && value != tuple[i] {
			return nil
		} else if !bound && !t.IsWildcard() {
			b = maps.Clone(b)
			b[t.Text] = tuple[i]
		}
	}
	return b
}

func compare(x, y string) int {
	a, errA := strconv.Atoi(x)
	b, errB := strconv.Atoi(y)
	if errA != nil || errB != nil {
		return strings.Compare(x, y)
	}
	return a - b
}

// solve takes a body from left to right, so each literal's inputs must be bound before it.
func (m *model) solve(body []syntax.Literal, b binding, settled *model, found func(binding)) {
	if b == nil {
		return
	} else if len(body) == 0 {
		found(b)
		return
	}
	next := func(b binding) { m.solve(body[1:], b, settled, found) }
	switch l := body[0].(type) {
	case syntax.Atom:
		for _, tuple := range m.candidates(asTriple(l), b) {
			next(b.unify(asTriple(l).Args, tuple))
		}
	case syntax.Negation:
		holds := false
		if settled.solve([]syntax.Literal{l.Atom}, b, settled, func(binding) { holds = true }); !holds {
			next(b)
		}
	case syntax.Comparison:
		left, _ := b.value(l.Left)
		right, _ := b.value(l.Right)
		order := compare(left, right)
		if l.Op == "=" {
			next(b.unify([]syntax.Term{l.Left}, []string{right}))
		} else if map[string]bool{"!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[l.Op] {
			next(b)
		}
	case syntax.Aggregate:
		firsts := map[string]int{}
		settled.solve(l.Body, b, settled, func(inner binding) {
			tuple := inner.tuple(l.Terms)
			firsts[key("", tuple)], _ = strconv.Atoi(tuple[0])
		})
		numbers := slices.Sorted(maps.Values(firsts))
		results := map[string]int{"count": len(numbers), "sum": 0}
		for _, n := range numbers {
			results["sum"], results["min"], results["max"] = results["sum"]+n, numbers[0], n
		}
		if result, ok := results[l.Function]; ok {
			next(b.unify([]syntax.Term{l.Result}, []string{strconv.Itoa(result)}))
		}
	case syntax.Each:
		list, _ := b.value(l.List)
		var unrolled []syntax.Literal
		for _, cell := range m.cells(list) {
			// In the rule sets, Z is the one variable that may differ from member to member.
			unrolled = append(unrolled, syntax.Substitute(l.Body, map[string]syntax.Term{
				l.Member.Text: syntax.Name(cell[1]), "Z": syntax.Variable("Z" + cell[0]),
			})...)
		}
		if len(unrolled) > 0 {
			m.solve(unrolled, b, settled, next)
		}
	}
}

func (m *model) candidates(a syntax.Atom, b binding) (tuples [][]string) {
	switch a.Predicate {
	case "triple":
		predicate, _ := b.value(a.Args[1])
		return m.tuples["triple"+predicate]
	case syntax.KGE + "item":
		list, _ := b.value(a.Args[0])
		for _, cell := range m.cells(list) {
			tuples = append(tuples, append([]string{list}, cell...))
		}
		return tuples
	case syntax.KGE + "path":
		list, _ := b.value(a.Args[0])
		var chain []syntax.Literal
		for i, cell := range m.cells(list) {
			chain = append(chain, syntax.Atom{Predicate: "triple", Args: []syntax.Term{
				syntax.Variable(strconv.Itoa(i)), syntax.Name(cell[1]), syntax.Variable(strconv.Itoa(i + 1)),
			}})
		}
		m.solve(chain, binding{}, m, func(ends binding) { tuples = append(tuples, []string{list, ends["0"], ends[strconv.Itoa(len(chain))]}) })
		return tuples
	}
	return m.tuples[a.Predicate]
}

// cells returns each cell of a list with its first member, as far as the list is known.
func (m *model) cells(list string) (cells [][]string) {
	object := func(predicate string) string {
		for _, t := range m.tuples["triple"+rdf.RDF+predicate] {
			if t[0] == list {
				return t[2]
			}
		}
		return ""
	}
	for ; object("first")+object("rest") != ""; list = object("rest") {
		cells = append(cells, []string{list, object("first")})
	}
	return cells
}
