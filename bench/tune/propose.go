package tune

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/c-bata/goptuna/cmaes"
)

const (
	// firstSpread is the standard deviation of the first generation in the unit cube.
	firstSpread = 0.2
	// smallestGeneration keeps CMA-ES quick to move, since most searches afford few trials.
	smallestGeneration = 6
	// leaderShare is how many trials the best family gets for each that another gets.
	leaderShare = 4
	// mostRepeats is how often a draw may repeat an earlier trial before its family counts as exhausted.
	mostRepeats = 2000
)

// propose returns the trial to follow some others. ok is false if no settings are left to try.
func propose(families []Family, trials []Trial, generation int) (next Trial, ok bool, err error) {
	byFamily := make([][]Trial, len(families))
	for _, t := range trials {
		byFamily[t.Family] = append(byFamily[t.Family], t)
	}
	for _, family := range turns(byFamily) {
		next = Trial{Number: len(trials) + 1, Family: family, State: Waiting}
		if ok, err = families[family].draw(&next, byFamily[family], max(generation, smallestGeneration)); ok || err != nil {
			break
		}
	}
	return next, ok, err
}

// turns orders the families by their claim to the next trial. Each gets a generation before the
// best gets more than the others.
func turns(byFamily [][]Trial) []int {
	leader, best := -1, math.Inf(-1)
	for _, trials := range byFamily {
		for _, t := range trials {
			if t.State == Done && t.merit() > best {
				leader, best = t.Family, t.merit()
			}
		}
	}
	had := func(family int) float64 {
		n := float64(len(byFamily[family]))
		if family == leader && n > smallestGeneration {
			return smallestGeneration + (n-smallestGeneration)/leaderShare
		}
		return n
	}
	order := make([]int, len(byFamily))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(had(a), had(b)) })
	return order
}

// draw gives a trial settings that none of the family's earlier ones had.
func (f Family) draw(next *Trial, earlier []Trial, generation int) (ok bool, err error) {
	if len(earlier) == 0 {
		if next.Point = f.start(); !f.FromDefaults {
			next.Searched = f.lines(next.Point)
		}
		return true, nil
	}
	optimizer, err := f.optimizer(earlier, generation, next.Number)
	if err != nil {
		return false, err
	}
	tried := map[string]bool{}
	for _, t := range earlier {
		tried[f.lines(t.Point)] = true
	}
	random := rand.New(rand.NewPCG(uint64(next.Number), 0))
	for repeats := range mostRepeats {
		point, err := optimizer.Ask()
		if err != nil {
			return false, err
		}
		next.Point = point[:len(f.Dimensions)]
		for i, x := range next.Point {
			// CMA-ES may have closed in on what has all been tried.
			if next.Point[i] = min(max(x, 0), 1); repeats > 20 || math.IsNaN(x) {
				next.Point[i] = random.Float64()
			}
		}
		if next.Searched = f.lines(next.Point); !tried[next.Searched] {
			return true, nil
		}
	}
	return false, nil
}

// optimizer replays the finished trials, a generation at a time. Since it is built anew for each
// draw, the trials on disk are all the state that a search has.
func (f Family) optimizer(trials []Trial, generation, seed int) (*cmaes.Optimizer, error) {
	padded := func(point []float64) []float64 {
		if len(point) == 1 { // CMA-ES needs two dimensions
			return []float64{point[0], 0.5}
		}
		return point
	}
	startAt := func(point []float64) (*cmaes.Optimizer, error) {
		mean := slices.Clone(padded(point))
		mean[0] += 1e-6 // the library divides by a trial's distance from the mean
		return cmaes.NewOptimizer(mean, firstSpread, cmaes.OptimizerOptionPopulationSize(generation), cmaes.OptimizerOptionSeed(int64(seed)))
	}
	optimizer, err := startAt(f.start())
	best := Trial{Point: f.start()}
	var solutions []*cmaes.Solution
	for _, t := range trials {
		if err != nil || !t.State.over() {
			continue
		}
		if t.merit() > best.merit() {
			best = t
		}
		if solutions = append(solutions, &cmaes.Solution{Params: padded(t.Point), Value: -t.merit()}); len(solutions) == generation {
			if optimizer.Tell(solutions) != nil || optimizer.ShouldStop() { // it has collapsed or blown up
				optimizer, err = startAt(best.Point)
			}
			solutions = nil
		}
	}
	return optimizer, err
}
