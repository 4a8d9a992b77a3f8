package pipeline_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/pipeline"
)

// TestDefaultsStayAccurate guards each model on Kinships, whose symmetric and many-to-many relations
// tell the models apart. Chance is an MRR of about .05. The floors are a little under what short
// runs reach on the validation split.
func TestDefaultsStayAccurate(t *testing.T) {
	data := fmt.Sprintf("data = %q; dim = 32; epochs = 150", testenv.Path(t, "graphs", "kinships"))
	for model, floor := range map[string]float64{"transe": .32, "transh": .32, "transr": .41, "distmult": .46, "complex": .61, "rotate": .58} {
		job := pipeline.Job{Choices: settings(t, data, fmt.Sprintf("model = %q", model)), Split: pipeline.Valid}
		if got := train(t, job).Results.Valid.Filtered.MRR; got < floor {
			t.Errorf("%s reaches an MRR of %.3f, want at least %.2f", model, got, floor)
		}
	}
}

func TestPresetGoesByContent(t *testing.T) {
	renamed := filepath.Join(t.TempDir(), "anything")
	if err := os.CopyFS(renamed, os.DirFS(testenv.Path(t, "graphs", "wn18"))); err != nil {
		t.Fatal(err)
	}
	for data, want := range map[string]string{renamed: "for wn18, which this graph is", testenv.Path(t, "graphs", "umls"): "took those for fb15k"} {
		r, err := pipeline.Prepare(t.Context(), pipeline.Job{Choices: settings(t, fmt.Sprintf(`data = %q; preset = "paper"`, data))})
		if err != nil || !strings.Contains(strings.Join(r.Manifest.Notes, "\n"), want) {
			t.Errorf("%s: got %v, want a note with %q", data, err, want)
		}
	}
}

func TestPaperPresetsKeepToThePapersMethod(t *testing.T) {
	files, _ := fs.Glob(os.DirFS("."), "presets/paper/*.toml")
	if len(files) < 6 {
		t.Fatalf("found only %v", files)
	}
	for _, file := range files {
		preset, err := pipeline.ReadConfig(file)
		if err != nil {
			t.Fatal(err)
		}
		model := strings.TrimSuffix(file[strings.LastIndex(file, "-")+1:], ".toml")
		if err := pipeline.Check(append(settings(t, fmt.Sprintf("model = %q", model)), preset)...); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		s := pipeline.Settings{}
		s.CrowdLimit = 1
		if preset(&s); s.Optimizer != "sgd" || s.Loss != "margin" || s.Negatives != 1 || s.Dim > 100 || s.CrowdLimit != 0 || s.Reciprocal {
			t.Errorf("%s departs from the papers: %+v", file, s.Config)
		}
	}
}

func TestFalseTriplesAreClassifiedAndNotRanked(t *testing.T) {
	outcome := train(t, pipeline.Job{Choices: settings(t, fmt.Sprintf(`data = %q; preset = "paper"`, testenv.Path(t, "graphs", "codex-s")))})
	// Safavi and Koutra 2020 give 1,828 test triples of each kind, and TransE an accuracy of .829.
	if got := outcome.Results.Test; got.Triples != 1828 || got.Classification.Triples != 2*1828 || got.Classification.Accuracy < 0.8 {
		t.Errorf("ranked %d triples, and classified %+v", got.Triples, got.Classification)
	}
}

// The Euclidean TransE that is best on FB15k-237 reaches an MRR of only .08 on Kinships.
func TestBestPresetGivesWayToBetterDefaults(t *testing.T) {
	data := fmt.Sprintf(`data = %q; preset = "best"; dim = 32; epochs = 150`, testenv.Path(t, "graphs", "kinships"))
	outcome := train(t, pipeline.Job{Choices: settings(t, data), Split: pipeline.Valid})
	if got := outcome.Results.Valid.Filtered.MRR; got < .32 || outcome.Settings.Preset != "best" {
		t.Errorf("reached an MRR of %.3f with %+v, want at least .32", got, outcome.Settings)
	}
}
