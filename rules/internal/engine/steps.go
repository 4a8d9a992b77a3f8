package engine

import (
	"slices"

	"example.com/kge/rules/internal/store"
)

// plan is a body as a chain of steps.
type plan struct {
	first *step
	// reads lists the steps that read rows, those inside aggregates too.
	reads []*step
	// queues lists the steps that hold bindings back, which the end of a task must drain.
	queues []*step
	// costPerRow is the expected work for each row that the first step scans.
	costPerRow float64
	computes   bool
	// sizes sums up the relations that the plan was made for, so that it is made again when they have doubled.
	sizes uint64
}

func (p *planner) plan() *plan {
	none := make(variableSet, p.in.variables)
	o := p.best(none, 1)
	made := &plan{computes: p.in.computes}
	head := p.in.head.args
	emit := &step{run: (*worker).emit, key: head, literal: &literal{atom: p.in.head}}
	if len(head) == 1 {
		emit.run = (*worker).emitID
	}
	made.first = p.steps(made, o, none, emit)
	if first := made.first; p.sieves(&o) && len(first.checks) == 0 && first.next.literal == &p.body[o.choices[1].at] {
		first.sieve = newSieve(first, first.next)
		first.relation.noteScan(p.sharedColumns(&o), skipCost*float64(p.span(first.at).len()))
	}
	for _, s := range made.reads {
		if s.next == emit && len(head) == 2 && head[0] != head[1] && len(s.binds) == 1 && len(s.checks) == 0 && !s.untilMatch {
			s.completes = &s.binds[0]
		}
	}
	if len(o.choices) > 0 && p.body[o.choices[0].at].kind == positive {
		made.costPerRow = (o.cost + probeCost*o.rows) / float64(max(1, p.span(o.choices[0].at).len()))
	}
	return made
}

// steps turns an order into a chain that ends in last, whose key holds the terms that are wanted.
func (p *planner) steps(made *plan, o order, given variableSet, last *step) *step {
	// A variable is dead after the last literal that uses it.
	lastUse := make([]int, len(given))
	use := func(position int) func(term) {
		return func(t term) {
			if t.isVariable() {
				lastUse[t.number()] = position
			}
		}
	}
	for position, c := range o.choices {
		p.body[c.at].eachTerm(use(position))
	}
	for _, t := range last.key {
		use(len(o.choices))(t)
	}

	bound := slices.Clone(given)
	outermost := p.spans != nil
	var chain []*step
	forgotten := false // whether a variable that took several values has died since the last step that drops repeats
	for position, c := range o.choices {
		l := &p.body[c.at]
		s := &step{literal: l, at: c.at, untilAnswer: bound.coversAll(last.key)}
		if l.hasAtom() {
			p.read(made, s, c, bound, func(t term) bool { return lastUse[t.number()] > position })
		} else {
			p.compute(made, s, c, bound)
			s.guards = p.guards(o.choices[position+1:], bound)
		}
		if outermost && position > 0 {
			live := slices.DeleteFunc(bound.terms(), func(t term) bool { return lastUse[t.number()] < position })
			if forgotten && len(live) > 0 && (l.kind == aggregate || position > 1 && p.branches(o, position, bound)) {
				chain, forgotten = append(chain, &step{run: (*worker).dropRepeats, key: live}), false
			}
			if target := warmed(s); target != nil && bound.coversAll(target.key) && o.choices[position-1].rows > uncachedRows/16 &&
				!slices.ContainsFunc(chain, func(s *step) bool { return s.untilAnswer && len(s.binds) > 0 }) {
				chain = append(chain, &step{run: (*worker).enqueue, key: bound.terms(), inner: target, at: len(made.queues)})
				made.queues = append(made.queues, chain[len(chain)-1])
			}
		}
		forgotten = forgotten || len(s.binds) > 0 && !s.untilMatch &&
			slices.ContainsFunc(l.args, func(t term) bool { return t.isVariable() && lastUse[t.number()] == position })
		l.eachTerm(bound.add)
		chain = append(chain, s)
	}
	for _, s := range slices.Backward(chain) {
		s.next, last = last, s
	}
	return last
}

