package tune

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kge/embed"
	"example.com/kge/pipeline"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// splits writes a graph in which entities lead to the next few. Its test triples depend on twist.
func splits(t *testing.T, twist int) string {
	const n = 60
	dir, texts := t.TempDir(), map[string]string{}
	for i := range 5 * n {
		name, head, step := "train", i%n, 1+i/n
		tail := (head + step) % n
		if i%11 == 0 {
			name = "valid"
		} else if i%11 == 1 {
			name, tail = "test", (tail+twist)%n
		}
		texts[name] += fmt.Sprintf("e%d\tplus%d\te%d\n", head, step, tail)
	}
	for name, text := range texts {
		write(t, filepath.Join(dir, name+".tsv"), text)
	}
	return dir
}

func tune(t *testing.T, dir, text string, o Options) ([]Trial, error) {
	t.Helper()
	search, err := Read(write(t, filepath.Join(t.TempDir(), "s.toml"), text))
	if err != nil {
		return nil, err
	}
	folder, err := search.Plan(t.Context(), dir, o)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if err := folder.Run(t.Context(), o); err != nil {
		return nil, err
	}
	return folder.Trials()
}

func mustTune(t *testing.T, dir, text string, o Options) []Trial {
	t.Helper()
	trials, err := tune(t, dir, text, o)
	if err != nil {
		t.Fatal(err)
	}
	for i := range trials {
		trials[i].Seconds = 0
	}
	return trials
}

func searchOn(data string) string {
	return fmt.Sprintf("data = %q\ndim = 8\nepochs = 40\nvalidate-every = 4\nlr = { min = 1e-6, max = 0.1 }\nmargin = [0.5, 2]\n", data)
}

func TestConfigRepeatsTheBestTrial(t *testing.T) {
	dir := t.TempDir()
	trials := mustTune(t, dir, searchOn(splits(t, 0)), Options{Trials: 16, Jobs: 1})
	if !slices.ContainsFunc(trials, func(t Trial) bool { return t.State == Pruned && t.Curve[len(t.Curve)-1].Share < 1 }) {
		t.Errorf("no trial was stopped early: %+v", trials)
	}
	config, err := pipeline.ReadConfig(filepath.Join(dir, ConfigFile))
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := pipeline.Train(t.Context(), pipeline.Job{Choices: []pipeline.Choice{config}, Out: t.TempDir(), Split: pipeline.Valid})
	if err != nil {
		t.Fatal(err)
	}
	if got, best := outcome.Results.Valid.Filtered.MRR, Best(trials); got != *best.Merit {
		t.Errorf("the config gives %v, and the best trial had %v", got, *best.Merit)
	}
	if runs, _ := filepath.Glob(filepath.Join(dir, trialsDir, "*", "run.json")); len(runs) != 1 {
		t.Errorf("the runs that are kept are %q", runs)
	}
}

func TestNeitherTestSplitNorResumingChangesASearch(t *testing.T) {
	whole := mustTune(t, t.TempDir(), searchOn(splits(t, 0)), Options{Trials: 9, Jobs: 1})
	dir, other := t.TempDir(), searchOn(splits(t, 17))
	mustTune(t, dir, other, Options{Trials: 4, Jobs: 1})
	if resumed := mustTune(t, dir, other, Options{Trials: 9, Jobs: 1}); !reflect.DeepEqual(resumed, whole) {
		t.Errorf("got\n%+v\nwant\n%+v", resumed, whole)
	}
	if _, err := tune(t, dir, other+"seed = 2", Options{Trials: 9}); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("another search in the same folder gives %v", err)
	}
}

func TestTimeLimits(t *testing.T) {
	dir := t.TempDir()
	endless := fmt.Sprintf("data = %q\nepochs = 2000000000\nvalidate-every = 0\nlr = [0.001, 0.002]", splits(t, 0))
	if trials := mustTune(t, dir, endless, Options{Time: 50 * time.Millisecond, Jobs: 1}); len(trials) != 1 || trials[0].State != Started {
		t.Errorf("at the end of the budget, the trials are %+v", trials)
	}
	if trials := mustTune(t, dir, endless, Options{Trials: 5, TrialTime: time.Millisecond}); len(trials) != 2 || trials[0].State != TooSlow || trials[1].State != TooSlow {
		t.Errorf("with a limit for each, the trials are %+v", trials)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"margn = [1, 2]":                         `s.toml:1: there is no setting "margn"; did you mean "margin"?`,
		"lr = { low = 1, max = 2 }":              "a range is written",
		"lr = { min = 2, max = 1 }":              "needs a min below its max",
		"lr = { min = 0, max = 1 }":              "with lr = 0: ",
		"dim = { min = 1.5, max = 4 }":           "dim cannot be 1.5",
		"norm = { min = 1, max = 2 }":            "norm cannot be 1",
		"seed = [1, 2]":                          "seed must be the same in all trials",
		"[[block]]\ndata = 'umls'":               "data must be the same in all trials",
		"no-eval = true":                         "a search goes by validation",
		"loss = ['margin', 'hinge']":             `loss cannot be "hinge"`,
		"model = 'complex'\nnorm = ['l1', 'l2']": "has no norm",
	} {
		_, err := tune(t, t.TempDir(), text, Options{Trials: 1})
		if _, refused := errors.AsType[embed.SettingError](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}
