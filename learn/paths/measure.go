package paths

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/kge/graph"
)

// tally counts what a body predicts from a sample of entities.
type tally struct {
	hits, predictions int
	// fired counts the entities from which the body leads anywhere.
	fired int
	// The damped counts give an entity with many predictions little more say than one with few.
	dampedHits, dampedPredictions float64
	// share is that of the entities that were in the sample.
	share float64
	// exact says that all entities were, and all their paths.
	exact bool
}

// settled reports whether more of the sample would hardly change a body's precision.
func (t *tally) settled() bool {
	return t.fired >= enoughFired && t.predictions >= enoughPredictions
}

const enoughFired, enoughPredictions = 100, 20_000

// measurer tallies bodies, for one goroutine.
type measurer struct {
	*walker
	answers, starts, tails marks
}

func newMeasurer(n *Network) *measurer {
	return &measurer{newWalker(n), newMarks(n.entities), newMarks(n.entities), newMarks(n.entities)}
}

// measure walks bodies from the entities that have a step, in random order, and counts as hits
// where the step leads too. It goes in rounds of growing size, drops the bodies that are settled
// after each, and stops when its budget is spent. So rare bodies get large samples at little cost.
func (m *measurer) measure(bodies []Body, step Step, random *rand.Rand, budget int) []tally {
	tallies, open := make([]tally, len(bodies)), make([]numberedBody, len(bodies))
	for i, body := range bodies {
		open[i] = numberedBody{body, int32(i)}
	}
	starts := slices.Clone(m.holders[step])
	random.Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
	count := func(body int32, ends []graph.ID) {
		t, hits, damping := &tallies[body], m.answers.count(ends), trust/(trust+float64(len(ends)))
		t.hits, t.predictions, t.fired = t.hits+hits, t.predictions+len(ends), t.fired+1
		t.dampedHits, t.dampedPredictions = t.dampedHits+damping*float64(hits), t.dampedPredictions+damping*float64(len(ends))
	}
	m.work, m.cut = 0, false
	for done := 0; done < len(starts) && len(open) > 0 && m.work < budget; {
		t := newTree(open)
		for end := min(max(done+done/2, enoughFired), len(starts)); done < end && m.work < budget; done++ {
			m.answers.set(m.Follow(starts[done], step))
			m.walk(t, starts[done], count)
		}
		open = slices.DeleteFunc(open, func(b numberedBody) bool {
			t := &tallies[b.number]
			t.share, t.exact = float64(done)/float64(len(starts)), done == len(starts) && !m.cut
			return t.settled() && m.work > budget/8 // a small graph is counted in full
		})
	}
	return tallies
}

// scaled estimates a count over all entities.
func (t *tally) scaled(count int) float64 { return float64(count) / t.share }

func rounded(x float64) uint32 { return uint32(min(math.Round(x), math.MaxUint32)) }

// newPathRule makes a rule of a body's tallies for either side. It lacks its predictions.
func newPathRule(relation graph.ID, body Body, sides [2]tally) PathRule {
	r := PathRule{Relation: relation, Body: body}
	// Both sides estimate the support. A full count wins, and else the one that rests on more hits.
	best := sides[0]
	if best.share < 1 && (sides[1].share == 1 || sides[1].hits > best.hits) {
		best = sides[1]
	}
	r.Support = rounded(best.scaled(best.hits))
	if !sides[0].exact || !sides[1].exact {
		r.Seen = rounded(float64(best.hits))
	}
	for side, t := range sides {
		r.Judged[side] = max(r.Support, rounded(t.scaled(t.predictions)))
		if t.hits > 0 {
			r.Judged[side] = rounded(float64(r.Support) * float64(t.predictions) / float64(t.hits))
		}
		r.Weights[side] = float32(t.dampedHits / (t.dampedPredictions + pathDoubt))
	}
	return r
}

// reflexiveRule returns the rule that a relation links each entity to itself.
func (n *Network) reflexiveRule(relation graph.ID) PathRule {
	loops := n.loops[relation]
	r := PathRule{Relation: relation, Counts: Counts{Support: uint32(len(loops)), Predictions: uint32(n.entities)}}
	for side := range r.Judged {
		step := StepOf(relation, graph.Side(side))
		judged := len(n.holders[step])
		for _, entity := range loops {
			judged += oneIf(n.Follow(entity, step) == nil)
		}
		r.Judged[side], r.Weights[side] = uint32(judged), float32(float64(len(loops))/(float64(judged)+pathDoubt))
	}
	return r
}