// branches reports whether an order, from some position on, is costly enough to be worth not repeating.
func (p *planner) branches(o order, position int, bound variableSet) bool {
	joins := 0
	for _, c := range o.choices[position:] {
		if l := &p.body[c.at]; l.kind == positive && !bound.coversAll(l.args) {
			if joins++; joins > 2 || c.rows > 8*o.choices[position-1].rows {
				return true
			}
		}
	}
	return false
}

// read fills in a step that reads a relation.
func (p *planner) read(made *plan, s *step, c choice, bound variableSet, usedLater func(term) bool) {
	columns := bound.fixedColumns(s.atom)
	if len(columns) == len(s.args) {
		if s.run, s.key = (*worker).probe, s.args; len(s.args) == 1 {
			s.run = (*worker).probeID
		}
		return
	}
	if s.run = (*worker).scan; c.indexed {
		s.run, s.key, s.index = (*worker).lookUp, pick(s.args, columns), s.relation.Index(columns)
	} else if len(columns) > 0 && !p.blind {
		s.relation.noteScan(columns, c.cost)
	}
	s.untilMatch = true
	for column, t := range s.args {
		switch {
		case t == wildcard || bound.covers(t) && c.indexed:
		case bound.covers(t) || slices.Index(s.args, t) < column:
			s.checks = append(s.checks, slot{column, t, bound.covers(t)})
		case usedLater(t) || slices.Contains(s.args[column+1:], t):
			s.binds = append(s.binds, slot{column: column, term: t})
			s.untilMatch = s.untilMatch && (!usedLater(t) || s.kind == oldestMatch)
		}
	}
	s.rows, s.wholeRelation = span{0, s.relation.Len()}, p.spans == nil || s.kind != positive
	made.reads = append(made.reads, s)
	if s.kind == negative {
		search := *s
		search.next = &step{run: (*worker).succeed}
		made.reads[len(made.reads)-1] = &search
		*s = step{run: (*worker).refute, inner: &search}
	}
}

// compute fills in a step that reads no relation itself.
func (p *planner) compute(made *plan, s *step, c choice, bound variableSet) {
	switch l := *s.literal; {
	case l.kind == aggregate:
		inner := planner{Engine: p.Engine, in: p.in, body: l.body, blind: p.blind}
		times := c.rows
		if len(l.outer) == 0 {
			times = 1
		}
		s.run = (*worker).aggregate
		s.inner = inner.steps(made, inner.best(bound, times), bound, &step{run: (*worker).collect, key: l.args})
		if l.dropsVariables(bound) {
			s.tuples = store.NewSet(len(l.args))
		}
	case l.kind == builtInTest:
		s.run = (*worker).test
	case l.kind == assignment && !bound.covers(l.left.term):
		s.run = (*worker).assign
	case l.kind == assignment:
		s.run = (*worker).confirm
	case bound.canRun(&l):
		s.run, s.accepts = (*worker).compare, acceptedOrders[l.op]
	default:
		l.left.term, l.right, _ = p.solves(s.literal, bound)
		l.left.operands = nil
		s.run, s.literal = (*worker).assign, &l
		made.computes = made.computes || !l.right.isTerm()
	}
}

// dropsVariables reports whether an aggregate's body binds more than its tuple, which can then come more than once.
func (l *literal) dropsVariables(given variableSet) (drops bool) {
	for i := range l.body {
		l.body[i].eachTerm(func(t term) { drops = drops || !given.covers(t) && !slices.Contains(l.args, t) })
	}
	return drops
}

// guards returns a function that plans the literals after a computation, without its result.
// A fault counts only if they hold, as they might have ruled it out had they run first.
func (p *planner) guards(after []choice, bound variableSet) func() *step {
	if p.in.feeder {
		return nil
	}
	bound = slices.Clone(bound)
	rest := planner{Engine: p.Engine, in: p.in, blind: true}
	body := p.body
	return func() *step {
		rest := rest
		for _, c := range after {
			rest.body = append(rest.body, body[c.at])
		}
		return rest.steps(&plan{}, rest.best(bound, 1), bound, &step{run: (*worker).succeed})
	}
}
