package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kge/embed"
	"example.com/kge/run"
)

func TestBestPresetFitsAnyGraph(t *testing.T) {
	work := func(s Settings, g graphTraits) float64 {
		return float64(s.Epochs+s.PretrainEpochs) * float64(g.Triples) * float64(s.Dim) * float64(s.Negatives+400)
	}
	for _, model := range []string{"transe", "transh", "transr", "distmult", "complex", "rotate"} {
		best := []Choice{func(s *Settings) { s.Preset, s.Model = "best", model }}
		for _, own := range []graphTraits{
			{embed.GraphSize{Entities: 14_541, Relations: 237, Triples: 272_115}, "fb15k-237"},
			{embed.GraphSize{Entities: 40_943, Relations: 11, Triples: 86_835}, "wn18rr"},
		} {
			tuned, notes, err := resolve(best, own)
			if err != nil || !strings.Contains(notes[0], "which this graph is") {
				t.Fatalf("%s on %s: %v, %v", model, own.benchmark, notes, err)
			}
			for _, factor := range []float64{0.0001, 0.1, 1, 3, 100} {
				g := graphTraits{GraphSize: own.GraphSize}
				g.Entities, g.Triples = int(math.Ceil(factor*float64(g.Entities))), int(factor*float64(g.Triples))
				s, _, err := resolve(best, g)
				switch share := work(s, g) / work(tuned, own); {
				case err != nil || s.Epochs+s.PretrainEpochs < 16 || s.Negatives > 2*g.Entities:
					t.Errorf("%s on %+v: %+v, %v", model, g, s.Config, err)
				case factor <= 3 && share > 1.15, factor >= 1 && share < 0.9:
					t.Errorf("%s on %+v does %.2f times the work of %s", model, g, share, own.benchmark)
				}
			}
		}
	}
}

func TestClimbFindsThePeakInFewSteps(t *testing.T) {
	for peak, want := range map[int][]int{0: {0, -1, 1}, -2: {0, -1, -2, -3}, 1: {0, -1, 1, 2}, 9: {0, -1, 1, 2, 3, 4}} {
		var tried []int
		best, _, err := climb(func(step int) (float64, error) {
			tried = append(tried, step)
			return -math.Abs(float64(step - peak)), nil
		})
		if err != nil || best != min(peak, 4) || !slices.Equal(tried, want) {
			t.Errorf("peak %d: got %d after %v, and %v", peak, best, tried, err)
		}
	}
}

func TestBestPresetTriesItsDialUnlessThatIsChosen(t *testing.T) {
	train := func(threads int, n3 float64) *Outcome {
		outcome, err := Train(t.Context(), Job{Out: t.TempDir(), Threads: threads, Split: Valid, Choices: []Choice{func(s *Settings) {
			s.Preset, s.Model, s.Dim, s.Epochs, s.Negatives = "best", "complex", 16, 8, 32
			if n3 > 0 {
				s.N3 = n3
			}
		}}})
		if err != nil {
			t.Fatal(err)
		}
		return outcome
	}
	tried := train(1, 0)
	notes := strings.Join(tried.Manifest.Notes, "\n")
	if strings.Contains(notes, "default settings") {
		t.Fatalf("the defaults won, so this shows nothing:\n%s", notes)
	}
	if !strings.Contains(notes, fmt.Sprint("n3 ", tried.Settings.N3, " validated best")) {
		t.Errorf("n3 is %v, and the notes are:\n%s", tried.Settings.N3, notes)
	}
	// The short runs leave nothing behind but their choice.
	chosen := train(2, tried.Settings.N3)
	if strings.Contains(strings.Join(chosen.Manifest.Notes, "\n"), "validated best") || chosen.Results.Valid.Filtered != tried.Results.Valid.Filtered {
		t.Errorf("with n3 chosen: %v and %+v, want no trials and %+v", chosen.Manifest.Notes, chosen.Results.Valid.Filtered, tried.Results.Valid.Filtered)
	}
}

func TestSavedSettingsRepeatARunThatSetAPresetsValueToZero(t *testing.T) {
	first, err := Train(t.Context(), Job{Out: t.TempDir(), Choices: []Choice{func(s *Settings) {
		s.Preset, s.Dim, s.Epochs, s.NoEval, s.RelationWeight, s.Temperature, s.LoopWeight = "best", 8, 1, true, 0, 1, 0
	}}})
	if err != nil {
		t.Fatal(err)
	}
	saved, err := ReadConfig(first.Folder.Path(run.SettingsFile))
	if err != nil {
		t.Fatal(err)
	}
	again, err := Prepare(t.Context(), Job{Choices: []Choice{saved}})
	if err != nil {
		t.Fatal(err)
	}
	if differences := first.Settings.differences(again.Settings); len(differences) > 0 {
		t.Error(differences)
	}
}
