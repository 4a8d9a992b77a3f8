package focl

import "slices"

// usableTheory returns the domain theory's clauses that call no target that is off limits.
func (s *search) usableTheory() (theory []*clause) {
	for _, b := range s.target.theory {
		offLimits := func(l literal) bool {
			return l.relation != nil && l.relation.target && !slices.ContainsFunc(s.usable, func(r *relation) bool { return r.name == l.relation.name })
		}
		if !slices.ContainsFunc(b, offLimits) && !s.stopped() {
			theory = append(theory, s.assess(b))
		}
	}
	return theory
}

// bestToRepair returns the theory's clauses with the most gain, for induction to add literals to.
// Each also competes with literals dropped, for as long as that raises its gain.
func (s *search) bestToRepair(theory []*clause) []*clause {
	var starts []*clause
	for _, c := range theory {
		for c != nil && !s.stopped() {
			starts = append(starts, c)
			c = s.generalized(c)
		}
	}
	return s.narrowBeam(starts, s.strategy.beam+1)
}

// generalized returns the clause less the literal whose loss gains most, or nil if none does.
// What is left of a faulty clause is no longer trusted.
func (s *search) generalized(c *clause) (best *clause) {
	for i := range c.body {
		shorter := c.body.without(i)
		for j := range shorter {
			shorter[j].trusted = false
		}
		shorter, ok := shorter.arranged(s.target)
		if !ok || len(shorter) == 0 {
			continue
		}
		if g := s.assess(shorter); s.gain(g) > s.gain(c) && (best == nil || s.gain(g) > s.gain(best)) {
			best = g
		}
	}
	return best
}
