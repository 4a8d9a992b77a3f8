package rules

import (
	"slices"

	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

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

// relaxProgram leaves out constraints and, under equality, the rules that conclude it.
func (x *relaxer) relaxProgram(p *Program, equality bool) (parts []part) {
	for _, p := range p.parts {
		file := &syntax.File{Prefixes: p.Prefixes}
		for _, r := range p.Rules {
			if r.Head != nil && (!equality || r.Head.Predicate != rdf.OWL+"sameAs" || r.Name == "eq-sym") {
				file.Rules = append(file.Rules, x.relax(r)...)
			}
		}
		parts = append(parts, part{file, p.builtIn})
	}
	return parts
}

// relaxGoal comes after relaxProgram. Any fact may change an aggregate, so with one, all are made part of some derivation.
func (x *relaxer) relaxGoal(goal []engine.Source, assumable []syntax.Atom) (relaxed []engine.Source) {
	for _, s := range goal {
		for _, r := range x.relax(*s.Rule) {
			relaxed = append(relaxed, engine.Source{Rule: &r, Goal: true})
		}
	}
	for _, pattern := range assumable {
		if x.aggregates {
			relaxed = append(relaxed, engine.Source{Rule: &syntax.Rule{Head: &syntax.Atom{Predicate: answerPredicate}, Body: []syntax.Literal{pattern}}, Goal: true})
		}
	}
	return relaxed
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
