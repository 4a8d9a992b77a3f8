// Package pipeline goes from files to ranks: it loads a graph, materializes rules, trains a model,
// ranks the test split, and keeps it all in a run folder.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/shell"
	"example.com/kge/run"
)

// Job is a request to train. Only its choices, From and Refit bear on the result.
type Job struct {
	Choices []Choice
	// From names a run on a former state of the graph. Its vectors are the start, and its settings
	// hold where the choices are silent.
	From string
	// Refit names a run to repeat on all three of its splits, with the epochs and the learning rates
	// that its validation chose. The result has no metrics.
	Refit string
	// Out is the run folder. If it is empty, a new one under runs/ is named after the data and model.
	Out string
	// Resume goes on with the run in Out, or starts it if there is none. The choices must agree with it.
	Resume bool
	// Replace deletes the run in Out, once the new one is finished.
	Replace bool
	// Split is what the finished model is ranked on. Choose [Valid] while settings are being tuned.
	// A resumed run remembers that choice.
	Split Split
	// CheckpointEvery is the time between checkpoints, [DefaultCheckpointEvery] if 0.
	CheckpointEvery time.Duration
	// Cache, if set, shares loaded graphs with other jobs.
	Cache *Cache
	// MaxFacts is as in [rules.Options].
	MaxFacts int
	// Threads is 0 for all cores.
	Threads  int
	Observer Observer

	earlier *datasets.Earlier
}

// DefaultCheckpointEvery is stretched for models that take long to save.
const DefaultCheckpointEvery = 30 * time.Second

// Outcome is a finished run.
type Outcome struct {
	*Run
	Results Results
	// Phases tells what this call trained, which for a resumed run is not all.
	Phases []PhaseTime
}

// PhaseTime is the time spent on the epochs of one model, without validating and saving.
type PhaseTime struct {
	Model            string  `json:"model"`
	Seconds          float64 `json:"seconds"`
	TriplesPerSecond float64 `json:"triples_per_second"`
}

// InterruptedError says that the context ended, and that the run in Dir can be resumed.
type InterruptedError struct {
	Dir   string
	Cause error
}

func (e InterruptedError) Error() string {
	return fmt.Sprintf("interrupted; the run is saved, so go on with: %s", resumeCommand(e.Dir))
}

func resumeCommand(dir string) string { return "kge train --resume --out " + shell.Quote(dir) }

func (e InterruptedError) Unwrap() error { return e.Cause }

// Train runs a job. Impossible settings give an [embed.SettingError] before any work is done.
func Train(ctx context.Context, job Job) (outcome *Outcome, err error) {
	r := &Run{}
	defer func() {
		if r.Folder != nil {
			err = cmp.Or(err, r.Folder.Release())
		}
	}()
	if err := r.begin(ctx, job); err != nil {
		return nil, err
	}
	outcome = &Outcome{Run: r}
	if err := outcome.finish(ctx, job); err != nil {
		return nil, r.explainFailure(ctx, err)
	}
	return outcome, r.Folder.Commit()
}

// explainFailure says what is left of a training that failed, and clears away one that is of no use.
func (r *Run) explainFailure(ctx context.Context, err error) error {
	_, diverged := errors.AsType[embed.DivergedError](err)
	_, unwritten := errors.AsType[atomicfile.Error](err)
	switch {
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return InterruptedError{r.Folder.Dir, err}
	case unwritten && r.Folder.HasTraining():
		return fmt.Errorf("%w; once that is mended, go on with: %s", err, resumeCommand(r.Folder.Dir))
	case !diverged:
		return err
	case r.Folder.Replacing():
		return cmp.Or(r.Folder.Clear(), fmt.Errorf("%w. The earlier run in %s is kept", err, r.Folder.Dir))
	case r.Folder.HasTraining():
		return fmt.Errorf("%w. Resuming would diverge again, so start anew with --force, or in another folder; %s shows how it went", err, r.Folder.Path(run.CurveFile))
	}
	return cmp.Or(r.Folder.Clear(), err)
}

