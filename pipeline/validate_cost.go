package pipeline

import (
	"fmt"
	"math"

	"example.com/kge/embed"
)

// Costs here count the candidates that could be ranked in the same time, of which a core does one or
// two billion a second. They are work, not seconds, so that settings are the same on any machine.
const slowValidation = 1e10

// validationCost is that of ranking a sample of the validation split.
func (r *Run) validationCost(model embed.Model, sample int) float64 {
	each := 2 * float64(sample)
	if p, ok := model.(embed.Projector); ok && p.Projects() {
		projection := 50.0 // of one candidate for one relation
		if _, ok := model.(embed.Refiner); ok {
			projection += float64(r.Settings.Dim) // by a matrix
		}
		each += projection * float64(min(sample, r.Data.OwnRelations))
	}
	return each * float64(r.Data.Candidates)
}

// epochCost is that of training on every triple once.
func (r *Run) epochCost() float64 {
	const ownRow, sharedPair = 250, 10
	s, rows, pairs := &r.Settings, 2, 0
	switch s.NegativeMode {
	case embed.OwnNegatives:
		rows += s.Negatives
	case embed.AllEntities:
		pairs = r.Data.Candidates
	default:
		pairs = s.Negatives
	}
	return float64(r.Manifest.Data.TrainedOn) * (ownRow*float64(rows) + sharedPair*float64(pairs))
}

// affordValidation keeps a slow validation to half the time of the training before it: first by a
// smaller sample, then by more epochs between two. What the job chooses is left alone.
func (r *Run) affordValidation(job Job) error {
	const smallSample = 1000
	s, before := &r.Settings, r.Settings
	model, err := findModel(s.Model)
	if err != nil || !s.validates() || s.StopOn == ByAccuracy {
		return err
	}
	sample := func() int {
		if s.ValidSample == 0 {
			return len(r.Data.Valid)
		}
		return min(s.ValidSample, len(r.Data.Valid))
	}
	epochsToPay := func() int {
		if cost := r.validationCost(model, sample()); cost > slowValidation {
			return int(math.Ceil(2 * cost / r.epochCost()))
		}
		return 0
	}
	if epochsToPay() > s.ValidateEvery && sample() > smallSample {
		s.ValidSample = smallSample
		*s = s.with(job.Choices)
	}
	s.ValidateEvery = max(s.ValidateEvery, min(epochsToPay(), s.Epochs))
	if *s = s.with(job.Choices); s.ValidSample != before.ValidSample || s.ValidateEvery != before.ValidateEvery {
		r.note(job.Observer, fmt.Sprintf("ranking is slow on this graph, so valid-sample is %d and validate-every is %d", s.ValidSample, s.ValidateEvery))
	}
	return nil
}
