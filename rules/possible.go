package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// assumed marks the rules and facts that state assumptions.
var assumed = syntax.Position{File: "assumption"}

const individualPredicate = syntax.KGE + "individual"

// assumablePatterns returns an atom of distinct variables for each predicate that may be assumed.
func (a *abducer) assumablePatterns(r *run) ([]syntax.Atom, error) {
	uses, err := checkArities(append(a.program.sources(), a.goal...), a.options.Facts)
	if err != nil {
		return nil, err
	}
	var patterns []syntax.Atom
	for _, predicate := range a.options.Assume {
		_, known := r.Terms.Lookup(graph.Name, predicate) // the rules' predicates have been interned too
		var arities []int
		switch use, used := uses[predicate]; {
		case rdf.IsIRI(predicate) && (known || slices.ContainsFunc(a.goal, func(s engine.Source) bool { return reads(s.Body, predicate) })):
			arities = []int{1, 2}
		case used:
			arities = []int{use.arity}
		case r.IsLabel(predicate):
			arities = []int{2}
		default:
			delete(r.defined, predicate)
			for name := range uses {
				r.defined[name] = true
			}
			return nil, fmt.Errorf("cannot assume %s: no rule, fact or triple has that predicate%s",
				r.prefixes.Format(syntax.Name(predicate)), r.hint(predicate, r.predicates()))
		}
		for _, arity := range arities {
			pattern := syntax.Atom{Predicate: predicate}
			for i := range arity {
				pattern.Args = append(pattern.Args, syntax.Variable("X"+strconv.Itoa(i)))
			}
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

func reads(body []syntax.Literal, predicate string) bool {
	for a := range syntax.Atoms(body) {
		if a.Predicate == predicate {
			return true
		}
	}
	return false
}

// possibleWorld runs the goal with every assumable fact assumed, and with rules relaxed so that its derivations
// there include those under any assumptions. It reports whether no rule had to be relaxed for a negation or aggregate.
// Only the equalities of the actual world hold, as assuming everything would make everything equal.
func (a *abducer) possibleWorld(ctx context.Context, actual *run, assumable []syntax.Atom) (world *run, monotone bool, err error) {
	x := relaxer{affected: a.affected(actual), monotone: true}
	relaxed := &Program{}
	for _, p := range a.program.parts {
		file := &syntax.File{Prefixes: p.Prefixes}
		for _, r := range p.Rules {
			if r.Head != nil && (r.Head.Predicate != rdf.OWL+"sameAs" || r.Name == "eq-sym" || !actual.Equality) {
				file.Rules = append(file.Rules, x.relax(r)...)
			}
		}
		relaxed.parts = append(relaxed.parts, part{file, p.builtIn})
	}
	var goal []engine.Source
	for _, s := range a.goal {
		for _, r := range x.relax(*s.Rule) {
			goal = append(goal, engine.Source{Rule: &r, Goal: true})
		}
	}
	assumptions := &syntax.File{}
	for _, pattern := range assumable {
		r := syntax.Rule{Head: &pattern, Body: []syntax.Literal{always()}, Position: assumed}
		for _, variable := range pattern.Args {
			r.Body = append(r.Body, syntax.Atom{Predicate: individualPredicate, Args: []syntax.Term{variable}})
		}
		assumptions.Rules = append(assumptions.Rules, r)
		if x.aggregates { // any fact may change an aggregate, so all are made part of some derivation
			goal = append(goal, engine.Source{Rule: &syntax.Rule{Head: goal[0].Head, Body: []syntax.Literal{pattern}}, Goal: true})
		}
	}
	relaxed.parts = append(relaxed.parts, part{File: assumptions})

	o := a.options.Options
	equal := Relation{Predicate: rdf.OWL + "sameAs", Arity: 2}
	for id := range graph.ID(actual.Terms.Len()) {
		if same := actual.Representative(id); same != id {
			equal.Tuples = append(equal.Tuples, id, same)
		}
	}
	o.Facts = append(slices.Clip(o.Facts), equal, Relation{Predicate: individualPredicate, Arity: 1, Tuples: a.individuals(actual)})
	g := a.graph
	if x.monotone && slices.ContainsFunc(a.program.parts, func(p part) bool { return p.builtIn != "" }) {
		// An ontology has many ways to derive what holds anyway. As input, such facts end the search.
		closure, err := Materialize(ctx, a.program, g, a.options.Options)
		if err != nil {
			return nil, false, err
		}
		g = &graph.Graph{Terms: g.Terms, Triples: slices.Collect(closure.Triples())}
	}
	o.MaxFacts = actual.MaxFacts/4 + 1
	if world, err = newRun(relaxed, g, o, goalSpec{goal, a.options.Assume}); err != nil {
		return nil, false, err
	}
	_, err = world.answer(ctx, goal, Auto, engine.Needs{EveryDerivation: true})
	if errors.Is(err, ErrLimit) {
		err = fmt.Errorf("%w of %d facts that assumptions could bear on the goal; assume fewer predicates, "+
			"put constants for the goal's variables, or raise --max-facts from %d", ErrLimit, o.MaxFacts, actual.MaxFacts)
	}
	return world, x.monotone, err
}

// individuals returns the terms that assumed facts may be about: all but those of the schema.
func (a *abducer) individuals(r *run) []graph.ID {
	var ids []graph.ID
	for _, t := range a.graph.Triples {
		switch relation, tail := r.Terms.Text(t.Relation), r.Terms.Text(t.Tail); {
		case !engine.IsVocabulary(relation) || relation == rdf.OWL+"sameAs" || relation == rdf.OWL+"differentFrom":
			ids = append(ids, t.Head, t.Tail)
		case relation == rdf.RDF+"type" && (!engine.IsVocabulary(tail) || tail == rdf.OWL+"NamedIndividual" || tail == rdf.OWL+"Thing"):
			ids = append(ids, t.Head)
		case relation == rdf.OWL+"hasValue":
			ids = append(ids, t.Tail)
		}
	}
	for _, f := range a.options.Facts {
		ids = append(ids, f.Tuples...)
	}
	for _, s := range append(a.program.sources(), a.goal...) {
		for atom := range atomsOf(s.Rule) {
			for _, t := range atom.Args {
				if !s.BuiltIn && (t.Kind == syntax.NameTerm || t.Kind == syntax.LiteralTerm) {
					ids = append(ids, r.Constant(t))
				}
			}
		}
	}
	return ids
}

// affected returns a test for the predicates that depend on the assumable ones.
func (a *abducer) affected(r *run) func(predicate string) bool {
	sources := a.program.sources()
	// Where some rule ranges over all triples, any part of the graph may depend on any other.
	generic := slices.ContainsFunc(append(sources, a.goal...), func(s engine.Source) bool {
		return s.Head != nil && (s.Head.Predicate == "triple" || s.Head.Predicate == rdf.RDF+"type") ||
			reads(s.Body, "triple") || reads(s.Body, rdf.RDF+"type")
	})
	node := func(predicate string) string {
		if generic && (rdf.IsIRI(predicate) || r.IsLabel(predicate) || r.NewRelations) {
			return "triple"
		}
		return predicate
	}
	affected := map[string]bool{}
	for _, predicate := range a.options.Assume {
		affected[node(predicate)] = true
	}
	for before := 0; before < len(affected); {
		before = len(affected)
		for _, s := range sources {
			for atom := range syntax.Atoms(s.Body) {
				if s.Head != nil && affected[node(atom.Predicate)] {
					affected[node(s.Head.Predicate)] = true
				}
			}
		}
	}
	return func(predicate string) bool { return affected[node(predicate)] }
}

// relaxer rewrites rules for the world in which everything is assumed.
type relaxer struct {
	affected             func(predicate string) bool
	monotone, aggregates bool
}

// relax drops the negations that assumptions can change. For each it adds a copy of the rule that has the
// atom positively, so that what the atom rests on counts as relevant to the head.
func (x *relaxer) relax(r syntax.Rule) []syntax.Rule {
	var negated []syntax.Literal
	r.Body = slices.DeleteFunc(slices.Clone(r.Body), func(l syntax.Literal) bool {
		for atom, positive := range syntax.Atoms([]syntax.Literal{l}) {
			if positive || !x.affected(atom.Predicate) {
				continue
			}
			x.monotone = false
			if _, isNegation := l.(syntax.Negation); isNegation {
				negated = append(negated, atom)
				return true
			}
			x.aggregates = true
		}
		return false
	})
	if len(negated) > 0 {
		r.Body = append(r.Body, always())
	}
	rules := []syntax.Rule{r}
	for _, atom := range negated {
		with := r
		with.Body = append(slices.Clip(r.Body), atom)
		rules = append(rules, with)
	}
	return rules
}

// always returns a condition that holds. A rule that has it is never taken for an input fact.
func always() syntax.Literal {
	return syntax.Comparison{Op: "=", Left: syntax.Name(rdf.RDF + "nil"), Right: syntax.Name(rdf.RDF + "nil")}
}
