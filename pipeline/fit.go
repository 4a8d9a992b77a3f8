package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/kge/embed"
	"example.com/kge/run"
)

// progress is the note of a checkpoint: all but the tables that resuming needs.
type progress struct {
	// Pretraining says that the tables are those of the simpler model.
	Pretraining bool        `json:"pretraining"`
	Trainer     embed.State `json:"trainer"`
	Stopping    stopping    `json:"stopping"`
	Curve       []run.Point `json:"curve"`
	// BaseEpoch is the epoch of the simpler model that was kept.
	BaseEpoch int `json:"base_epoch,omitempty"`
}

// fitting trains a run's models in turn.
//
// The best model on disk may be newer than the checkpoint. That does no harm: the resumed run
// takes the same steps again, and so writes the same file again before it reads it.
type fitting struct {
	*Run
	progress
	job       Job
	data      embed.Data
	validator *validator // nil without validation
	resuming  bool       // the checkpoint has yet to be loaded
	times     []PhaseTime

	trainer        *embed.Trainer
	nextCheckpoint time.Time
}

// fit trains from the checkpoint, or from the start, and saves the model.
func (r *Run) fit(ctx context.Context, job Job) ([]PhaseTime, error) {
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return nil, err
	}
	f := &fitting{Run: r, job: job, data: r.trainingData(), resuming: r.Folder.Has(run.CheckpointFile)}
	f.Pretraining = r.Settings.PretrainEpochs > 0 && r.Manifest.From == ""
	f.nextCheckpoint = time.Now().Add(cmp.Or(job.CheckpointEvery, DefaultCheckpointEvery))
	if f.resuming {
		if err := r.checkMemory(job.Threads); err != nil { // this may be another machine
			return nil, err
		}
		if err := r.Folder.ReadTables(run.CheckpointFile, nil, &f.progress); err != nil {
			return nil, unusableCheckpoint(err)
		}
	}
	if r.Settings.validates() && !r.Manifest.Refit {
		if f.validator = newValidator(r, job.Threads); r.validationCost(model, len(f.validator.sample)) > slowValidation {
			f.validator.options.Progress = job.Observer.phase("validating")
		}
	}
	var base *embed.Embedding
	if f.Pretraining {
		if err := f.phase(ctx, model.(embed.Refiner).Base(), r.Settings.baseConfig(), nil); err != nil {
			return nil, err
		}
		base, f.progress = r.Embedding, progress{Curve: f.Curve, BaseEpoch: f.Training.KeptEpoch}
	}
	if err := f.phase(ctx, model, r.Settings.Config, base); err != nil {
		return nil, err
	}
	if err := r.Folder.WriteCurve(f.Curve); err != nil {
		return nil, err
	}
	return f.times, r.Folder.WriteTables(run.ModelFile, r.Embedding.Tables, r.Training)
}

// phase trains one model, and leaves its best state in the run's Embedding.
func (f *fitting) phase(ctx context.Context, model embed.Model, config embed.Config, base *embed.Embedding) (err error) {
	if f.Embedding, err = f.newEmbedding(model, config); err != nil {
		return err
	}
	inherits := base != nil
	if inherits {
		f.Embedding.Inherit(base)
	}
	if f.trainer, err = embed.NewTrainer(f.Embedding, f.data, f.job.Threads); err != nil {
		return err
	}
	defer func() {
		f.trainer.Close()
		f.trainer = nil
		f.freeGarbage()
	}()
	f.freeGarbage()
	if f.resuming {
		if err := f.Folder.ReadTables(run.CheckpointFile, f.checkpointTables(), nil); err != nil {
			return unusableCheckpoint(err)
		}
		f.trainer.State, f.resuming = f.Trainer, false
	} else if err := f.start(inherits); err != nil {
		return err
	} else if (inherits || f.Manifest.From != "") && f.validator != nil {
		// What a model starts from is its first result, so training can only improve on that.
		f.Curve, f.Stopping.Due = append(f.Curve, run.Point{Model: model.Name()}), true
	}

	if err := f.epochs(ctx); err != nil {
		if ctx.Err() != nil {
			return cmp.Or(f.checkpoint(), err)
		}
		_ = f.Folder.WriteCurve(f.Curve) // it may explain the failure, but must not hide it
		return err
	}
	epochs := f.trainer.State.Epoch
	f.Training = Training{Epochs: epochs, KeptEpoch: epochs, PretrainKeptEpoch: f.BaseEpoch}
	if f.Stopping.HasBest && f.Stopping.BestEpoch != epochs {
		f.Training.KeptEpoch = f.Stopping.BestEpoch
		return f.Folder.ReadTables(f.bestFile(), f.Embedding.Tables, nil)
	}
	return f.settle()
}

