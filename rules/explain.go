package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/internal/why"
	"example.com/kge/rules/syntax"
)

// Step is a fact with the reason why it holds. Steps that share a premise point to one Step for it.
type Step struct {
	Fact syntax.Atom
	// Rule derived the fact, and is nil for an input fact. The rules of equality have only a name.
	Rule *syntax.Rule
	// Premises are the facts that the rule's body matched.
	Premises []*Step
	// Conditions are the body's negations, comparisons and aggregates, with the values that they held for.
	Conditions []syntax.Literal
	// Depth is the most rules on a path from here to an input fact.
	Depth int
}

// RuleName returns the label of the step's rule, or else its file and line, or "given" for an input fact.
func (s *Step) RuleName() string {
	if s.Rule == nil {
		return "given"
	}
	return ruleName(s.Rule)
}

func ruleName(r *syntax.Rule) string { return cmp.Or(r.Name, r.Where(), "a rule") }

// Explanation says why a body holds: that of a goal, or of a broken constraint.
type Explanation struct {
	// Facts and Conditions are the body's, as in a [Step].
	Facts      []*Step
	Conditions []syntax.Literal
	// Shallowest is false if the search ran out of its budget, so that there may be a shallower derivation.
	Shallowest bool
}

// Steps returns each step once, premises before what follows from them.
func (x *Explanation) Steps() []*Step {
	var steps []*Step
	seen := map[*Step]bool{}
	var visit func([]*Step)
	visit = func(some []*Step) {
		for _, s := range some {
			if !seen[s] {
				seen[s] = true
				visit(s.Premises)
				steps = append(steps, s)
			}
		}
	}
	visit(x.Facts)
	return steps
}

// Inputs returns the input facts that the explanation rests on.
func (x *Explanation) Inputs() []syntax.Atom {
	var inputs []syntax.Atom
	for _, s := range x.Steps() {
		if s.Rule == nil {
			inputs = append(inputs, s.Fact)
		}
	}
	return inputs
}

// ErrDoesNotHold says that there is nothing to explain.
var ErrDoesNotHold = errors.New("the goal does not follow")

// Explain returns a shallowest derivation of a goal. If the goal has variables, it is that of whichever
// answer has the shallowest.
func Explain(ctx context.Context, p *Program, g *graph.Graph, q *Query, o Options) (*Explanation, error) {
	goal := q.proposition()
	r, err := newRun(p, g, o, goalSpec{rules: goal})
	if err != nil {
		return nil, err
	}
	if _, err := r.answer(ctx, goal, Auto, engine.Needs{EveryDerivation: true}); err != nil {
		return nil, err
	}
	if !r.Contains(answerPredicate, nil) {
		return nil, ErrDoesNotHold
	}
	x, err := r.explain(ctx, r.Proposition(answerPredicate), r.searchBudget())
	if errors.Is(err, why.ErrTooLarge) {
		return nil, fmt.Errorf("the goal holds, but there are %w; raise --max-facts from %d", err, r.MaxFacts)
	}
	return x, err
}

// proposition returns rules that say whether the query has any answer.
func (q *Query) proposition() []engine.Source {
	goal, _ := (&Query{Branches: q.Branches, Position: q.Position}).rules()
	return goal
}

// searchBudget is the number of premises that a search may hold, each of which takes the memory of some 20 facts.
func (r *run) searchBudget() int { return r.MaxFacts/20 + 1000 }

// explain explains a helper's fact, by the facts that it stands for.
func (r *run) explain(ctx context.Context, f engine.Fact, budget int) (*Explanation, error) {
	root, proven, err := why.Shallowest(ctx, r.Engine, f, budget)
	if err != nil {
		return nil, err
	}
	steps := map[*why.Node]*Step{}
	var addReasons func(to *Step, n *why.Node)
	addReasons = func(to *Step, n *why.Node) {
		to.Conditions = append(to.Conditions, r.conditions(n.Best.Way)...)
		for _, premise := range n.Best.From {
			if premise.IsHelper() {
				addReasons(to, premise)
				continue
			}
			step := steps[premise]
			if step == nil {
				step = &Step{Fact: r.Atom(premise.Fact), Depth: premise.Depth}
				if steps[premise] = step; !premise.Input {
					step.Rule = premise.Best.Rule
					addReasons(step, premise)
				}
			}
			if len(to.Premises) > 100 || !slices.Contains(to.Premises, step) {
				to.Premises = append(to.Premises, step)
			}
		}
	}
	var body Step
	addReasons(&body, root)
	return &Explanation{Facts: body.Premises, Conditions: body.Conditions, Shallowest: proven}, nil
}

// conditions returns the literals of a user's rule that are no atoms, with their values.
func (r *run) conditions(way engine.Way) []syntax.Literal {
	if !way.HasConditions() {
		return nil
	}
	values := map[string]syntax.Term{}
	for name, id := range way.Values() {
		values[name] = syntax.Constant(r.Terms, id)
	}
	return syntax.Substitute(slices.DeleteFunc(slices.Clone(way.Rule.Body), func(l syntax.Literal) bool {
		_, isAtom := l.(syntax.Atom)
		_, isEach := l.(syntax.Each)
		return isAtom || isEach
	}), values)
}

// Inconsistency is a constraint whose body holds: one of the user's, or a rule of the ontology language that concludes false.
type Inconsistency struct {
	Rule *syntax.Rule
	// Count is the number of ways in which the body holds.
	Count int
	// Examples explain the first of them. [Explanation.Inputs] gives the input facts that cause one.
	Examples []*Explanation
}

// RuleName returns the label of the constraint, or else its file and line.
func (i Inconsistency) RuleName() string { return ruleName(i.Rule) }

// Inconsistencies returns the broken constraints, each with up to so many examples. Without examples it takes no time.
func (c *Closure) Inconsistencies(ctx context.Context, examples int) ([]Inconsistency, error) {
	var found []Inconsistency
	for _, v := range c.run.Violations() {
		inconsistency, tries := Inconsistency{Rule: v.Rule, Count: v.Count}, 0
		for f := range v.Cases {
			if tries++; tries > examples {
				break
			}
			// Any derivation will do here, so a small budget comes first.
			x, err := c.run.explain(ctx, f, c.run.searchBudget()/100)
			if errors.Is(err, why.ErrTooLarge) {
				x, err = c.run.explain(ctx, f, c.run.searchBudget())
			}
			if errors.Is(err, why.ErrTooLarge) {
				break
			} else if err != nil {
				return nil, err
			}
			inconsistency.Examples = append(inconsistency.Examples, x)
		}
		found = append(found, inconsistency)
	}
	return found, nil
}
