package focl

import (
	"math"
	"slices"
)

// Noise is handled by minimum description length: a definition costs the bits of its clauses
// plus the bits that point out its errors.
const (
	// bitsToState is the length in bits of one unit of a clause's cost.
	bitsToState = 6
	// maxLosses is how many clauses that do not pay for themselves a pass accepts before it gives up.
	maxLosses = 8
	// maxPlainClauses is the most clauses that a definition can have without suspicion of fitting noise.
	maxPlainClauses = 6
)

// bitsToChoose is the length of a code that picks k things out of n.
func bitsToChoose(n, k float64) float64 {
	if k <= 0 || k >= n {
		return 0
	}
	return -k*math.Log2(k/n) - (n-k)*math.Log2(1-k/n)
}

// errorBits is the length of the errors of a definition that covers this many examples.
func (s *search) errorBits(positives, negatives float64) float64 {
	missed := float64(s.positives.rows) - positives
	negatives = min(negatives, s.allNegatives)
	return bitsToChoose(positives+negatives, negatives) + bitsToChoose(missed+s.allNegatives-negatives, missed)
}

// paysOff reports whether a clause is shorter than a list of the uncovered positives that it covers.
func (s *search) paysOff(c *clause, uncovered bitset) bool {
	covered := float64(s.positives.rows - uncovered.count())
	return s.errorBits(covered, 0)-s.errorBits(covered+float64(c.positives.common(uncovered)), 0) > bitsToState*c.cost
}

// fitsNoise reports whether a definition is so long that it restates its examples.
func (s *search) fitsNoise(d definition) bool {
	return len(d) > maxPlainClauses && bitsToState*d.cost() > s.errorBits(0, 0)/2
}

// noteRough remembers an inconsistent clause that is right more often than not.
func (s *search) noteRough(c *clause) {
	if float64(c.positives.count()) > c.negatives && !slices.Contains(s.rough, c) {
		s.rough = append(s.rough, c)
	}
}

// compromise returns the definition that describes the examples in the fewest bits, errors allowed.
// It is built greedily from all the clauses seen. Negatives that two of them cover count twice.
func (s *search) compromise() definition {
	var d definition
	s.strategy.ascending = true
	s.resume(nil)
	candidates := slices.Concat(s.pool, s.rough)
	for negatives := 0.0; ; {
		covered := float64(s.positives.rows - s.uncovered.count())
		var best *clause
		fewest := s.errorBits(covered, negatives)
		for _, c := range candidates {
			more := float64(c.positives.common(s.uncovered))
			bits := s.errorBits(covered+more, negatives+c.negatives) + bitsToState*c.cost
			if bits < fewest && more > c.negatives && s.prove(c) {
				best, fewest = c, bits
			}
		}
		if best == nil {
			return d
		}
		best = s.prune(best)
		d, negatives = append(d, best), negatives+best.negatives
		s.resume(d)
	}
}
