package rules

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// Query asks for the values of some variables under which a body holds.
type Query struct {
	// Columns are the variables of an answer. Without any, the one possible answer is empty, and means yes.
	Columns []string
	// Branches are alternatives. A column that a branch does not bind is [Unbound] in its answers.
	Branches []Branch
	// Repeats gives an answer once for each branch and each way to bind its other variables, as SPARQL does.
	Repeats bool
	// Limit, if not nil, keeps only the first so many answers.
	Limit *int
	// Position is what messages call the query.
	syntax.Position
}

// Branch holds if any of its bodies does. They all bind the same variables.
type Branch [][]syntax.Literal

// Unbound stands in an answer for a column without a value.
const Unbound graph.ID = math.MaxUint32

// ParseGoal returns the query of a goal such as "friend(X, Y), not rich(Y)", in which semicolons separate
// alternatives. Its columns are its variables in the order in which they first appear.
func ParseGoal(text string, prefixes syntax.Prefixes) (*Query, error) {
	bodies, err := syntax.ParseGoal(text, prefixes)
	if err != nil {
		return nil, err
	}
	q := &Query{Columns: syntax.Variables(slices.Concat(bodies...)), Position: syntax.Position{File: "goal"}}
	for _, body := range bodies {
		q.Branches = append(q.Branches, Branch{body})
	}
	return q, nil
}

const (
	answerPredicate = syntax.KGE + "answer"
	unboundName     = syntax.KGE + "unbound"
)

// rules returns rules that derive the answers, and their predicates.
func (q *Query) rules() (sources []engine.Source, predicates []string) {
	for i, branch := range q.Branches {
		head := &syntax.Atom{Predicate: answerPredicate}
		variables := syntax.Variables(branch[0])
		for _, column := range q.Columns {
			if slices.Contains(variables, column) {
				head.Args = append(head.Args, syntax.Variable(column))
			} else {
				head.Args = append(head.Args, syntax.Name(unboundName))
			}
		}
		if q.Repeats {
			head.Predicate += strconv.Itoa(i + 1)
			for _, name := range variables {
				if !slices.Contains(q.Columns, name) {
					head.Args = append(head.Args, syntax.Variable(name))
				}
			}
		}
		for _, body := range branch {
			sources = append(sources, engine.Source{Rule: &syntax.Rule{Head: head, Body: body, Position: q.Position}, Goal: true})
		}
		predicates = append(predicates, head.Predicate)
	}
	return sources, slices.Compact(predicates)
}

// Direction is how a query is answered. The answers are the same either way.
type Direction string

const (
	// Auto works backward, unless the order of the program's negations can only be found going forward.
	// Rules to which the goal passes no values then run as they would forward, but only those that it needs.
	Auto Direction = "auto"
	// Forward materializes everything first.
	Forward Direction = "forward"
	// Backward is [Auto], but an error where that would go forward.
	Backward Direction = "backward"
)

// QueryOptions are the settings of [Ask].
type QueryOptions struct {
	Options
	// Direction is [Auto] if empty.
	Direction Direction
	// Representatives answers with one of each group of terms that are owl:sameAs each other, instead of all.
	Representatives bool
	// Loaded, if set, is called once the input is stored, before any rule runs.
	Loaded func()
}

// Answers is the result of a query.
type Answers struct {
	Columns []string
	// Direction is the one that was taken.
	Direction Direction
	// Derived is the number of facts that it took, the engine's own included.
	Derived int
	// Notes are sentences for the user.
	Notes []string

	run        *run
	predicates []string
	view       engine.View
	limit      int
}

// Ask answers a query. It may intern terms in g.Terms. Going backward, it checks no constraints.
func Ask(ctx context.Context, p *Program, g *graph.Graph, q *Query, o QueryOptions) (*Answers, error) {
	goal, predicates := q.rules()
	r, err := newRun(p, g, o.Options, goalSpec{rules: goal})
	if err != nil {
		return nil, err
	}
	if o.Loaded != nil {
		o.Loaded()
	}
	a := &Answers{Columns: q.Columns, run: r, predicates: predicates, view: engine.View{Expand: !o.Representatives}, limit: math.MaxInt}
	if q.Limit != nil {
		a.limit = *q.Limit
	}
	if a.Direction, err = r.answer(ctx, goal, cmp.Or(o.Direction, Auto), engine.Needs{}); err != nil {
		return nil, err
	}
	if err := r.noteFindings(ctx); err != nil {
		return nil, err
	}
	if violations := r.Violations(); len(violations) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("the input is inconsistent, as %s finds; kge materialize shows why", ruleName(violations[0].Rule)))
	}
	if a.limit > 0 && !slices.ContainsFunc(predicates, r.hasFacts) {
		r.notes = append(r.notes, r.whyEmpty(goal)...)
	}
	a.Derived, a.Notes = r.Derived(), r.notes
	return a, nil
}

func (r *run) hasFacts(predicate string) bool {
	for range r.Tuples(predicate, engine.View{}) {
		return true
	}
	return false
}

// answer runs the program for the rules of a goal, and returns the direction that it took.
func (r *run) answer(ctx context.Context, goal []engine.Source, direction Direction, needs engine.Needs) (Direction, error) {
	switch {
	case direction != Auto && direction != Forward && direction != Backward:
		return "", fmt.Errorf("unknown direction %q; there are auto, forward and backward", direction)
	case direction != Forward && r.GoBackward(needs):
		direction = Backward
	case direction == Backward:
		return "", fmt.Errorf("this program cannot run backward, as a negation or aggregate takes part in deriving the graph that it reads")
	default:
		direction = Forward
	}
	if err := engine.Check(goal); err != nil {
		return "", err
	}
	// The schema is derived first, so that the goal meets the rules that are specialised to it.
	if err := r.Run(ctx); err != nil {
		return "", err
	}
	if err := r.Add(goal); err != nil {
		return "", err
	}
	for _, s := range goal {
		r.Want(s.Head.Predicate)
	}
	return direction, r.Run(ctx)
}

// Count returns the number of answers.
func (a *Answers) Count() int {
	count := 0
	for _, predicate := range a.predicates {
		count += a.run.Count(predicate, a.view)
	}
	return min(count, a.limit)
}

// Rows yields the answers, sorted by value, column by column; equal terms follow their representative.
// A row is valid until the next.
func (a *Answers) Rows() iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		unbound, hasUnbound := a.run.Terms.Lookup(graph.Name, unboundName)
		left, row := a.limit, make([]graph.ID, len(a.Columns))
		for _, predicate := range a.predicates {
			for tuple := range a.run.SortedTuples(predicate, a.view) {
				for i := range row {
					if row[i] = tuple[i]; hasUnbound && row[i] == unbound {
						row[i] = Unbound
					}
				}
				if left--; left < 0 || !yield(row) {
					return
				}
			}
		}
	}
}

// Rewritten returns the rules that ran for the goal when going backward: the program's own, specialised to the schema
// and guarded by what is wanted of them, and those that pass the wanted values on.
func (a *Answers) Rewritten() []syntax.Rule { return a.run.Rewritten(a.predicates) }
