package focl

import (
	"cmp"
	"slices"
)

// maxLiterals is the longest body that the search grows.
const maxLiterals = 16

// grow searches from the given clauses for consistent ones that cover uncovered positives, and
// puts them in the pool. It keeps a beam of the unfinished clauses that have gained the most.
func (s *search) grow(beam ...*clause) {
	seen := map[*clause]bool{}
	for start := s.spent; len(beam) > 0 && !s.stopped(); {
		if best, _ := s.bestInPool(); best != nil && s.spent-start > s.options.Budget/clauseShare {
			return
		}
		var next []*clause
		for _, c := range beam {
			if c.consistent() {
				s.finish(c)
				continue
			}
			if !s.promising(c) {
				continue
			}
			for _, child := range s.specialize(c) {
				if seen[child] || s.strategy.tolerant && s.overfits(c, child) {
					continue
				}
				seen[child] = true
				if !child.consistent() {
					next = append(next, child)
					s.noteRough(child)
				} else if s.nearBest(child) {
					s.finish(child)
				}
			}
		}
		beam = s.narrowBeam(next, s.strategy.beam)
	}
}

// nearBest reports whether a consistent clause covers enough to be worth pruning and keeping.
func (s *search) nearBest(c *clause) bool {
	_, best := s.bestInPool()
	return 3*s.worth(c, 0) >= best
}

// promising reports whether more literals could make a better clause than the best in the pool.
func (s *search) promising(c *clause) bool {
	_, best := s.bestInPool()
	return len(c.body) < maxLiterals && s.worth(c, literalCost(equal, 2, 0)) > best
}

// gain is that of a whole body over the empty one, counted on examples.
func (s *search) gain(c *clause) float64 {
	covered, all := float64(c.positives.common(s.uncovered)), float64(s.uncovered.count())
	return covered * (information(all, s.allNegatives) - information(covered, c.negatives))
}

// narrowBeam returns the promising clauses that gain most for their length, at most width of them.
func (s *search) narrowBeam(clauses []*clause, width int) []*clause {
	clauses = slices.DeleteFunc(clauses, func(c *clause) bool { return !s.promising(c) })
	merits := make(map[*clause]float64, len(clauses))
	for _, c := range clauses {
		merits[c] = s.gain(c)*discount(c.cost) - bitsPerCost*c.cost
	}
	slices.SortStableFunc(clauses, func(a, b *clause) int { return cmp.Compare(merits[b], merits[a]) })
	clauses = slices.CompactFunc(clauses, func(a, b *clause) bool { return merits[a] == merits[b] })
	return clauses[:min(len(clauses), width)]
}

// specialize returns the clause with each of its best next literals. Unless one of them has enough
// gain, it also looks one literal beyond those that bring variables with several bindings.
func (s *search) specialize(c *clause) []*clause {
	f := s.newFrame(c, s.strategy.beam+2)
	if f == nil {
		return nil
	}
	f.rank(s.strategy.rounds)
	children := f.children()
	if f.settled() {
		return children
	}
	sortByScore(f.weak)
	var stepping []*clause
	for _, w := range f.weak[:min(len(f.weak), s.strategy.lookahead)] {
		step := s.assess(f.extended(w))
		if !s.promising(step) || s.stopped() {
			continue
		}
		stepping = append(stepping, step)
		if beyond := s.newFrame(step, 2); beyond != nil {
			beyond.rank(1)
			for _, child := range beyond.children() {
				if child.negatives < step.negatives {
					children = append(children, child)
				}
			}
		}
	}
	if len(children) == 0 && s.idleLiterals(c) < maxIdleLiterals {
		return stepping
	}
	return children
}

// maxIdleLiterals is how many literals in a row may exclude no negative.
const maxIdleLiterals = 2

// idleLiterals counts the literals at the end of a clause that have excluded no negative.
func (s *search) idleLiterals(c *clause) (n int) {
	for n < len(c.body) && s.assess(c.body[:len(c.body)-n-1]).negatives <= c.negatives {
		n++
	}
	return n
}

func (f *frame) children() []*clause {
	var children []*clause
	for _, c := range slices.Concat(f.closing[max(0, len(f.closing)-3):], f.best) {
		children = append(children, f.assess(f.extended(c)))
	}
	return children
}
