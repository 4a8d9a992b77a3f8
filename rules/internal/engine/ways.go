package engine

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/syntax"
)

// Fact is a triple or a row. Its terms need not be representatives: for explanations, the closure is
// read as if equality had been expanded.
type Fact struct {
	relation *relation // nil for a triple
	packed   string
}

func newFact(r *relation, ids ...graph.ID) Fact {
	packed := make([]byte, 0, 32)
	for _, id := range ids {
		packed = binary.LittleEndian.AppendUint32(packed, id)
	}
	return Fact{r, string(packed)}
}

func (f Fact) ids() []graph.ID {
	ids := make([]graph.ID, len(f.packed)/4)
	for i := range ids {
		ids[i] = binary.LittleEndian.Uint32([]byte(f.packed[4*i:]))
	}
	return ids
}

// IsHelper reports whether the fact is the engine's own business, which an explanation passes over.
func (f Fact) IsHelper() bool { return f.relation != nil && f.relation.kind == helper }

// Way is one application of a rule that gives a fact.
type Way struct {
	Rule     *syntax.Rule // nil for what is built in, such as the members of a list
	Premises []Fact
	compiled *rule
	values   []graph.ID
}

// HasConditions reports whether the way is that of a user's rule with more than atoms in its body.
func (w Way) HasConditions() bool {
	r := w.compiled
	return r != nil && !r.source.BuiltIn && slices.ContainsFunc(r.body, func(l literal) bool { return l.kind != positive })
}

// Values yields the values of the rule's variables that stand outside braces.
func (w Way) Values() iter.Seq2[string, graph.ID] {
	return func(yield func(string, graph.ID) bool) {
		for i, id := range w.values {
			if !yield(w.compiled.names[i], id) {
				return
			}
		}
	}
}

// Atom returns a fact as a rule would write it.
func (e *Engine) Atom(f Fact) syntax.Atom {
	ids := f.ids()
	var a syntax.Atom
	switch {
	case f.relation != nil:
		if a.Predicate = f.relation.name; f.relation.nullary {
			ids = nil
		}
	case ids[1] == e.rdfType && e.Terms.Kind(ids[2]) == graph.Name && LocalName(e.Terms.Text(ids[2])) != e.Terms.Text(ids[2]):
		a.Predicate, ids = e.Terms.Text(ids[2]), ids[:1]
	case e.Terms.Kind(ids[1]) == graph.Name:
		a.Predicate, ids = e.Terms.Text(ids[1]), []graph.ID{ids[0], ids[2]}
	default:
		a.Predicate = "triple"
	}
	for _, id := range ids {
		a.Args = append(a.Args, syntax.Constant(e.Terms, id))
	}
	return a
}

// Proposition returns the fact of a predicate without arguments.
func (e *Engine) Proposition(predicate string) Fact { return newFact(e.byName[predicate], e.rdfType) }

// Violation is a constraint, and the cases in which its body holds.
type Violation struct {
	Rule  *syntax.Rule
	Count int
	Cases iter.Seq[Fact]
}

// Violations returns the constraints that are broken.
func (e *Engine) Violations() []Violation {
	var violations []Violation
	for _, r := range e.constraints {
		v := Violation{Rule: r.source.Rule, Cases: func(yield func(Fact) bool) {
			for row := range e.rows(r.head.relation, View{}) {
				if !yield(newFact(r.head.relation, row...)) {
					return
				}
			}
		}}
		for range e.rows(r.head.relation, View{}) {
			v.Count++
		}
		if v.Count > 0 {
			violations = append(violations, v)
		}
	}
	return violations
}

// IsInput reports whether a fact was given.
func (e *Engine) IsInput(f Fact) bool {
	ids := f.ids()
	if f.relation == nil {
		return e.isInput(graph.Triple{Head: ids[0], Relation: ids[1], Tail: ids[2]})
	}
	return e.isGiven(f.relation, ids)
}

