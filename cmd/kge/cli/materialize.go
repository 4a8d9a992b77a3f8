package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
	"github.com/alecthomas/kong"
)

func init() {
	commands = append(commands, kong.DynamicCommand("materialize", "Derive all that follows from rules.", "", &materializeCommand{}))
}

type materializeCommand struct {
	Input    reasoningInput `embed:""`
	Out      string         `placeholder:"FILE" help:"Write here instead of to standard output."`
	Force    bool           `help:"Replace the output file if it exists."`
	Format   string         `enum:"auto,ntriples,tsv,datalog" default:"auto" placeholder:"F" help:"ntriples, tsv or datalog (default: by the name of the output, else like the input)."`
	Count    bool           `help:"Print only the number of facts."`
	OnlyNew  bool           `help:"Leave out the input."`
	NoExpand bool           `help:"State facts only about one of the names that are owl:sameAs each other, and link the others to it."`
}

func (*materializeCommand) Help() string {
	return `Writes the input and all that follows from it. An inconsistency is reported with its causes, and gives exit status 1.

Example:

	echo 'friend(joe, bo). friend(bo, ann). fof(X, Z) :- friend(X, Y), friend(Y, Z).' > friends.dl
	kge materialize friends.dl

With files of your own:

	kge materialize ontology.owl data.ttl --rules owl-rl --out closure.nt
	kge materialize --facts edges/ --rules paths.dl --count`
}

// examplesShown is how many cases of each inconsistency are explained.
const examplesShown = 3

func (c *materializeCommand) Run(ctx context.Context, out *console) error {
	if err := c.checkOutput(); err != nil {
		return err
	}
	k, err := c.Input.loadRules()
	if err != nil {
		return err
	}
	if len(c.Input.Rules) == 0 {
		return usagef("name the rules with --rules: %s or a .dl file", strings.Join(rules.SetNames(), ", "))
	}
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return err
	}
	closure, err := rules.Materialize(ctx, k.program, k.graph, k.options)
	if err != nil {
		return err
	}
	out.endBar()
	inconsistencies, err := closure.Inconsistencies(ctx, examplesShown)
	if err != nil {
		return err
	}
	out.noteAll(closure.Notes)

	facts := c.choose(k, closure, out)
	switch {
	case c.Out != "":
		err = atomicfile.Write(c.Out, func(w io.Writer) error { return facts.write(ctx, w) })
	case !c.Count && !out.JSON:
		err = facts.write(ctx, out.stdout)
	}
	if err != nil {
		return err
	}
	if out.JSON {
		err = out.printJSON(materializeReport{facts.count(), append([]string{}, closure.Notes...), reportInconsistencies(k, inconsistencies)})
	} else {
		if c.Count {
			out.printf("%d\n", facts.count())
		}
		printInconsistencies(reportInconsistencies(k, inconsistencies))
	}
	if err == nil && len(inconsistencies) > 0 {
		return errCheckFailed
	}
	return err
}

// checkOutput settles what the name of the output says about it, before any work is done.
func (c *materializeCommand) checkOutput() error {
	if c.Out == "-" {
		c.Out = ""
	}
	switch extension := strings.ToLower(filepath.Ext(c.Out)); {
	case c.Format != "auto":
	case slices.Contains([]string{".csv", ".json", ".jsonld", ".owl", ".rdf", ".xml"}, extension):
		return usagef("materialize writes no %s files; end the name in .nt, .ttl, .tsv or .dl, or give --format", extension)
	default:
		c.Format = cmp.Or(map[string]string{".nt": "ntriples", ".ttl": "ntriples", ".tsv": "tsv", ".dl": "datalog"}[extension], "auto")
	}
	return cmp.Or(refuseCompressedName(c.Out), refuseOverwrite(c.Out, c.Force))
}

// closureOutput is the facts that the command writes or counts.
type closureOutput struct {
	*knowledge
	closure    *rules.Closure
	view       rules.View
	format     string
	predicates []string // the plain ones that the format can hold
}

// choose settles the format, and says what it cannot hold.
func (c *materializeCommand) choose(k *knowledge, closure *rules.Closure, out *console) *closureOutput {
	o := &closureOutput{k, closure, rules.View{Expand: !c.NoExpand, Links: true, OnlyNew: c.OnlyNew}, c.Format, nil}
	allBinary := true
	for predicate, arity := range closure.Predicates() {
		if closure.CountTuples(predicate, o.view) > 0 {
			o.predicates, allBinary = append(o.predicates, predicate), allBinary && arity == 2
		}
	}
	if o.format == "auto" {
		switch triples := k.graph.Triples; {
		case len(triples) == 0 && (len(o.predicates) > 0 || len(c.Input.Files) == 0):
			o.format = "datalog"
		case !slices.ContainsFunc(triples, func(t graph.Triple) bool { return !rdf.IsIRI(k.graph.Terms.Text(t.Relation)) }):
			o.format = "ntriples"
		case allBinary:
			o.format = "tsv"
		default:
			o.format = "datalog"
		}
	}
	var left []string
	for predicate, arity := range closure.Predicates() {
		if at := slices.Index(o.predicates, predicate); at >= 0 && (o.format == "ntriples" || o.format == "tsv" && arity != 2) {
			o.predicates, left = slices.Delete(o.predicates, at, at+1), append(left, predicate)
		}
	}
	if len(left) > 0 {
		out.notef("left out, as they are not triples: the facts of %s; --format datalog writes them", strings.Join(left, ", "))
	}
	return o
}