// epochs trains and validates until the end, or until validation stops gaining.
func (f *fitting) epochs(ctx context.Context) error {
	var (
		state, config = &f.trainer.State, f.Embedding.Config
		status        = Status{Model: f.Embedding.Model.Name(), Epochs: config.Epochs, Triples: len(f.data.Triples)}
		spent         time.Duration
		first         = state.Epoch*status.Triples + f.trainer.Done()
	)
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	afterBatch := func() {
		if f.job.Observer.Training != nil {
			status.Epoch, status.Done, status.Soonest = state.Epoch, f.trainer.Done(), f.soonestEnd()
			if state.Epoch == 0 {
				status.Loss = state.Loss / float64(status.Done)
			} else {
				status.Loss = f.Curve[len(f.Curve)-1].Loss
			}
			f.job.Observer.Training(status)
		}
		if time.Until(f.nextCheckpoint) < 0 {
			start := time.Now()
			if err := f.checkpoint(); err != nil {
				abort(err)
			}
			spent -= time.Since(start)
		}
	}
	for {
		if f.Stopping.Due {
			if err := f.validate(ctx); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
		}
		if !f.follow(state) || state.Epoch >= config.Epochs || f.Settings.Patience > 0 && f.Stopping.Stalls >= f.Settings.Patience {
			break
		}
		start := time.Now()
		loss, err := f.trainer.Epoch(ctx, afterBatch)
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		spent += time.Since(start)
		f.Curve = append(f.Curve, run.Point{Model: status.Model, Epoch: state.Epoch, LR: f.trainer.Rate(), Loss: loss})
		f.Stopping.Due = f.validator != nil && (state.Epoch%f.Settings.ValidateEvery == 0 || state.Epoch == config.Epochs)
	}
	if spent > 0 {
		f.times = append(f.times, PhaseTime{status.Model, spent.Seconds(), float64(state.Epoch*status.Triples-first) / spent.Seconds()})
	}
	return context.Cause(ctx)
}

func (f *fitting) soonestEnd() int {
	s, epochs := &f.Settings, f.Embedding.Config.Epochs
	if f.Manifest.Refit {
		return f.planned().Epochs
	} else if f.validator == nil || s.Patience == 0 {
		return epochs
	}
	validations := f.trainer.State.Epoch/s.ValidateEvery + s.Patience - f.Stopping.Stalls
	if !f.Stopping.HasBest {
		validations++ // the first cannot stall
	}
	return min(epochs, min(validations, epochs)*min(s.ValidateEvery, epochs))
}

// settle makes the tables fit to be ranked or kept.
func (f *fitting) settle() error {
	if !f.Embedding.Finite() {
		state := f.trainer.State
		return embed.DivergedError{Epoch: state.Epoch + min(state.Batch, 1), LR: f.Embedding.Config.LR}
	}
	f.Embedding.ShareVectors(f.Data.Same)
	return nil
}

// validate judges the last point of the curve, and keeps the model if it is the best so far.
func (f *fitting) validate(ctx context.Context) error {
	if err := f.settle(); err != nil {
		return err
	}
	point := &f.Curve[len(f.Curve)-1]
	merit, err := f.validator.judge(ctx, f.Embedding, point)
	if err != nil {
		return err
	}
	f.freeGarbage()
	next, best := f.Stopping.after(point.Epoch, merit)
	if best {
		if err := f.Folder.WriteTables(f.bestFile(), f.Embedding.Tables, Training{Epochs: point.Epoch, KeptEpoch: point.Epoch}); err != nil {
			return err
		}
	}
	if next.Stalls > f.Stopping.Stalls && f.Settings.Schedule == embed.Plateau {
		f.trainer.State.Halvings++
	}
	f.Stopping = next
	if f.job.Observer.Validated != nil {
		f.job.Observer.Validated(*point, best)
	}
	return nil
}

func (f *fitting) bestFile() run.File {
	if f.Pretraining {
		return run.BestBaseFile
	}
	return run.BestFile
}

func (f *fitting) checkpointTables() []*embed.Table {
	return slices.Concat(f.Embedding.Tables, f.trainer.Moments())
}

func (f *fitting) checkpoint() error {
	start := time.Now()
	if err := f.settle(); err != nil {
		return err
	}
	f.Trainer = f.trainer.State
	if err := f.Folder.WriteTables(run.CheckpointFile, f.checkpointTables(), f.progress); err != nil {
		return err
	}
	pause := f.job.CheckpointEvery
	if pause == 0 {
		pause = max(DefaultCheckpointEvery, 20*time.Since(start))
	}
	f.nextCheckpoint = time.Now().Add(pause)
	return f.Folder.WriteCurve(f.Curve)
}

func unusableCheckpoint(err error) error {
	return fmt.Errorf("%w; delete it, and --resume starts the run over", err)
}
