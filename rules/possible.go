package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// assumed marks the rules and facts that state assumptions.
var assumed = syntax.Position{File: "assumption"}

const (
	individualPredicate = syntax.KGE + "individual"
	observedPredicate   = syntax.KGE + "observed"
)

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
	relaxed, goal := x.relaxProgram(a.program, actual.Equality), x.relaxGoal(a.goal, assumable)
	g, needs := a.graph, engine.Needs{EveryDerivation: true, EveryPremise: !x.monotone, EveryAxiom: true}
	if x.monotone && slices.ContainsFunc(a.program.parts, func(p part) bool { return p.builtIn != "" }) {
		// An ontology has many ways to derive what holds anyway. As input, such facts end the search.
		closure, err := Materialize(ctx, a.program, g, a.options.Options)
		if err != nil {
			return nil, false, err
		}
		g = &graph.Graph{Terms: g.Terms, Triples: slices.Collect(closure.Triples())}
		needs.ClosedInput, needs.EveryAxiom = true, actual.addsAxioms || describesVocabulary(a.graph)
	}
	equal := Relation{Predicate: rdf.OWL + "sameAs", Arity: 2}
	for id := range graph.ID(actual.Terms.Len()) {
		if same := actual.Representative(id); same != id {
			equal.Tuples = append(equal.Tuples, id, same)
		}
	}
	observed := constantsIn(actual, a.goal)
	o := a.options.Options
	o.MaxFacts = actual.searchBudget()
	o.Facts = append(slices.Clip(o.Facts), equal,
		Relation{Predicate: individualPredicate, Arity: 1, Tuples: append(a.individuals(actual), observed...)},
		Relation{Predicate: observedPredicate, Arity: 1, Tuples: observed})

	for _, near := range []bool{false, true} {
		p := &Program{append(slices.Clip(relaxed), part{File: &syntax.File{Rules: assumptionRules(assumable, near)}})}
		if world, err = newRun(p, g, o, goalSpec{goal, a.options.Assume}); err != nil {
			return nil, false, err
		}
		if _, err = world.answer(ctx, goal, Auto, needs); !errors.Is(err, ErrLimit) {
			return world, x.monotone, err
		}
		if near || len(observed) == 0 {
			break
		}
		a.narrowed = true
		a.Notes = append(a.Notes, "too many facts could be assumed, so only those with one of the goal's constants are tried")
	}
	return nil, false, fmt.Errorf("%w of %d facts that assumptions could give; assume fewer predicates, "+
		"put constants for the goal's variables, or raise --max-facts from %d", ErrLimit, o.MaxFacts, actual.MaxFacts)
}

// describesVocabulary reports whether a graph has axioms about standard terms, through which facts could make axioms.
func describesVocabulary(g *graph.Graph) bool {
	harmless := []string{rdf.RDF + "nil", rdf.RDFS + "Literal", rdf.RDFS + "Resource", rdf.OWL + "Thing"}
	matters := func(id graph.ID) bool {
		name := g.Terms.Text(id)
		return engine.IsVocabulary(name) && !strings.HasPrefix(name, rdf.XSD) && !slices.Contains(harmless, name)
	}
	return slices.ContainsFunc(g.Triples, func(t graph.Triple) bool {
		return g.Terms.Text(t.Relation) != rdf.RDF+"type" && (matters(t.Head) || matters(t.Tail))
	})
}

// assumptionRules returns rules that assume all facts about individuals or, if near, those that have a term of the observation.
func assumptionRules(assumable []syntax.Atom, near bool) []syntax.Rule {
	var rules []syntax.Rule
	for _, pattern := range assumable {
		r := syntax.Rule{Head: &pattern, Body: []syntax.Literal{always()}, Position: assumed}
		for i := range pattern.Args {
			r.Body = append(r.Body, syntax.Atom{Predicate: individualPredicate, Args: pattern.Args[i : i+1]})
		}
		if !near || len(pattern.Args) < 2 {
			rules = append(rules, r)
			continue
		}
		for i := range pattern.Args {
			narrow := r
			narrow.Body = append(slices.Clip(r.Body), syntax.Atom{Predicate: observedPredicate, Args: pattern.Args[i : i+1]})
			rules = append(rules, narrow)
		}
	}
	return rules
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
	return append(ids, constantsIn(r, a.program.sources())...)
}

// constantsIn returns the constants in the atoms of the user's rules.
func constantsIn(r *run, sources []engine.Source) (ids []graph.ID) {
	for _, s := range sources {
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
