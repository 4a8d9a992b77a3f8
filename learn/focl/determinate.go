package focl

import (
	"cmp"
	"math"
	"slices"
)

// noteDeterminate queues a literal that gives each positive of the probe at most one binding.
//
// There are often more of them than a frame can hold, so each gets a score: those go first that
// bind every positive, that need few other offers, and that are or follow a recursive call.
func (s *relationScan) noteDeterminate(c candidate, at prefix) {
	burden := float64(c.support.count()) + 0.3*float64(at.bound.count()) + 0.5*float64(at.constants)
	if at.hits < len(s.probe) {
		burden += s.strategy.partialBurden * (1.25 - float64(at.hits)/float64(len(s.probe)))
	}
	if s.recursive && at.constants == 0 {
		burden -= 1.2
		for p, o := range c.operands {
			if o != free && s.cells(o)[p] != same && !s.cells(o)[p].strict() {
				burden += 0.4
			} else if o == p {
				burden -= 0.2
			}
		}
	}
	burden -= 0.9 * float64(min(2, (c.support&s.recursiveOffers).count()))
	c.score, c.operands = -burden, slices.Clone(c.operands)
	s.determinate[s.place] = append(s.determinate[s.place], c)
}

// noteWeak queues a literal that brings new variables with several bindings. Whatever its own gain,
// a test on those variables may have much.
func (s *relationScan) noteWeak(c candidate, at prefix) {
	if c.support != 0 || at.constants > 0 {
		return
	}
	bindings := 0
	for _, g := range at.groups {
		bindings += at.index.size(g)
	}
	c.score = float64(at.hits) - float64(bindings)/float64(bindings+at.hits) // the smaller fan-out breaks ties
	if s.recursive {
		c.score--
	}
	c.operands = slices.Clone(c.operands)
	s.weak = append(s.weak, c)
}

func sortByScore(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
}

// offerDeterminate offers the best of the queued literals, and reports whether there were any.
// A relation falls behind with each offer, so that one with many literals crowds no other out.
func (f *frame) offerDeterminate() bool {
	for _, queue := range f.determinate {
		f.spend(32 * len(queue))
		sortByScore(queue)
	}
	before, handicap := len(f.offers), make([]float64, len(f.determinate))
	quota := f.strategy.offers
	if before == 0 {
		quota += quota / 2 // all else builds on the first round
	}
	for len(f.offers) < min(before+quota, maxOffers) {
		next, best := -1, math.Inf(-1)
		for r, queue := range f.determinate {
			if len(queue) > 0 && queue[0].score-handicap[r] > best {
				next, best = r, queue[0].score-handicap[r]
			}
		}
		if next < 0 {
			break
		}
		if f.offer(f.determinate[next][0]) {
			handicap[next] += 1.5 / float64(f.strategy.offers)
		}
		f.determinate[next] = f.determinate[next][1:]
	}
	return len(f.offers) > before
}

// offer gives a literal's new variables their columns, if it is determinate on all the rows and
// one of them is no copy of an operand.
func (f *frame) offer(c candidate) bool {
	pos, ok := f.newColumns(c, f.positives, positiveSide)
	if !ok {
		return false
	}
	novel, cost := false, f.supportCost(c.support)+1
	if c.relation == f.target {
		cost += callCost
	}
	for p, column := range pos {
		if column != nil && slices.ContainsFunc(f.operands, func(o operand) bool {
			return f.supportCost(o.support) <= cost && repeats(column, o.pos)
		}) {
			pos[p] = nil
		}
		novel = novel || pos[p] != nil
	}
	if !novel {
		return false
	}
	neg, ok := f.newColumns(c, f.negatives, negativeSide)
	if !ok {
		return false
	}
	o := offer{literal: f.literal(c, f.variables)}
	if c.relation == f.target {
		o.call = f.row(c.operands)
		f.recursiveOffers |= 1 << len(f.offers)
	}
	for p, arg := range o.literal.args {
		f.variables = max(f.variables, int(arg)+1)
		if pos[p] != nil {
			f.addOperand(arg, c.relation.domains[p], pos[p], neg[p], c.support|1<<len(f.offers))
		}
	}
	f.offers = append(f.offers, o)
	return true
}

// newColumns returns, by argument, the values of a literal's new variables in one side's rows.
// It fails if a row has several.
func (f *frame) newColumns(c candidate, rows int, side func(*operand) []constant) ([][]constant, bool) {
	f.spend(2 * rows * len(c.operands))
	columns := make([][]constant, len(c.operands))
	for p, o := range c.operands {
		if o != free {
			columns[p] = side(&f.operands[o])
		}
	}
	groups := make([]group, rows)
	x := c.relation.lookUp(groups, columns, 0)
	if !x.unique() && slices.ContainsFunc(groups, func(g group) bool { return x.size(g) > 1 }) {
		return nil, false
	}
	for p, o := range c.operands {
		columns[p] = nil
		if o != free {
			continue
		}
		columns[p] = make([]constant, rows)
		for row, g := range groups {
			if g != noTuples {
				columns[p][row] = c.relation.tuples.columns[p][x.members[x.starts[g]]]
			}
		}
	}
	return columns, true
}

// repeats reports whether a column, wherever it has a value, has that of the other.
func repeats(column, other []constant) bool {
	for i, value := range column {
		if value != other[i] && value != absent {
			return false
		}
	}
	return true
}