// begin claims the folder, and leaves the run's settings and data in it and in r.
func (r *Run) begin(ctx context.Context, job Job) (err error) {
	switch {
	case job.Resume && job.Out == "":
		return embed.Refuse("--resume needs the run's folder; name it with --out")
	case job.CheckpointEvery < 0:
		return embed.Refuse("the time between checkpoints cannot be below 0")
	case job.Resume && job.Replace:
		return embed.Refuse("--resume keeps a run and --force replaces it; choose one")
	}
	if err := job.Split.check(); err != nil {
		return err
	}
	if job.Out != "" {
		if r.Folder, err = run.Claim(job.Out); err != nil {
			return err
		}
		if job.Resume {
			r.Folder.ResumeReplacement()
		}
		if job.Resume && r.lacksStart() {
			if job.From+job.Refit == "" {
				return fmt.Errorf("%s was cut off before it had the vectors to start from; repeat the command that began it", job.Out)
			}
		} else if job.Resume && r.Folder.Has(run.ManifestFile) {
			return r.reopen(ctx, job)
		}
		if r.Folder.HasTraining() && !job.Replace {
			return fmt.Errorf("%s holds an earlier run; choose another folder, go on with --resume, or replace it with --force", job.Out)
		}
	}
	if err := r.prepare(ctx, job); err != nil {
		return err
	}
	if err := r.checkMemory(job.Threads); err != nil {
		return err
	}
	if job.From+job.Refit == "" {
		if err := r.adapt(ctx, job); err != nil {
			return err
		}
	}
	name := r.Settings.Model
	if r.Manifest.Refit {
		name += "-refit"
	}
	if err := r.createNamed(name, job.Split); err != nil || r.Manifest.From == "" {
		return err
	}
	defer func() { r.Embedding = nil }() // training reads the file, as a resumed run must
	return r.Folder.WriteTables(run.StartFile, r.Embedding.Tables, Training{})
}

// reopen refuses choices that disagree with the run. Data that they name is compared by content.
func (r *Run) reopen(ctx context.Context, job Job) (err error) {
	if err := r.readDescription(); err != nil {
		return err
	}
	if job.Refit != "" && !r.Manifest.Refit || job.From != "" && r.Manifest.From == "" {
		return embed.Refuse("%s was begun without --from or --refit; resume it without, or choose another folder", job.Out)
	}
	if r.Data, err = r.Folder.ReadData(); err != nil {
		return err
	}
	asked := r.Settings.with(job.Choices)
	settings := asked
	settings.Data = r.Settings.Data
	if differences := r.Settings.differences(settings); len(differences) > 0 {
		return embed.Refuse("%s has other settings (%s); resume it without them, or choose another folder", job.Out, strings.Join(differences, "; "))
	}
	if named := (Settings{}).with(job.Choices); !r.Manifest.Refit && (named.Data != "" || len(named.Schema)+len(named.Rules) > 0) {
		silent := job
		silent.Observer.Note = nil
		if r.Manifest.From != "" { // its split was not the seed's alone
			silent.Cache, silent.earlier = nil, r.asEarlier()
		}
		_, now, err := silent.Cache.load(ctx, asked, silent)
		if err != nil {
			return err
		}
		if was := r.Manifest.Data; now.Data.Digest != was.Digest || now.Data.TrainedOn != was.TrainedOn {
			return fmt.Errorf("the data, schema or rules differ from those that %s was started on; choose another folder, or resume without naming them", job.Out)
		}
	}
	job.Observer.notef("resuming %s", job.Out)
	return nil
}

// finish does whatever the folder still lacks.
func (o *Outcome) finish(ctx context.Context, job Job) (err error) {
	if o.Folder.Has(run.ModelFile) {
		err = o.readModel()
	} else {
		o.Phases, err = o.fit(ctx, job)
	}
	if err != nil {
		return err
	}
	if err := o.Folder.RemoveWorkFiles(); err != nil || o.Settings.NoEval || o.Manifest.Refit {
		return err
	}
	split := cmp.Or(job.Split, Split(o.Manifest.Ranks))
	o.Results, err = o.Evaluate(ctx, Protocol{Split: split, Threads: job.Threads, Observer: job.Observer})
	if err != nil || split == Valid && o.Folder.Has(run.MetricsFile) {
		return err
	}
	return o.Folder.WriteJSON(run.MetricsFile, o.Results)
}
