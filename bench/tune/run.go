package tune

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"example.com/kge/bench/internal/workdir"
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
	// Jobs is how many trials share the threads, or 0 for one trial a thread.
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

// next returns the number of an unfinished trial that is not taken, which it adds if need be. It
// returns 0 when the trials or the settings are used up.
func (s *search) next(taken map[int]bool) (int, error) {
	trials, err := s.Folder.Trials()
	if err != nil {
		return 0, err
	}
	limit := cmp.Or(s.Options.Trials, len(trials)+1)
	for _, t := range trials[:min(limit, len(trials))] {
		if !t.State.over() && !taken[t.Number] {
			return t.Number, nil
		}
	}
	if len(trials) >= limit {
		return 0, nil
	}
	t, ok, err := propose(s.Families, trials, s.Jobs/len(s.Families))
	if !ok {
		return 0, err
	}
	return t.Number, workdir.WriteJSON(s.trialPath(t.Number), t)
}

func (s *search) ended(t Trial) {
	if s.Ended != nil {
		s.Ended(t)
	}
}

// Run makes trials until the budget is spent. Those that it cuts short go on in a later call.
func (f *Folder) Run(ctx context.Context, o Options) error {
	threads := cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	o.Jobs = min(cmp.Or(o.Jobs, threads), threads)
	o.Threads = threads / o.Jobs
	return f.within(ctx, o, func(ctx context.Context, s *search) error {
		ctx, abort := context.WithCancelCause(ctx)
		defer abort(nil)
		running, returned := map[int]bool{}, make(chan Trial)
		for {
			for len(running) < o.Jobs && ctx.Err() == nil {
				number, err := s.next(running)
				if err != nil {
					abort(err)
				}
				if number == 0 || err != nil {
					break
				}
				running[number] = true
				go func() {
					t, err := f.RunTrial(ctx, number, o)
					if t.Number = number; err != nil {
						abort(err)
					}
					returned <- t
				}()
			}
			if len(running) == 0 {
				return context.Cause(ctx)
			}
			t := <-returned
			if delete(running, t.Number); t.State.over() {
				s.ended(t)
			}
			if err := s.save(); err != nil {
				abort(err)
			}
		}
	})
}
