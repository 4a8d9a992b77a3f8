package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"example.com/kge/bench/internal/pool"
	"example.com/kge/bench/internal/workdir"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// Options says how to run a grid. No metric depends on them.
type Options struct {
	// Threads is 0 for all cores.
	Threads int
	// Jobs is how many runs share the threads, or 0 for one run a thread. Fewer do if memory is short.
	Jobs int
	// MaxFacts and CheckpointEvery are as in [pipeline.Job].
	MaxFacts        int
	CheckpointEvery time.Duration

	// Note and Download are as in [pipeline.Observer]. No note is given twice.
	Note     func(string)
	Download func(address string, done, total int64)
	// Changed gets a run's record when the run starts and ends, and now and then in between, from
	// one goroutine at a time.
	Changed func(Run, Record)
}

// Run makes the runs that are missing, and resumes those that were interrupted. A run's failure
// goes into its record, and is no error.
func (f *Folder) Run(ctx context.Context, o Options) error {
	missing, err := f.Missing()
	if err != nil {
		return err
	}
	atomicfile.Sweep(filepath.Join(f.Dir, recordsDir))
	if changed := o.Changed; changed != nil {
		var turn sync.Mutex
		o.Changed = func(r Run, record Record) {
			turn.Lock()
			defer turn.Unlock()
			changed(r, record)
		}
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	machine, freed := pool.New(o.Threads, o.Jobs), make(chan pool.Share)
	for {
		for len(missing) > 0 && !machine.Full() && ctx.Err() == nil {
			r, own := missing[0], o
			job := f.job(r, o)
			job.Choices, _ = r.choices() // the run reports a mistake
			share, ok := machine.Take(ctx, job, len(missing))
			if !ok {
				break
			}
			missing, own.Threads = missing[1:], share.Threads
			go func() {
				if _, err := f.RunOne(ctx, r, own); err != nil {
					abort(err)
				}
				freed <- share
			}()
		}
		if machine.Running == 0 {
			return context.Cause(ctx)
		}
		machine.Return(<-freed)
	}
}

func (r Run) choices() ([]pipeline.Choice, error) {
	choice, err := pipeline.ParseConfig(r.Name, []byte(r.Config))
	if err != nil {
		return nil, err
	}
	return []pipeline.Choice{choice}, nil
}

// job lacks the run's choices.
func (f *Folder) job(r Run, o Options) pipeline.Job {
	return pipeline.Job{
		Out: f.RunDir(r), Resume: true, Split: f.Split, Cache: &f.cache,
		CheckpointEvery: o.CheckpointEvery, MaxFacts: o.MaxFacts, Threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)),
	}
}

// heartbeat is how often a run's record is renewed, and so the most time that a kill leaves uncounted.
const heartbeat = 2 * time.Second

// RunOne makes or resumes one run on all of the threads. It fails only if the context ends or the
// record cannot be kept.
func (f *Folder) RunOne(ctx context.Context, r Run, o Options) (Record, error) {
	earlier, err := f.Record(r)
	if err != nil || earlier.State == Done || r.Unusable != "" {
		return earlier, err
	}
	job := f.job(r, o)
	if workdir.LastSaved(job.Out).IsZero() {
		earlier.Seconds = 0 // nothing of that time is left
	}
	record := Record{State: Started, Starts: earlier.Starts + 1, Threads: job.Threads, Machine: thisMachine()}
	start, saved := time.Now(), time.Time{}
	save := func() error {
		saved = time.Now()
		record.Seconds = earlier.Seconds + saved.Sub(start).Seconds()
		if o.Changed != nil {
			o.Changed(r, record)
		}
		return f.writeRecord(r, record)
	}
	job.Observer.Training = func(s pipeline.Status) {
		if time.Since(saved) > heartbeat {
			record.Progress = (float64(s.Epoch) + float64(s.Done)/float64(s.Triples)) / float64(s.Epochs)
			_ = save() // the last save tells if the folder cannot be written
		}
	}
	if err := save(); err != nil {
		return record, err
	}
	switch err := f.train(ctx, r, job, &record); {
	case err == nil:
		record.State, record.Progress = Done, 0
	case ctx.Err() != nil:
		return record, cmp.Or(save(), ctx.Err())
	default:
		record.State, record.Progress, record.Error = Failed, 0, err.Error()
	}
	return record, save()
}

func (f *Folder) train(ctx context.Context, r Run, job pipeline.Job, record *Record) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // a model that a user wrote must not end the others
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	// The name of a begun run vouches for its settings, though its files may have moved since.
	if folder := (run.Folder{Dir: job.Out}); !folder.Has(run.ManifestFile) {
		if job.Choices, err = r.choices(); err != nil {
			return err
		}
	}
	outcome, err := pipeline.Train(ctx, job)
	if err != nil {
		return err
	}
	if outcome.Manifest.Data.Digest != r.Data.Digest {
		return errors.Join(fmt.Errorf("%s has changed since the grid began; run the grid again", r.Source), outcome.Folder.Clear())
	}
	record.Training = outcome.Training
	report, ranked := outcome.Results.Test, outcome.Data.Test
	if f.Split == pipeline.Valid {
		report, ranked = outcome.Results.Valid, outcome.Data.Valid
	}
	if report == nil {
		return nil
	}
	if record.RanksDigest, err = f.writeRanks(r, report); err != nil {
		return err
	}
	report.Ranks, report.Relations = nil, nil
	record.Report, record.Ranked = report, orderedDigest(&outcome.Data.Splits, ranked)
	return nil
}
