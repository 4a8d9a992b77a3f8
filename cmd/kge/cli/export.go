package cli

import (
	"github.com/alecthomas/kong"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func init() {
	commands = append(commands, kong.DynamicCommand("export", "Write a trained model's vectors for other tools.", "", &exportCommand{}))
}

type exportCommand struct {
	Folder string `arg:"" name:"run" help:"A run folder."`
	Format string `enum:"npy" default:"npy" help:"The format: ${enum}."`
	Out    string `required:"" placeholder:"DIR" help:"The folder to write to."`
	Force  bool   `help:"Replace files that exist."`
}

func (*exportCommand) Help() string {
	return "Writes a NumPy array for each table, and the rows' labels as entities.txt and relations.txt.\n\nExample:\n\n\tkge export my-run --format npy --out vectors"
}

func (c *exportCommand) Run(out *console) error {
	trained, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	paths, err := run.ExportNumPy(c.Out, trained.Embedding, &trained.Data.Splits, c.Force)
	if err != nil {
		return err
	}
	if out.JSON {
		return out.printJSON(map[string][]string{"files": paths})
	}
	for _, path := range paths {
		out.printf("%s\n", path)
	}
	return nil
}
