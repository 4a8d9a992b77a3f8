package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
	"pgregory.net/rapid"
)

const equalityAxioms = `
	[eq-trans] owl:sameAs(X, Z) :- owl:sameAs(X, Y), owl:sameAs(Y, Z).
	[eq-rep-s] triple(T, P, O) :- owl:sameAs(S, T), triple(S, P, O).
	[eq-rep-p] triple(S, Q, O) :- owl:sameAs(P, Q), triple(S, P, O).
	[eq-rep-o] triple(S, P, T) :- owl:sameAs(O, T), triple(S, P, O).`

// drawOntology returns Turtle with a few individuals, properties and classes, which axioms may make the same.
func drawOntology(t *rapid.T) string {
	return drawTurtle(t, 3, []string{
		"I P I", "I P I", "I P I", "I P I", "I a C", "I a C", "I a C", "I owl:sameAs I", "I owl:differentFrom I",
		"C rdfs:subClassOf C", "C owl:equivalentClass C", "P rdfs:subPropertyOf P", "P rdfs:domain C", "P rdfs:range C", "P owl:inverseOf P",
		"P a owl:FunctionalProperty", "P a owl:InverseFunctionalProperty", "P a owl:TransitiveProperty", "P a owl:SymmetricProperty",
		"P owl:propertyChainAxiom (P P)", "C owl:hasKey (P P)", "C owl:intersectionOf (C C)", "C owl:unionOf (C C)", "C owl:oneOf (I I)",
		"C owl:onProperty P ; owl:someValuesFrom C", "C owl:onProperty P ; owl:allValuesFrom C", "C owl:onProperty P ; owl:hasValue I",
		"C owl:onProperty P ; owl:maxCardinality 1", "C owl:onProperty P ; owl:maxQualifiedCardinality 1 ; owl:onClass C",
		"C owl:disjointWith C", "C owl:sameAs C", "P owl:sameAs P", "[] a owl:AllDisjointClasses ; owl:members (C C)",
		":below rdfs:subPropertyOf rdfs:subClassOf . C :below C", ":is rdfs:subPropertyOf rdf:type . I :is C",
	})
}

// drawTurtle fills in some templates, with one of so many names for each I, P and C.
func drawTurtle(t *rapid.T, names int, templates []string) string {
	var text strings.Builder
	for range 4 + upTo(t, 10) {
		for word := range strings.FieldsSeq(strings.NewReplacer("(", "( ", ")", " )").Replace(templates[rapid.Uint64().Draw(t, "")*0x9e3779b97f4a7c15>>33%uint64(len(templates))])) {
			if len(word) == 1 && strings.Contains("IPC", word) {
				word = fmt.Sprint(":", strings.ToLower(word), upTo(t, names-1))
			}
			text.WriteString(word + " ")
		}
		text.WriteString(".\n")
	}
	return text.String()
}

func withoutDatatypes(owl *rules.Program) []syntax.Rule {
	return slices.DeleteFunc(owl.Rules(), func(r syntax.Rule) bool { return strings.HasPrefix(r.Name, "dt-") || r.Name == "prp-ap" })
}

func naiveClosure(g *graph.Graph, program []syntax.Rule) *model {
	m := newModel()
	for _, triple := range g.Triples {
		m.addFact(syntax.Atom{Predicate: "triple", Args: []syntax.Term{
			syntax.Constant(g.Terms, triple.Head), syntax.Constant(g.Terms, triple.Relation), syntax.Constant(g.Terms, triple.Tail),
		}})
	}
	m.run(program, m)
	return m
}

// The engine follows only the edges of hierarchies and skips restated axioms, which must hide no derivation.
func TestRandomHierarchiesHaveShallowestExplanations(t *testing.T) {
	owl := must(rules.Load("owl-rl"))(t)
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		text := drawTurtle(t, 4, []string{"C rdfs:subClassOf C , C . I a C", "C rdfs:subClassOf C . I P I", "P rdfs:subPropertyOf P . I P I",
			"P rdfs:domain C", "P rdfs:range C", "C owl:equivalentClass C", "P a owl:TransitiveProperty . I P I", "P owl:inverseOf P"})
		t.Log(text)
		g := turtle(t, text)
		want := naiveClosure(g, withoutDatatypes(owl))
		data := slices.DeleteFunc(slices.Clone(want.tuples["triple"]), func(triple []string) bool { return !strings.HasPrefix(triple[0], ex+"i") })
		for _, triple := range data[max(0, len(data)-3):] {
			fact := syntax.Atom{Predicate: "triple", Args: []syntax.Term{syntax.Name(triple[0]), syntax.Name(triple[1]), syntax.Name(triple[2])}}
			checkExplanation(t, must(rules.Explain(ctx, owl, g, goal(t, fact.String()), rules.Options{}))(t), want, want, nil)
		}
	})
}