func (o *closureOutput) count() int {
	count := o.closure.CountTriples(o.view)
	for _, predicate := range o.predicates {
		count += o.closure.CountTuples(predicate, o.view)
	}
	return count
}

func (o *closureOutput) write(ctx context.Context, w io.Writer) error {
	terms := o.graph.Terms
	fields, triples := fieldWriter{terms: terms}, rdf.NewWriter(w, terms)
	var line []byte
	writeFact := func(predicate string, tuple ...graph.ID) error {
		line = syntax.AppendFact(line[:0], predicate, terms, tuple)
		_, err := w.Write(append(line, '\n'))
		return err
	}
	writeTriple := triples.Write
	switch o.format {
	case "tsv":
		writeTriple = func(t graph.Triple) error {
			_, err := w.Write(fields.format(t.Head, t.Relation, t.Tail))
			return err
		}
		writeFact = func(predicate string, tuple ...graph.ID) error {
			return writeTriple(graph.Triple{Head: tuple[0], Relation: terms.Intern(graph.Name, predicate), Tail: tuple[1]})
		}
	case "datalog":
		writeTriple = func(t graph.Triple) error { return writeFact(terms.Text(t.Relation), t.Head, t.Tail) }
	}
	written := 0
	interrupted := func() bool { written++; return written%(1<<16) == 0 && ctx.Err() != nil }
	for t := range o.closure.TriplesIn(o.view) {
		if err := writeTriple(t); err != nil || interrupted() {
			return cmp.Or(err, ctx.Err())
		}
	}
	for _, predicate := range o.predicates {
		for tuple := range o.closure.TuplesIn(predicate, o.view) {
			if err := writeFact(predicate, tuple...); err != nil || interrupted() {
				return cmp.Or(err, ctx.Err())
			}
		}
	}
	return triples.Flush()
}

type materializeReport struct {
	Count           int                   `json:"count"`
	Notes           []string              `json:"notes"`
	Inconsistencies []inconsistencyReport `json:"inconsistencies"`
}

type inconsistencyReport struct {
	Rule     string        `json:"rule"`
	Count    int           `json:"count"`
	Examples []clashReport `json:"examples"`
}

// clashReport is the facts that cannot hold together, and the input that they follow from.
type clashReport struct {
	Facts  []string `json:"facts"`
	Causes []string `json:"causes"`
}

func reportInconsistencies(k *knowledge, inconsistencies []rules.Inconsistency) []inconsistencyReport {
	reports := []inconsistencyReport{}
	for _, inconsistency := range inconsistencies {
		report := inconsistencyReport{inconsistency.RuleName(), inconsistency.Count, []clashReport{}}
		for _, x := range inconsistency.Examples {
			clash := clashReport{Causes: formatAll(k.prefixes, x.Inputs())}
			for _, step := range x.Facts {
				clash.Facts = append(clash.Facts, k.prefixes.Format(step.Fact))
			}
			clash.Facts = append(clash.Facts, formatAll(k.prefixes, x.Conditions)...)
			report.Examples = append(report.Examples, clash)
		}
		reports = append(reports, report)
	}
	return reports
}

// printInconsistencies writes to standard error even with --quiet, as it is why the command fails.
func printInconsistencies(reports []inconsistencyReport) {
	for _, report := range reports {
		fmt.Fprintf(os.Stderr, "inconsistent: %s is broken %s\n", report.Rule, times(report.Count))
		for _, clash := range report.Examples {
			fmt.Fprintf(os.Stderr, "  these cannot all hold:\n    %s\n", listed(clash.Facts))
			if !slices.Equal(clash.Facts, clash.Causes) && len(clash.Causes) > 0 {
				fmt.Fprintf(os.Stderr, "  they follow from the input:\n    %s\n", listed(clash.Causes))
			}
		}
	}
}

// listed puts facts on indented lines. Of very many, as a long RDF list brings, it leaves out the middle.
func listed(facts []string) string {
	const end = 15
	if hidden := len(facts) - 2*end; hidden > 1 {
		facts = slices.Concat(facts[:end], []string{fmt.Sprintf("… %d more, which --json lists", hidden)}, facts[len(facts)-end:])
	}
	return strings.Join(facts, "\n    ")
}
