package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/table"
)

func init() {
	commands = append(commands, kong.DynamicCommand("bench", "Run a grid of graphs, models, settings and seeds, and write its tables.", "", &benchCommand{}))
}

type benchCommand struct {
	Grid   string `arg:"" placeholder:"GRID.toml" help:"A TOML file whose keys are the flags of kge train. A list gives alternatives."`
	Out    string `required:"" placeholder:"DIR" help:"The folder for the runs and the tables. Runs that it holds are not made again."`
	DryRun bool   `help:"Load the graphs, list the runs that are missing, and make none."`
	manyRunsFlags
}

func (*benchCommand) Help() string {
	return `Writes results.md, results.tex, results.csv and results.json. After Ctrl-C, the same command goes on.

Example:

	echo 'model = ["transe", "transh"]' > grid.toml
	echo 'seed = [1, 2]' >> grid.toml
	echo 'epochs = 10' >> grid.toml
	kge bench grid.toml --out tables`
}

func (c *benchCommand) Run(ctx context.Context, out *console) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	g, err := grid.Read(c.Grid)
	if err != nil {
		return err
	}
	options := grid.Options{
		Threads: out.Threads, Jobs: c.Jobs, MaxFacts: c.MaxFacts, CheckpointEvery: c.CheckpointEvery,
		Note: func(note string) { out.notef("%s", note) }, Download: out.showDownload,
	}
	if err := c.refuseBesideQueue(ctx, c.Out); err != nil && !c.DryRun {
		return err
	}
	folder, err := g.Plan(ctx, c.Out, options)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, folder.Close()) }()
	missing, err := folder.Missing()
	if err != nil {
		return err
	}
	out.notef("%d runs, of which %d are to do", len(folder.Runs), len(missing))
	if c.DryRun {
		return out.printRuns(missing)
	}
	options.Changed = out.gridProgress(len(missing))
	var stopped error
	if c.Slurm {
		stopped = folder.RunOnSlurm(ctx, c.cluster(out, "grid", c.Out), options)
	} else {
		stopped = folder.Run(ctx, options)
	}
	out.endBar()
	results, err := folder.Results()
	if err != nil {
		return cmp.Or(stopped, err)
	}
	if err := results.Write(c.Out); err != nil {
		return cmp.Or(stopped, err)
	}
	if errors.Is(stopped, context.Canceled) {
		return interruption(c.Out)
	} else if stopped != nil {
		return stopped
	}
	return out.printGrid(results, c.Out)
}

func (c *console) printRuns(runs []grid.Run) error {
	if c.JSON {
		return c.printJSON(append([]grid.Run{}, runs...))
	}
	for _, r := range runs {
		c.printf("%s\n", r.Name)
	}
	return nil
}

// gridProgress shows a line for each run that ends, and on a terminal a bar.
func (c *console) gridProgress(total int) func(grid.Run, grid.Record) {
	const steps = 100 // a run
	bar := c.startBar(int64(total*steps+1), progressbar.OptionSetDescription(fmt.Sprintf("0/%d runs", total)))
	ended, running := 0, map[string]float64{}
	return func(r grid.Run, record grid.Record) {
		running[r.Name] = record.Progress
		if record.State == grid.Done || record.State == grid.Failed {
			delete(running, r.Name)
			ended++
			outcome := fmt.Sprintf("done in %.1f s", record.Seconds)
			if record.State == grid.Failed {
				outcome = "failed: " + record.Error
			} else if record.Report != nil {
				outcome += fmt.Sprintf(", MRR %.3f", record.Report.Filtered.MRR)
			}
			c.notef("[%d/%d] %s %s", ended, total, r.Name, outcome)
		}
		done := float64(ended)
		for _, share := range running {
			done += share
		}
		bar.Describe(fmt.Sprintf("%d/%d runs, %d running", ended, total, len(running)))
		_ = bar.Set(int(done * steps)) // a bar that cannot be drawn harms no result
	}
}

func (c *console) printGrid(results *grid.Results, dir string) error {
	c.notef("wrote results.md, results.tex, results.csv and results.json in %s", dir)
	if c.JSON {
		if err := c.printJSON(results); err != nil {
			return err
		}
	} else {
		c.printCells(results.Document().Tables[0])
		if unfinished := results.Unfinished(); len(unfinished.Groups) > 0 {
			c.printf("\n")
			c.printCells(unfinished)
		}
	}
	if failed := results.States[grid.Failed]; failed > 0 {
		return fmt.Errorf("%d of %d runs failed; the same command tries them again", failed, failed+results.States[grid.Done])
	}
	return nil
}

func (c *console) printCells(t table.Table) {
	rows := [][]string{t.Header}
	for _, row := range slices.Concat(t.Groups...) {
		var texts []string
		for _, cell := range row.Cells {
			texts = append(texts, cell.String())
		}
		rows = append(rows, texts)
	}
	c.printTable(t.TextColumns, rows)
}