func TestRandomHierarchiesAbduceWhatSupposingFinds(t *testing.T) {
	owl := must(rules.Load("owl-rl"))(t)
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		text := ":i0 a :c0 ; :p0 :i1 . :c1 a owl:Class . :c2 a owl:Class . :c3 a owl:Class . " + drawTurtle(t, 4, []string{"C rdfs:subClassOf C", "C rdfs:subClassOf C",
			":i0 a C", "P rdfs:subPropertyOf P", "P rdfs:domain C", "C owl:equivalentClass C"})
		t.Log(text)
		follows := func(more string) bool {
			return must(rules.Ask(ctx, owl, turtle(t, text+more), goal(t, "rdf:type(:i0, :c3)"), rules.QueryOptions{Direction: rules.Forward}))(t).Count() > 0
		}
		if follows("") {
			return
		}
		var got, want []string
		for _, class := range []string{":c1", ":c2"} {
			if follows(":i0 a " + class + " .") {
				want = append(want, class+"(:i0)")
			}
		}
		options := rules.AbduceOptions{Assume: []string{ex + "c1", ex + "c2"}}
		for _, facts := range must(rules.Abduce(ctx, owl, turtle(t, text), goal(t, "rdf:type(:i0, :c3)"), options))(t).Hypotheses {
			got = append(got, prefixes.Format(facts[0]))
		}
		sameSet(t, "hypotheses", got, want)
	})
}

func TestRandomOntologiesAgreeWithNaiveEvaluation(t *testing.T) {
	owl, equality := must(rules.Load("owl-rl"))(t), must(syntax.Parse("", equalityAxioms))(t).Rules
	naiveRules := append(withoutDatatypes(owl), equality...)
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		text := drawOntology(t)
		t.Log(text)
		g := turtle(t, text)
		want := naiveClosure(g, naiveRules)
		var all, derived []string
		var interesting [][]string
		for _, triple := range want.tuples["triple"] {
			line, isNew := shorten(triple[0])+" "+shorten(triple[1])+" "+shorten(triple[2]), want.depth[key("triple", triple)] > 0
			if isNew && (strings.Count(line, "owl:")+strings.Count(line, "rdf") == 3 || triple[1] == rdf.OWL+"sameAs" && triple[0] == triple[2]) {
				continue
			}
			if all = append(all, line); isNew {
				derived, interesting = append(derived, line), append(interesting, triple)
			}
		}

		closure := must(rules.Materialize(ctx, owl, g, rules.Options{}))(t)
		sameSet(t, "closure", tripleTexts(g, closure.TriplesIn(rules.View{Expand: true})), all)
		sameSet(t, "new triples", tripleTexts(g, closure.TriplesIn(rules.View{Expand: true, OnlyNew: true})), derived)
		for i := range 4 {
			view := rules.View{Expand: i&1 != 0, OnlyNew: i&2 != 0, Links: true}
			if count, listed := closure.CountTriples(view), len(slices.Collect(closure.TriplesIn(view))); count != listed {
				t.Fatalf("%+v counts %d triples, but has %d", view, count, listed)
			}
		}
		inconsistencies := must(closure.Inconsistencies(ctx, 1))(t)
		if len(inconsistencies) > 0 != (len(want.tuples["violation"]) > 0) {
			t.Fatalf("inconsistencies: %v, but the naive model has %v", inconsistencies, want.tuples["violation"])
		}
		for _, inconsistency := range inconsistencies {
			causes := newModel()
			for _, fact := range inconsistency.Examples[0].Inputs() {
				causes.addFact(fact)
			}
			if causes.run(naiveRules, causes); len(causes.tuples["violation"]) == 0 {
				t.Fatalf("the causes of %s are consistent: %v", inconsistency.RuleName(), inconsistency.Examples[0].Inputs())
			}
		}

		for _, triple := range interesting[max(0, len(interesting)-2):] {
			if triple[1] == rdf.OWL+"sameAs" {
				continue // the engine does not derive that everything with a functional value is itself
			}
			fact := syntax.Atom{Predicate: "triple", Args: []syntax.Term{syntax.Name(triple[0]), syntax.Name(triple[1]), syntax.Name(triple[2])}}
			checkExplanation(t, must(rules.Explain(ctx, owl, g, goal(t, fact.String()), rules.Options{}))(t), want, nil, equality)
			if fact.Args[oneOf(t, 0, 2)] = syntax.Variable("X"); !strings.Contains(fact.String(), "owl:") {
				sameSet(t, fact.String(), ask(t, owl, g, goal(t, fact.String())), want.answers(fact))
			}
		}
	})
}