// Ways yields the applications of source rules whose head is the fact and whose body holds. If pruning is nil,
// it leaves out only those that differ from another in a premise which that one has from the input.
// It reads the finished closure, so nothing is recorded for it while rules run.
func (e *Engine) Ways(ctx context.Context, f Fact, pruning *Pruning) iter.Seq[Way] {
	return func(yield func(Way) bool) {
		ids := f.ids()
		switch {
		case f.relation != nil && f.relation.ofTerms:
			yield(Way{})
			return
		case f.relation == e.items && e.cells[ids[0]] != nil:
			cells := e.cells[ids[0]]
			if at := slices.IndexFunc(cells, func(c cell) bool { return c.node == ids[1] }); at >= 0 {
				premises := slices.DeleteFunc(e.listFacts(ids[0], cells[:at+1])[:2*at], func(f Fact) bool { return f.ids()[1] == e.firsts.selector })
				if !yield(Way{Premises: append(premises, newFact(nil, ids[1], e.firsts.selector, ids[2]))}) {
					return
				}
			}
		}
		for _, r := range e.rulesFor(f.relation) {
			m := matcher{Engine: e, ctx: ctx, rule: r, pruning: pruning, yield: yield, values: slices.Repeat([]term{wildcard}, r.variables)}
			if _, ok := m.unify(e.open(r.head).args, ids); ok && !m.solve(m.prune()) {
				return
			}
		}
		e.substitutions(f, pruning, yield)
	}
}

// rulesFor returns the compiled rules that derive a relation, or triples if that is nil.
func (e *Engine) rulesFor(r *relation) []*rule {
	if e.byHead == nil {
		e.byHead = map[*relation][]*rule{}
		for _, r := range e.rules {
			head := e.open(r.head).relation
			e.byHead[head] = append(e.byHead[head], r)
		}
	}
	return e.byHead[r]
}

// listFacts returns the rdf:first and rdf:rest triples of a list's cells, in turn.
func (e *Engine) listFacts(list graph.ID, cells []cell) []Fact {
	var facts []Fact
	for i, c := range cells {
		next := e.rdfNil
		if i+1 < len(cells) {
			next = cells[i+1].node
		}
		facts = append(facts, newFact(nil, list, e.firsts.selector, e.Representative(c.member)), newFact(nil, list, e.rests.selector, next))
		list = next
	}
	return facts
}

// substitutions yields the ways to get a fact by putting an equal term in one place of another.
func (e *Engine) substitutions(f Fact, pruning *Pruning, yield func(Way) bool) {
	if ids := f.ids(); pruning != nil && f.relation == nil && ids[1] == e.sameAs.selector && e.IsInput(newFact(nil, ids[2], ids[1], ids[0])) {
		return // symmetry gives it in one step
	}
	for i, id := range f.ids() {
		if f.IsHelper() && (f.relation != e.items || i == 2) {
			return // its own rule gives it for any of the equal terms
		}
		for other := range e.replacements(id, pruning) {
			ids := f.ids()
			ids[i] = other
			name := "eq-rep"
			if f.relation == nil && ids[1] == e.sameAs.selector && i == 2 {
				name = "eq-trans"
			} else if f.relation == nil {
				name += "-" + "spo"[i:i+1]
			}
			if !yield(Way{Rule: e.equalityRule(name), Premises: []Fact{newFact(f.relation, ids...), newFact(nil, other, e.sameAs.selector, id)}}) {
				return
			}
		}
	}
}

// equalityRule returns a rule that the engine carries out by rewriting, which has a name but no text.
func (e *Engine) equalityRule(name string) *syntax.Rule {
	if e.equalityRules[name] == nil {
		if e.equalityRules == nil {
			e.equalityRules = map[string]*syntax.Rule{}
		}
		e.equalityRules[name] = &syntax.Rule{Name: name}
	}
	return e.equalityRules[name]
}
