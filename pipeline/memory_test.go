package pipeline_test

import (
	"runtime/debug"
	"strings"
	"testing"

	"example.com/kge/pipeline"
)

func TestTheMemoryLimitHoldsForTrainingAndOpening(t *testing.T) {
	job := pipeline.Job{Choices: settings(t, "dim = 512; epochs = 0; no-eval = true"), Out: t.TempDir()}
	train(t, job)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(50e6))
	_, openErr := pipeline.Open(job.Out)
	job.Out = t.TempDir()
	_, trainErr := pipeline.Train(t.Context(), job)
	for _, err := range []error{openErr, trainErr} {
		if err == nil || !strings.Contains(err.Error(), "GB of memory, and GOMEMLIMIT allows 0.05 GB") {
			t.Errorf("got %v, want a refusal with the estimate and the limit", err)
		}
	}
}
