package focl

import (
	"context"

	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// model is what a run of the rule engine has derived. Its terms are not the task's.
type model struct {
	closure   *rules.Closure
	terms     *graph.Dict
	task      *Task
	constants []constant // by term; absent until it is first met
}

// materialize runs rules over some of the task's relations.
func (t *Task) materialize(ctx context.Context, clauses []syntax.Rule, facts []*relation, threads int) (*model, error) {
	program, err := rules.FromRules(clauses...)
	if err != nil {
		return nil, err
	}
	g, options := graph.New(), rules.Options{Threads: threads}
	terms := make([]graph.ID, t.constants.Len()) // each plus one
	for _, r := range facts {
		tuples := make([]graph.ID, r.tuples.rows*r.arity())
		for p, column := range r.tuples.columns {
			for row, c := range column {
				if terms[c] == 0 {
					terms[c] = g.Terms.Intern(t.constants.Kind(c), t.constants.Text(c)) + 1
				}
				tuples[row*r.arity()+p] = terms[c] - 1
			}
		}
		options.Facts = append(options.Facts, rules.Relation{Predicate: r.name, Arity: r.arity(), Tuples: tuples, Source: "the task"})
	}
	return t.run(ctx, program, g, options)
}

func (t *Task) run(ctx context.Context, program *rules.Program, g *graph.Graph, options rules.Options) (*model, error) {
	closure, err := rules.Materialize(ctx, program, g, options)
	if err != nil {
		return nil, err
	}
	return &model{closure, g.Terms, t, make([]constant, g.Terms.Len())}, nil
}

// tuples returns the facts of a predicate.
func (m *model) tuples(predicate string, arity int) table {
	t := newTable(arity)
	for tuple := range m.closure.Tuples(predicate) {
		m.add(&t, tuple...)
	}
	return t
}

func (m *model) add(t *table, tuple ...graph.ID) {
	for p, id := range tuple {
		if m.constants[id] == absent {
			m.constants[id] = m.task.intern(syntax.Constant(m.terms, id))
		}
		t.columns[p] = append(t.columns[p], m.constants[id])
	}
	t.rows++
}
