package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"example.com/kge/eval"
	"example.com/kge/pipeline"
)

func init() {
	commands = append(commands, kong.DynamicCommand("eval", "Rank a split with a trained model.", "", &evalCommand{}))
}

type evalCommand struct {
	Folder   string         `arg:"" name:"run" help:"A run folder."`
	Data     string         `placeholder:"D" help:"Refuse the run unless it was made from this data. The run holds its own copy, so this is only a check."`
	Split    pipeline.Split `enum:"valid,test" default:"test" help:"The split to rank: ${enum}."`
	Ties     eval.Ties      `enum:"mean,best,worst" default:"mean" help:"The rank of an answer among equal scores: ${enum}."`
	Unseen   string         `enum:"keep,drop" default:"keep" help:"What to do with triples that have an entity unseen in training: ${enum}."`
	Rules    []string       `placeholder:"R" sep:"none" help:"Also filter by what follows from train by rdfs, owl-rl or a .dl file; may be repeated."`
	Schema   []string       `placeholder:"FILE" sep:"none" help:"An ontology for --rules that the run was not trained with; may be repeated."`
	MaxFacts int            `placeholder:"N" help:"Stop rules that derive more facts than this."`
}

func (*evalCommand) Help() string {
	return `Gives Mean Rank, MRR and Hits@k, raw and filtered, by side, category and relation.

Example:

	kge train --epochs 20 --out my-run
	kge eval my-run --split valid`
}

func (c *evalCommand) Run(ctx context.Context, out *console) error {
	trained, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	if c.Data != "" {
		if err := trained.CheckData(ctx, c.Data, out.Threads); err != nil {
			return err
		}
	}
	results, err := trained.Evaluate(ctx, pipeline.Protocol{
		Split: c.Split, Ties: c.Ties, DropUnseen: c.Unseen == "drop", Rules: c.Rules, Schema: c.Schema,
		MaxFacts: c.MaxFacts, Threads: out.Threads, Observer: out.observer(),
	})
	out.endBar()
	if err != nil {
		return err
	}
	if out.JSON {
		return out.printJSON(newRunResult(trained, results))
	}
	out.printResults(trained, results, true)
	return nil
}
