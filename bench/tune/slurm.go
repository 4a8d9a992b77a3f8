package tune

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/bench/slurm"
)

// DefaultWave is how many trials go to Slurm at a time, unless [Options.Jobs] says.
const DefaultWave = 16

// RunOnSlurm is [Folder.Run] with a job array for each wave of trials. The cluster's arguments must
// make this program call [Folder.RunTrial] with the number that follows them.
func (f *Folder) RunOnSlurm(ctx context.Context, cluster slurm.Cluster, o Options) error {
	o.Jobs = cmp.Or(o.Jobs, DefaultWave)
	return f.within(ctx, o, func(budgeted context.Context, s *search) error {
		for budgeted.Err() == nil {
			w := wave{s, map[int]bool{}}
			for len(w.left) < o.Jobs {
				t, err := s.next(func(number int) bool { return w.left[number] })
				if err != nil {
					return err
				} else if t.Number == 0 {
					break
				}
				w.left[t.Number] = true
			}
			if len(w.left) == 0 {
				return nil
			}
			if err := cluster.Run(budgeted, f.Dir, w); err != nil && budgeted.Err() == nil {
				return err
			}
		}
		if errors.Is(context.Cause(budgeted), errBudgetSpent) {
			return slurm.Cancel(ctx, f.Dir)
		}
		return ctx.Err()
	})
}

// wave is the [slurm.Work] of some trials.
type wave struct {
	*search
	left map[int]bool
}

func (w wave) Unfinished() (names []string, err error) {
	for _, number := range slices.Sorted(maps.Keys(w.left)) {
		t, err := w.trial(number)
		if err != nil {
			return nil, err
		}
		if t.State.over() {
			delete(w.left, number)
			w.ended(t)
		} else {
			names = append(names, strconv.Itoa(number))
		}
	}
	return names, w.save()
}

func (w wave) Saved(name string) time.Time {
	number, _ := strconv.Atoi(name) // as Unfinished wrote it
	return workdir.LastSaved(w.RunDir(Trial{Number: number}))
}

func (w wave) Abandon(name, cause string) error {
	number, _ := strconv.Atoi(name) // as Unfinished wrote it
	t, err := w.trial(number)
	if err != nil {
		return err
	}
	t.State, t.Error = Failed, cause
	return workdir.WriteJSON(w.trialPath(number), t)
}
