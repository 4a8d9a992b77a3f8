package pipeline

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/kge/embed"
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/run"
)

// validator judges models by the validation split. It never sees the test split.
type validator struct {
	criterion  Criterion
	labelled   eval.Labelled
	sample     []graph.Triple
	known      *eval.Known
	candidates int
	options    eval.Options
}

func newValidator(r *Run, threads int) *validator {
	d := r.Data
	v := &validator{
		criterion: r.Settings.StopOn, labelled: eval.Labelled{True: d.Valid, False: d.ValidFalse},
		sample: d.Valid, candidates: d.Candidates, options: eval.Options{Threads: threads},
	}
	if size := r.Settings.ValidSample; size > 0 && size < len(d.Valid) {
		// The same sample for every seed, so that curves compare.
		random, all := rand.NewPCG(1, 1), slices.Clone(d.Valid)
		for i := range size {
			j := i + int(random.Uint64()%uint64(len(all)-i))
			all[i], all[j] = all[j], all[i]
		}
		v.sample = all[:size]
	}
	v.known = eval.NewKnownFor(v.sample, len(d.Entities), d.Same, r.knownTriples(Valid)...)
	return v
}

// judge fills in a point's validation, and returns its merit: higher is better.
func (v *validator) judge(ctx context.Context, e *embed.Embedding, point *run.Point) (float64, error) {
	if v.criterion == ByAccuracy {
		result, err := eval.Classify(ctx, e, v.labelled, v.labelled, v.options)
		point.Accuracy = result.Accuracy
		return result.Accuracy, err
	}
	ranks, err := eval.Ranks(ctx, e, v.sample, v.candidates, v.known, v.options)
	if err != nil {
		return 0, err
	}
	point.Valid = new(eval.Summarize(ranks, eval.MeanTies).Filtered)
	return v.criterion.merit(*point), nil
}

// merit returns the criterion at a point, with the sign that makes higher better.
func (c Criterion) merit(point run.Point) float64 {
	switch {
	case c == ByAccuracy:
		return point.Accuracy
	case point.Valid == nil:
		return math.Inf(-1)
	case c == ByMeanRank:
		return -point.Valid.MR
	case c == ByHits10:
		return point.Valid.Hits10
	}
	return point.Valid.MRR
}

// stopping is what validation has shown so far.
type stopping struct {
	// Due says that the last point of the curve has yet to be validated.
	Due       bool    `json:"due"`
	HasBest   bool    `json:"has_best"`
	Best      float64 `json:"best"`
	BestEpoch int     `json:"best_epoch"`
	// Stalls counts the validations without a gain.
	Stalls int `json:"stalls"`
}

// after returns the state after a validation, and whether its model is the best so far.
func (s stopping) after(epoch int, merit float64) (next stopping, best bool) {
	const leastGain = 0.002 // of the best merit; less is noise, or not worth the time
	s.Due = false
	if s.HasBest && merit < s.Best+leastGain*math.Abs(s.Best) {
		s.Stalls++
	}
	if best = !s.HasBest || merit > s.Best; best {
		s.HasBest, s.Best, s.BestEpoch = true, merit, epoch
	}
	return s, best
}
