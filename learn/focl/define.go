package focl

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// Parts of the budget, as divisors, that the search for one definition spends.
const (
	reservedShare = 8   // on a partial definition, once the search for an exact one has had the rest
	clauseShare   = 200 // on a better clause, once there is one
	passShare     = 32  // on a pass, once a definition fits
	polishShare   = 16  // on starting passes, once a definition fits
	retryShare    = 4   // on starting passes, while none does
	mutualShare   = 200 // the same, for a target that can stay as facts instead
	glanceShare   = 100 // on a glance
)

// outcome is a definition and how it fits the examples.
type outcome struct {
	definition
	errors  float64 // infinite if its order fails on what it derives
	compact bool    // see search.compact
	pruned  bool    // it leaves errors that more clauses could have fitted, taking them for noise
}

func (o outcome) exact() bool { return o.errors == 0 }

func (o outcome) betterThan(other outcome) bool {
	return o.errors < other.errors || o.errors == other.errors && o.cost() < other.cost()
}

// define returns the best definition that it finds.
func (s *search) define(e effort) (outcome, error) {
	var best outcome
	if e == optional {
		best = s.fit(s.options.Budget / mutualShare)
	} else {
		best = s.choose()
	}
	if s.target.negatives != nil && s.mayRecur() && !(best.exact() && len(best.definition) <= 2) {
		if o := s.evaluate(s.bootstrap()); o.betterThan(best) {
			best = o
		}
	}
	best.compact = s.compact(best.definition)
	return best, cmp.Or(s.ctx.Err(), s.err)
}

// choose weighs the definition that fits best against one that leaves some errors as noise.
func (s *search) choose() outcome {
	compromise := sync.OnceValue(func() outcome { return s.evaluate(s.compromise()) })
	if s.target.classifies && len(s.target.theory) == 0 && !s.options.Exact {
		if rough := compromise(); rough.exact() || rough.errors >= plainNoise && len(rough.definition) > 0 {
			rough.pruned = !rough.exact()
			return rough
		}
	}

	best := s.fit(s.options.Budget / retryShare)
	long := len(best.definition) > maxPlainClauses
	if !s.options.Exact && (!best.exact() || long && s.target.negatives != nil) {
		rough := compromise()
		rough.pruned = rough.errors > best.errors && !math.IsInf(rough.errors, 1)
		shorter := long && len(rough.definition) > 0 && s.length(rough.definition) < s.length(best.definition)
		if rough.betterThan(best) || rough.pruned && shorter {
			best = rough
		}
	}
	return best
}

// fit makes a pass with each strategy in turn, starting none after patience steps. It returns the
// consistent clauses that miss the fewest positives at the least cost.
func (s *search) fit(patience int64) outcome {
	defer s.shorten(s.options.Budget - s.options.Budget/reservedShare)()
	best, start, idlePasses := s.evaluate(nil), s.spent, 0
	keepBest := func(d definition) {
		if o := s.evaluate(d); o.betterThan(best) {
			best, idlePasses = o, 0
		}
	}
	for _, s.strategy = range strategies {
		s.strategy.ascending = s.strategy.ascending || len(s.target.theory) > 0 // a theory may well climb
		limit := math.Inf(1)
		if best.exact() {
			limit = best.cost()
			s.deadline = min(s.deadline, s.spent+s.options.Budget/passShare)
		}
		idlePasses++
		found := s.cheapest(s.cover(limit))
		if len(found) > 2 && len(found) <= 2*maxPlainClauses && found.recursive() {
			s.revise(found)
			found = s.cheapest(found)
		}
		keepBest(found)
		if d := s.cheapest(best.definition); !slices.Equal(d, best.definition) {
			keepBest(d)
		}
		steps := s.spent - start
		polished := s.compact(best.definition) || idlePasses >= 2 || steps > s.options.Budget/polishShare
		if s.stopped() || steps > patience || best.exact() && polished {
			break
		}
	}
	return best
}

