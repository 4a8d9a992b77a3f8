package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/kge/proof"
	"example.com/kge/proof/patterns"
	"example.com/kge/proof/subtree"
)

// proofMining are the flags that choose proofs and patterns.
type proofMining struct {
	Subtrees   string            `enum:",induced,embedded" default:"" placeholder:"induced|embedded" help:"Mine frequent subtrees instead of generalized steps."`
	MinSupport *patterns.Support `placeholder:"N" help:"The fewest proofs or trees that must contain a pattern, or a percentage such as 2% (default: 1 for steps, 5% and at least 2 for subtrees)."`
	MaxSize    uint16            `placeholder:"N" help:"The most nodes of a subtree."`
	AnyShape   bool              `help:"Keep proofs that are no binary trees, as provers' seldom are. Subtrees are still sought only in trees."`
}

func (m *proofMining) support(total int) patterns.Support {
	switch {
	case m.MinSupport != nil:
		return *m.MinSupport
	case m.Subtrees == "":
		return patterns.Support{}
	case total < 40:
		return patterns.Support{Amount: 2}
	}
	return patterns.Support{Amount: 5, Percent: true}
}

func (m *proofMining) options(out *console) patterns.Options {
	kind := cmp.Or(patterns.Kind(m.Subtrees), patterns.Step)
	return patterns.Options{Kinds: []patterns.Kind{kind}, MaxSize: int(m.MaxSize), Threads: out.Threads}
}

func (m *proofMining) preprocess(out *console, reports []*proof.Report) (patterns.Selection, error) {
	noteDefects(out, reports)
	s := patterns.Select(reports, m.AnyShape)
	out.notef("proofs: %d read, %d without defects, %d connected, %d binary trees; %d kept", s.Proofs, s.Whole, s.Connected, s.Trees, len(s.Kept))
	if len(s.Kept) == 0 {
		return s, errors.New("no proof is left; --any-shape keeps those that are no binary trees")
	}
	return s, nil
}

type proofPatternsCommand struct {
	proofInputs
	proofMining
	Count bool `help:"Print only the number of patterns."`
}

func (*proofPatternsCommand) Help() string {
	return `Of proofs, keeps the binary trees, and prints each pattern with the number of proofs that contain it and of those that are incorrect.
Of trees in Zaki's format, prints each subtree's encoding and support.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof patterns class --min-support 2%

With files of your own:

	kge proof patterns trees.asc --subtrees embedded --min-support 2 --count`
}

func (c *proofPatternsCommand) Run(ctx context.Context, out *console) error {
	collection, err := c.load(ctx, out)
	if err != nil {
		return err
	}
	if len(collection.Trees) > 0 && len(collection.Proofs) == 0 {
		return c.mineTrees(ctx, out, collection.Trees)
	}
	reports, err := checkCollection(ctx, collection)
	if err != nil {
		return err
	}
	selection, err := c.preprocess(out, reports)
	if err != nil {
		return err
	}
	kept := selection.Kept
	options := c.options(out)
	if options.MinSupport = c.support(len(kept)).Of(len(kept)); c.Subtrees == "" {
		options.Kinds = append(options.Kinds, patterns.Change)
	}
	found, err := patterns.Mine(ctx, kept, options)
	if err != nil || c.Count {
		return printPatternCount(out, len(found), err)
	}
	type row struct {
		Kind      patterns.Kind `json:"kind"`
		Pattern   string        `json:"pattern"`
		Support   int           `json:"support"`
		Incorrect int           `json:"incorrect"`
	}
	rows := make([]row, len(found))
	for i, p := range found {
		rows[i] = row{Kind: p.Kind, Pattern: p.Text, Support: len(p.Proofs)}
		for _, k := range p.Proofs {
			if kept[k].Verdict == proof.Incorrect {
				rows[i].Incorrect++
			}
		}
	}
	if out.JSON {
		return out.printJSON(struct {
			Preprocessing patterns.Selection `json:"preprocessing"`
			Patterns      []row              `json:"patterns"`
		}{selection, rows})
	}
	out.printf("kind\tsupport\tincorrect\tpattern\n")
	for _, r := range rows {
		out.printf("%s\t%d\t%d\t%s\n", r.Kind, r.Support, r.Incorrect, printable(r.Pattern))
	}
	return nil
}

func printPatternCount(out *console, count int, err error) error {
	switch {
	case err != nil:
		return err
	case out.JSON:
		return out.printJSON(map[string]int{"count": count})
	}
	out.printf("%d\n", count)
	return nil
}

func (c *proofPatternsCommand) mineTrees(ctx context.Context, out *console, trees []subtree.Tree) error {
	if c.Subtrees == "" {
		return usagef("for trees in Zaki's format, choose --subtrees induced or --subtrees embedded")
	}
	options := subtree.Options{Embedded: c.Subtrees == "embedded", MinSupport: c.support(len(trees)).Of(len(trees)),
		MaxSize: int(c.MaxSize), Threads: out.Threads}
	if c.Count {
		count, err := subtree.Count(ctx, trees, options)
		return printPatternCount(out, count, err)
	}
	found, err := subtree.Mine(ctx, trees, options)
	if err != nil {
		return err
	}
	type row struct {
		Pattern string `json:"pattern"`
		Support int    `json:"support"`
	}
	rows := make([]row, len(found))
	for i, p := range found {
		rows[i] = row{p.Tree.String(), p.Support}
	}
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.Pattern, b.Pattern) })
	if out.JSON {
		return out.printJSON(map[string][]row{"patterns": rows})
	}
	for _, r := range rows {
		out.printf("%s\t%d\n", r.Pattern, r.Support)
	}
	return nil
}
