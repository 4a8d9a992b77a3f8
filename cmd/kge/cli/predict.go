package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
	"example.com/kge/predict"
	"example.com/kge/rules"
)

func init() {
	commands = append(commands, kong.DynamicCommand("predict", "Complete or score triples with a trained model, or find new facts.", "", &predictCommand{}))
}

type predictCommand struct {
	Folder  string   `arg:"" name:"run" help:"A run folder."`
	Pattern []string `arg:"" optional:"" name:"head relation tail" help:"Labels or names, with ? for what is asked."`
	Triples string   `placeholder:"FILE" help:"Score the triples of a table or an RDF file instead."`
	Near    string   `placeholder:"ENTITY" help:"List the entities with the nearest vectors instead."`

	Top     int    `default:"10" placeholder:"N" help:"Most answers (default: ${default})."`
	All     bool   `help:"Mark the answers that are known, entailed or inconsistent, instead of leaving them out."`
	Reasons int    `default:"1" placeholder:"N" help:"Most rules to show for each answer of a mined or blended run (default: ${default})."`
	Out     string `placeholder:"FILE" help:"Write the new facts to a .nt, .ttl or .tsv file."`
	Force   bool   `help:"Replace that file."`

	Schema      []string `group:"Reasoning" placeholder:"FILE" sep:"none" help:"An ontology that the run was not trained with; may be repeated."`
	Rules       []string `group:"Reasoning" placeholder:"R" sep:"none" help:"rdfs, owl-rl or a .dl file; may be repeated (default: the run's, and owl-rl if there are axioms)."`
	NoReasoning bool     `group:"Reasoning" help:"Run no rules."`
	MaxFacts    int      `group:"Reasoning" placeholder:"N" help:"Stop rules that derive more facts than this."`
	datasets.ReadOptions
}

func (*predictCommand) Help() string {
	return `One ? ranks heads, relations or tails, and none scores the triple. With ? for both head and tail, it finds the likeliest new facts of a relation, or of all. Quote the ? if your shell expands it.

Example:

	kge train --epochs 20 --out my-run
	kge predict my-run person1 knows "?"
	kge predict my-run "?" "?" "?" --top 100 --out new.nt`
}

const asked = "?"

func (c *predictCommand) check() error {
	tasks := slices.DeleteFunc([]bool{len(c.Pattern) > 0, c.Triples != "", c.Near != ""}, func(given bool) bool { return !given })
	switch {
	case len(tasks) != 1:
		return usagef("give either HEAD RELATION TAIL, with ? for what is asked, or --triples FILE, or --near ENTITY")
	case len(c.Pattern) > 0 && len(c.Pattern) != 3:
		return usagef(`expected HEAD RELATION TAIL, but got %q; put a name with spaces in quotes, and the "?" too`, c.Pattern)
	case len(c.Pattern) == 3 && c.Pattern[1] == asked && (c.Pattern[0] == asked) != (c.Pattern[2] == asked):
		return usagef("a relation and one end cannot both be asked for; name one of them")
	case len(c.Pattern) == 3 && c.Pattern[0] == asked && c.Pattern[2] == asked && c.All:
		return usagef("with ? for both head and tail, only new facts are found; leave --all out")
	case c.Top < 1 || c.Reasons < 0 || c.MaxFacts < 0:
		return usagef("--top must be at least 1, and --reasons and --max-facts at least 0")
	case c.NoReasoning && len(c.Schema)+len(c.Rules) > 0:
		return usagef("--no-reasoning leaves no use for --schema and --rules; choose one or the other")
	case c.Out != "" && c.Near != "":
		return usagef("--out writes facts, and --near finds none; redirect the output instead")
	case c.Out != "" && datasets.FormatOfOutput(c.Out) == "":
		return usagef("--out %s must end in .nt, .ttl or .tsv", c.Out)
	}
	if err := c.ReadOptions.Check(); err != nil {
		return usageError{err}
	}
	return refuseOverwrite(c.Out, c.Force)
}

func (c *predictCommand) Run(ctx context.Context, out *console) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	defer func() {
		if _, foreign := errors.AsType[predict.ForeignError](err); foreign {
			err = fmt.Errorf("%s does not belong to this data: %w", c.Folder, err)
		}
	}()
	trained, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	options, err := c.options(trained, out)
	if err != nil {
		return err
	}
	p, err := predict.NewPredictor(ctx, trained.Manifest.Kind, trained.Model(), trained.Data, options)
	if err != nil {
		return err
	}
	if c.Near != "" {
		return c.listNeighbours(trained, p, out)
	}
	listing := &predictionList{Predictor: p, reasons: c.Reasons, parts: [3]bool{true, true, true}, marked: true}
	if c.Triples != "" {
		err = c.scoreFile(ctx, listing, out)
	} else {
		err = c.complete(ctx, listing)
	}
	if out.endBar(); err != nil {
		return err
	}
	listing.noteLeftOut(out)
	if c.Out != "" {
		return c.write(p.Graph(listing.Predictions), out)
	}
	return listing.print(out)
}

