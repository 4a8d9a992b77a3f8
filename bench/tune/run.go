package tune

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"example.com/kge/bench/internal/pool"
	"example.com/kge/bench/internal/workdir"
	"example.com/kge/internal/atomicfile"
)

// DefaultTime is the budget of a search that is given none.
const DefaultTime = 5 * time.Minute

// Options says how to run a search.
type Options struct {
	// Time and Trials are the budget, which counts what earlier calls used. The search ends at
	// either, and 0 is no limit; with neither, it takes [DefaultTime].
	Time   time.Duration
	Trials int
	// TrialTime stops a trial that takes longer. With 0, all trials but the first may take a quarter of Time.
	TrialTime time.Duration

	// Threads is 0 for all cores.
	Threads int
	// Jobs is how many trials share the threads, or 0 for one trial a thread. Fewer do if memory is short.
	Jobs int
	// MaxFacts and CheckpointEvery are as in [pipeline.Job].
	MaxFacts        int
	CheckpointEvery time.Duration

	// Note and Download are as in [pipeline.Observer].
	Note     func(string)
	Download func(address string, done, total int64)
	// Ended gets each trial when it is over, from one goroutine at a time.
	Ended func(Trial)
}

// Budget returns the time that the search may take in all, or 0.
func (o Options) Budget() time.Duration {
	if o.Trials == 0 {
		return cmp.Or(o.Time, DefaultTime)
	}
	return o.Time
}

// limitOf returns how long a trial may take, or 0. Unless told otherwise the first may take any
// time, so that there is a result.
func (o Options) limitOf(t Trial) time.Duration {
	if t.Number == 1 {
		return o.TrialTime
	}
	return cmp.Or(o.TrialTime, o.Budget()/4)
}

var errBudgetSpent = errors.New("the budget is spent")

// search is a call's work on a folder.
type search struct {
	*Folder
	Options
	started time.Time
	earlier float64 // seconds
}

// within calls work with a context that ends when the time is up, which is no error.
func (f *Folder) within(ctx context.Context, o Options, work func(context.Context, *search) error) error {
	s := &search{f, o, time.Now(), f.Seconds}
	budgeted := ctx
	if budget := o.Budget(); budget > 0 {
		var cancel context.CancelFunc
		budgeted, cancel = context.WithTimeoutCause(ctx, budget-time.Duration(f.Seconds*float64(time.Second)), errBudgetSpent)
		defer cancel()
	}
	err := work(budgeted, s)
	if errors.Is(err, errBudgetSpent) || errors.Is(err, context.DeadlineExceeded) {
		err = ctx.Err()
	}
	return cmp.Or(s.save(), err)
}

// save keeps the time that was used, and the best trial.
func (s *search) save() error {
	trials, err := s.Folder.Trials()
	if err != nil {
		return err
	}
	s.Seconds = s.earlier + time.Since(s.started).Seconds()
	return cmp.Or(s.writePlan(), s.keepBest(trials))
}

// next returns an unfinished trial whose number is not taken, which it adds if need be. Its number
// is 0 when the trials or the settings are used up.
func (s *search) next(taken func(number int) bool) (Trial, error) {
	trials, err := s.Folder.Trials()
	if err != nil {
		return Trial{}, err
	}
	limit := cmp.Or(s.Options.Trials, len(trials)+1)
	for _, t := range trials[:min(limit, len(trials))] {
		if !t.State.over() && !taken(t.Number) {
			return t, nil
		}
	}
	if len(trials) >= limit {
		return Trial{}, nil
	}
	t, ok, err := propose(s.Families, trials, s.Jobs/len(s.Families))
	if !ok {
		return Trial{}, err
	}
	return t, workdir.WriteJSON(s.trialPath(t.Number), t)
}

func (s *search) ended(t Trial) {
	if s.Ended != nil {
		s.Ended(t)
	}
}

// Run makes trials until the budget is spent. Those that it cuts short go on in a later call.
func (f *Folder) Run(ctx context.Context, o Options) error {
	atomicfile.Sweep(filepath.Join(f.Dir, trialsDir))
	machine := pool.New(o.Threads, o.Jobs)
	o.Jobs = machine.Jobs
	return f.within(ctx, o, func(ctx context.Context, s *search) error {
		ctx, abort := context.WithCancelCause(ctx)
		defer abort(nil)
		running, returned := map[int]pool.Share{}, make(chan Trial)
		for {
			for !machine.Full() && ctx.Err() == nil {
				t, err := s.next(func(number int) bool { return running[number].Threads > 0 })
				if err != nil {
					abort(err)
				}
				if t.Number == 0 || err != nil {
					break
				}
				job, _ := f.job(t, o) // the trial reports a mistake
				share, ok := machine.Take(ctx, job, o.Jobs)
				if !ok {
					break
				}
				own := o
				running[t.Number], own.Threads = share, share.Threads
				go func() {
					ended, err := f.RunTrial(ctx, t.Number, own)
					if ended.Number = t.Number; err != nil {
						abort(err)
					}
					returned <- ended
				}()
			}
			if len(running) == 0 {
				return context.Cause(ctx)
			}
			t := <-returned
			machine.Return(running[t.Number])
			if delete(running, t.Number); t.State.over() {
				s.ended(t)
			}
			if err := s.save(); err != nil {
				abort(err)
			}
		}
	})
}
