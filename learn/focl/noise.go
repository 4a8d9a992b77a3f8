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
	// plainNoise is how many errors in a table of measurements, none of which a further literal or
	// clause is worth, are noise without a search for an exact definition.
	plainNoise = 25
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

// length is the bits of a definition and its errors. Negatives that two clauses cover count twice.
func (s *search) length(d definition) float64 {
	return bitsToState*d.cost() + s.errorBits(float64(s.positives.rows-s.missed(d).count()), d.negatives())
}

// lengthWith is the bits of the accepted clauses' errors, and of one more clause with its own.
func (s *search) lengthWith(c *clause) float64 {
	covered := s.positives.rows - s.uncovered.count() + c.positives.common(s.uncovered)
	return bitsToState*c.cost + s.errorBits(float64(covered), s.accepted.negatives()+c.negatives)
}

// overfits reports whether a clause that is mostly right gains less from a literal than it costs.
func (s *search) overfits(parent, child *clause) bool {
	return float64(parent.positives.common(s.uncovered)) > 2*parent.negatives && s.lengthWith(child) >= s.lengthWith(parent)
}

// mostlyRight reports whether a clause would put more examples right than wrong.
func (s *search) mostlyRight(c *clause) bool {
	return float64(c.positives.common(s.uncovered)) > c.negatives
}

// noteRough remembers an inconsistent clause that is right more often than not.
func (s *search) noteRough(c *clause) {
	if float64(c.positives.count()) > c.negatives && !slices.Contains(s.rough, c) {
		s.rough = append(s.rough, c)
	}
}

// compromise is a pass that allows errors. It accepts the clause, of all that it or an earlier pass
// has seen, that most shortens the description of the examples, for as long as one does.
func (s *search) compromise() definition {
	s.strategy = strategies[0]
	s.strategy.ascending, s.strategy.tolerant, s.strategy.thrift = true, true, 0.5
	var d definition
	for {
		s.resume(d)
		s.grow(s.assess(nil))
		var best *clause
		shortest := s.length(d) - bitsToState*d.cost()
		for _, c := range slices.Concat(s.pool, s.rough) {
			if bits := s.lengthWith(c); bits < shortest && s.mostlyRight(c) && s.prove(c) {
				best, shortest = c, bits
			}
		}
		if best == nil {
			return s.withoutLosses(d)
		}
		d = append(d, s.prune(best))
	}
}

// withoutLosses drops the literals and clauses that cost more than the errors that they save.
func (s *search) withoutLosses(d definition) definition {
	for i := len(d) - 1; i >= 0; i-- {
		s.resume(d.without(i))
		for j := len(d[i].body) - 1; j >= 0 && !s.stopped(); j-- {
			if b, ok := d[i].body.without(j).arranged(s.target); ok {
				if c := s.assess(b); s.lengthWith(c) < s.lengthWith(d[i]) && s.mostlyRight(c) && s.prove(c) {
					d[i], j = c, len(b)
				}
			}
		}
		if s.length(d.without(i)) <= s.length(d) {
			d = d.without(i)
		}
	}
	return d
}
