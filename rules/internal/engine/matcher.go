package engine

import (
	"context"
	"iter"
	"math"
	"slices"

	"example.com/kge/graph"
)

// matcher finds the ways in which one rule's body holds, by plain backtracking.
type matcher struct {
	*Engine
	ctx      context.Context
	rule     *rule
	pruning  *Pruning
	yield    func(Way) bool
	values   []term // the wildcard while unbound
	premises []Fact
}

// edgesOnly marks an atom of a transitive relation that is matched with its edges alone.
const edgesOnly = "edges"

func (m *matcher) resolve(t term) term {
	if t.isVariable() {
		return m.values[t.number()]
	}
	return t
}

// unify binds the variables of a pattern to ids. It returns those that it bound, even if it fails.
func (m *matcher) unify(pattern []term, ids []graph.ID) (bound []term, ok bool) {
	for i, t := range pattern {
		if known := m.resolve(t); known == wildcard {
			m.values[t.number()], bound = term(ids[i]), append(bound, t)
		} else if known.id() != ids[i] {
			return bound, false
		}
	}
	return bound, true
}

// solve matches the atoms and lists of a body, the most selective first. It returns false to stop the search.
func (m *matcher) solve(body []literal) bool {
	best, fewest := -1, math.MaxInt
	var rest []literal
	for _, l := range body {
		rows := math.MaxInt
		switch {
		case l.kind == each || l.kind == path:
			if m.resolve(l.right.term) != wildcard {
				rows = 0
			}
		case l.kind != positive:
			continue
		default:
			pattern := m.pattern(l.atom)
			if rows = m.estimate(pattern, l.op); rows == 0 {
				return true
			} else if !slices.Contains(pattern.args, wildcard) {
				continue
			}
		}
		if rest = append(rest, l); rows < fewest {
			best, fewest = len(rest)-1, rows
		}
	}
	if best < 0 {
		return m.finish()
	}
	l := rest[best]
	rest = slices.Delete(rest, best, best+1)
	if l.kind != positive {
		return m.solveList(l, rest)
	}
	pattern, args := m.pattern(l.atom), m.open(l.atom).args
	for ids := range m.candidates(pattern, l.op) {
		for variant := range m.variantsAt(ids, pattern.args, args) {
			bound, ok := m.unify(args, variant)
			if m.ctx.Err() != nil || ok && !m.solve(rest) {
				return false
			}
			for _, t := range bound {
				m.values[t.number()] = wildcard
			}
			if ok && m.suffices(l, variant, bound, rest) {
				return true
			}
		}
	}
	return true
}

// variantsAt yields a row with the values that are bound already, and all equal terms in its other places.
func (m *matcher) variantsAt(row []graph.ID, pattern, args []term) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		variant := slices.Clone(row)
		var free []graph.ID
		for i, t := range pattern {
			if t == wildcard {
				free = append(free, row[i])
			} else {
				variant[i] = m.resolve(args[i]).id()
			}
		}
		for chosen := range m.variants(free) {
			for i, t := range pattern {
				if t == wildcard {
					variant[i], chosen = chosen[0], chosen[1:]
				}
			}
			if !yield(variant) {
				return
			}
		}
	}
}

func (m *matcher) solveList(l literal, rest []literal) bool {
	list := m.resolve(l.right.term).id()
	l.right.term = term(m.Representative(list))
	expanded := m.expandLists(&rule{source: m.rule.source, body: []literal{l}, variables: len(m.values)})
	if expanded == nil {
		return true
	}
	inner := *m
	inner.values = append(slices.Clone(m.values), slices.Repeat([]term{wildcard}, expanded.variables-len(m.values))...)
	inner.premises = append(slices.Clip(m.premises), m.listFacts(list, m.cells[l.right.id()])...)
	inner.rule = m.rule.with(m.rule.head, append(slices.Clip(m.rule.body), expanded.body...)...)
	inner.rule.variables = expanded.variables
	return inner.solve(append(rest, expanded.body...))
}

// pattern returns an atom, opened, with representatives for what is bound and wildcards for the rest.
func (m *matcher) pattern(a atom) atom {
	a = m.open(a)
	return atom{a.relation, substitution(func(t term) term {
		if t = m.resolve(t); t != wildcard {
			return term(m.Representative(t.id()))
		}
		return t
	}).terms(a.args)}
}

