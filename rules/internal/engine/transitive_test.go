package engine

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rules/syntax"
)

// Closing a relation takes its rows times the edges out of a node, so a chain must keep few edges.
func TestPathsFromAnotherTransitiveRelationAreNoEdges(t *testing.T) {
	const n = 100
	var chain strings.Builder
	for i := range n {
		fmt.Fprintf(&chain, "p(%d, %d). ", i, i+1)
	}
	for _, link := range []string{"q(X, Y) :- p(X, Y).", "q(Y, X) :- p(X, Y). p(Y, X) :- q(X, Y)."} {
		file, err := syntax.Parse("", chain.String()+link+" p(X, Z) :- p(X, Y), p(Y, Z). q(X, Z) :- q(X, Y), q(Y, Z).")
		if err != nil {
			t.Fatal(err)
		}
		var sources []Source
		for i := range file.Rules {
			sources = append(sources, Source{Rule: &file.Rules[i]})
		}
		e := New(graph.New(), Config{Threads: 1, MaxFacts: n * n * n})
		if err := e.Add(sources); err != nil {
			t.Fatal(err)
		}
		if err := e.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if q := e.byName["q"]; q.Len() != n*(n+1)/2 || q.edges.Len() != n {
			t.Errorf("%s gives %d rows and %d edges", link, q.Len(), q.edges.Len())
		}
	}
}
