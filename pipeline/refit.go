package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// CheckHeldOut says why a refitted run cannot be measured, and is nil for any other.
func (r *Run) CheckHeldOut() error {
	if !r.Manifest.Refit {
		return nil
	}
	return fmt.Errorf("%s was refitted on all three splits, so it has no held-out triples to rank; use the run that it was refitted from", r.Folder.Dir)
}

// prepareRefit makes the run a repetition of another on all of that one's facts.
func (r *Run) prepareRefit(ctx context.Context, job Job) error {
	earlier, err := openToRefit(job.Refit, job.Out, run.Embedding)
	if err != nil {
		return err
	}
	if changed := earlier.Settings.differences(earlier.Settings.with(job.Choices)); len(changed) > 0 {
		return embed.Refuse("--refit repeats the settings of %s (%s); train with the new settings first", job.Refit, strings.Join(changed, "; "))
	}
	course, err := earlier.course()
	if err != nil {
		return err
	}
	if err := r.joinSplits(ctx, earlier, job); err != nil {
		return err
	}
	r.Manifest.Course = course
	if earlier.Manifest.From == "" {
		return nil
	}
	// Its course suits trained vectors only, and those that it started from are gone.
	r.Manifest.From, r.Manifest.FirstHalvings = earlier.Manifest.Data.Digest, earlier.Manifest.FirstHalvings
	return r.startFrom(ctx, earlier, job)
}

// joinSplits gives the run the settings of another, and all of that one's facts to train on.
func (r *Run) joinSplits(ctx context.Context, earlier *Run, job Job) (err error) {
	was, d := earlier.Manifest.Data, earlier.Data
	r.Settings, r.Data = earlier.Settings, &run.Data{Splits: datasets.Join(d.Splits), Names: d.Names}
	r.Manifest = run.Manifest{Format: run.Format, Kind: run.Embedding, Refit: true, Data: run.Summary{
		Name: was.Name, Digest: datasets.Digest(&r.Data.Splits), Entities: was.Entities, Relations: was.Relations, Train: len(r.Data.Train), LeftOut: was.LeftOut,
	}}
	note := func(notes ...string) { r.note(job.Observer, notes...) }
	note(fmt.Sprintf("%s: refitting on all %d triples of train, valid and test", was.Name, len(r.Data.Train)))
	if len(r.Settings.Rules) > 0 {
		if r.Data.RuleSets, err = earlier.RuleSets(); err != nil {
			return err
		}
		if err := r.applyRules(ctx, rules.Options{Threads: job.Threads, MaxFacts: job.MaxFacts}, note); err != nil {
			return err
		}
	}
	r.Manifest.Data.TrainedOn = len(r.trainingData().Triples)
	return nil
}

// RuleSets returns the rules that the run was trained with. A run that does not hold their text has
// them read from the files that its settings name.
func (r *Run) RuleSets() ([]rules.Set, error) {
	if r.Data.RuleSets != nil {
		return r.Data.RuleSets, nil
	}
	sets, err := rules.ReadSets(r.Settings.Rules...)
	if err != nil {
		return nil, fmt.Errorf("%s does not hold the text of its rules, and %w", r.Folder.Dir, err)
	}
	return sets, nil
}

// course reads from the learning curve what validation chose for each phase.
func (r *Run) course() ([]run.Phase, error) {
	curve, err := r.Folder.ReadCurve()
	if err != nil {
		return nil, err
	}
	s := r.Settings
	phase := func(config embed.Config, points []run.Point, kept int) run.Phase {
		p, rate := run.Phase{Epochs: kept}, math.Ldexp(config.LR, -r.Manifest.FirstHalvings)
		for _, point := range points {
			if s.Schedule == embed.Plateau && point.Epoch > 0 && point.Epoch <= kept && point.LR < 0.75*rate {
				p.HalvedAfter, rate = append(p.HalvedAfter, point.Epoch-1), rate/2
			}
		}
		return p
	}
	own := slices.IndexFunc(curve, func(p run.Point) bool { return p.Model == s.Model })
	if own < 0 {
		own = len(curve)
	}
	last := phase(s.Config, curve[own:], r.Training.KeptEpoch)
	if own == 0 {
		return []run.Phase{last}, nil
	}
	kept := r.Training.PretrainKeptEpoch
	if !s.validates() {
		kept = s.PretrainEpochs
	} else if kept == 0 { // not recorded, so the curve's rounded figures decide
		kept = slices.MaxFunc(curve[:own], func(a, b run.Point) int { return cmp.Compare(s.StopOn.merit(a), s.StopOn.merit(b)) }).Epoch
	}
	return []run.Phase{phase(s.baseConfig(), curve[:own], kept), last}, nil
}

// follow sets the trainer's rate for its next epoch by a refitted run's course, and reports whether there is one.
func (f *fitting) follow(state *embed.State) (goOn bool) {
	if !f.Manifest.Refit {
		return true
	}
	phase := f.planned()
	halvings, _ := slices.BinarySearch(phase.HalvedAfter, state.Epoch+1)
	state.Halvings = f.Manifest.FirstHalvings + halvings
	return state.Epoch < phase.Epochs
}

// planned returns the course of the model that a refitted run is training.
func (f *fitting) planned() run.Phase {
	course := f.Manifest.Course
	if len(course) == 0 {
		return run.Phase{}
	} else if f.Pretraining {
		return course[0]
	}
	return course[len(course)-1]
}
