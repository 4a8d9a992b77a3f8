package focl

import (
	"maps"
	"math"
	"slices"
)

// strategy sets how widely one pass of covering looks.
type strategy struct {
	beam          int     // unfinished clauses kept
	rounds        int     // of determinate literals, for one choice of literal
	offers        int     // determinate literals a round
	patience      int64   // steps after which no further round starts
	offerShare    float64 // of the positives that a determinate literal must bind
	partialBurden float64 // how far one that leaves some unbound falls behind
	lookahead     int     // literals with several bindings to look beyond
	thrift        float64 // a clause is worth the positives that it covers over this power of its cost
	negation      bool
	tolerant      bool // a clause stops growing once its literals only fit noise
	invention     bool // see relation.invents
	ascending     bool // calls may move up an order
}

// strategies are tried in turn until one leaves a short definition that fits.
var strategies = []strategy{
	{beam: 1, rounds: 6, offers: 6, patience: 4e6, offerShare: 0.4, partialBurden: 1, lookahead: 4, thrift: 1, negation: true},
	{beam: 2, rounds: 1, offers: 24, patience: 8e6, offerShare: 0.2, lookahead: 8, thrift: 2, negation: true, ascending: true},
	{beam: 2, rounds: 6, offers: 10, patience: 8e6, offerShare: 0.25, partialBurden: 1, lookahead: 8, thrift: 1.5, negation: true, invention: true, ascending: true},
	{beam: 2, rounds: 6, offers: 10, patience: 8e6, offerShare: 1, lookahead: 8, thrift: 0.5},
	{beam: 4, rounds: 4, offers: 16, patience: 16e6, offerShare: 0.1, partialBurden: 2, lookahead: 16, thrift: 1, negation: true, invention: true, ascending: true},
}

// definition is a set of clauses whose calls have an order.
type definition []*clause

func (d definition) cost() (cost float64) {
	for _, c := range d {
		cost += c.cost
	}
	return cost
}

func (d definition) without(i int) definition { return slices.Concat(d[:i], d[i+1:]) }

func (d definition) negatives() (n float64) {
	for _, c := range d {
		n += c.negatives
	}
	return n
}

func (d definition) recursive() bool { return len(d.calls()) > 0 }

func (d definition) calls() (calls []call) {
	for _, c := range d {
		calls = append(calls, c.calls...)
	}
	return calls
}

func (s *search) allPositives() bitset { return s.assess(nil).positives }

func (s *search) examples(set bitset) table {
	return s.positives.pick(set.firstCommon(set, s.positives.rows))
}

// missed returns the positives that no clause covers.
func (s *search) missed(d definition) bitset {
	missed := slices.Clone(s.allPositives())
	for _, c := range d {
		missed = missed.without(c.positives)
	}
	return missed
}

// cover makes one pass: it accepts the best clause for the uncovered positives until there are
// none, or no clause is found, or the definition costs more than limit.
func (s *search) cover(limit float64) definition {
	var d definition
	s.resume(nil)
	ready := s.readyClauses(s.usableTheory())
	for losses := 0; s.uncovered.count() > 0 && d.cost() < limit && (losses < maxLosses || s.options.Exact); {
		c, _ := s.bestOf(ready)
		if c == nil {
			s.grow(s.bestToRepair(s.usableTheory())...)
			s.grow(s.assess(nil))
			if c, _ = s.bestInPool(); c == nil {
				break
			}
		}
		if !s.paysOff(c, s.uncovered) {
			losses++
		}
		d = append(d, c)
		s.resume(d)
		if s.options.Progress != nil {
			s.options.Progress(s.target.name, s.spent)
		}
	}
	return d
}

// resume makes the search look for the clause that follows these.
func (s *search) resume(d definition) {
	s.uncovered, s.accepted = s.missed(d), d
	if s.cached > maxCached {
		maps.DeleteFunc(s.assessed, func(_ string, c *clause) bool { return !c.consistent() && len(c.body) > 0 })
		s.rough, s.cached = s.rough[:min(len(s.rough), maxRough)], 0
	}
}

const (
	maxCached = 1 << 24 // constants in the witnesses of assessed clauses, past which they are forgotten
	maxRough  = 256     // inconsistent clauses that survive that: the first, which are the most general
)

// readyClauses returns what a pass accepts before it searches: the domain theory's clauses that
// need no further literal or, without a theory, the base cases.
func (s *search) readyClauses(theory []*clause) (ready []*clause) {
	if len(theory) == 0 {
		theory = s.baseCases()
	}
	for _, c := range theory {
		if c.consistent() && c.positives.count() > 0 {
			if c = s.finish(c); c != nil {
				ready = append(ready, c)
			}
		}
	}
	return ready
}

// bestInPool returns the clause that this pass may accept that covers the most uncovered
// positives for its cost, and what it is worth.
func (s *search) bestInPool() (best *clause, worth float64) { return s.bestOf(s.pool) }

func (s *search) price(cost float64) float64 { return math.Pow(cost, s.strategy.thrift) }

func (s *search) bestOf(clauses []*clause) (best *clause, worth float64) {
	for _, c := range clauses {
		if w := s.worth(c, 0); w > worth && s.allows(c) {
			best, worth = c, w
		}
	}
	return best, worth
}

// worth is what a clause would be worth if it kept all its uncovered positives at an extra cost.
func (s *search) worth(c *clause, extra float64) float64 {
	return float64(c.positives.common(s.uncovered)) / s.price(c.cost+extra)
}

func (s *search) allows(c *clause) bool {
	negates := func(l literal) bool { return !l.trusted && (l.operator == fails || l.operator == unequal) }
	return (s.strategy.negation || !slices.ContainsFunc(c.body, negates)) && s.terminates(c.calls)
}
