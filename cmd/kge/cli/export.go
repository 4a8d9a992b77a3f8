package cli

import (
	"context"
	"fmt"

	"github.com/alecthomas/kong"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func init() {
	commands = append(commands, kong.DynamicCommand("export", "Write a trained model's vectors for other tools.", "", &exportCommand{}))
}

type exportCommand struct {
	Folder string `arg:"" name:"run" help:"A run folder."`
	Format string `enum:"npy,tsv,word2vec" default:"npy" help:"The format: ${enum}."`
	Out    string `required:"" placeholder:"DIR" help:"The folder to write to."`
	Force  bool   `help:"Replace an earlier export."`
}

func (*exportCommand) Help() string {
	return `Writes each table with the labels of its rows: as NumPy arrays, as TSV for the TensorFlow Projector, or as word2vec text.

Example:

	kge train --epochs 20 --out my-run
	kge export my-run --format npy --out vectors`
}

func (c *exportCommand) Run(ctx context.Context, out *console) error {
	trained, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	if trained.Embedding == nil {
		return fmt.Errorf("%s holds mined rules, which have no vectors; kge rules writes the rules", c.Folder)
	}
	var paths []string
	switch text := (run.TextOptions{Replace: c.Force, Threads: out.Threads}); c.Format {
	case "tsv":
		paths, err = run.ExportProjector(ctx, c.Out, trained.Embedding, trained.Data, text)
	case "word2vec":
		paths, err = run.ExportWord2Vec(ctx, c.Out, trained.Embedding, trained.Data, text)
	default:
		paths, err = run.ExportNumPy(c.Out, trained.Embedding, &trained.Data.Splits, c.Force)
	}
	if err != nil {
		return err
	}
	for _, table := range trained.Embedding.Tables {
		if table.Height > 0 && c.Format != "npy" {
			out.notef("left out %s, since only npy holds matrices", table.Name)
		}
	}
	if out.JSON {
		return out.printJSON(map[string][]string{"files": paths})
	}
	for _, path := range paths {
		out.printf("%s\n", path)
	}
	return nil
}
