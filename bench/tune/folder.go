package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"example.com/kge/bench/internal/spec"
	"example.com/kge/bench/internal/workdir"
	"example.com/kge/embed"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// Format is the version of the search folders that this package writes.
const Format = 1

// ConfigFile is the file in a search's folder that holds the best settings so far.
const ConfigFile = "best.toml"

const (
	planFile  = "search.json"
	trialsDir = "trials"
)

// Plan is what a search settled when it began, and the time that it has had since.
type Plan struct {
	Format int `json:"format"`
	// Definition tells whether a later call asks for the same search.
	Definition string             `json:"definition"`
	Data       run.Summary        `json:"data"`
	Criterion  pipeline.Criterion `json:"criterion"`
	Families   []Family           `json:"families"`
	Seconds    float64            `json:"seconds"`
}

// Folder holds a search's plan, a file for each trial, the run of the best, and its config.
type Folder struct {
	Dir string
	Plan
	cache   pipeline.Cache
	over    sync.Map // of Trial by number, since those no longer change
	release func() error
}

// Plan claims a folder until [Folder.Close], loads the graph, and begins the search or goes on with it.
func (s *Search) Plan(ctx context.Context, dir string, o Options) (_ *Folder, err error) {
	requests, err := s.requests()
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir}
	p := planner{ctx: ctx, job: pipeline.Job{Cache: &f.cache, MaxFacts: o.MaxFacts, Threads: o.Threads, Observer: spec.Loading(o.Note, o.Download)}}
	families, err := p.families(requests)
	if err != nil {
		return nil, err
	}
	if f.release, err = workdir.Claim(dir, "search", ConfigFile, trialsDir); err != nil {
		return nil, err
	}
	asked := Plan{Format, definition(requests), p.prepared.Manifest.Data, p.prepared.Settings.StopOn, families, 0}
	if f.Plan = asked; workdir.Exists(filepath.Join(dir, planFile)) {
		if err = f.readPlan(); err == nil && (f.Definition != asked.Definition || f.Data.Digest != asked.Data.Digest) {
			err = embed.Refuse("%s holds a search with other settings or data; repeat those to go on with it, or choose another folder", dir)
		}
	} else {
		err = cmp.Or(os.MkdirAll(filepath.Join(dir, trialsDir), 0o777), f.writePlan())
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Open reads the folder of a search that was planned earlier, and does not claim it.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir}
	return f, f.readPlan()
}

// Close gives up the claim on the folder.
func (f *Folder) Close() error {
	if f.release == nil {
		return nil
	}
	return f.release()
}

func (f *Folder) readPlan() error {
	f.Plan = Plan{}
	if err := workdir.ReadJSON(filepath.Join(f.Dir, planFile), &f.Plan); err != nil {
		return err
	}
	if f.Format != Format {
		return fmt.Errorf("%s is a search in format %d, and this kge reads format %d; use a newer kge", f.Dir, f.Format, Format)
	}
	return nil
}

func (f *Folder) writePlan() error { return workdir.WriteJSON(filepath.Join(f.Dir, planFile), f.Plan) }

// RunDir returns the run folder of a trial. Of those that are over, only the best keeps it.
func (f *Folder) RunDir(t Trial) string {
	return filepath.Join(f.Dir, trialsDir, fmt.Sprintf("%04d", t.Number))
}

func (f *Folder) trialPath(number int) string { return f.RunDir(Trial{Number: number}) + ".json" }

func (f *Folder) trial(number int) (t Trial, err error) {
	if known, ok := f.over.Load(number); ok {
		return known.(Trial), nil
	}
	if err = workdir.ReadJSON(f.trialPath(number), &t); err != nil {
		return t, err
	}
	if t.Family < 0 || t.Family >= len(f.Families) || len(t.Point) != len(f.Families[t.Family].Dimensions) {
		return t, fmt.Errorf("%s is no trial of this search; delete it", f.trialPath(number))
	}
	if t.State.over() {
		f.over.Store(number, t)
	}
	return t, nil
}

// Trials reads all trials, in the order of their numbers.
func (f *Folder) Trials() (trials []Trial, err error) {
	for {
		t, err := f.trial(len(trials) + 1)
		if errors.Is(err, fs.ErrNotExist) {
			return trials, nil
		} else if err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
}

// Best returns the best of the trials that are done, or nil.
func Best(trials []Trial) (best *Trial) {
	for i, t := range trials {
		if t.State == Done && (best == nil || t.merit() > best.merit()) {
			best = &trials[i]
		}
	}
	return best
}

// Score returns a trial's figure on the search's criterion as it is usually written.
func (f *Folder) Score(t Trial) float64 {
	if f.Criterion == pipeline.ByMeanRank {
		return -t.merit()
	}
	return t.merit()
}

// keepBest writes the config of the best trial, and deletes the runs of the others that are over.
func (f *Folder) keepBest(trials []Trial) error {
	best := Best(trials)
	if best != nil {
		settings, err := os.ReadFile(filepath.Join(f.RunDir(*best), string(run.SettingsFile)))
		if err == nil {
			header := fmt.Sprintf("# Found by kge tune in trial %d, with %s %.4f on the validation split.\n", best.Number, f.Criterion, f.Score(*best))
			err = atomicfile.WriteBytes(filepath.Join(f.Dir, ConfigFile), append([]byte(header), settings...))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the run may be deleted once its config is written
			return err
		}
	}
	for _, t := range trials {
		if t.State.over() && (best == nil || t.Number != best.Number) {
			if err := os.RemoveAll(f.RunDir(t)); err != nil {
				return err
			}
		}
	}
	return nil
}
