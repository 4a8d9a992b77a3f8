package engine

import (
	"iter"
	"slices"

	"example.com/kge/graph"
)

// Pruning limits [Engine.Ways] to a few, among which there is still some derivation, though perhaps a deep one:
// one way where no recursion is involved, and only steps of one edge along a transitive relation or between equal terms.
type Pruning struct {
	Skipped bool // whether any way may have been left out
}

// prune returns the body to match, and makes the matcher stop early where one way is enough.
func (m *matcher) prune() []literal {
	r, pruning := m.rule, m.pruning
	if pruning == nil && m.needs.ClosedInput && !m.needs.EveryAxiom && r.source.BuiltIn && r.head.isOpen() {
		// A hierarchy that needs no assumption loses nothing by being climbed an edge at a time.
		body, _ := m.alongEdges(func(link literal) bool { return !link.isOpen() })
		return body
	} else if pruning == nil {
		return r.body
	}
	if !r.head.isOpen() && !r.head.relation.recursive {
		yield, found := m.yield, false
		m.yield = func(w Way) bool {
			if found {
				pruning.Skipped = true
				return false
			}
			found = true
			return yield(w)
		}
		return r.body
	}
	body, narrowed := m.alongEdges(func(literal) bool { return true })
	pruning.Skipped = pruning.Skipped || narrowed
	return body
}

// alongEdges returns the body with a link of a transitive relation limited to its edges, if it has one that is allowed.
func (m *matcher) alongEdges(allowed func(link literal) bool) (body []literal, narrowed bool) {
	for at, l := range m.rule.body {
		if l.kind != positive || !allowed(l) {
			continue
		}
		if stored := m.close(m.pattern(l.atom)).relation; stored != nil && stored.edges != nil && m.isLink(m.rule, at) {
			body = slices.Clone(m.rule.body)
			body[at].op = edgesOnly
			return body, true
		}
	}
	return m.rule.body, false
}

// suffices reports whether the other rows that match an atom can be passed over, after this one.
// If nothing else depends on the choice, no row is better than one that is given.
func (m *matcher) suffices(l literal, row []graph.ID, bound []term, rest []literal) bool {
	shared := false
	note := func(t term) { shared = shared || slices.Contains(bound, t) }
	for i := range rest {
		rest[i].eachTerm(note)
	}
	for i := range m.rule.body {
		if condition := &m.rule.body[i]; condition.kind != positive {
			condition.eachTerm(note)
		}
	}
	switch {
	case shared || m.needs.EveryPremise:
		return false
	case m.IsInput(newFact(m.open(l.atom).relation, row...)):
		return true
	case m.pruning == nil || l.isOpen() || l.relation.recursive:
		return false
	}
	m.pruning.Skipped = true
	return true
}

// replacements yields the terms that are the same as id: all of them or, under a pruning, those that a row links to it.
func (e *Engine) replacements(id graph.ID, pruning *Pruning) iter.Seq[graph.ID] {
	return func(yield func(graph.ID) bool) {
		if pruning == nil || e.next(id) == id {
			for other := e.next(id); other != id && yield(other); other = e.next(other) {
			}
			return
		}
		pruning.Skipped = true
		for column := range 2 {
			for _, number := range rowsLike(e.sameAs, []int{column}, []term{term(id), term(id)}) {
				other := e.sameAs.Row(int(number))[1-column]
				if other != id && e.Representative(other) == e.Representative(id) && !yield(other) {
					return
				}
			}
		}
	}
}
