package cli

import (
	"context"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kge/learn/paths"
	"example.com/kge/pipeline"
)

func init() {
	commands = append(commands, kong.DynamicCommand("mine", "Mine weighted rules from a graph, and rank the test split.", "", &mineCommand{}))
}

// destinationFlags convert to [pipeline.Destination].
type destinationFlags struct {
	Out     string         `placeholder:"RUN" help:"The run folder (default: a new one under runs/)."`
	Replace bool           `name:"force" help:"Replace the run in --out."`
	Split   pipeline.Split `placeholder:"valid|test" help:"What to rank at the end (default: test). Choose valid while you tune."`
}

type mineCommand struct {
	pipeline.MineSettings
	Refit       string           `placeholder:"RUN" help:"Repeat a mined run on train, valid and test together, for predictions rather than metrics."`
	Destination destinationFlags `embed:""`
	MaxFacts    int              `placeholder:"N" help:"Stop --rules that derive more facts than this."`
}

func (*mineCommand) Help() string {
	return `Finds rules such as speaks(X,Y) <= livesIn(X,A), language(A,Y). The run works with kge eval, predict and blend, and kge rules lists and exports its rules.

Example:

	kge mine --out my-rules`
}

func (c *mineCommand) Run(ctx context.Context, out *console) error {
	start := time.Now()
	outcome, err := pipeline.Mine(ctx, pipeline.MineJob{
		MineSettings: c.MineSettings, Refit: c.Refit, Destination: pipeline.Destination(c.Destination),
		MaxFacts: c.MaxFacts, Threads: out.Threads, Observer: out.observer(),
	})
	out.endBar()
	if err != nil {
		return err
	}
	if out.JSON {
		return out.printOutcomeJSON(outcome, start)
	}
	out.printResults(outcome.Run, outcome.Results, false)
	if best := outcome.Mined.Rules.Select(paths.Selection{NoConstants: true, Most: 5}); len(best) > 0 {
		out.printf("\n")
		out.printRules(outcome.Run, best)
	}
	out.notef("saved %d rules in %s", outcome.Mined.Rules.Len(), outcome.Folder.Dir)
	return nil
}

// printOutcomeJSON prints a run that was made in one go.
func (c *console) printOutcomeJSON(outcome *pipeline.Outcome, start time.Time) error {
	return c.printJSON(struct {
		runResult
		Seconds float64 `json:"seconds"`
	}{newRunResult(outcome.Run, outcome.Results), time.Since(start).Seconds()})
}
