package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
	"example.com/kge/report"
)

func init() {
	commands = append(commands, kong.DynamicCommand("report", "Write one HTML page on a run or a grid.", "", &reportCommand{}))
}

type reportCommand struct {
	Dir   string         `arg:"" name:"run|dir" help:"The folder of a run, or that of kge bench."`
	Out   string         `required:"" placeholder:"FILE.html" help:"The page to write. It needs no other file and no network."`
	Force bool           `help:"Replace the page in --out."`
	Split pipeline.Split `placeholder:"valid|test" help:"What to rank (default: what the run was ranked on)."`
}

func (*reportCommand) Help() string {
	return `The page has learning curves, the distribution of ranks, results by relation and category, what the rules added, a map of the entities, and the settings.

Example:

	kge train --epochs 20 --out my-run
	kge report my-run --out my-run.html`
}

func (c *reportCommand) Run(ctx context.Context, out *console) error {
	if err := refuseOverwrite(c.Out, c.Force); err != nil {
		return err
	}
	page, err := report.New(ctx, c.Dir, report.Options{Split: c.Split, Threads: out.Threads})
	if err != nil {
		return err
	}
	if err := atomicfile.Write(c.Out, page.Write); err != nil {
		return err
	}
	out.notef("wrote %s", c.Out)
	if out.JSON {
		return out.printJSON(map[string]string{"page": c.Out, "title": page.Title})
	}
	return nil
}
