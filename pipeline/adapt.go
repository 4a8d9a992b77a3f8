package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/run"
)

var scaledKeys = []string{"epochs", "pretrain-epochs", "validate-every", "dim", "negatives"}

// scale makes settings for a graph of so many triples do about the same work on another, where
// that leaves enough epochs to learn. A small graph gets more epochs, up to a point.
func (s *Settings) scale(triples float64, size embed.GraphSize) {
	const fewestEpochs, mostGrowth, fewestDims, fewestNegatives = 16, 4, 64, 128
	growth := min(triples/float64(size.Triples), mostGrowth)
	// A negative costs about a four-hundredth of the rest of a triple's work.
	resize := func(dim, negatives int) {
		growth *= float64(s.Dim*(s.Negatives+400)) / float64(dim*(negatives+400))
		s.Dim, s.Negatives = dim, negatives
	}
	for float64(s.Epochs+s.PretrainEpochs)*growth < fewestEpochs && (s.Dim > fewestDims || s.Negatives > fewestNegatives) {
		resize(max(s.Dim/2, min(s.Dim, fewestDims)), max(s.Negatives/2, min(s.Negatives, fewestNegatives)))
	}
	s.Negatives = min(s.Negatives, max(2*size.Entities, 2)) // more would only repeat
	growth = max(min(growth, mostGrowth), fewestEpochs/float64(s.Epochs+s.PretrainEpochs))
	for _, epochs := range []*int{&s.Epochs, &s.PretrainEpochs} {
		*epochs = int(math.Ceil(float64(*epochs) * growth))
	}
	s.ValidateEvery = (s.Epochs + 9) / 10
}

// dial is the one setting that says how closely a model fits its training triples. Its best value
// differs widely between graphs, and follows from no count of theirs.
type dial struct {
	key    string
	value  func(*Settings) *float64
	factor float64 // between one value that is tried and the next
}

func (s Settings) dial() dial {
	switch {
	case s.N3 > 0:
		return dial{"n3", func(s *Settings) *float64 { return &s.N3 }, 2.5}
	case s.Loss == embed.CrossEntropy:
		return dial{"temperature", func(s *Settings) *float64 { return &s.Temperature }, 1.3}
	}
	return dial{"margin", func(s *Settings) *float64 { return &s.Margin }, 1.4}
}

// adapt sets the dial of a preset that was made for another graph, by short runs that are judged on
// the validation split. A value that the job chooses is left alone.
func (r *Run) adapt(ctx context.Context, job Job) error {
	d := r.Settings.dial()
	var unset Settings
	*d.value(&unset) = -1
	_, ownFile := r.Settings.presetFile(r.Manifest.Data.Benchmark)
	if !presets[r.Settings.Preset].adapts || ownFile || !r.Settings.validates() || r.Settings.Epochs == 0 ||
		*d.value(&r.Settings) == 0 || *d.value(new(unset.with(job.Choices))) != -1 {
		return nil
	}
	validator, data, first := newValidator(r, job.Threads), r.trainingData(), *d.value(&r.Settings)
	var tried []float64
	best, err := climb(func(step int) (float64, error) {
		trial := r.Settings
		*d.value(&trial) = embed.Round(first * math.Pow(d.factor, float64(step)))
		tried = append(tried, *d.value(&trial))
		return r.tryOut(ctx, trial, data, validator, job.Observer.phase(fmt.Sprint("trying ", d.key, " ", *d.value(&trial))))
	})
	if err != nil {
		return err
	}
	*d.value(&r.Settings) = embed.Round(first * math.Pow(d.factor, float64(best)))
	slices.Sort(tried)
	r.note(job.Observer, fmt.Sprintf("%s %v validated best in short runs with %s", d.key, *d.value(&r.Settings), strings.Trim(fmt.Sprint(tried), "[]")))
	return nil
}

// climb returns the step of the highest merit that it finds by going downwards from 0 or, if that
// gains nothing, upwards.
func climb(merit func(step int) (float64, error)) (best int, err error) {
	const mostSteps = 4
	highest, err := merit(0)
	for _, direction := range []int{-1, 1} {
		for step := direction; err == nil && best == step-direction && step*direction <= mostSteps; step += direction {
			var found float64
			if found, err = merit(step); found > highest {
				best, highest = step, found
			}
		}
	}
	return best, err
}

// tryOut returns the merit of a run with an eighth of the settings' work, of the simpler model if
// there is one. It writes nothing.
func (r *Run) tryOut(ctx context.Context, s Settings, data embed.Data, v *validator, progress func(done, total int)) (float64, error) {
	model, err := findModel(s.Model)
	if err != nil {
		return 0, err
	}
	config := s.Config
	if s.PretrainEpochs > 0 {
		model, config = model.(embed.Refiner).Base(), s.baseConfig()
	}
	config.Dim, config.Epochs, config.Schedule = (config.Dim+1)/2, (config.Epochs+3)/4, embed.Linear
	e, err := r.newEmbedding(model, config)
	if err != nil {
		return 0, err
	}
	e.Initialize()
	trainer, err := embed.NewTrainer(e, data, v.options.Threads)
	if err != nil {
		return 0, err
	}
	defer trainer.Close()
	for err == nil && trainer.State.Epoch < config.Epochs {
		if _, err = trainer.Epoch(ctx, nil); progress != nil {
			progress(trainer.State.Epoch, config.Epochs)
		}
	}
	if _, diverged := errors.AsType[embed.DivergedError](err); diverged || !e.Finite() {
		return math.Inf(-1), nil
	} else if err != nil {
		return 0, err
	}
	e.ShareVectors(data.Same)
	return v.judge(ctx, e, &run.Point{})
}
