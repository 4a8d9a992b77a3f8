package cli

import (
	"context"
	"os"
	"path/filepath"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/proof/simulate"
)

type proofSimulateCommand struct {
	Out    string `required:"" placeholder:"DIR" help:"The folder for nodes.csv, edges.csv, questions.csv and planted.csv."`
	Proofs int    `default:"1795" help:"The size of the class."`
	Seed   uint64 `default:"1" help:"The same seed gives the same class."`
	Force  bool   `help:"Replace existing files."`
}

func (*proofSimulateCommand) Help() string {
	return `The class has the size and the error rate of Vaculík's study, whose proofs are not public.
It is synthetic: results on it say nothing about students, and do not reproduce the study's.

Example:

	kge proof simulate --out class`
}

func (c *proofSimulateCommand) Run(_ context.Context, out *console) error {
	const most = 100_000
	if c.Proofs < 1 || c.Proofs > most {
		return usagef("--proofs must be from 1 to %d", most)
	}
	class := simulate.New(c.Proofs, c.Seed)
	files := class.Files()
	paths, outputs := make([]string, len(files)), make([]atomicfile.File, len(files))
	for i, file := range files {
		paths[i] = filepath.Join(c.Out, file.Name)
		outputs[i] = atomicfile.File{Path: paths[i], Fill: file.Write}
	}
	if err := refuseOverwrites(c.Force, paths...); err != nil {
		return err
	}
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return err
	}
	if err := atomicfile.WriteAll(outputs...); err != nil {
		return err
	}
	wrong := 0
	for _, planted := range class.Planted() {
		if planted != 0 {
			wrong++
		}
	}
	if out.JSON {
		return out.printJSON(struct {
			Synthetic bool     `json:"synthetic"`
			Proofs    int      `json:"proofs"`
			Incorrect int      `json:"incorrect"`
			Files     []string `json:"files"`
		}{true, c.Proofs, wrong, paths})
	}
	out.printf("Wrote %d synthetic proofs to %s, %d with planted errors.\n", c.Proofs, c.Out, wrong)
	out.printf("Results on them say nothing about students, and do not reproduce the study's 96.9%%.\n")
	return nil
}
