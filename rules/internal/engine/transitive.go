package engine

import (
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// A transitive relation has far more rows than edges, the rows that its transitivity did not give.
// Extending paths by one edge at a time derives each pair once for each last edge, not for each midpoint.

// transitivity recognises p(X, Z) :- p(X, Y), p(Y, Z), and returns its atoms in that order.
func transitivity(r *rule) (a, b atom, ok bool) {
	if len(r.body) != 2 || len(r.head.args) != 2 ||
		slices.ContainsFunc(r.body, func(l literal) bool { return l.kind != positive || l.relation != r.head.relation }) {
		return a, b, false
	}
	if a, b = r.body[0].atom, r.body[1].atom; a.args[0] != r.head.args[0] {
		a, b = b, a
	}
	x, y, z := a.args[0], a.args[1], b.args[1]
	return a, b, x == r.head.args[0] && y == b.args[0] && z == r.head.args[1] &&
		max(x, y, z).isVariable() && x != y && y != z && x != z
}

// takeEdges copies the latest rows of a transitive relation to its edges, apart from those that it sees to be
// paths already. Most are, when they come from another transitive relation or from a closure that was saved.
func (e *Engine) takeEdges(r *relation) {
	const tries = 4        // edges out of a node, so that a hub costs no square
	var waiting *store.Set // the rows not yet taken, which may not vouch for each other; made when first needed
	isTaken := func(row []graph.ID) bool {
		if !r.Contains(row) {
			return false
		}
		if waiting == nil {
			waiting = store.NewSet(2)
			for later := range r.Rows(r.edgesTaken, r.Len()) {
				waiting.Add(later)
			}
		}
		return !waiting.Contains(row)
	}
	for ; r.edgesTaken < r.Len(); r.edgesTaken++ {
		row, out := r.Row(r.edgesTaken), r.edges.Index([]int{0})
		out.Update()
		starts := out.FindID(row[0])
		if !slices.ContainsFunc(starts[:min(tries, len(starts))], func(edge uint32) bool {
			return isTaken([]graph.ID{r.edges.Row(int(edge))[1], row[1]})
		}) {
			e.insert(r.edges, row...)
		}
		if waiting != nil {
			waiting.Remove(row)
		}
	}
}

// byEdges rewrites a rule of transitivity to add one edge to the end of a path, or else to its start.
func (e *Engine) byEdges(r *rule, atEnd bool) *rule {
	first, second, _ := transitivity(r)
	if edges := e.edgesOf(r.head.relation); atEnd {
		second.relation = edges
	} else {
		first.relation = edges
	}
	r = r.with(r.head, holds(first), holds(second))
	r.closes = true
	return r
}

// edgesOf returns the edges of a relation.
func (e *Engine) edgesOf(r *relation) *relation {
	if r.edges == nil {
		r.edges, r.edgesTaken = e.newRelation(helper, LocalName(e.predicateOf(r))+"_edge", 2), 0
		r.edges.edgesOf = r
		e.takeEdges(r)
	}
	return r.edges
}

// followEdges makes the built-in rules that carry facts along a transitive relation, as types are carried
// up the class hierarchy, read only its edges.
func (e *Engine) followEdges(rules []*rule) {
	var transitive []*relation
	for _, r := range rules {
		if a, _, ok := transitivity(r); ok && r.source.BuiltIn && !a.isOpen() {
			transitive = append(transitive, a.relation)
		}
	}
	for i, r := range rules {
		if _, _, ok := transitivity(r); ok || !r.source.BuiltIn || len(r.body) != 2 {
			continue
		}
		for at, link := range r.body {
			if slices.Contains(transitive, link.relation) && e.isLink(r, at) {
				e.want(link.relation)
				rules[i] = r.with(r.head, holds(atom{e.edgesOf(link.relation), link.args}), r.body[1-at])
			}
		}
	}
}

// isLink reports whether a rule carries a fact from one end of an atom to the other: its head is another
// of its atoms with the one end in place of the other, and nothing else speaks of either end.
func (e *Engine) isLink(r *rule, at int) bool {
	link := r.body[at]
	if link.kind != positive || !link.isOpen() && len(link.args) != 2 {
		return false
	}
	from, to := link.args[0], link.args[len(link.args)-1]
	var others []literal
	for i, l := range r.body {
		speaks := false
		if l.eachTerm(func(t term) { speaks = speaks || t == from || t == to }); speaks && i != at {
			others = append(others, l)
		}
	}
	if len(others) != 1 || others[0].kind != positive || !max(from, to).isVariable() {
		return false
	}
	carried := others[0].atom
	if slices.Contains(carried.args, to) {
		from, to = to, from
	}
	return !slices.Contains(carried.args, to) && e.substituteAtom(carried, replacing(from, to)).equal(r.head)
}
