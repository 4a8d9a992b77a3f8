package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/suggest"
	"example.com/kge/proof"
	"example.com/kge/proof/draw"
)

type proofDrawCommand struct {
	proofInputs
	Out       string   `placeholder:"PATH" help:"A .svg or .dot file for one proof, or a folder for any number (default: standard output)."`
	Format    string   `enum:"svg,dot" default:"svg" help:"svg, or dot for Graphviz, where --out does not say."`
	Proof     []string `placeholder:"ID" sep:"none" help:"Draw this proof (default: all)."`
	Incorrect bool     `help:"Draw only incorrect proofs."`
	Node      string   `placeholder:"ID" help:"Draw only this node and what it is derived from."`
	Depth     uint16   `placeholder:"N" help:"Draw only so many steps back."`
	Force     bool     `help:"Replace existing files."`
}

func (*proofDrawCommand) Help() string {
	return `Premises are blue, wrong steps red, unchecked ones dashed, and clauses that are used again grey. The reasons stand below the picture.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof draw class --proof p17 --out p17.svg
	kge proof draw class --incorrect --out feedback`
}

func (c *proofDrawCommand) Run(ctx context.Context, out *console) error {
	ending := strings.ToLower(filepath.Ext(c.Out))
	toFolder := c.Out != "" && ending != ".svg" && ending != ".dot"
	switch {
	case ending == ".png" || ending == ".pdf" || ending == ".jpg":
		return usagef("kge draws SVG and DOT; write a .svg file, and convert it with a program such as rsvg-convert")
	case c.Out != "" && !toFolder:
		c.Format = ending[1:]
	}
	reports, err := c.check(ctx, out)
	if err != nil {
		return err
	}
	if reports, err = c.choose(reports); err != nil {
		return err
	}
	if len(reports) == 0 {
		out.notef("no proof is incorrect, so nothing is drawn")
		if out.JSON {
			return out.printJSON(map[string][]string{"files": {}})
		}
		return nil
	}
	if !toFolder && len(reports) > 1 {
		return usagef("there are %d proofs to draw; choose one with --proof, or name a folder with --out", len(reports))
	}
	paths := []string{c.Out}
	if toFolder {
		paths = c.pathsInFolder(reports)
	}
	if err := refuseOverwrites(c.Force, paths...); err != nil {
		return err
	}
	pictures := make([]*draw.Picture, len(reports))
	for i, r := range reports {
		if pictures[i], err = draw.New(r, draw.Options{Node: c.Node, Depth: int(c.Depth)}); err != nil {
			return err
		}
	}
	write := (*draw.Picture).WriteSVG
	if c.Format == "dot" {
		write = (*draw.Picture).WriteDOT
	}
	if c.Out == "" {
		return write(pictures[0], out.stdout)
	}
	if toFolder {
		if err := os.MkdirAll(c.Out, 0o777); err != nil {
			return err
		}
	}
	for i, picture := range pictures {
		if err := cmp.Or(ctx.Err(), atomicfile.Write(paths[i], func(w io.Writer) error { return write(picture, w) })); err != nil {
			return err
		}
	}
	if out.JSON {
		return out.printJSON(map[string][]string{"files": paths})
	}
	out.notef("drew %d of the proofs in %s", len(pictures), c.Out)
	return nil
}

func (c *proofDrawCommand) choose(reports []*proof.Report) ([]*proof.Report, error) {
	ids := make([]string, len(reports))
	for i, r := range reports {
		ids[i] = r.Proof.ID
	}
	for _, id := range c.Proof {
		if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("there is no proof %q%s", id, suggest.Hint(id, slices.Values(ids)))
		}
	}
	return slices.DeleteFunc(reports, func(r *proof.Report) bool {
		return c.Proof != nil && !slices.Contains(c.Proof, r.Proof.ID) || c.Incorrect && r.Verdict != proof.Incorrect
	}), nil
}

// pathsInFolder names a file after each proof, such that no id can lead out of the folder or,
// where letter case is ignored, onto another's file.
func (c *proofDrawCommand) pathsInFolder(reports []*proof.Report) []string {
	paths, uses := make([]string, len(reports)), map[string]int{}
	for i, r := range reports {
		name := url.QueryEscape(r.Proof.ID)
		if uses[strings.ToLower(name)]++; uses[strings.ToLower(name)] > 1 {
			name += fmt.Sprint("#", uses[strings.ToLower(name)])
		}
		paths[i] = filepath.Join(c.Out, name+"."+c.Format)
	}
	return paths
}
