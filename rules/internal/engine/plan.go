package engine

import (
	"math"
	"slices"
)

// span is a range of row numbers.
type span struct{ first, end int }

func (s span) len() int { return s.end - s.first }

// Costs, in rows scanned.
const (
	skipCost  = 0.2 // to pass over a row by one of its columns
	probeCost = 3
	indexCost = 20 // to index one row
)

// planner orders the literals of a body. It tries each atom as the start, goes on with the atom that
// promises the fewest rows, and keeps the cheapest order. How the body was written plays no part.
type planner struct {
	*Engine
	in   *instance
	body []literal
	// spans holds the rows that each positive literal reads, or is nil for all rows.
	spans []span
	// blind planners may run beside joins, so they take no samples and make no indexes.
	blind bool
}

// order is a sequence of literals, with estimates for running them.
type order struct {
	choices    []choice
	placed     []bool
	bound      variableSet
	rows, cost float64
}

type choice struct {
	at      int // in the body
	indexed bool
	cost    float64 // of reading some columns of an atom
	rows    float64 // expected after this literal
}

// maxStarts is the size of body above which only the smallest atom is tried as the start.
const maxStarts = 12

func (p *planner) span(at int) span {
	if p.spans == nil {
		return span{0, p.body[at].relation.Len()}
	}
	return p.spans[at]
}

// best returns the cheapest order that it finds for a body that runs so many times with some variables given.
func (p *planner) best(given variableSet, times float64) order {
	var starts []int
	for at := range p.body {
		if p.body[at].kind == positive {
			starts = append(starts, at)
		}
	}
	if len(starts) == 0 || p.blind {
		return p.greedy(given, times, -1)
	}
	if len(starts) > maxStarts {
		starts = []int{slices.MinFunc(starts, func(a, b int) int { return p.span(a).len() - p.span(b).len() })}
	}
	var best order
	for i, start := range starts {
		if o := p.greedy(given, times, start); i == 0 || o.cost < best.cost {
			best = o
		}
	}
	return best
}

func (p *planner) greedy(given variableSet, times float64, next int) order {
	o := order{placed: make([]bool, len(p.body)), bound: slices.Clone(given), rows: times}
	for {
		if next >= 0 {
			p.place(&o, next)
		}
		if len(o.choices) == 1 {
			p.placeSieve(&o)
		}
		for at := range p.body {
			if l := &p.body[at]; !o.placed[at] && o.isFilter(l) {
				p.place(&o, at)
			}
		}
		if next = p.next(&o); next < 0 {
			return o
		}
	}
}

// placeSieve puts the smallest atom that can sieve an order's first scan right after it.
func (p *planner) placeSieve(o *order) {
	best := -1
	for at := range p.body {
		trial := order{choices: []choice{o.choices[0], {at: at}}}
		if !o.placed[at] && p.sieves(&trial) && (best < 0 || p.body[at].relation.Len() < p.body[best].relation.Len()) {
			best = at
		}
	}
	if best >= 0 && p.matches(best, o.bound.fixedColumns(p.body[best].atom)) < 2 {
		p.place(o, best)
	}
}

// isFilter reports whether a literal can run now, and binds nothing.
func (o *order) isFilter(l *literal) bool {
	return l.kind != aggregate && l.kind != oldestMatch && o.bound.canRun(l) && (l.kind != assignment || o.bound.covers(l.left.term))
}

// next picks a literal that binds variables, or returns -1. Computations wait until all atoms are joined,
// unless they give the value of an atom's variable.
func (p *planner) next(o *order) int {
	best, computation, fewest := -1, -1, math.Inf(1)
	for at := range p.body {
		switch l := &p.body[at]; {
		case o.placed[at]:
		case l.kind == positive:
			if rows := p.matches(at, o.bound.fixedColumns(l.atom)); best < 0 || rows < fewest {
				best, fewest = at, rows
			}
		case l.kind == comparison:
			if _, _, ok := p.solves(l, o.bound); ok {
				return at
			}
		case computation < 0 && o.bound.canRun(l):
			computation = at
		}
	}
	if best < 0 {
		return computation
	}
	return best
}

