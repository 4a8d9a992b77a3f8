package rules_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
	"example.com/kge/rules"
)

func TestTrialsAgreeWithMaterializingAnew(t *testing.T) {
	owl := must(rules.Load("owl-rl"))(t)
	programs := []*rules.Program{
		owl, owl,
		program(t, ":- :p0(X, Y), :p0(X, Z), Y != Z.", "owl-rl"),
		program(t, ":- :p1(X, Y), not :p2(Y, X). :- :c0(X), N = count{Y : :p0(X, Y)}, N > 1. :p0(X, Y) :- :p1(X, Y), :c1(Y)."),
	}
	testenv.SeedProperties(t)
	broke := 0
	rapid.Check(t, func(t *rapid.T) {
		p := oneOf(t, programs...)
		text := drawOntology(t) + ":c0 owl:disjointWith :c2 . :p2 rdfs:range :c2 . :i0 owl:differentFrom :i3 . :i4 :p0 :i5 ; :p1 :i6 ; a :c0, :c1 . :i6 :p2 :i4 ."
		t.Log(text)
		g := turtle(t, text)
		name := func(kind string, most int) graph.ID {
			return g.Terms.Intern(graph.Name, fmt.Sprint(ex, kind, upTo(t, most)))
		}
		tries := make([]graph.Triple, 6)
		for i := range tries {
			if tries[i] = (graph.Triple{Head: name("i", 4), Relation: name("p", 3), Tail: name("i", 4)}); upTo(t, 3) == 0 {
				tries[i].Relation, tries[i].Tail = g.Terms.Intern(graph.Name, rdf.RDF+"type"), name("c", 3)
			}
		}
		materialize := func(more ...graph.Triple) *rules.Closure {
			return must(rules.Materialize(ctx, p, &graph.Graph{Terms: g.Terms, Triples: slices.Concat(g.Triples, more)}, rules.Options{Threads: 1}))(t)
		}
		isBroken := func(c *rules.Closure) bool { return len(must(c.Inconsistencies(ctx, 0))(t)) > 0 }
		closure := materialize()
		before, sound := tripleTexts(g, closure.TriplesIn(rules.View{Expand: true})), !isBroken(closure)
		trial := closure.Trial()
		var kept []graph.Triple
		for _, triple := range tries {
			try, keep := trial.Breaks, upTo(t, 2) == 0
			if keep {
				try = trial.Keep
			}
			got := must(try(ctx, triple))(t) != ""
			var want bool
			if sound {
				want = isBroken(materialize(append(kept, triple)...))
			} else {
				want = must(materialize(kept...).Trial().Breaks(ctx, triple))(t) != ""
			}
			if got != want {
				t.Fatalf("with %q kept, %q breaks a constraint: got %v", tripleTexts(g, slices.Values(kept)), tripleTexts(g, slices.Values([]graph.Triple{triple})), got)
			} else if got {
				broke++
			} else if keep {
				kept = append(kept, triple)
			}
		}
		trial.Close()
		sameSet(t, "the closure after the trial", tripleTexts(g, closure.TriplesIn(rules.View{Expand: true})), before)
	})
	if broke < 20 {
		t.Errorf("only %d triples broke a constraint", broke)
	}
}