// compact reports whether a definition is short and shows no patches: clauses that are longer than
// a list of the positives that only they cover, or that may rest on where the constants end.
func (s *search) compact(d definition) bool {
	for i, c := range d {
		if c.body.mentions(anything) || c.body.inventions(s.target) > 0 || len(c.body) > 2 && (len(d) > 3 || !s.paysOff(c, s.missed(d.without(i)))) {
			return false
		}
	}
	return len(d) <= 4
}

// evaluate counts a definition's errors. Looking recursive calls up in the examples counts them
// right only in a closed world where every positive is covered; there the order on the calls makes
// it a proof by induction. Any other recursive definition is run.
func (s *search) evaluate(d definition) outcome {
	o := outcome{definition: d, errors: float64(s.missed(d).count()) + d.negatives()}
	if d.recursive() && (!o.exact() || s.target.negatives != nil) {
		var verdict Definition
		derived := s.derived(d)
		verdict.judge(s.target, derived)
		if o.errors = float64(verdict.MissedPositives + verdict.CoveredNegatives); !s.stillDescends(d, derived) {
			o.errors = math.Inf(1)
		}
	}
	return o
}

// derived runs a definition. If that fails, the search stops.
func (s *search) derived(d definition) table {
	tuples, err := s.derive(s.target, d)
	if err != nil {
		s.err = err
		return newTable(s.target.arity())
	}
	s.spend(stepsPerFact * tuples.rows)
	return tuples
}

// stepsPerFact is what it costs to derive a fact on the rule engine.
const stepsPerFact = 100

// maxShortBody is the most literals of a clause that is not worth revising.
const maxShortBody = 3

// revise takes each long clause back a few steps and grows it again, now that the rest of the
// definition is known: first for the positives that only it covers, then for those of all long clauses.
func (s *search) revise(d definition) {
	short := slices.DeleteFunc(slices.Clone(d), func(c *clause) bool { return len(c.body) > maxShortBody })
	for i, c := range d {
		if len(c.body) <= maxShortBody || s.stopped() {
			continue
		}
		var prefixes, gapped []*clause
		for j := range c.body {
			if b, ok := c.body.without(j).arranged(s.target); ok {
				gapped = append(gapped, s.assess(b))
			}
			if b, ok := c.body[:j].arranged(s.target); ok && j > (len(c.body)-1)/4 && len(prefixes) < 2 {
				prefixes = append(prefixes, s.assess(b))
			}
		}
		s.resume(d.without(i))
		s.grow(s.narrowBeam(gapped, 2)...)
		if equalities := s.headEqualities(s.examples(s.uncovered)); len(equalities) > 0 {
			s.grow(s.assess(equalities))
		}
		if len(short) < len(d)-1 {
			s.resume(short)
		}
		s.grow(prefixes...)
	}
}

// bootstrap is a pass for examples so sparse that the tuples which recursive calls need are mostly
// not among them. After each clause, calls also find what the definition so far derives.
// It empties the pool.
func (s *search) bootstrap() definition {
	examples := s.target.tuples
	defer s.target.setTuples(examples)
	s.strategy = strategies[0]
	s.strategy.ascending, s.strategy.thrift = true, 2
	defer s.shorten(s.spent + s.options.Budget/passShare)()
	var d definition
	for s.resume(nil); s.uncovered.count() > 0; {
		s.grow(s.assess(nil))
		c, _ := s.bestInPool()
		if c == nil || len(d) == maxPlainClauses || combinations(s.target, c) > maxBootstrapped {
			return nil
		}
		d = append(d, c)
		derived := &relation{domains: s.target.domains, tuples: s.derived(d)}
		for _, row := range derived.among(s.positives) {
			s.uncovered.remove(row)
		}
		s.target.setTuples(concat(examples, derived.tuples))
		s.assessed, s.pool, s.accepted = map[string]*clause{}, nil, d
	}
	return d
}

// maxBootstrapped is the most combinations of constants that a clause of that pass may draw from
// its types. One that draws more classifies; it is no base case.
const maxBootstrapped = 1 << 12
