package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func cube(dimensions int) (f Family) {
	for i := range dimensions {
		f.Dimensions = append(f.Dimensions, Dimension{Key: fmt.Sprint("x", i), Max: 1, Start: 0.5})
	}
	return f
}

// simulate searches without training, and stops early if the settings run out.
func simulate(t *testing.T, families []Family, count int, merit func(Trial) float64) (trials []Trial) {
	for range count {
		next, ok, err := propose(families, trials, 0)
		if err != nil {
			t.Fatal(err)
		} else if !ok {
			break
		}
		next.State, next.Merit = Done, new(merit(next))
		trials = append(trials, next)
	}
	return trials
}

func TestSearchBeatsRandomSearch(t *testing.T) {
	const problems, count, dimensions = 20, 60, 6
	random, wins := rand.New(rand.NewPCG(1, 2)), 0
	draw := func() (point []float64) {
		for range dimensions {
			point = append(point, random.Float64())
		}
		return point
	}
	for range problems {
		goal, blind := draw(), math.Inf(-1)
		merit := func(t Trial) (sum float64) {
			for i, x := range t.Point {
				sum -= (x - goal[i]) * (x - goal[i])
			}
			return sum
		}
		for range count {
			blind = max(blind, merit(Trial{Point: draw()}))
		}
		if Best(simulate(t, []Family{cube(dimensions)}, count, merit)).merit() > blind {
			wins++
		}
	}
	if wins < problems*9/10 {
		t.Errorf("the search won %d of %d", wins, problems)
	}
}

func TestLongSearchesStayInRange(t *testing.T) {
	for name, merit := range map[string]func(Trial) float64{
		"flat":         func(Trial) float64 { return 1 },
		"at an edge":   func(t Trial) float64 { return t.Point[0] },
		"at the start": func(t Trial) float64 { return -math.Abs(t.Point[0] - 0.5) },
	} {
		for dimensions := 1; dimensions <= 2; dimensions++ {
			trials := simulate(t, []Family{cube(dimensions)}, 200, merit)
			if x := trials[len(trials)-1].Point[0]; len(trials) != 200 || !(0 <= x && x <= 1) {
				t.Errorf("%s: %d trials, the last at %v", name, len(trials), x)
			}
		}
	}
}

func TestBetterFamilyGetsMostTrials(t *testing.T) {
	var counts [2]int
	for _, trial := range simulate(t, []Family{cube(2), cube(2)}, 62, func(t Trial) float64 { return float64(t.Family) }) {
		counts[trial.Family]++
	}
	if counts != [2]int{16, 46} {
		t.Errorf("the families got %v", counts)
	}
}

func TestFewChoicesAreEachTriedOnce(t *testing.T) {
	f := Family{Dimensions: []Dimension{{Choices: []string{"a", "b", "c", "d", "e"}, Start: 0.5}, {Key: "n", Min: 1, Max: 3, Step: 1, Start: 0.5}}}
	trials, seen := simulate(t, []Family{f}, 100, func(t Trial) float64 { return t.Point[0] }), map[string]bool{}
	for _, trial := range trials {
		seen[trial.Searched] = true
	}
	if len(trials) != 15 || len(seen) != 15 {
		t.Errorf("%d trials had %d settings, want 15", len(trials), len(seen))
	}
}

func TestPruning(t *testing.T) {
	others := []Trial{
		{Number: 1, State: Done, Curve: []Step{{0.1, 0.2}, {0.5, 0.5}, {1, 0.9}}},
		{Number: 2, State: Done, Curve: []Step{{0.1, 0.2}, {0.4, 0.3}}},
		{Number: 3, State: Pruned, Curve: []Step{{0.1, 0}, {0.2, 0}}},
	}
	for now, want := range map[Step]bool{{0.1, 0}: false, {0.5, 0.3}: true, {0.5, 0.395}: false, {0.5, 0.6}: false, {1, 0}: false} {
		if got := (Trial{Number: 4, Curve: []Step{now}}).lagsBehind(others); got != want {
			t.Errorf("at %v, lagging is %v", now, got)
		}
	}
	if (Trial{Number: 4, Family: 1, Curve: []Step{{0.5, 0}}}).lagsBehind(others) {
		t.Error("a trial is judged by another family")
	}
}
