package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/kge/graph"
	"example.com/kge/pipeline"
	"example.com/kge/predict/hops"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// modelFlags are those of kge query that bring in a trained model.
type modelFlags struct {
	With   string `placeholder:"RUN" help:"Also rank the answers that need links which this run predicts. Without files, its own graph is asked."`
	Answer string `placeholder:"VARIABLE" help:"The variable to rank (default: the one that ends the chain, or else the last to appear)."`
	Top    *int   `placeholder:"N" help:"Predicted answers to print after the known ones (default: 10)."`
	Beam   int    `placeholder:"N" help:"Values of each inner variable to predict links from (default: 16)."`
}

// runWith answers the goal with a run's model.
func (c *queryCommand) runWith(ctx context.Context, out *console) error {
	top := *cmp.Or(c.Model.Top, new(10))
	if c.Count || c.Rewritten || c.Direction != string(rules.Auto) {
		return usagef("--with ranks answers, so it cannot go with --count, --rewritten or --direction")
	} else if top < 0 || c.Model.Beam < 0 {
		return usagef("--top and --beam cannot be negative")
	}
	k, err := c.Input.readRules()
	if err != nil {
		return err
	}
	query, err := c.parse(k)
	if err != nil {
		return err
	}
	answerer, err := c.openModel(ctx, k, out)
	if err != nil {
		return err
	}

	started, bodies := time.Now(), slices.Concat(query.Branches...)
	variable := cmp.Or(c.Model.Answer, hops.AnswerVariable(bodies))
	if c.Model.Answer == "" && len(query.Columns) == 1 {
		variable = query.Columns[0]
	}
	goal, notes, err := answerer.Compile(bodies, variable, k.prefixes)
	if errors.Is(err, hops.ErrShape) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if out.noteAll(notes); c.Model.Answer == "" && len(query.Columns) > 1 {
		out.notef("ranking the values of %s; --answer chooses another variable", variable)
	}
	answers, err := answerer.Answers(ctx, goal, top)
	if err != nil {
		return err
	}
	known := 0
	for known < len(answers) && answers[known].Known {
		known++
	}
	slices.SortFunc(answers[:known], func(a, b hops.Answer) int {
		return strings.Compare(answerer.Graph.Entity(a.Entity), answerer.Graph.Entity(b.Entity))
	})
	if query.Limit != nil {
		answers = answers[:min(len(answers), *query.Limit)]
	}
	ranking := answerRanking{answerer, k.prefixes, query.Columns, answers}
	if out.JSON {
		return out.printJSON(ranking.report(variable, time.Since(started).Seconds()))
	}
	ranking.print(out)
	return nil
}

// openModel reads the run, and then the input into the run's dictionary.
func (c *queryCommand) openModel(ctx context.Context, k *knowledge, out *console) (*pipeline.Hops, error) {
	trained, err := pipeline.Open(c.Model.With)
	if err != nil {
		return nil, err
	}
	k.graph.Terms = trained.Data.Terms
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return nil, err
	}
	known := pipeline.Knowledge{Triples: k.graph.Triples, Name: strings.Join(slices.Concat(c.Input.Files, c.Input.Facts), ", "), Options: k.options}
	if len(c.Input.Rules) > 0 {
		known.Program = k.program
	}
	answerer, err := trained.Hops(ctx, known)
	out.endBar()
	if err != nil {
		return nil, err
	}
	out.noteAll(answerer.Notes)
	answerer.Beam = c.Model.Beam
	return answerer, nil
}

// answerRanking shows the answers of a goal with their chains.
type answerRanking struct {
	*pipeline.Hops
	prefixes syntax.Prefixes
	columns  []string
	answers  []hops.Answer
}

// row returns the terms that an answer gives the columns.
func (r answerRanking) row(answer hops.Answer) []graph.ID {
	row := make([]graph.ID, len(r.columns))
	for i, column := range r.columns {
		row[i] = rules.Unbound
		if entity, bound := answer.Values[column]; bound {
			row[i] = r.Graph.Entities[entity]
		}
	}
	return row
}

func (r answerRanking) print(out *console) {
	if isTerminal(os.Stdout) {
		out.printf("%s\tscore\tchain\n", strings.Join(r.columns, "\t"))
	}
	fields, readable := fieldWriter{terms: r.Graph.Terms}, r.Readable()
	for _, answer := range r.answers {
		score, steps := "known", make([]string, len(answer.Chain))
		if !answer.Known {
			score = fmt.Sprintf("%.4g", answer.Score)
		}
		for i, step := range answer.Chain {
			if steps[i] = r.prefixes.Format(readable.Step(step)); step.Score < 1 {
				steps[i] += fmt.Sprintf(" [%.4g]", step.Score)
			}
		}
		values := fields.format(r.row(answer)...)
		out.printf("%s\t%s\t%s\n", values[:len(values)-1], score, strings.Join(steps, ", "))
	}
}

type rankingReport struct {
	Columns []string       `json:"columns"`
	Ranked  string         `json:"ranked"` // the variable
	Answers []answerReport `json:"answers"`
	Seconds float64        `json:"seconds"` // after loading
}

type answerReport struct {
	Values []jsonTerm   `json:"values"`
	Known  bool         `json:"known"`
	Score  float32      `json:"score"`
	Chain  []stepReport `json:"chain"`
}

type stepReport struct {
	Text   string     `json:"text"`
	Triple []jsonTerm `json:"triple,omitzero"` // unless it is a negation
	Score  float32    `json:"score"`
}

func (r answerRanking) report(variable string, seconds float64) rankingReport {
	report, readable := rankingReport{r.columns, variable, []answerReport{}, seconds}, r.Readable()
	for _, answer := range r.answers {
		entry := answerReport{Values: jsonTerms(r.Graph.Terms, r.row(answer)...), Known: answer.Known, Score: answer.Score}
		for _, step := range answer.Chain {
			shown := stepReport{Text: r.prefixes.Format(readable.Step(step)), Score: step.Score}
			if step.Denied == nil {
				t := r.Graph.AsTerms(step.Triple)
				shown.Triple = jsonTerms(r.Graph.Terms, t.Head, t.Relation, t.Tail)
			}
			entry.Chain = append(entry.Chain, shown)
		}
		report.Answers = append(report.Answers, entry)
	}
	return report
}
