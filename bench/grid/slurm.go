package grid

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/bench/slurm"
)

// RunOnSlurm is [Folder.Run] with a task of a job array for each run. The cluster's arguments must
// make this program call [Folder.RunTask]. Of the options, only Changed is used.
func (f *Folder) RunOnSlurm(ctx context.Context, cluster slurm.Cluster, o Options) error {
	missing, err := f.Missing()
	if err != nil {
		return err
	}
	work := &tasks{Folder: f, changed: o.Changed}
	for _, r := range missing {
		record, err := f.Record(r)
		if err == nil && record.State == Failed {
			record.State, record.Error = Waiting, ""
			err = f.writeRecord(r, record)
		}
		if err != nil {
			return err
		}
		work.left = append(work.left, r)
	}
	return cluster.Run(ctx, f.Dir, work)
}

// RunTask is [Folder.RunOne] for the run of a name.
func (f *Folder) RunTask(ctx context.Context, name string, o Options) (Record, error) {
	i := slices.IndexFunc(f.Runs, func(r Run) bool { return r.Name == name })
	if i < 0 {
		return Record{}, fmt.Errorf("the grid in %s no longer has the run %s", f.Dir, name)
	}
	return f.RunOne(ctx, f.Runs[i], o)
}

// tasks is the [slurm.Work] of a grid.
type tasks struct {
	*Folder
	left    []Run
	changed func(Run, Record)
}

func (t *tasks) Unfinished() (names []string, err error) {
	var left []Run
	for _, r := range t.left {
		record, err := t.Record(r)
		if err != nil {
			return nil, err
		}
		if record.State != Waiting && t.changed != nil {
			t.changed(r, record)
		}
		if record.State == Waiting || record.State == Started {
			left, names = append(left, r), append(names, r.Name)
		}
	}
	t.left = left
	return names, nil
}

func (t *tasks) Saved(name string) time.Time { return workdir.LastSaved(t.RunDir(Run{Name: name})) }

func (t *tasks) Abandon(name, cause string) error {
	record, err := t.Record(Run{Name: name})
	if err != nil {
		return err
	}
	record.State, record.Error = Failed, cause
	return t.writeRecord(Run{Name: name}, record)
}
