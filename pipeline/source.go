package pipeline

import (
	"fmt"
	"os"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/run"
)

// makers names the command that makes each kind of run.
var makers = map[run.Kind]string{run.Embedding: "kge train", run.Rules: "kge mine", run.Blend: "kge blend"}

// openSource opens a run that a new one in out is made from.
func openSource(dir, out string) (*Run, error) {
	source, err := Open(dir)
	if err != nil {
		return nil, err
	}
	from, _ := os.Stat(dir)
	if to, err := os.Stat(out); err == nil && os.SameFile(from, to) {
		return nil, embed.Refuse("the new run is made from %s; choose another folder for --out", dir)
	}
	return source, nil
}

// openToRefit opens a run that a new one of some kind repeats.
func openToRefit(dir, out string, kind run.Kind) (*Run, error) {
	source, err := openSource(dir, out)
	if err != nil {
		return nil, err
	}
	switch m := source.Manifest; {
	case m.Kind == run.Blend:
		return nil, fmt.Errorf("%s is a blend, which cannot be refitted, as its weights need a validation split; refit its parts instead", dir)
	case m.Kind != kind:
		return nil, fmt.Errorf("%s was made by %s; refit it with %[2]s --refit", dir, makers[m.Kind])
	case m.Refit:
		return nil, fmt.Errorf("%s has been refitted already", dir)
	}
	return source, nil
}

// asEarlier describes the run's graph to the loader of a later one.
func (r *Run) asEarlier() *datasets.Earlier {
	d := r.Data
	return &datasets.Earlier{Name: r.Folder.Dir, Splits: &d.Splits, Derived: slices.Concat(d.Closure, d.Remembered), Same: d.Same}
}
