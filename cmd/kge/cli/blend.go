package cli

import (
	"context"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kge/blend"
	"example.com/kge/pipeline"
)

func init() {
	commands = append(commands, kong.DynamicCommand("blend", "Combine mined rules with an embedding, and rank the test split.", "", &blendCommand{}))
}

type blendCommand struct {
	First  string `arg:"" name:"run" help:"A run of kge mine or of kge train."`
	Second string `arg:"" name:"other-run" help:"A run of the other command, on the same data."`
	blend.Config
	Destination destinationFlags `embed:""`
}

func (*blendCommand) Help() string {
	return `Weights for each relation and side are chosen on the validation split. The new folder needs neither of the two runs.

Example:

	kge mine --out my-rules
	kge train --epochs 20 --out my-run
	kge blend my-rules my-run --out my-blend`
}

func (c *blendCommand) Run(ctx context.Context, out *console) error {
	start := time.Now()
	outcome, err := pipeline.Blend(ctx, pipeline.BlendJob{
		Runs: [2]string{c.First, c.Second}, Config: c.Config, Destination: pipeline.Destination(c.Destination),
		Threads: out.Threads, Observer: out.observer(),
	})
	out.endBar()
	if err != nil {
		return err
	}
	if out.JSON {
		return out.printOutcomeJSON(outcome, start)
	}
	out.printResults(outcome.Run, outcome.Results, false)
	out.notef("saved the blend in %s", outcome.Folder.Dir)
	return nil
}
