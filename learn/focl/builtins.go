package focl

import (
	"math"
	"slices"
)

// maxUnequalSupport is the most offers that an inequality may bring with it.
const maxUnequalSupport = 2

// tryTests tries the built-in literals: a fresh variable against constants and other variables.
func (f *frame) tryTests() {
	for i := f.fresh; i < len(f.operands); i++ {
		a := &f.operands[i]
		if !a.term.isVariable() {
			continue
		}
		if len(a.domain.nameable) > 0 || a.domain.numeric {
			f.tryConstants(i)
		}
		for j := range i {
			b := &f.operands[j]
			if !b.term.isVariable() || !a.domain.compatible(b.domain) {
				continue
			}
			if !a.domain.continuous {
				f.tryPair(equal, j, i)
				if f.strategy.negation && (a.support|b.support).count() <= maxUnequalSupport {
					f.tryPair(unequal, j, i)
				}
			}
			if a.domain.numeric && b.domain.numeric && (a.support|b.support).count() <= maxUnequalSupport {
				for _, op := range []operator{less, atMost} {
					f.tryPair(op, i, j)
					f.tryPair(op, j, i)
				}
			}
		}
	}
}

func (f *frame) tryPair(op operator, left, right int) {
	a, b := &f.operands[left], &f.operands[right]
	count := func(as, bs []constant) (n int) {
		f.spend(len(as))
		for i, value := range as {
			if f.task.compare(op, value, bs[i]) {
				n++
			}
		}
		return n
	}
	support := a.support | b.support
	cost := f.supportCost(support) + literalCost(op, 2, 0)
	share := f.shareNeeded(cost)
	if hits := count(a.probe, b.probe); hits == 0 || hits < f.probeHitsNeeded(share) {
		return
	}
	if kept := count(a.pos, b.pos); float64(kept) > share*float64(f.positives) {
		f.consider(candidate{operator: op, operands: []int{left, right}, support: support}, cost, tally{kept, kept}, count(a.neg, b.neg))
	}
}

// rowCount is a number of positive and of negative rows.
type rowCount struct{ pos, neg int }

func (c rowCount) plus(d rowCount) rowCount  { return rowCount{c.pos + d.pos, c.neg + d.neg} }
func (c rowCount) minus(d rowCount) rowCount { return rowCount{c.pos - d.pos, c.neg - d.neg} }

// tryConstants tries a variable against each nameable constant and, if it is numeric, against the
// best upper and lower bound. One histogram of its values serves them all.
func (f *frame) tryConstants(operand int) {
	o := &f.operands[operand]
	f.spend(2*(len(o.pos)+len(o.neg)) + 8*len(o.domain.nameable))
	var values []constant
	histogram := f.histogram
	for _, value := range o.pos {
		if histogram[value] == (rowCount{}) {
			values = append(values, value)
		}
		histogram[value].pos++
	}
	for _, value := range o.neg {
		if histogram[value] == (rowCount{}) {
			values = append(values, value)
		}
		histogram[value].neg++
	}
	try := func(op operator, c constant, rows rowCount) {
		test := candidate{operator: op, operands: []int{operand}, against: constantTerm(c), support: o.support}
		f.consider(test, f.supportCost(o.support)+literalCost(op, 2, 1), tally{rows.pos, rows.pos}, rows.neg)
	}
	present := rowCount{f.positives, f.negatives}.minus(histogram[absent])
	for _, c := range o.domain.nameable {
		try(equal, c, histogram[c])
		if f.strategy.negation && histogram[c].neg > 0 && o.support.count() <= maxUnequalSupport {
			try(unequal, c, present.minus(histogram[c]))
		}
	}
	if o.domain.numeric && o.support.count() <= maxUnequalSupport {
		f.tryBounds(o.domain, values, try)
	}
	for _, value := range values {
		histogram[value] = rowCount{}
	}
}

// tryBounds tries the best X <= c and the best X > c, for c among the values in the histogram.
func (f *frame) tryBounds(d *domain, values []constant, try func(operator, constant, rowCount)) {
	f.spend(40 * len(values))
	var ranks []uint32 // a numeric type is listed by value
	var all, below rowCount
	for _, value := range values {
		if !math.IsNaN(f.task.numbers[value]) && d.has(value) {
			ranks = append(ranks, d.rank[value])
			all = all.plus(f.histogram[value])
		}
	}
	slices.Sort(ranks)
	type bound struct {
		at   constant
		rows rowCount
		gain float64
	}
	var upper, lower bound
	improve := func(b *bound, at constant, rows rowCount) {
		if float64(rows.pos)*f.information <= b.gain {
			return
		}
		if gain := f.gain(tally{rows.pos, rows.pos}, rows.neg); gain > b.gain {
			*b = bound{at, rows, gain}
		}
	}
	for i := range len(ranks) - 1 {
		value, next := d.members[ranks[i]-1], d.members[ranks[i+1]-1]
		below = below.plus(f.histogram[value])
		// A bound that could move past positives alone is not the best.
		if f.histogram[next].neg > 0 && f.histogram[value].pos > 0 {
			improve(&upper, value, below)
		}
		if f.histogram[value].neg > 0 && f.histogram[next].pos > 0 {
			improve(&lower, value, all.minus(below))
		}
	}
	try(atMost, upper.at, upper.rows)
	try(less, lower.at, lower.rows)
}
