package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/internal/why"
	"example.com/kge/rules/syntax"
)

// AbduceOptions are the settings of [Abduce].
type AbduceOptions struct {
	Options
	// Assume lists the predicates whose facts may be assumed.
	Assume []string
	// MaxSize is the most facts in a hypothesis, and MaxCount the most hypotheses. 0 means 4 and 20.
	MaxSize, MaxCount int
}

// Abduction is the result of [Abduce].
type Abduction struct {
	// Hypotheses come smallest first. If the observation follows already, the only one is empty.
	Hypotheses [][]syntax.Atom
	// Dropped counts the sets that would explain the observation, but break a constraint.
	Dropped int
	// CutBySize, CutByCount and CutByEffort say that there may be more, beyond MaxSize, MaxCount, or
	// the effort that MaxFacts allows.
	CutBySize, CutByCount, CutByEffort bool
	// Notes are sentences for the user.
	Notes []string
}

// Abduce finds the minimal sets of assumable facts from which an observation would follow, and drops those
// that break a constraint or make the ontology inconsistent. Assumed facts are about the individuals and
// values that the input, the rules and the observation name. It may intern terms in g.Terms.
func Abduce(ctx context.Context, p *Program, g *graph.Graph, observation *Query, o AbduceOptions) (*Abduction, error) {
	if len(o.Assume) == 0 || o.MaxSize < 0 || o.MaxCount < 0 {
		return nil, fmt.Errorf("abduction needs a predicate that may be assumed, and bounds that are not negative")
	}
	o.MaxSize, o.MaxCount = cmp.Or(o.MaxSize, 4), cmp.Or(o.MaxCount, 20)
	a := &abducer{program: p, graph: g, goal: observation.proposition(), options: o}
	actual, err := newRun(p, g, o.Options, goalSpec{a.goal, o.Assume})
	if err != nil {
		return nil, err
	}
	a.Notes = actual.notes
	assumable, err := a.assumablePatterns(actual)
	if err != nil {
		return nil, err
	}
	follows, err := a.finish(ctx, actual)
	if err != nil {
		return nil, err
	}
	if a.violations = countViolations(actual); a.violations > 0 {
		a.Notes = append(a.Notes, "the input is inconsistent already, so only hypotheses that break more are dropped; kge materialize shows why")
	}
	if follows {
		a.Hypotheses = [][]syntax.Atom{{}}
		return &a.Abduction, nil
	}
	a.trials = max(100, min(100_000, 2*actual.MaxFacts/(1+actual.Stored()+100*len(p.sources()))))
	if err := a.search(ctx, actual, assumable); err != nil {
		return nil, err
	}
	a.CutByEffort = a.CutByEffort || a.narrowed
	return &a.Abduction, nil
}

// abducer is one search. It first runs the rules backward in a world in which everything assumable holds, and
// reads the candidate sets off the derivations found there. Each is then tried on its own.
type abducer struct {
	Abduction
	program    *Program
	graph      *graph.Graph
	goal       []engine.Source
	options    AbduceOptions
	violations int  // of the input alone
	narrowed   bool // to the facts about the observation's own terms
	trials     int  // that are left
	facts      []syntax.Atom
	explaining []why.Assumptions // the sets from which the observation follows, the dropped ones too
}

func (a *abducer) finish(ctx context.Context, r *run) (follows bool, err error) {
	_, err = r.answer(ctx, a.goal, Auto, engine.Needs{Constraints: true})
	return err == nil && r.Contains(answerPredicate, nil), err
}

func countViolations(r *run) (count int) {
	for _, v := range r.Violations() {
		count += v.Count
	}
	return count
}

func (a *abducer) search(ctx context.Context, actual *run, assumable []syntax.Atom) error {
	world, monotone, err := a.possibleWorld(ctx, actual, assumable)
	if err != nil || !world.Contains(answerPredicate, nil) {
		return err
	}
	supports, err := why.NewSupports(ctx, world.Engine, world.Proposition(answerPredicate),
		func(w engine.Way) bool { return w.Rule != nil && w.Rule.Position == assumed }, world.searchBudget())
	if err != nil {
		return err
	}
	for _, f := range supports.Facts {
		a.facts = append(a.facts, world.Atom(f))
	}
	for size, larger := 1, true; larger && !a.CutByCount && !a.CutByEffort; size++ {
		if size > a.options.MaxSize {
			a.CutBySize = true
			break
		}
		var candidates []why.Assumptions
		if monotone {
			candidates, larger, err = supports.Minimal(ctx, size)
		} else {
			// With negation, more assumptions can undo a derivation or allow one, so all sets are candidates.
			candidates = why.Subsets(len(a.facts), size, a.explaining, a.trials+1)
		}
		if err != nil {
			return err
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c why.Assumptions) bool { return len(c) != size })
		if err := a.tryAll(ctx, candidates, monotone && !actual.HasConstraints()); err != nil {
			return err
		}
		if !monotone {
			larger = len(why.Subsets(len(a.facts), size+1, a.explaining, 1)) > 0
		}
	}
	a.CutByEffort = a.CutByEffort || supports.Cut
	return nil
}

// tryAll keeps those of some sets that explain the observation consistently, in the order of their text.
func (a *abducer) tryAll(ctx context.Context, sets []why.Assumptions, certain bool) error {
	type candidate struct {
		set   why.Assumptions
		facts []syntax.Atom
		text  string
	}
	candidates := make([]candidate, len(sets))
	for i, set := range sets {
		c := &candidates[i]
		for _, number := range set {
			c.facts = append(c.facts, a.facts[number])
		}
		slices.SortFunc(c.facts, func(x, y syntax.Atom) int { return strings.Compare(x.String(), y.String()) })
		c.set, c.text = set, fmt.Sprint(c.facts)
	}
	slices.SortFunc(candidates, func(x, y candidate) int { return strings.Compare(x.text, y.text) })
	for _, c := range candidates {
		follows, consistent := true, true
		if !certain {
			if a.trials--; a.trials < 0 {
				a.CutByEffort = true
				return nil
			}
			var err error
			if follows, consistent, err = a.try(ctx, c.facts); err != nil {
				return err
			}
		}
		switch {
		case !follows:
			continue
		case !consistent:
			a.Dropped++
		case len(a.Hypotheses) == a.options.MaxCount:
			a.CutByCount = true
			return nil
		default:
			a.Hypotheses = append(a.Hypotheses, c.facts)
		}
		a.explaining = append(a.explaining, c.set)
	}
	return nil
}

func (a *abducer) try(ctx context.Context, facts []syntax.Atom) (follows, consistent bool, err error) {
	file := &syntax.File{}
	for i := range facts {
		file.Rules = append(file.Rules, syntax.Rule{Head: &facts[i], Position: assumed})
	}
	r, err := newRun(&Program{append(slices.Clip(a.program.parts), part{File: file})}, a.graph, a.options.Options, goalSpec{a.goal, a.options.Assume})
	if err != nil {
		return false, false, err
	}
	follows, err = a.finish(ctx, r)
	return follows, countViolations(r) <= a.violations, err
}
