package engine

import (
	"slices"

	"example.com/kge/rules/syntax"
)

// A rank is a group of mutually recursive relations, and comes after those that it depends on.
// Its rules run at these levels, a later one only while the earlier have nothing to do.
const (
	askLevel    = iota // asks for what the rank's negations and aggregates will read
	checkLevel         // answers what is asked without a search, which may spare the asking for more
	feedLevel          // passes on what is asked without a search, so that a search is made for many values at once
	normalLevel        // most rules
	lateLevel          // deferred rules, and those with !=, which should see every equality
	levelsPerRank
)

// dependencies maps a relation to those that it is derived from.
type dependencies map[*relation][]*relation

// stratify gives new rules their levels, above all earlier ones.
func (e *Engine) stratify(rules []*rule) error {
	// An open atom in a body reads anyRead, and one in a head writes anyWritten.
	anyRead, anyWritten := &relation{}, &relation{}
	or := func(r, otherwise *relation) *relation {
		if r == nil {
			return otherwise
		}
		return r
	}
	needs := dependencies{e.items: {e.wantedLists, e.firsts, e.rests}}
	// Equality changes all relations, so what it depends on goes first.
	roots := []*relation{e.sameAs}
	for _, r := range rules {
		head := or(r.head.relation, anyWritten)
		roots = append(roots, head)
		walk(r.body, true, func(l *literal, _ bool) {
			if l.hasAtom() {
				needs[head] = append(needs[head], or(l.relation, anyRead))
			} else if l.kind == each || l.kind == path {
				needs[head] = append(needs[head], e.items, anyRead)
			}
		})
	}
	ranks := needs.ranks(roots)
	for _, r := range rules {
		for _, negated := range r.negated() {
			if ranks[negated] == ranks[or(r.head.relation, anyWritten)] {
				return e.unstratified(r, negated)
			}
		}
	}

	needs[anyRead] = append(e.graphRelations(), anyWritten)
	for _, r := range e.graphRelations() {
		needs[r] = append(needs[r], anyWritten)
	}
	ranks = needs.ranks(roots)
	for r, sources := range needs {
		r.recursive = r.recursive || slices.ContainsFunc(sources, func(s *relation) bool { return ranks[s] == ranks[r] })
	}
	for _, r := range rules {
		rank := ranks[or(r.head.relation, anyWritten)]
		r.level = (e.ranks+rank)*levelsPerRank + normalLevel
		negated := r.negated()
		r.deferred = slices.ContainsFunc(negated, func(n *relation) bool { return ranks[n] == rank })
		if r.deferred || e.Equality && slices.ContainsFunc(r.body, func(l literal) bool { return l.op == "!=" }) {
			r.level += lateLevel - normalLevel
		}
		e.foresee = e.foresee || r.deferred
		e.forwardOnly = e.forwardOnly || r.deferred || e.Equality && len(negated) > 0 && rank <= ranks[e.sameAs]
	}
	e.ranks += len(ranks) + 1
	return nil
}

// ranks numbers the strongly connected components that the roots reach, from 1, by Tarjan's algorithm.
func (d dependencies) ranks(roots []*relation) map[*relation]int {
	ranks, depths := map[*relation]int{}, map[*relation]int{}
	var stack []*relation
	components := 0
	var visit func(*relation) int
	visit = func(r *relation) int {
		if depth, seen := depths[r]; seen {
			return depth
		}
		depth := len(stack)
		stack, depths[r] = append(stack, r), depth
		lowest := depth
		for _, source := range d[r] {
			if ranks[source] == 0 {
				lowest = min(lowest, visit(source))
			}
		}
		if lowest == depth {
			components++
			for _, member := range stack[depth:] {
				ranks[member] = components
			}
			stack = stack[:depth]
		}
		return lowest
	}
	for _, r := range roots {
		visit(r)
	}
	return ranks
}

func (e *Engine) unstratified(r *rule, negated *relation) error {
	how := "negation"
	if !slices.ContainsFunc(r.body, func(l literal) bool { return l.kind == negative && l.relation == negated }) {
		how = "aggregation"
	}
	return r.source.Errorf("%s through recursion: %s must be complete before this rule reads it, but depends on what the rule derives",
		how, syntax.Name(e.predicateOf(negated)))
}

func (e *Engine) predicateOf(r *relation) string {
	if r.inGraph() {
		return e.Terms.Text(r.selector)
	}
	return r.name
}

// release starts the deferred rules of one level whose negated relations no waiting rule can add to.
// It looks at specialised rules, so it knows, say, which classes a derived class leads to.
func (e *Engine) release(level int) error {
	reached := map[*relation]bool{}
	var reach func(*relation)
	reach = func(r *relation) {
		if r == nil || reached[r] {
			return
		}
		reached[r] = true
		reach(r.edges)
		for _, reader := range r.readers {
			reach(reader.head.relation)
		}
	}
	for _, in := range e.deferred {
		reach(in.head.relation)
	}
	var stuck error
	waiting := len(e.deferred)
	e.deferred = slices.DeleteFunc(e.deferred, func(in *instance) bool {
		if in.level != level {
			return false
		}
		negated := in.negated()
		if at := slices.IndexFunc(negated, func(r *relation) bool { return reached[r] }); at >= 0 {
			stuck = e.unstratified(in.rule, negated[at])
			return false
		}
		in.waiting = false
		e.wake(in)
		return true
	})
	if len(e.deferred) == waiting {
		return stuck
	}
	return nil
}

// seal notes that a rule is about to rely on what its negated relations lack.
func (e *Engine) seal(r *rule) {
	for _, negated := range r.negated() {
		if negated.sealedBy == nil {
			negated.sealedBy = r
			e.sealed = append(e.sealed, negated)
		}
	}
}
