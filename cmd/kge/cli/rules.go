package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/learn/paths"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func init() {
	commands = append(commands, kong.DynamicCommand("rules", "List or export the rules of a mined run.", "", &rulesCommand{}))
}

type rulesCommand struct {
	Folder        string   `arg:"" name:"run" help:"A run of kge mine or kge blend."`
	Format        string   `placeholder:"F" help:"datalog, anyburl or tsv (default: datalog for a .dl file, tsv for any other, and without --out a table of the best 20)."`
	Out           string   `placeholder:"FILE" help:"The file to write (default: standard output)."`
	Force         bool     `help:"Replace the file in --out."`
	MinConfidence *float64 `placeholder:"X" help:"Lowest standard confidence (default: 0.9 for Datalog, which has no weights, and else 0)."`
	MinSupport    *int     `placeholder:"N" help:"Lowest support (default: 10 for Datalog, and else 0)."`
	NoConstants   bool     `help:"Leave out the rules that name an entity."`
	Top           int      `placeholder:"N" help:"Most rules to give, the best first."`
}

func (*rulesCommand) Help() string {
	return `Gives each rule with its support, and its standard and PCA confidence. Datalog works with --rules of other commands.

Example:

	kge mine --out my-rules
	kge rules my-rules --min-confidence 0.95 --out mined.dl`
}

var ruleWriters = map[string]func(io.Writer, []paths.Rule, *graph.Splits) (int, error){
	"datalog": paths.WriteDatalog, "anyburl": paths.WriteAnyBURL, "tsv": paths.WriteTable,
}

// selection settles the format, and returns what the flags choose.
func (c *rulesCommand) selection() (paths.Selection, error) {
	if c.Format == "" && c.Out != "" {
		c.Format = map[bool]string{true: "datalog", false: "tsv"}[strings.EqualFold(filepath.Ext(c.Out), ".dl")]
	}
	choice := paths.Selection{NoConstants: c.NoConstants, Most: c.Top}
	switch c.Format {
	case "":
		choice.Most = cmp.Or(c.Top, 20)
	case "datalog":
		choice.MinConfidence, choice.MinSupport = 0.9, 10
	}
	choice.MinConfidence, choice.MinSupport = *cmp.Or(c.MinConfidence, &choice.MinConfidence), *cmp.Or(c.MinSupport, &choice.MinSupport)
	switch {
	case c.Format != "" && ruleWriters[c.Format] == nil:
		return choice, usagef("--format cannot be %q; choose datalog, anyburl or tsv", c.Format)
	case !(choice.MinConfidence >= 0 && choice.MinConfidence <= 1):
		return choice, usagef("--min-confidence must be from 0 to 1")
	case c.Top < 0 || choice.MinSupport < 0:
		return choice, usagef("--top and --min-support cannot be below 0")
	}
	return choice, nil
}

func (c *rulesCommand) Run(out *console) error {
	choice, err := c.selection()
	if err != nil {
		return err
	}
	if out.JSON && c.Format != "" && c.Out == "" {
		return usagef("--json and --format both want standard output; add --out, or choose one")
	}
	if err := refuseOverwrite(c.Out, c.Force); err != nil {
		return err
	}
	r, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	if r.Mined == nil {
		return fmt.Errorf("%s holds an embedding and no rules; kge mine makes a run that has some", c.Folder)
	}
	rules := r.Mined.Rules.Select(choice)
	if c.Format == "" {
		if out.JSON {
			return out.printJSON(rulesJSON(r, rules))
		}
		out.printRules(r, rules)
		out.notef("%d of %d rules; --top shows more, and --format tsv writes them all", len(rules), r.Mined.Rules.Len())
		return nil
	}

	var written int
	write := func(w io.Writer) (err error) {
		written, err = ruleWriters[c.Format](w, rules, &r.Data.Splits)
		return err
	}
	if c.Out == "" {
		err = write(out.stdout)
	} else {
		err = atomicfile.Write(c.Out, write)
	}
	if err != nil {
		return err
	}
	out.notef("wrote %d of %d rules, with a confidence from %g and a support from %d", written, r.Mined.Rules.Len(), choice.MinConfidence, choice.MinSupport)
	if written < len(rules) {
		out.notef("left out %d that the format cannot state", len(rules)-written)
	}
	if out.JSON {
		return out.printJSON(map[string]any{"file": c.Out, "rules": written, "left_out": len(rules) - written})
	}
	return nil
}

func rulesJSON(r *pipeline.Run, rules []paths.Rule) any {
	type entry struct {
		Rule        string  `json:"rule"`
		Support     uint32  `json:"support"`
		Predictions uint32  `json:"predictions"`
		Confidence  float64 `json:"confidence"`
		PCATails    float64 `json:"pca_tails"`
		PCAHeads    float64 `json:"pca_heads"`
		Sampled     bool    `json:"sampled"`
	}
	entries := make([]entry, len(rules))
	for i, rule := range rules {
		entries[i] = entry{rule.Text(r.Data.Entity, r.Data.Relation), rule.Support, rule.Predictions, rule.Confidence(), rule.PCA(graph.TailSide), rule.PCA(graph.HeadSide), rule.Sampled}
	}
	return map[string][]entry{"rules": entries}
}

// printRules puts the rules last, because a few long ones would push the numbers off the screen.
func (c *console) printRules(r *pipeline.Run, rules []paths.Rule) {
	rows, texts := [][]string{{"support", "confidence", "PCA tails", "PCA heads"}}, []string{"rule"}
	labels := run.NewLabels(r.Data)
	for _, rule := range rules {
		support := map[bool]string{true: "~"}[rule.Sampled] + strconv.Itoa(int(rule.Support))
		rows = append(rows, []string{support, fraction(rule.Confidence()), fraction(rule.PCA(graph.TailSide)), fraction(rule.PCA(graph.HeadSide))})
		texts = append(texts, withoutControls(rule.Text(labels.Entities.Short, labels.Relations.Short)))
	}
	for i, line := range alignTable(0, rows) {
		c.printf("%s  %s\n", line, texts[i])
	}
}
