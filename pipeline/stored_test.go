package pipeline_test

import (
	"os"
	"slices"
	"testing"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// TestStoredCheckpointResumes holds every later version to a run that was interrupted within the
// fourth of six epochs, after pretraining. It is of a synthetic graph. Never write it anew.
func TestStoredCheckpointResumes(t *testing.T) {
	folder := run.Folder{Dir: t.TempDir()}
	if err := os.CopyFS(folder.Dir, os.DirFS("testdata/format-1-unfinished")); err != nil {
		t.Fatal(err)
	}
	before, err := folder.ReadCurve()
	if err != nil {
		t.Fatal(err)
	}
	var steps []pipeline.Status
	observer := pipeline.Observer{Training: func(s pipeline.Status) { steps = append(steps, s) }}
	if _, err := pipeline.Train(t.Context(), pipeline.Job{Out: folder.Dir, Resume: true, Observer: observer}); err != nil {
		t.Fatal(err)
	}
	if first := steps[0]; first.Model != "transr" || first.Epoch != 3 {
		t.Errorf("it went on with %+v", first)
	}
	after, err := folder.ReadCurve()
	sameLoss := func(a, b run.Point) bool { return a.Loss == b.Loss }
	if err != nil || len(after) != len(before)+3 || !slices.EqualFunc(before, after[:len(before)], sameLoss) {
		t.Errorf("the curve went from %v to %v (%v)", before, after, err)
	}
	if _, err := pipeline.Open(folder.Dir); err != nil {
		t.Error(err)
	}
}
