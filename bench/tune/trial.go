package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/eval"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// State says how far a trial has come.
type State string

// The states of a trial. Only one that is Done can be the best.
const (
	Waiting State = "waiting"
	Started State = "started"
	Done    State = "done"
	Pruned  State = "pruned"
	TooSlow State = "too slow"
	Failed  State = "failed"
)

func (s State) over() bool { return s != Waiting && s != Started }

// Trial is one run of a search.
type Trial struct {
	// Number counts from 1.
	Number int `json:"number"`
	Family int `json:"family"`
	// Searched has the config lines that Point stands for. It is empty for a family's defaults.
	Searched string    `json:"searched"`
	Point    []float64 `json:"point"`

	State   State   `json:"state"`
	Error   string  `json:"error,omitempty"`
	Seconds float64 `json:"seconds"`
	// Merit is the search's criterion on all of valid if the trial is done, and else the last of its
	// Curve. A mean rank is negated, so that higher is always better.
	Merit *float64 `json:"merit,omitempty"`
	Curve []Step   `json:"curve,omitempty"`
}

// Step is the best merit that a trial had reached by some share of its epochs.
type Step struct {
	Share float64 `json:"share"`
	Merit float64 `json:"merit"`
}

func (t Trial) merit() float64 {
	if t.Merit == nil || t.State == Failed {
		return -math.MaxFloat64
	}
	return *t.Merit
}

func meritOf(criterion pipeline.Criterion, ranking *eval.Metrics, accuracy float64) float64 {
	switch criterion {
	case pipeline.ByAccuracy:
		return accuracy
	case pipeline.ByMeanRank:
		return -ranking.MR
	case pipeline.ByHits10:
		return ranking.Hits10
	}
	return ranking.MRR
}

var (
	errPruned  = errors.New("pruned")
	errTooSlow = errors.New("too slow")
)

// RunTrial makes or resumes the trial of a number on all of the threads. It fails only if the
// context ends or the folder cannot be written.
func (f *Folder) RunTrial(ctx context.Context, number int, o Options) (Trial, error) {
	t, err := f.trial(number)
	if err != nil || t.State.over() {
		return t, err
	}
	if t.State = Started; workdir.LastSaved(f.RunDir(t)).IsZero() {
		t.Seconds, t.Curve = 0, nil
	}
	earlier, start := t.Seconds, time.Now()
	save := func() error {
		t.Seconds = earlier + time.Since(start).Seconds()
		return workdir.WriteJSON(f.trialPath(number), t)
	}
	if err := save(); err != nil {
		return t, err
	}
	trialCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if limit := o.limitOf(t); limit > 0 {
		defer time.AfterFunc(limit-time.Duration(earlier*float64(time.Second)), func() { stop(errTooSlow) }).Stop()
	}
	err = f.train(trialCtx, &t, o, func() {
		trials, err := f.Trials()
		if err = cmp.Or(err, save()); err != nil {
			stop(err)
		} else if t.lagsBehind(trials) {
			stop(errPruned)
		}
	})
	if _, unwritten := errors.AsType[atomicfile.Error](err); unwritten {
		return t, cmp.Or(err, save()) // it says nothing of the settings, so the trial stays open
	}
	switch cause := context.Cause(trialCtx); {
	case err == nil:
		t.State = Done
	case cause == errPruned:
		t.State = Pruned
	case cause == errTooSlow:
		t.State = TooSlow
	case cause != nil:
		return t, cmp.Or(save(), cause)
	default:
		t.State, t.Error = Failed, err.Error()
	}
	return t, save()
}

func (f *Folder) job(t Trial, o Options) (pipeline.Job, error) {
	choice, err := pipeline.ParseConfig(fmt.Sprint("trial ", t.Number), []byte(f.Families[t.Family].Fixed+t.Searched))
	if err != nil {
		return pipeline.Job{}, err
	}
	return pipeline.Job{
		Choices: []pipeline.Choice{choice}, Out: f.RunDir(t), Resume: true, Split: pipeline.Valid,
		Cache: &f.cache, CheckpointEvery: o.CheckpointEvery, MaxFacts: o.MaxFacts, Threads: o.Threads,
	}, nil
}

// train extends the trial's curve at each validation, and then calls validated.
func (f *Folder) train(ctx context.Context, t *Trial, o Options, validated func()) error {
	job, err := f.job(*t, o)
	if err != nil {
		return err
	}
	var settings pipeline.Settings
	job.Choices[0](&settings)
	model, epochs := cmp.Or(settings.Model, pipeline.ModelNames()[0]), 0
	job.Observer.Training = func(s pipeline.Status) {
		if strings.EqualFold(s.Model, model) { // and not the simpler one that is trained first
			epochs = s.Epochs
		}
	}
	job.Observer.Validated = func(p run.Point, _ bool) {
		if epochs == 0 {
			return
		}
		step := Step{float64(p.Epoch) / float64(epochs), meritOf(f.Criterion, p.Valid, p.Accuracy)}
		t.Curve = slices.DeleteFunc(t.Curve, func(s Step) bool { return s.Share >= step.Share }) // a resumed run repeats them
		if len(t.Curve) > 0 {
			step.Merit = max(step.Merit, t.Curve[len(t.Curve)-1].Merit)
		}
		t.Curve, t.Merit = append(t.Curve, step), &step.Merit
		validated()
	}
	outcome, err := pipeline.Train(ctx, job)
	if err != nil {
		return err
	}
	report, accuracy := outcome.Results.Valid, 0.0
	if report.Classification != nil {
		accuracy = report.Classification.Accuracy
	}
	t.Merit = new(meritOf(f.Criterion, &report.Filtered, accuracy))
	return nil
}
