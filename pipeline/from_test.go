package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
)

func labelled(s *graph.Splits, lists ...[]graph.Triple) (rows []string) {
	for _, t := range slices.Concat(lists...) {
		rows = append(rows, s.Entity(t.Head)+"\t"+s.Relation(t.Relation)+"\t"+s.Entity(t.Tail)+"\n")
	}
	return rows
}

func writeRows(t *testing.T, path string, rows []string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(strings.Join(rows, "")), 0o666); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("data = %q", path)
}

// growingGraph returns the built-in graph's facts, and those among them that lack a tenth of its entities.
func growingGraph(t *testing.T) (before, after []string) {
	d, err := datasets.LoadWhole(t.Context(), nil, datasets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	old := slices.DeleteFunc(slices.Clone(d.Train), func(t graph.Triple) bool { return t.Head%10 == 0 || t.Tail%10 == 0 })
	return labelled(&d.Splits, old), labelled(&d.Splits, d.Train)
}

func common(a, b []string) (n int) {
	slices.Sort(b)
	for _, row := range a {
		if _, found := slices.BinarySearch(b, row); found {
			n++
		}
	}
	return n
}

func TestGrownFileKeepsItsSidesAndItsVectors(t *testing.T) {
	before, after := growingGraph(t)
	dir := t.TempDir()
	old := train(t, pipeline.Job{Choices: settings(t, writeRows(t, dir+"/old.tsv", before), "dim = 16; epochs = 30; reciprocal = true")})
	// Another seed would draw quite another split.
	grown := train(t, pipeline.Job{From: old.Folder.Dir, Choices: settings(t, writeRows(t, dir+"/new.tsv", after), "epochs = 0; seed = 7")})
	was, now := &old.Data.Splits, &grown.Data.Splits
	for name, lists := range map[string][2][]graph.Triple{"train": {was.Train, now.Train}, "valid": {was.Valid, now.Valid}, "test": {was.Test, now.Test}} {
		if n := common(labelled(was, lists[0]), labelled(now, lists[1])); n != len(lists[0]) || len(lists[1]) <= n {
			t.Errorf("%s keeps %d of its %d triples, and now has %d", name, n, len(lists[0]), len(lists[1]))
		}
	}
	vectors := map[string][]float32{}
	for row := range graph.ID(len(was.Entities)) {
		vectors[was.Entity(row)] = old.Embedding.Tables[0].Vector(row)
	}
	for row := range graph.ID(len(now.Entities)) {
		if want, known := vectors[now.Entity(row)]; known && !slices.Equal(grown.Embedding.Tables[0].Vector(row), want) {
			t.Fatalf("%s lost its vector", now.Entity(row))
		}
	}
	// Without a step of training, the new entities' facts must rank far better than chance.
	var sum, count float64
	for i, fact := range now.Test {
		if vectors[now.Entity(fact.Head)] == nil || vectors[now.Entity(fact.Tail)] == nil {
			for _, rank := range grown.Results.Test.Ranks[i] {
				sum, count = sum+float64(rank.Filtered.Above), count+1
			}
		}
	}
	if chance := float64(now.Candidates) / 2; !(sum/count < chance/2) {
		t.Errorf("the facts of new entities have the mean rank %.0f, where chance is %.0f", sum/count, chance)
	}
}

func TestGivenSplitsLoseWhatWasTrainedOn(t *testing.T) {
	old := train(t, pipeline.Job{Choices: settings(t, "dim = 4; epochs = 1")})
	d, dir := &old.Data.Splits, t.TempDir()
	writeRows(t, filepath.Join(dir, "train.tsv"), labelled(d, d.Train[50:]))
	writeRows(t, filepath.Join(dir, "valid.tsv"), labelled(d, d.Valid))
	writeRows(t, filepath.Join(dir, "test.tsv"), labelled(d, d.Test, d.Train[:50]))
	grown := train(t, pipeline.Job{From: old.Folder.Dir, Choices: settings(t, fmt.Sprintf("data = %q", dir))})
	if got := grown.Manifest.Data; got.Test != len(d.Test) || got.Train != len(d.Train) || !strings.Contains(fmt.Sprint(grown.Manifest.Notes), "trained on 50 triples of test") {
		t.Errorf("got %+v, with the notes %q", got, grown.Manifest.Notes)
	}
}

func TestFactsOfAnyAncestorAreNotHeldOut(t *testing.T) {
	_, all := growingGraph(t)
	var fewer []string
	for i, row := range all {
		if i%5 != 0 {
			fewer = append(fewer, row)
		}
	}
	dir := t.TempDir()
	first := train(t, pipeline.Job{Choices: settings(t, writeRows(t, dir+"/all.tsv", all), "dim = 4; epochs = 1")})
	// Two generations lack a fifth of the facts, and the last has them again.
	last := first
	for i, rows := range [][]string{fewer, fewer, all} {
		last = train(t, pipeline.Job{From: last.Folder.Dir, Choices: settings(t, writeRows(t, fmt.Sprintf("%s/%d.tsv", dir, i), rows))})
	}
	was, now := &first.Data.Splits, &last.Data.Splits
	if n := common(labelled(was, was.Train), labelled(now, now.Valid, now.Test)); n > 0 || len(now.Test) == 0 {
		t.Errorf("%d of the %d held-out triples were trained on by the first run", n, len(now.Valid)+len(now.Test))
	}
}

func TestGrownRunResumesWithoutTheOldFolder(t *testing.T) {
	before, after := growingGraph(t)
	dir := t.TempDir()
	old := train(t, pipeline.Job{Choices: settings(t, writeRows(t, dir+"/old.tsv", before), resumable[0])})
	job := pipeline.Job{From: old.Folder.Dir, Choices: settings(t, writeRows(t, dir+"/new.tsv", after))}
	unbroken := train(t, job)

	job.Out, job.Resume = t.TempDir(), true
	ctx, cancel := context.WithCancel(t.Context())
	job.Observer.Training = func(pipeline.Status) { cancel() }
	if _, err := pipeline.Train(ctx, job); err == nil {
		t.Fatal("the run was not interrupted")
	}
	// As after a kill, there is no checkpoint.
	for _, path := range []string{old.Folder.Dir, filepath.Join(job.Out, "checkpoint.safetensors")} {
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
	train(t, job)
	sameFolders(t, job.Out, unbroken.Folder.Dir)
}

func TestRefitFollowsTheCourseThatValidationChose(t *testing.T) {
	for _, config := range []string{
		`model = "transr"; dim = 8; epochs = 30; validate-every = 1; negatives = 2; valid-sample = 100; patience = 6; pretrain-lr = 0.2`,
		`dim = 8; epochs = 9; validate-every = 1; valid-sample = 5; schedule = "linear"; lr = 0.3; rules = ["owl-rl"]`,
	} {
		first := train(t, pipeline.Job{Choices: settings(t, config)})
		refit := train(t, pipeline.Job{Refit: first.Folder.Dir})
		rates := func(o *pipeline.Outcome, kept map[string]int) (course []string) {
			curve, err := o.Folder.ReadCurve()
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range curve {
				if p.Epoch > 0 && (kept == nil || p.Epoch <= kept[p.Model]) {
					course = append(course, fmt.Sprint(p.Model, p.Epoch, p.LR))
				}
			}
			return course
		}
		kept := map[string]int{"transe": first.Training.PretrainKeptEpoch}
		kept[first.Settings.Model] = first.Training.KeptEpoch
		if got, want := rates(refit, nil), rates(first, kept); !slices.Equal(got, want) {
			t.Errorf("%s: the refit took the course\n%q, want\n%q", config, got, want)
		}
		if course := refit.Manifest.Course; first.Settings.Model == "transr" && (len(course) != 2 || len(course[0].HalvedAfter) == 0) {
			t.Errorf("the course %v has no halving to test", course)
		}
		if was, now := first.Manifest.Data, refit.Manifest.Data; now.Train != was.Train+was.Valid+was.Test || now.TrainedOn <= was.TrainedOn {
			t.Errorf("refitted %+v as %+v", was, now)
		}
		if _, err := refit.Evaluate(t.Context(), pipeline.Protocol{}); err == nil || !strings.Contains(err.Error(), "no held-out triples") {
			t.Errorf("ranking a refitted run gave %v", err)
		}
	}
}