func (c *predictCommand) options(trained *pipeline.Run, out *console) (o predict.Options, err error) {
	o = predict.Options{Schema: c.Schema, MaxFacts: c.MaxFacts, Threads: out.Threads, Note: func(note string) { out.notef("%s", note) }}
	o.Progress = out.progress("searching")
	switch {
	case c.NoReasoning || c.Near != "":
		o.Schema = nil
	case len(c.Rules) > 0:
		o.Rules, err = rules.ReadSets(c.Rules...)
	default:
		var lost error
		o.Ontology = true
		if o.Rules, lost = trained.RuleSets(); lost != nil {
			out.notef("%v; so only what followed from train counts as entailed by them", lost)
		}
	}
	return o, err
}

// complete answers the pattern.
func (c *predictCommand) complete(ctx context.Context, l *predictionList) (err error) {
	var rows [3]graph.ID
	var open [3]bool
	for i, text := range c.Pattern {
		if open[i] = text == asked; !open[i] {
			if rows[i], err = l.lexicon(i).Find(text); err != nil {
				if !slices.Contains(c.Pattern, asked) && len([]rune(text)) == 1 {
					err = fmt.Errorf(`%w (if your shell made this of a ?, put that in quotes)`, err)
				}
				return err
			}
		}
	}
	head, relation, tail, want := rows[0], rows[1], rows[2], predict.Want{Top: c.Top, All: c.All}
	if open != [3]bool{} {
		l.parts, l.marked = open, c.All
	}
	switch {
	case open[0] && open[2] && open[1]:
		l.Answers, err = l.Discover(ctx, c.Top)
	case open[0] && open[2]:
		l.Answers, err = l.Discover(ctx, c.Top, relation)
	case open[0]:
		l.side = graph.HeadSide
		l.Answers, err = l.Entities(ctx, graph.HeadSide, tail, relation, want)
	case open[2]:
		l.Answers, err = l.Entities(ctx, graph.TailSide, head, relation, want)
	case open[1]:
		l.Answers, err = l.Relations(ctx, head, tail, want)
	default:
		l.Predictions, err = l.Score(ctx, []graph.Triple{{Head: head, Relation: relation, Tail: tail}})
	}
	return err
}

func (c *predictCommand) scoreFile(ctx context.Context, l *predictionList, out *console) error {
	l.given, c.ReadOptions.Threads = graph.New(), out.Threads
	notes, err := datasets.Read(ctx, l.given, []string{c.Triples}, c.ReadOptions)
	if out.noteAll(notes); err != nil {
		return err
	}
	l.Predictions, err = l.ScoreGraph(ctx, l.given)
	return err
}

func (c *predictCommand) write(g *graph.Graph, out *console) error {
	err := atomicfile.Write(c.Out, func(w io.Writer) error {
		notes, err := datasets.WriteGraph(w, g, datasets.FormatOfOutput(c.Out))
		out.noteAll(notes)
		return err
	})
	if err != nil {
		return err
	}
	if out.notef("wrote %d new facts to %s", len(g.Triples), c.Out); out.JSON {
		return out.printJSON(struct {
			File  string `json:"file"`
			Facts int    `json:"facts"`
		}{c.Out, len(g.Triples)})
	}
	return nil
}

func (c *predictCommand) listNeighbours(trained *pipeline.Run, p *predict.Predictor, out *console) error {
	if trained.Embedding == nil {
		return fmt.Errorf("%s holds mined rules, which have no vectors; --near needs a run of kge train or kge blend", c.Folder)
	}
	entity, err := p.Labels.Entities.Find(c.Near)
	if err != nil {
		return err
	}
	nearest, err := p.Neighbours(trained.Embedding, entity, c.Top)
	if err != nil {
		return err
	}
	type entry struct {
		Entity named   `json:"entity"`
		Cosine float32 `json:"cosine"`
	}
	entries, rows := []entry{}, [][]string{}
	for _, n := range nearest {
		e := entry{nameOf(p.Labels.Entities, n.Entity), n.Cosine}
		entries, rows = append(entries, e), append(rows, []string{scoreText(e.Cosine), e.Entity.Label, e.Entity.Name})
	}
	if out.JSON {
		return out.printJSON(map[string][]entry{"neighbours": entries})
	}
	out.printRows([]string{"cosine", "entity", "name"}, rows, nil)
	return nil
}