// solves reports whether an equation can give the value of a variable that an atom would otherwise bind.
// That finds every solution only if equal numbers are one term.
func (p *planner) solves(l *literal, bound variableSet) (unknown term, solution expression, ok bool) {
	left, right := l.left, l.right
	if bound.coversExpression(left) {
		left, right = right, left
	}
	ok = l.op == "=" && !p.Values.Loose && !p.blind && left.isTerm() && !bound.covers(left.term) && bound.coversExpression(right)
	return left.term, right, ok && slices.ContainsFunc(p.body, func(a literal) bool {
		return a.kind == positive && slices.Contains(a.args, left.term)
	})
}

// matches estimates how many rows an atom has for given values in some columns.
func (p *planner) matches(at int, columns []int) float64 {
	r, rows := p.body[at].relation, float64(p.span(at).len())
	switch {
	case len(columns) == 0:
		return rows
	case len(columns) == r.Arity():
		return 0.5
	case p.blind:
		return rows / 2
	}
	return r.Fanout(columns) * rows / float64(max(1, r.Len()))
}

func (p *planner) place(o *order, at int) {
	l, c := &p.body[at], choice{at: at}
	if o.choices = append(o.choices, c); len(o.choices) == 2 && p.sieves(o) {
		passing := min(o.rows, float64(l.relation.Len())*p.matches(o.choices[0].at, p.sharedColumns(o)))
		o.cost, o.rows = skipCost*o.cost+passing, passing
	}
	switch {
	case l.hasAtom():
		columns := o.bound.fixedColumns(l.atom)
		matches := p.matches(at, columns)
		if l.kind != positive {
			matches = 1
		}
		scanning := o.rows * float64(p.span(at).len())
		if l.kind != positive {
			scanning = o.rows * float64(l.relation.Len())
		}
		if len(columns) > 0 {
			scanning *= skipCost
		}
		probing := o.rows * (probeCost + matches)
		if len(columns) == len(l.args) {
			o.cost += probing
		} else {
			probing += p.indexing(at, columns)
			c.indexed = len(columns) > 0 && !p.blind && probing < scanning
			if c.cost = scanning; c.indexed {
				c.cost = probing
			}
			o.cost += c.cost
		}
		o.rows = min(o.rows*matches, 1e30)
		o.bound.addAll(l.args)
	case l.kind == aggregate:
		o.cost += o.rows * 10 * probeCost
		o.bound.add(l.left.term)
	default:
		o.cost += o.rows
		l.eachTerm(o.bound.add)
	}
	c.rows, o.placed[at] = o.rows, true
	o.choices[len(o.choices)-1] = c
}

// sharedColumns returns the columns of an order's first atom whose variables are in its second.
func (p *planner) sharedColumns(o *order) (columns []int) {
	for column, t := range p.body[o.choices[0].at].args {
		if t.isVariable() && slices.Contains(p.body[o.choices[1].at].args, t) {
			columns = append(columns, column)
		}
	}
	return columns
}

// sieves reports whether an order starts with a plain scan that its second atom can sieve.
func (p *planner) sieves(o *order) bool {
	if p.spans == nil || len(o.choices) < 2 {
		return false
	}
	first, second := &p.body[o.choices[0].at], &p.body[o.choices[1].at]
	return first.kind == positive && second.kind == positive && !slices.ContainsFunc(first.args, term.isConstant) &&
		isWorthSieving(p.span(o.choices[0].at).len(), second.relation) && len(p.sharedColumns(o)) > 0
}

// indexing estimates what an index for an atom costs in this run. Rows that are new since the last run count
// in full, as more will follow. The more often the rule has run, and the more that other rules have
// spent on scans, the likelier the older ones are to pay off.
func (p *planner) indexing(at int, columns []int) float64 {
	r := p.body[at].relation
	fresh, behind := 0, r.Unindexed(columns)
	if p.spans != nil && p.body[at].kind == positive && p.in.runs > 0 {
		fresh = min(behind, r.Len()-p.in.seen[at])
	}
	return indexCost*float64(fresh) + max(0, indexCost*float64(behind-fresh)/float64(1+p.in.runs)-r.scanned[columnBits(columns)])
}

func columnBits(columns []int) (set uint64) {
	for _, column := range columns {
		set |= 1 << (column & 63)
	}
	return set
}

// noteScan records what a plan is about to spend for want of an index.
func (r *relation) noteScan(columns []int, cost float64) {
	if r.scanned == nil {
		r.scanned = map[uint64]float64{}
	}
	r.scanned[columnBits(columns)] += cost
}
