package engine

import "slices"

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

// takeEdges copies the latest rows of a transitive relation to its edges.
func (e *Engine) takeEdges(r *relation) {
	for row := range r.Rows(r.edgesTaken, r.Len()) {
		e.insert(r.edges, row...)
	}
	r.edgesTaken = r.Len()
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
			if carried := r.body[1-at]; slices.Contains(transitive, link.relation) && e.carries(r.head, link.args, carried) {
				e.want(link.relation)
				rules[i] = r.with(r.head, holds(atom{e.edgesOf(link.relation), link.args}), carried)
			}
		}
	}
}

// carries reports whether a head is an atom with one end of a link in place of the other.
func (e *Engine) carries(head atom, link []term, l literal) bool {
	from, to := link[0], link[1]
	if slices.Contains(l.args, to) {
		from, to = to, from
	}
	return l.kind == positive && max(from, to).isVariable() && !slices.Contains(l.args, to) &&
		e.substituteAtom(l.atom, replacing(from, to)).equal(head)
}