// sources yields the relations that may match a pattern, each with the pattern of its own columns.
func (m *matcher) sources(pattern atom) iter.Seq2[*relation, []term] {
	return func(yield func(*relation, []term) bool) {
		if !pattern.isOpen() {
			yield(pattern.relation, pattern.args)
			return
		}
		s, p, o := pattern.args[0], pattern.args[1], pattern.args[2]
		var relations []*relation
		switch {
		case m.selectorOf(pattern) == wildcard:
			relations = m.relations
		case p == term(m.rdfType):
			relations = []*relation{m.byClass[o.id()]}
		default:
			relations = []*relation{m.byProperty[p.id()]}
		}
		for _, r := range relations {
			switch {
			case r == nil || !r.inGraph() || r.Len() == 0 || m.isStale(r.selector):
			case r.kind == class && (o == wildcard || o.id() == r.selector) && !yield(r, []term{s}):
				return
			case r.kind == property && p != term(m.rdfType) && !yield(r, []term{s, o}):
				return
			}
		}
	}
}

// rowsLike returns the numbers of the rows that fit a pattern with some, but not all, columns given.
func rowsLike(r *relation, columns []int, pattern []term) []uint32 {
	index := r.Index(columns)
	index.Update()
	return index.Find(constants(pick(pattern, columns)))
}

func (m *matcher) estimate(pattern atom, op string) int {
	if pattern.isOpen() && m.selectorOf(pattern) == wildcard {
		return math.MaxInt / 8 * (1 + len(pattern.args) - len(variableSet{}.fixedColumns(pattern)))
	}
	for r, args := range m.sources(pattern) {
		if op == edgesOnly {
			r = r.edges
		}
		switch columns := (variableSet{}).fixedColumns(atom{r, args}); {
		case len(columns) == 0:
			return r.Len()
		case len(columns) < len(args):
			return len(rowsLike(r, columns, args))
		case r.Contains(constants(args)):
			return 1
		}
	}
	return 0
}

// candidates yields the current rows, or triples, that fit a pattern.
func (m *matcher) candidates(pattern atom, op string) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		for source, args := range m.sources(pattern) {
			r := source
			if op == edgesOnly {
				r = source.edges
			}
			emit := func(row []graph.ID) bool {
				if source.inGraph() {
					t := m.triple(source, row)
					row = []graph.ID{t.Head, t.Relation, t.Tail}
				}
				return m.anyStale(row) || yield(row)
			}
			switch columns := (variableSet{}).fixedColumns(atom{r, args}); {
			case len(columns) == 0:
				for row := range r.Rows(0, r.Len()) {
					if !emit(row) {
						return
					}
				}
			case len(columns) < len(args):
				for _, number := range rowsLike(r, columns, args) {
					if !emit(r.Row(int(number))) {
						return
					}
				}
			case r.Contains(constants(args)) && !emit(constants(args)):
				return
			}
		}
	}
}

// finish tests the conditions that are no atoms, once all atoms are matched, and yields the way.
func (m *matcher) finish() bool {
	values := slices.Clone(m.values)
	if !m.conditionsHold(values) {
		return true
	}
	way := Way{Rule: m.rule.source.Rule, compiled: m.rule, values: constants(values[:m.rule.outermost])}
	for _, l := range m.rule.body {
		if l.kind == positive {
			a := m.open(l.atom)
			way.Premises = append(way.Premises, newFact(a.relation, constants(substitution(m.resolve).terms(a.args))...))
		}
	}
	way.Premises = append(way.Premises, m.premises...)
	return m.yield(way)
}

// conditionsHold runs a rule's other literals as a plan, and fills in the values that they compute.
func (m *matcher) conditionsHold(values []term) bool {
	conditions := slices.DeleteFunc(slices.Clone(m.rule.body), func(l literal) bool {
		return l.kind == positive || l.kind == each || l.kind == path
	})
	if len(conditions) == 0 {
		return true
	}
	in := &instance{rule: m.rule.with(m.rule.head), runs: 1 << 20}
	in.feeder = true // a fault is no way to derive anything
	given := make(variableSet, len(values))
	w := &worker{Engine: m.Engine, ctx: context.WithoutCancel(m.ctx), in: in, values: make([]graph.ID, len(values))}
	for i, t := range values {
		if given[i] = t != wildcard; given[i] {
			w.values[i] = m.Representative(t.id())
		}
	}
	for _, l := range conditions {
		if l.kind == aggregate {
			given[l.left.number()] = false
		}
	}
	p, made := planner{Engine: m.Engine, in: in, body: m.substitute(conditions, m.toRepresentative)}, &plan{}
	first := p.steps(made, p.best(given, 1), given, &step{run: (*worker).succeed})
	for _, s := range made.reads {
		if s.index != nil {
			s.index.Update()
		}
	}
	if !first.run(w, first) {
		return false
	}
	for i, t := range values {
		if t == wildcard {
			values[i] = term(w.values[i])
		} else if m.Representative(t.id()) != w.values[i] {
			return false
		}
	}
	return true
}
