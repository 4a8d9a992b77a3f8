package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/run"
)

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

// adapt fits a preset that was made for another graph to this one, by short runs that are judged on
// the validation split. It leaves the settings alone if the job chooses their dial.
func (r *Run) adapt(ctx context.Context, job Job) error {
	preset := r.Settings
	_, ownFile := preset.presetFile(r.Manifest.Data.Benchmark)
	if !presets[preset.Preset].adapts || ownFile || !preset.validates() || preset.Epochs == 0 || preset.dial().isChosen(job.Choices) {
		return nil
	}
	p := pilot{r, job.Observer, r.trainingData(), newValidator(r, job.Threads), max(preset.Epochs, preset.PretrainEpochs)}
	merit, err := p.turnDial(ctx, &r.Settings)
	if err != nil {
		return err
	}
	// Some graphs suit another loss or norm altogether, and then the defaults are the better start.
	withoutPreset := append(slices.Clip(job.Choices), func(s *Settings) { s.Preset = "" })
	plain, _, err := resolve(withoutPreset, graphTraits{GraphSize: r.size()})
	if err != nil || plain.dial().isChosen(job.Choices) {
		return nil // the job's choices go with the preset only
	}
	if plainMerit, err := p.try(ctx, plain, "the defaults"); err != nil || plainMerit <= merit {
		return err
	}
	r.note(job.Observer, "the default settings validated better still, so they replace the preset's")
	plain.Preset = preset.Preset
	r.Settings = plain
	if err := cmp.Or(r.affordValidation(job), r.checkMemory(job.Threads)); err != nil {
		return err
	}
	_, err = p.turnDial(ctx, &r.Settings)
	return err
}

func (d dial) isChosen(choices []Choice) bool {
	var unset Settings
	*d.value(&unset) = -1
	return *d.value(new(unset.with(choices))) != -1
}

// pilot makes short runs, which write nothing.
type pilot struct {
	*Run
	observer   Observer
	data       embed.Data
	validator  *validator
	mostEpochs int
}

// turnDial leaves the settings' dial at the best value that it finds, and returns its merit.
func (p pilot) turnDial(ctx context.Context, s *Settings) (merit float64, err error) {
	d := s.dial()
	first, tried := cmp.Or(*d.value(s), 1), []float64(nil)
	turn := func(step int) float64 {
		*d.value(s) = embed.Round(first * math.Pow(d.factor, float64(step)))
		return *d.value(s)
	}
	best, merit, err := climb(func(step int) (float64, error) {
		tried = append(tried, turn(step))
		return p.try(ctx, *s, fmt.Sprint(d.key, " ", turn(step)))
	})
	if err == nil {
		slices.Sort(tried)
		p.note(p.observer, fmt.Sprintf("%s %v validated best in short runs with %s", d.key, turn(best), strings.Trim(fmt.Sprint(tried), "[]")))
	}
	return merit, err
}

// climb returns the step of the highest merit that it finds by going downwards from 0 or, if that
// gains nothing, upwards.
func climb(merit func(step int) (float64, error)) (best int, highest float64, err error) {
	const mostSteps = 4
	highest, err = merit(0)
	for _, direction := range []int{-1, 1} {
		for step := direction; err == nil && best == step-direction && step*direction <= mostSteps; step += direction {
			var found float64
			if found, err = merit(step); found > highest {
				best, highest = step, found
			}
		}
	}
	return best, highest, err
}

// try returns the merit of a run with an eighth of the settings' work or less, of the simpler model
// if there is one.
func (p pilot) try(ctx context.Context, s Settings, name string) (float64, error) {
	model, err := findModel(s.Model)
	if err != nil {
		return 0, err
	}
	config := s.Config
	if s.PretrainEpochs > 0 {
		model, config = model.(embed.Refiner).Base(), s.baseConfig()
	}
	config.Dim, config.Epochs, config.Schedule = (config.Dim+1)/2, min((config.Epochs+3)/4, p.mostEpochs), embed.Linear
	e, err := p.newEmbedding(model, config)
	if err != nil {
		return 0, err
	}
	e.Initialize()
	trainer, err := embed.NewTrainer(e, p.data, p.validator.options.Threads)
	if err != nil {
		return 0, err
	}
	defer trainer.Close()
	progress := p.observer.phase("trying " + name)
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
	e.ShareVectors(p.data.Same)
	return p.validator.judge(ctx, e, &run.Point{})
}
