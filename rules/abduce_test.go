package rules_test

import (
	"fmt"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rules"
)

func TestAbductionNarrowsWhenTooMuchIsAssumable(t *testing.T) {
	g := graph.New()
	p := program(t, "linked(X) :- may(X, Y), busy(Y), edge(Y, 2). busy(Y) :- may(_, Y). busy(Y) :- busy(X), may(X, Y), edge(X, Y).")
	o := rules.AbduceOptions{Options: rules.Options{Facts: edges(g, 300, binaryTree), MaxFacts: 1_000_000}, Assume: []string{"may"}, MaxSize: 1}
	found := must(rules.Abduce(ctx, p, g, goal(t, "linked(9), busy(_)"), o))(t)
	if got := fmt.Sprint(found.Hypotheses); got != "[[may('9', '4')] [may('9', '5')]]" || !found.CutByEffort || len(found.Notes) != 1 {
		t.Errorf("got %s, %+v", got, found)
	}
}

func TestAbductionOnAnOntology(t *testing.T) {
	g := turtle(t, `:Parent owl:equivalentClass [ owl:onProperty :child ; owl:someValuesFrom :Person ] .
		:Mother rdfs:subClassOf :Parent . :Father rdfs:subClassOf :Parent ; owl:disjointWith :Woman .
		:child a owl:IrreflexiveProperty . :ann a :Woman . :bob a :Person . :cy a :Dog .`)
	options := rules.AbduceOptions{Assume: []string{ex + "Mother", ex + "Father", ex + "child", ex + "Person"}}
	for _, c := range []struct {
		size, count int
		want        string
	}{
		{0, 0, ":Mother(:ann) | :child(:ann, :bob) | :Person(:cy) :child(:ann, :cy) | dropped 2"},
		{1, 0, ":Mother(:ann) | :child(:ann, :bob) | dropped 1 size"},
		{0, 1, ":Mother(:ann) | dropped 1 count"},
	} {
		options.MaxSize, options.MaxCount = c.size, c.count
		found := must(rules.Abduce(ctx, program(t, "", "owl-rl"), g, goal(t, ":Parent(:ann)"), options))(t)
		got := ""
		for _, facts := range found.Hypotheses {
			for _, fact := range facts {
				got += prefixes.Format(fact) + " "
			}
			got += "| "
		}
		got += fmt.Sprint("dropped ", found.Dropped, map[bool]string{true: " size"}[found.CutBySize], map[bool]string{true: " count"}[found.CutByCount])
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
