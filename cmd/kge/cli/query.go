package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/rules/sparql"
	"example.com/kge/rules/syntax"
)

func init() {
	commands = append(commands, kong.DynamicCommand("query", "Answer a goal or a SPARQL query, under rules or with a trained model.", "", &queryCommand{}))
}

type queryCommand struct {
	Input     reasoningInput `embed:""`
	Goal      string         `xor:"query" required:"" placeholder:"GOAL" help:"What to ask, written like the body of a rule."`
	Sparql    string         `xor:"query" required:"" placeholder:"FILE" help:"File with a SELECT or ASK query."`
	Count     bool           `help:"Print only the number of answers."`
	Direction string         `enum:"auto,forward,backward" default:"auto" placeholder:"D" help:"forward materializes everything first, and backward derives only what the goal needs (default: auto)."`
	Rewritten bool           `help:"Print the rules that answer the goal backward, instead of the answers."`
	NoExpand  bool           `help:"Answer with only one of the names that are owl:sameAs each other."`
	Model     modelFlags     `embed:""`
}

func (*queryCommand) Help() string {
	return `Prints one answer a line, with tabs between the values of the variables. A goal without variables gives true or false.
With a run, each line also has a score and the chain of known and predicted links behind it.

Example:

	echo 'friend(joe, bo). friend(bo, ann). fof(X, Z) :- friend(X, Y), friend(Y, Z).' > friends.dl
	kge query friends.dl --goal 'fof(X, ann), not friend(X, ann)'
	kge train --epochs 20 --out my-run
	kge query --with my-run --goal 'worksFor(person1, Y), basedIn(Y, X)'

With files of your own:

	kge query ontology.owl data.ttl --rules owl-rl --sparql students.rq --count`
}

func (c *queryCommand) parse(k *knowledge) (*rules.Query, error) {
	if c.Sparql == "" {
		return parseGoal(c.Goal, k)
	}
	text, err := rules.ReadText(c.Sparql)
	if err != nil {
		return nil, err
	}
	return sparql.Parse(c.Sparql, text, k.prefixes)
}

func parseGoal(goal string, k *knowledge) (*rules.Query, error) {
	query, err := rules.ParseGoal(goal, k.prefixes)
	if err != nil {
		return nil, usageError{err}
	}
	return query, nil
}

func (c *queryCommand) Run(ctx context.Context, out *console) error {
	if c.Model.With != "" {
		return c.runWith(ctx, out)
	} else if c.Model != (modelFlags{}) {
		return usagef("--answer, --top and --beam need --with RUN")
	}
	options := rules.QueryOptions{Direction: rules.Direction(c.Direction), Representatives: c.NoExpand}
	if c.Rewritten {
		if options.Direction == rules.Forward {
			return usagef("--rewritten shows how a goal is answered backward, so it cannot go with --direction forward")
		}
		options.Direction = rules.Backward
	}
	k, err := c.Input.loadRules()
	if err != nil {
		return err
	}
	query, err := c.parse(k)
	if err != nil {
		return err
	}
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return err
	}
	var loaded time.Time
	options.Options, options.Loaded = k.options, func() { loaded = time.Now() }
	answers, err := rules.Ask(ctx, k.program, k.graph, query, options)
	if err != nil {
		return err
	}
	seconds := time.Since(loaded).Seconds()
	out.endBar()
	out.noteAll(answers.Notes)

	fields := fieldWriter{terms: k.graph.Terms}
	switch {
	case out.JSON:
		return out.printJSON(c.report(k, answers, seconds))
	case c.Rewritten:
		for _, rule := range answers.Rewritten() {
			out.printf("%s\n", k.prefixes.Format(rule))
		}
	case c.Count:
		out.printf("%d\n", answers.Count())
	case len(answers.Columns) == 0:
		out.printf("%t\n", answers.Count() > 0)
	default:
		if isTerminal(os.Stdout) {
			out.printf("%s\n", strings.Join(answers.Columns, "\t"))
		}
		for row := range answers.Rows() {
			if _, err := out.stdout.Write(fields.format(row...)); err != nil {
				return err
			}
		}
	}
	return nil
}

type queryReport struct {
	Columns   []string        `json:"columns"`
	Count     int             `json:"count"`
	Answers   [][]jsonTerm    `json:"answers,omitzero"`
	Rewritten []string        `json:"rewritten,omitzero"`
	Direction rules.Direction `json:"direction"`
	Derived   int             `json:"derived"`
	Seconds   float64         `json:"seconds"` // after loading
}

// jsonTerm is a number as a number, an unbound column as null, and any other term as the text of its field.
type jsonTerm struct {
	terms *graph.Dict
	id    graph.ID
}

func jsonTerms(terms *graph.Dict, ids ...graph.ID) []jsonTerm {
	row := make([]jsonTerm, len(ids))
	for i, id := range ids {
		row[i] = jsonTerm{terms, id}
	}
	return row
}

func (t jsonTerm) MarshalJSON() ([]byte, error) {
	if t.id == rules.Unbound {
		return []byte("null"), nil
	}
	if t.terms.Kind(t.id) != graph.Literal {
		return json.Marshal(t.terms.Text(t.id))
	}
	field := (&fieldWriter{terms: t.terms}).appendField(nil, t.id)
	if _, isNumber := syntax.Numeral(t.terms.Text(t.id)); isNumber && json.Valid(field) {
		return field, nil
	}
	return json.Marshal(string(field))
}

func (c *queryCommand) report(k *knowledge, answers *rules.Answers, seconds float64) queryReport {
	report := queryReport{
		Columns: append([]string{}, answers.Columns...), Count: answers.Count(),
		Direction: answers.Direction, Derived: answers.Derived, Seconds: seconds,
	}
	if c.Rewritten {
		report.Rewritten = formatAll(k.prefixes, answers.Rewritten())
	} else if !c.Count {
		report.Answers = make([][]jsonTerm, 0, report.Count)
		for row := range answers.Rows() {
			report.Answers = append(report.Answers, jsonTerms(k.graph.Terms, row...))
		}
	}
	return report
}
