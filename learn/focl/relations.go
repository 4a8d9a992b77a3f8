package focl

import (
	"math"
	"slices"
)

const (
	// maxNegatedSupport is the most offers that a negated relation may bring with it.
	maxNegatedSupport = 1
	// maxSupport is the most that any candidate may.
	maxSupport = 7
	// chunkRows is how many negatives are counted before a candidate may be given up.
	chunkRows = 32
)

// relationScan tries every way to fill a relation's arguments from a frame's operands. It goes
// from left to right on the probe, and leaves a branch once too few positives still match.
type relationScan struct {
	*frame
	relation  *relation
	place     int // among the usable relations
	recursive bool
	maxBound  int
	fitting   [][]int            // by argument: the operands of a compatible type
	moving    int                // of a recursive literal: the last argument at which it can descend
	chosen    []int              // by argument: its operand
	groups    [][probeRows]group // by argument: the matches of the probe so far
	columns   [][]constant
	hits      [maxSupport + 1]int // needed in the probe for gain, by the size of the support
	offerHits int                 // needed to be offered
}

// prefix describes the arguments filled so far.
type prefix struct {
	index     *index
	groups    []group
	hits      int
	bound     positions
	support   offerSet
	constants int
	fresh     bool // it has a fresh operand
	moves     bool // it has an operand that differs strictly from the head's
}

func (f *frame) tryRelation(place int) {
	r := f.usable[place]
	arity := r.arity()
	scan := relationScan{frame: f, relation: r, place: place, recursive: r == f.target, moving: -1, maxBound: mostBound(r),
		fitting: make([][]int, arity), chosen: make([]int, arity), groups: make([][probeRows]group, arity), columns: make([][]constant, arity)}
	for p, d := range r.domains {
		for o := range f.operands {
			operand := &f.operands[o]
			if !d.compatible(operand.domain) || operand.term.isConstant() && !d.has(operand.term.constant()) {
				continue
			}
			scan.fitting[p] = append(scan.fitting[p], o)
			if scan.recursive && f.cells(o)[p].strict() {
				scan.moving = p
			}
		}
	}
	if scan.recursive {
		scan.maxBound = arity
	}
	scan.offerHits = probeRows + 1
	if f.collect {
		scan.offerHits = f.probeHitsNeeded(f.strategy.offerShare)
	}
	scan.setHits()
	scan.fill(0, prefix{index: r.root(), groups: slices.Repeat([]group{allTuples}, len(f.probe)), hits: len(f.probe),
		moves: !scan.recursive || f.options.unconstrained})
}

// mostBound limits the bound arguments of a wide relation, whose subsets are too many to try.
func mostBound(r *relation) int {
	most := r.arity()
	if most > 5 {
		most = 2
	}
	for _, mode := range r.modes {
		most = max(most, mode.count())
	}
	return most
}

func (s *relationScan) setHits() {
	for size := range s.hits {
		s.hits[size] = s.probeHitsNeeded(s.shareNeeded(float64(size + 1)))
	}
}

// hitsToOffer is what a determinate literal needs: no less than a candidate that builds on it would.
func (s *relationScan) hitsToOffer(support int) int {
	if support == maxSupport {
		return probeRows + 1
	}
	return max(s.offerHits, s.hits[support+1])
}

func (s *relationScan) negatable(support offerSet) bool {
	return s.strategy.negation && !s.recursive && support.count() <= maxNegatedSupport
}

// fill tries everything at argument p and after.
func (s *relationScan) fill(p int, at prefix) {
	arity := len(s.chosen)
	if !at.moves && p > s.moving || !s.relation.callable(at.bound|^positions(0)<<p) {
		return
	}
	if p == arity {
		if at.fresh && at.bound != 0 {
			s.try(at)
		}
		return
	}
	s.chosen[p] = free
	s.fill(p+1, at)
	if at.bound.count() == s.maxBound || len(s.fitting[p]) == 0 || s.stopped() {
		return
	}
	fitting := s.fitting[p]
	if p == arity-1 && !at.fresh {
		first, _ := slices.BinarySearch(fitting, s.fresh)
		fitting = fitting[first:]
	}
	s.spend(len(fitting) * len(at.groups))
	index, groups, bound := at.index.child(p), s.groups[p][:len(at.groups)], at.bound.with(p)
	offerable := bound.count() < arity // it can still end with a new variable
	for _, o := range fitting {
		operand := &s.operands[o]
		support := at.support | operand.support
		size := support.count()
		if size > maxSupport {
			continue
		}
		needed := s.hits[size]
		if s.negatable(support) && needed <= probeRows {
			needed = 0
		} else if offerable {
			needed = min(needed, s.hitsToOffer(size))
		}
		if at.hits < needed {
			continue
		}
		hits := index.narrow(groups, at.groups, operand.probe)
		if hits < needed {
			continue
		}
		next := prefix{index, groups, hits, bound, support, at.constants, at.fresh || o >= s.fresh, at.moves || s.cells(o)[p].strict()}
		if operand.term.isConstant() {
			next.constants++
		}
		s.chosen[p] = o
		s.fill(p+1, next)
	}
}

