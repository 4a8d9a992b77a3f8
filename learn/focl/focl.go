// Package focl learns Horn clauses, recursive ones too, from examples and background relations.
//
// It is FOCL (Pazzani and Kibler) with the ordering constraints of Cameron-Jones and Quinlan, so
// every definition terminates. Definitions are Datalog, and are judged by running them on the rule
// engine. docs/learning.md describes the method; the files follow it from the outside in:
//
//	foil, facts, refine, theory  read a task
//	targets                      decides which targets are defined from which
//	define, cover, cheapest      one target: passes of covering, and the best set of their clauses
//	grow, prune                  one clause
//	frame, gain                  one literal; relations, builtins and determinate list the candidates
//	noise                        when errors are better left unfitted
//	order, recursion             orders on constants and on recursive calls
//	write, program, judge        the clauses as a safe program, and its errors
package focl

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/kge/rules/syntax"
)

// DefaultBudget is a few seconds of search.
const DefaultBudget = 2_000_000_000

// Options adjust [Learn]. The zero value is ready to use.
type Options struct {
	// Budget is the most steps of search for each target, a step being about one look at one
	// binding. Past it, the search stops with what it has. Zero means [DefaultBudget].
	Budget int64
	// Exact fits every example that it can, even where the clauses look like noise.
	Exact bool
	// Threads run the definitions on the rule engine. Zero means all cores.
	Threads int
	// Progress, if set, is told the steps spent on a target after each clause.
	Progress func(target string, steps int64)

	unconstrained bool // lifts the order on recursive calls, for the test that shows why it is there
}

// Result is a learned program and how well it does.
type Result struct {
	Definitions []Definition // one a target, in the task's order
	program     program
}

// Definition is what was learned for one target. Its errors are those of running the whole program
// from the background alone.
type Definition struct {
	Target  string
	Clauses []syntax.Rule
	// Given says that the target stays as facts, since other targets are defined from it and it
	// could be defined only from them, or not at all.
	Given bool
	// Input names the relation of tuples to classify, if the clauses need one.
	Input string
	// Order proves that the recursion ends: each call moves one of these arguments, and leaves
	// those before it unchanged.
	Order []Descent

	Positives, MissedPositives int
	// Negatives is not an integer type because a closed world can outgrow one.
	Negatives         float64
	CoveredNegatives  int
	Tests, TestErrors int

	// Pruned says that the errors were taken for noise; [Options.Exact] fits more of them.
	Pruned bool
	// Stopped says that the budget ended the search.
	Stopped bool
}

// Exact reports whether the program derives all the target's positives and none of its negatives.
func (d Definition) Exact() bool { return d.MissedPositives == 0 && d.CoveredNegatives == 0 }

// Descent is one argument of a lexicographic order.
type Descent struct {
	Argument   int  // counted from 1
	Rises      bool // calls move it up the order, not down
	Type       string
	Discovered bool          // the type's order was not declared
	Constants  []syntax.Term // of the type, the smallest first
}

// learner holds what the searches for all targets share.
type learner struct {
	ctx     context.Context
	task    *Task
	options Options
	plans   map[string]*plan // by target
}

// Learn defines the task's targets. Where it finds no definition that fits, it returns the best
// partial one. The result is a function of the task and the options' budget alone.
func Learn(ctx context.Context, task *Task, options Options) (*Result, error) {
	if options.Budget < 0 {
		return nil, errors.New("the budget cannot be negative")
	}
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	l := &learner{ctx: ctx, task: task, options: options, plans: map[string]*plan{}}
	if err := l.learnAll(); err != nil {
		return nil, err
	}

	result := &Result{program: program{task: task}}
	for _, target := range task.targets() {
		p := l.plans[target.name]
		d := Definition{Target: target.name, Given: p.given, Stopped: p.spent > options.Budget-options.Budget/reservedShare, Positives: target.tuples.rows, Negatives: target.allNegatives()}
		if p.given {
			result.program.given = append(result.program.given, target)
		} else {
			d.Clauses, d.Input = result.program.define(target, p.definition)
			d.Order, d.Pruned = task.describeOrder(target, p.definition), p.pruned
		}
		result.Definitions = append(result.Definitions, d)
	}
	derived, err := l.run(result.program)
	if err != nil {
		return nil, err
	}
	for i, target := range task.targets() {
		if d := &result.Definitions[i]; !d.Given {
			d.judge(target, derived(target))
		}
	}
	return result, nil
}

func (t *Task) describeOrder(target *relation, d definition) []Descent {
	order, _ := lexicographicOrder(d.calls())
	descents := slices.Grow([]Descent(nil), len(order))
	for _, step := range order {
		typ := target.domains[step.argument].forCalls()
		descent := Descent{Argument: step.argument + 1, Rises: step.direction == larger, Type: typ.name, Discovered: typ.ordering == discovered}
		for _, c := range typ.members {
			descent.Constants = append(descent.Constants, t.spell(c))
		}
		descents = append(descents, descent)
	}
	return descents
}
