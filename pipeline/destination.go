package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"example.com/kge/run"
)

// Destination says where a run that is made in one go is saved, and what it is then ranked on.
type Destination struct {
	// Out is the run folder. If it is empty, a new one under runs/ is named after the data and kind.
	Out string
	// Replace deletes the run in Out, once the new one is ready.
	Replace bool
	Split   Split
}

// produce claims the folder, has build make a run in memory, and only then saves and ranks it.
func (d Destination) produce(ctx context.Context, p Protocol, build func(*Run) error) (outcome *Outcome, err error) {
	if err := d.Split.check(); err != nil {
		return nil, err
	}
	r := &Run{}
	defer func() {
		if r.Folder != nil {
			err = cmp.Or(err, r.Folder.Release())
		}
	}()
	if d.Out != "" {
		if r.Folder, err = run.Claim(d.Out); err != nil {
			return nil, err
		}
		if r.Folder.HasTraining() && !d.Replace {
			return nil, fmt.Errorf("%s holds an earlier run; choose another folder, or replace it with --force", d.Out)
		}
	}
	if err := build(r); err != nil {
		return nil, err
	}
	if err := r.createNamed(string(r.Manifest.Kind), d.Split); err != nil {
		return nil, err
	}
	p.Split = d.Split
	outcome = &Outcome{Run: r}
	if r.Manifest.Kind == run.Rules && r.Settings.NoEval || r.Manifest.Refit {
		return outcome, r.Folder.Commit()
	}
	if outcome.Results, err = r.Evaluate(ctx, p); err != nil {
		return nil, cmp.Or(r.Folder.Commit(), fmt.Errorf("the run is saved in %s, but not ranked: %w", r.Folder.Dir, err))
	}
	if err := r.Folder.WriteJSON(run.MetricsFile, outcome.Results); err != nil {
		return nil, err
	}
	return outcome, r.Folder.Commit()
}

// createNamed is [Run.create] for a run that ends by ranking a split. If the run has no folder yet,
// it claims a new one under runs/, named after the data and the model.
func (r *Run) createNamed(model string, ranks Split) (err error) {
	if r.Folder == nil {
		if r.Folder, err = run.ClaimNew(filepath.Join("runs", filepath.Base(r.Manifest.Data.Name+"-"+model))); err != nil {
			return err
		}
	}
	if ranks == Valid {
		r.Manifest.Ranks = string(Valid)
	}
	return r.create()
}