// try weighs the literal whose arguments are all filled, and its negation.
func (s *relationScan) try(at prefix) {
	invents := s.relation.invents(at.bound)
	if invents && !s.strategy.invention || s.recursive && !s.allowsCall(s.chosen, at.support) {
		return
	}
	arity, size := len(s.chosen), at.support.count()
	c := candidate{operator: holds, relation: s.relation, operands: s.chosen, support: at.support}
	if at.bound.count() < arity && at.hits > 0 {
		if !at.index.unique() && slices.ContainsFunc(at.groups, func(g group) bool { return at.index.size(g) > 1 }) {
			s.noteWeak(c, at)
		} else if at.hits >= s.hitsToOffer(size) {
			s.noteDeterminate(c, at)
		}
	}
	if at.constants == at.bound.count() {
		return
	}
	cost := s.supportCost(at.support)
	if invents {
		cost += inventionCost
	}
	if s.relation.target {
		cost += callCost
	}
	if at.hits >= s.hits[size] {
		s.weigh(c, cost+literalCost(holds, arity, at.constants), at, at.hits)
	}
	if s.negatable(at.support) && len(s.probe)-at.hits >= s.hits[size] {
		c.operator = fails
		if at.bound.count() < arity {
			cost += wildcardCost
		}
		s.weigh(c, cost+literalCost(fails, arity, at.constants), at, len(s.probe)-at.hits)
	}
}

// weigh counts a candidate that holds in this many rows of the probe. Most are soon seen to keep
// too many negatives, even if they keep rather more positives than the probe suggests.
func (s *relationScan) weigh(c candidate, cost float64, at prefix, hits int) {
	needed := s.gainNeeded(cost)
	var pos tally
	if c.operator == holds && at.bound.count() < len(c.operands) && !at.index.unique() {
		pos = s.count(c, s.positives, math.MaxInt32, positiveSide)
	} else {
		if len(s.probe) < s.positives {
			hits = min(len(s.probe), hits+probeRows/8)
		}
		hope := hits * s.positives / len(s.probe)
		pos = tally{hope, hope}
	}
	allowed := s.negativesAllowed(pos, needed)
	if neg := s.count(c, s.negatives, allowed, negativeSide); neg.bindings <= allowed {
		if s.consider(c, cost, s.count(c, s.positives, math.MaxInt32, positiveSide), neg.bindings) {
			s.setHits()
		}
	}
}

// count tallies a candidate on one side's rows. If it is on course for far more bindings than are
// allowed, it stops with more than are allowed.
func (s *relationScan) count(c candidate, rows, allowed int, side func(*operand) []constant) (t tally) {
	for p, o := range c.operands {
		s.columns[p] = nil
		if o != free {
			s.columns[p] = side(&s.operands[o])
		}
	}
	var chunk [chunkRows]group
	for first := 0; first < rows; first += chunkRows {
		groups := chunk[:min(chunkRows, rows-first)]
		s.spend(len(groups) * (len(s.columns) + 1))
		x := s.relation.lookUp(groups, s.columns, first)
		if c.operator == holds {
			for _, g := range groups {
				t.kept += int(min(g, 1))
				t.bindings += x.size(g)
			}
		} else {
			for _, column := range s.columns {
				for i, value := range column[min(first, len(column)):min(first+len(groups), len(column))] {
					if value == absent {
						groups[i] = allTuples // an offer has failed, and the candidate with it
					}
				}
			}
			for _, g := range groups {
				t.kept += 1 - int(min(g, 1))
			}
			t.bindings = t.kept
		}
		onCourse := float64(allowed) * float64(first+len(groups)) / float64(rows)
		if t.bindings > allowed || float64(t.bindings) > onCourse+4*math.Sqrt(onCourse*max(1, x.fanOut()))+4 {
			return tally{t.kept, allowed + 1}
		}
	}
	return t
}
