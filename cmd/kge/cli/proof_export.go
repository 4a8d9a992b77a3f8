package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/proof/export"
	"example.com/kge/rdf"
)

type proofExportCommand struct {
	proofInputs
	Out   string `placeholder:"FILE" help:"A .nt or .ttl file (default: N-Triples on standard output)."`
	Force bool   `help:"Replace an existing file."`
}

func (*proofExportCommand) Help() string {
	return `Writes the ontology, and the proofs with their steps, clauses, literals, pivots, errors and patterns.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof export class --out class.nt
	kge train --data class.nt --rules owl-rl --model transh --epochs 2`
}

func (c *proofExportCommand) Run(ctx context.Context, out *console) error {
	write := rdf.WriteNTriples
	switch strings.ToLower(filepath.Ext(c.Out)) {
	case "", ".nt":
	case ".ttl":
		write = rdf.WriteTurtle
	default:
		return usagef("--out must end in .nt or .ttl")
	}
	if err := refuseOverwrite(c.Out, c.Force); err != nil {
		return err
	}
	reports, err := c.check(ctx, out)
	if err != nil {
		return err
	}
	noteDefects(out, reports)
	proofs := len(reports)
	g, err := export.Graph(ctx, reports)
	if err != nil {
		return err
	}
	if c.Out == "" {
		return write(out.stdout, g)
	}
	if err := atomicfile.Write(c.Out, func(w io.Writer) error { return write(w, g) }); err != nil {
		return err
	}
	if out.JSON {
		return out.printJSON(map[string]int{"proofs": proofs, "triples": len(g.Triples)})
	}
	out.notef("wrote %d triples to %s", len(g.Triples), c.Out)
	return nil
}
