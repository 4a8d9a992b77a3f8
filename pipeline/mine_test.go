package pipeline_test

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"example.com/kge/datasets"
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/learn/paths"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func mine(t *testing.T, s pipeline.MineSettings) *pipeline.Outcome {
	t.Helper()
	mined, err := pipeline.Mine(t.Context(), pipeline.MineJob{MineSettings: s, Destination: pipeline.Destination{Out: t.TempDir(), Split: pipeline.Valid}})
	if err != nil {
		t.Fatal(err)
	}
	return mined
}

func TestMinedRulesStayAccurate(t *testing.T) {
	if mrr := mine(t, pipeline.MineSettings{Data: testenv.Path(t, "graphs", "codex-s")}).Results.Valid.Filtered.MRR; mrr < 0.375 {
		t.Errorf("the validation MRR is %.4f", mrr)
	}
}

func TestRulesAndBlendsScoreAliasesAlike(t *testing.T) {
	config := vehicles(t, `:stop :near :bus .`, `:door :partOf :bus .`)
	trained := train(t, pipeline.Job{Choices: settings(t, config, `rules = ["owl-rl"]`)})
	s := trained.Settings
	mined := mine(t, pipeline.MineSettings{Data: s.Data, Schema: s.Schema, Rules: s.Rules, Config: paths.Config{MinSupport: 1}})
	blended, err := pipeline.Blend(t.Context(), pipeline.BlendJob{Runs: [2]string{trained.Folder.Dir, mined.Folder.Dir}, Destination: pipeline.Destination{Out: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*pipeline.Run{mined.Run, blended.Run} {
		var triples, twins []graph.Triple
		for entity := range graph.ID(len(r.Data.Entities)) {
			for other := range graph.ID(len(r.Data.Entities)) {
				triples = append(triples, graph.Triple{Head: entity, Tail: other})
				twins = append(twins, r.Data.Same.Triple(graph.Triple{Head: entity, Tail: other}))
			}
		}
		got, err := eval.Scores(t.Context(), r.Model(), triples, eval.Options{})
		want, twinErr := eval.Scores(t.Context(), r.Model(), twins, eval.Options{})
		if err != nil || twinErr != nil || slices.Equal(triples, twins) || !slices.Equal(got, want) || slices.Min(got) == slices.Max(got) {
			t.Errorf("%s scores aliases as %v and their representatives as %v (%v, %v)", r.ModelName(), got, want, err, twinErr)
		}
	}
}

// TestStoredRulesOpen holds every later version to how stored rules and weights score. The runs are
// of a synthetic graph. Never write them anew.
func TestStoredRulesOpen(t *testing.T) {
	for _, dir := range []string{"testdata/format-1-rules", "testdata/format-1-blend"} {
		r, err := pipeline.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		var stored pipeline.Results
		if err := r.Folder.ReadJSON(run.MetricsFile, &stored); err != nil {
			t.Fatal(err)
		}
		now, err := r.Evaluate(t.Context(), pipeline.Protocol{})
		if err != nil || math.Abs(now.Test.Raw.MR-stored.Test.Raw.MR) > 0.02 || math.Abs(now.Test.Filtered.MRR-stored.Test.Filtered.MRR) > 1e-3 {
			t.Errorf("%s gives %+v and %v, want %+v", dir, now.Test, err, stored.Test.Summary)
		}
	}
}

func TestNoModelDependsOnTheTestSplit(t *testing.T) {
	loaded, err := datasets.Load(t.Context(), "", datasets.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	d := &loaded.Splits
	var blends []*pipeline.Outcome
	for _, test := range [][]graph.Triple{d.Test[:20], d.Test[20:60]} {
		dir := t.TempDir()
		for name, split := range map[string][]graph.Triple{"train": d.Train, "valid": d.Valid[:100], "test": test} {
			writeRows(t, filepath.Join(dir, name+".tsv"), labelled(d, split))
		}
		trained := train(t, pipeline.Job{Choices: settings(t, fmt.Sprintf("data = %q; dim = 8; epochs = 2", dir))})
		mined := mine(t, pipeline.MineSettings{Data: dir, NoEval: true, Config: paths.Config{MaxLength: 2, Effort: 0.1}})
		blended, err := pipeline.Blend(t.Context(), pipeline.BlendJob{Runs: [2]string{trained.Folder.Dir, mined.Folder.Dir}, Destination: pipeline.Destination{Out: t.TempDir()}})
		if err != nil {
			t.Fatal(err)
		}
		blends = append(blends, blended)
	}
	a, b := blends[0], blends[1]
	if a.Mined.Rules.Len() == 0 || !reflect.DeepEqual(a.Mined.Rules, b.Mined.Rules) || !slices.Equal(a.Blend.Weights, b.Blend.Weights) {
		t.Error("another test split gave other rules or weights")
	}
	scores, err := eval.Scores(t.Context(), a.Model(), a.Data.Test, eval.Options{})
	again, againErr := eval.Scores(t.Context(), b.Model(), a.Data.Test, eval.Options{})
	if err != nil || againErr != nil || !slices.Equal(scores, again) {
		t.Errorf("triples score %v where they are tested on, and %v where they are not (%v, %v)", scores, again, err, againErr)
	}
}
