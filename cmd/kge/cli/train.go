package cli

import (
	"context"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func init() {
	commands = append(commands, kong.DynamicCommand("train", "Train an embedding model, and rank the test split.", "", &trainCommand{}))
}

type trainCommand struct {
	pipeline.Settings
	ConfigFile      string         `name:"config" placeholder:"FILE" help:"A TOML file whose keys are the names of these flags. Flags override it, and it overrides a preset."`
	Out             string         `placeholder:"RUN" help:"The run folder (default: a new one under runs/)."`
	From            string         `placeholder:"RUN" help:"Start from the vectors and settings of a run on a graph that has since grown."`
	Refit           string         `placeholder:"RUN" help:"Repeat a run on train, valid and test together, for predictions rather than metrics."`
	Resume          bool           `help:"Go on with the run in --out, or start it if there is none."`
	Force           bool           `help:"Replace the run in --out."`
	Split           pipeline.Split `placeholder:"valid|test" help:"What to rank at the end (default: test). Choose valid while you tune."`
	MaxFacts        int            `placeholder:"N" help:"Stop rules that derive more facts than this."`
	CheckpointEvery time.Duration  `placeholder:"TIME" help:"Time between checkpoints (default: 30s)."`
}

func (*trainCommand) Help() string {
	return `Defaults suit the model, the graph and the settings that you do choose. The run's settings.toml lists them all. Ctrl-C saves a checkpoint.

Example:

	kge train --model transh --epochs 20 --out my-run`
}

func (c *trainCommand) Run(ctx context.Context, parsed *kong.Context, out *console) error {
	job := pipeline.Job{
		From: c.From, Refit: c.Refit, Out: c.Out, Resume: c.Resume, Replace: c.Force, Split: c.Split,
		CheckpointEvery: c.CheckpointEvery, MaxFacts: c.MaxFacts, Threads: out.Threads, Observer: out.observer(),
	}
	if c.ConfigFile != "" {
		config, err := pipeline.ReadConfig(c.ConfigFile)
		if err != nil {
			return err
		}
		job.Choices = append(job.Choices, config)
	}
	var typed []string
	for _, step := range parsed.Path {
		if step.Flag != nil {
			typed = append(typed, step.Flag.Name)
		}
	}
	job.Choices = append(job.Choices, c.Settings.Choose(typed...))

	start := time.Now()
	outcome, err := pipeline.Train(ctx, job)
	out.endBar()
	if err != nil {
		return err
	}
	for _, phase := range outcome.Phases {
		out.notef("trained %s for %.1f s, at %s triples/s", phase.Model, phase.Seconds, shortNumber(phase.TriplesPerSecond))
	}
	out.notef("saved epoch %d of %d in %s", outcome.Training.KeptEpoch, outcome.Training.Epochs, outcome.Folder.Dir)
	if out.JSON {
		return out.printJSON(struct {
			runResult
			Seconds float64              `json:"seconds"`
			Phases  []pipeline.PhaseTime `json:"phases"`
		}{newRunResult(outcome.Run, outcome.Results), time.Since(start).Seconds(), outcome.Phases})
	}
	out.printResults(outcome.Run, outcome.Results, false)
	return nil
}

// runResult is the JSON that train and eval print.
type runResult struct {
	Run   string      `json:"run"`
	Model string      `json:"model"`
	Data  run.Summary `json:"data"`
	pipeline.Training
	pipeline.Results
}

func newRunResult(r *pipeline.Run, results pipeline.Results) runResult {
	return runResult{r.Folder.Dir, r.ModelName(), r.Manifest.Data, r.Training, results}
}
