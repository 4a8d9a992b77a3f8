package pipeline_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/kge/embed"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// settings turns lines of a config file into choices.
func settings(t testing.TB, lines ...string) []pipeline.Choice {
	t.Helper()
	var choices []pipeline.Choice
	for _, line := range lines {
		choice, err := pipeline.ParseConfig("test", []byte(strings.ReplaceAll(line, "; ", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		choices = append(choices, choice)
	}
	return choices
}

func train(t testing.TB, job pipeline.Job) *pipeline.Outcome {
	t.Helper()
	if job.Out == "" {
		job.Out = t.TempDir()
	}
	outcome, err := pipeline.Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func folderContent(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	content := map[string][]byte{}
	for _, entry := range entries {
		if content[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
			t.Fatal(err)
		}
	}
	return content
}

func sameFolders(t *testing.T, got, want string) {
	t.Helper()
	gotFiles, wantFiles := folderContent(t, got), folderContent(t, want)
	if len(gotFiles) != len(wantFiles) {
		t.Errorf("%d files, want %d", len(gotFiles), len(wantFiles))
	}
	for name, content := range wantFiles {
		if !bytes.Equal(gotFiles[name], content) {
			t.Errorf("%s differs from that of an unbroken run", name)
		}
	}
}

// resumable covers two phases, an optimizer's state, a best model that is not the last, and rules.
var resumable = []string{
	`model = "transr"; dim = 8; epochs = 6; validate-every = 2; negatives = 2; valid-sample = 100`,
	`model = "complex"; dim = 4; epochs = 9; validate-every = 1; negatives = 8; valid-sample = 30; optimizer = "adam"; lr = 3; n3 = 0.0; schedule = "plateau"; patience = 3`,
	`model = "transh"; dim = 8; epochs = 3; no-eval = true; rules = ["owl-rl"]; negatives = 1`,
}

func TestResumedRunHasTheSameBytes(t *testing.T) {
	var cache pipeline.Cache
	for _, config := range resumable {
		unbroken := train(t, pipeline.Job{Choices: settings(t, config), Threads: 1})
		job, interruptions := pipeline.Job{Choices: settings(t, config), Out: t.TempDir(), Resume: true, Cache: &cache}, 0
		for {
			ctx, cancel := context.WithCancel(t.Context())
			batches := 0
			job.Observer.Training = func(s pipeline.Status) {
				// Mostly within an epoch, and now and then between its end and its validation.
				if batches++; batches == 25 || interruptions%3 == 2 && s.Done == s.Triples {
					cancel()
				}
			}
			_, err := pipeline.Train(ctx, job)
			cancel()
			if err == nil {
				break
			}
			if _, ok := errors.AsType[pipeline.InterruptedError](err); !ok || interruptions > 1000 {
				t.Fatal(err)
			}
			interruptions++
			job.Choices = nil // the folder has them
		}
		if interruptions < 3 {
			t.Errorf("%s: only %d interruptions", config, interruptions)
		}
		sameFolders(t, job.Out, unbroken.Folder.Dir)
	}
}

// TestKilledRunResumes copies the folder at many moments, which is what a kill then would leave.
func TestKilledRunResumes(t *testing.T) {
	for _, config := range resumable[:2] {
		job, batches := pipeline.Job{Choices: settings(t, config), Out: t.TempDir(), CheckpointEvery: 15 * time.Millisecond}, 0
		var leftovers []string
		leave := func() {
			leftovers = append(leftovers, t.TempDir())
			if err := os.CopyFS(leftovers[len(leftovers)-1], os.DirFS(job.Out)); err != nil {
				t.Error(err)
			}
		}
		job.Observer.Validated = func(run.Point, bool) { leave() } // the best model is newer than the checkpoint
		job.Observer.Training = func(pipeline.Status) {
			if batches++; batches == 1 { // there is no checkpoint yet
				leave()
			}
		}
		train(t, job)
		for _, dir := range leftovers {
			if _, err := pipeline.Open(dir); err == nil || !strings.Contains(err.Error(), "unfinished") {
				t.Errorf("opening an unfinished run: %v", err)
			}
			train(t, pipeline.Job{Out: dir, Resume: true})
			sameFolders(t, dir, job.Out)
		}
	}
}

func TestKeptModelIsTheBest(t *testing.T) {
	job, best := pipeline.Job{Choices: settings(t, resumable[1], "valid-sample = 0"), Split: pipeline.Valid}, run.Point{}
	job.Observer.Validated = func(p run.Point, _ bool) {
		if best.Valid == nil || p.Valid.MRR > best.Valid.MRR {
			best = p
		}
	}
	outcome := train(t, job)
	if outcome.Training.KeptEpoch == outcome.Training.Epochs {
		t.Fatal("the last model is the best, so this shows nothing")
	}
	if got := outcome.Results.Valid.Filtered; outcome.Training.KeptEpoch != best.Epoch || got != *best.Valid {
		t.Errorf("kept epoch %d with %+v, want epoch %d with %+v", outcome.Training.KeptEpoch, got, best.Epoch, *best.Valid)
	}
	reopened, err := pipeline.Open(outcome.Folder.Dir)
	if err != nil {
		t.Fatal(err)
	}
	again, err := reopened.Evaluate(t.Context(), pipeline.Protocol{Split: pipeline.Valid})
	if err != nil || !reflect.DeepEqual(again, outcome.Results) {
		t.Errorf("the reopened run ranks otherwise, or fails with %v", err)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	dir := train(t, pipeline.Job{Choices: settings(t, "dim = 3; epochs = 1; no-eval = true")}).Folder.Dir
	for name, whole := range folderContent(t, dir) {
		if filepath.Ext(name) != ".safetensors" {
			continue
		}
		flipped := bytes.Clone(whole)
		flipped[len(whole)-9] ^= 1
		for _, damaged := range [][]byte{nil, whole[:7], whole[:100], whole[:len(whole)-1], flipped} {
			if err := os.WriteFile(filepath.Join(dir, name), damaged, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, err := pipeline.Open(dir); err == nil || !strings.Contains(err.Error(), name+" is damaged") {
				t.Errorf("%d of the %d bytes of %s: got %v", len(damaged), len(whole), name, err)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, name), whole, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOneWriterAFolder(t *testing.T) {
	job := pipeline.Job{Choices: settings(t, "dim = 3; epochs = 1; no-eval = true"), Out: t.TempDir(), Resume: true}
	first, second := job, error(nil)
	first.Observer.Training = func(pipeline.Status) { _, second = pipeline.Train(t.Context(), job) }
	train(t, first)
	if second == nil || !strings.Contains(second.Error(), "another process") {
		t.Errorf("a second run in the folder got %v", second)
	}
}

func TestChoicesOverrideInOrder(t *testing.T) {
	got := train(t, pipeline.Job{Choices: settings(t, `model = "TransH"; preset = "paper"; dim = 5; margin = 7; seed = 3`, "dim = 6; epochs = 0; seed = 0; no-eval = true")}).Settings
	if got.Model != "transh" || got.Dim != 6 || got.Margin != 7 || got.Epochs != 0 || got.Seed != 0 || got.Negatives != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestSenselessSettingsAreRefused(t *testing.T) {
	for config, want := range map[string]string{
		`model = "transx"`:                            `did you mean "transe"`,
		`dim = 0`:                                     "dim cannot be 0",
		`lr = nan`:                                    "lr cannot be NaN",
		`negatives = 0`:                               "negatives cannot be 0",
		`norm = "l3"`:                                 `norm cannot be "l3"`,
		`model = "distmult"; norm = "l2"`:             "no norm",
		`relation-dim = 7`:                            "choose transr",
		`pretrain-epochs = 7`:                         "starts from no other model",
		`loss = "cross-entropy"; margin = 1`:          "has no margin",
		`loss = "self-adversarial"; negatives = 1`:    "2 negatives or more",
		`temperature = 1`:                             "has no temperature",
		`negative-mode = "all"; negatives = 5`:        "scores every entity",
		`schedule = "plateau"; no-eval = true`:        "needs validation",
		`preset = "../presets"`:                       "no preset",
		`preset = "paper"; model = "rotate"`:          "no settings for rotate",
		`stop-on = "accuracy"`:                        "needs false triples",
		`model = "transr"; dim = 60000`:               "GB of memory",
		`valid-share = 0.9; test-share = 0.9`:         "share",
		`optimizer = "adam"; crowd-limit = 3`:         "choose sgd",
		`model = "transr"; pretrain-lr = -1; dim = 2`: "pretraining: lr",
	} {
		out := filepath.Join(t.TempDir(), "run")
		_, err := pipeline.Train(t.Context(), pipeline.Job{Choices: settings(t, config), Out: out})
		if _, ok := errors.AsType[embed.SettingError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", config, err, want)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s left a folder behind", config)
		}
	}
}

// TestDefaultsFollowTheChoices checks that no single choice clashes with a default.
func TestDefaultsFollowTheChoices(t *testing.T) {
	for _, model := range pipeline.ModelNames() {
		for _, config := range []string{
			`loss = "margin"`, `loss = "cross-entropy"`, `loss = "self-adversarial"`, `optimizer = "sgd"`, `optimizer = "adam"`, `optimizer = "adagrad"`,
			`negative-mode = "own"`, `negative-mode = "shared"`, `negative-mode = "all"`, `negatives = 1`, `unconstrained = true`,
			`no-eval = true`, `validate-every = 0`, `epochs = 0`, `reciprocal = false`, `n3 = 0.0`, `dim = 1`,
		} {
			if err := pipeline.Check(settings(t, fmt.Sprintf("model = %q", model), config)...); err != nil {
				t.Errorf("%s with %s: %v", model, config, err)
			}
		}
	}
}

func TestCacheLoadsOnceForEachSplit(t *testing.T) {
	var cache pipeline.Cache
	var notes atomic.Int32
	data := func(seed int) *run.Data {
		job := pipeline.Job{Choices: settings(t, fmt.Sprint("dim = 2; epochs = 0; no-eval = true; seed = ", seed)), Cache: &cache}
		job.Observer.Note = func(string) { notes.Add(1) }
		return train(t, job).Data
	}
	one, two := data(1), data(2)
	if data(1) != one || data(2) != two || reflect.DeepEqual(one.Test, two.Test) || notes.Load()%4 != 0 {
		t.Error("equal seeds must share their data and their notes, and others must not")
	}
}

// TestStoredRunOpens holds every later version to a run of each format. Never write these anew.
func TestStoredRunOpens(t *testing.T) {
	r, err := pipeline.Open("testdata/format-1")
	if err != nil {
		t.Fatal(err)
	}
	var stored pipeline.Results
	if err := r.Folder.ReadJSON(run.MetricsFile, &stored); err != nil {
		t.Fatal(err)
	}
	now, err := r.Evaluate(t.Context(), pipeline.Protocol{})
	if err != nil || now.Test.Summary != stored.Test.Summary || r.Data.Entity(0) != "n0" {
		t.Errorf("got %+v and %v, want %+v", now.Test, err, stored.Test)
	}
}
