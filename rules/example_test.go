package rules_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
)

func ExampleMaterialize() {
	ctx, g := context.Background(), graph.New()
	const turtle = `
		@prefix ex: <http://example.org/> .
		@prefix owl: <http://www.w3.org/2002/07/owl#> .
		ex:parentOf owl:inverseOf ex:childOf .
		ex:ann ex:parentOf ex:bob .`
	if _, err := rdf.Read(ctx, g, strings.NewReader(turtle), rdf.Options{Format: rdf.Turtle}); err != nil {
		log.Fatal(err)
	}
	program, err := rules.Load("owl-rl")
	if err != nil {
		log.Fatal(err)
	}
	closure, err := rules.Materialize(ctx, program, g, rules.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for t := range closure.TriplesIn(rules.View{OnlyNew: true}) {
		fmt.Println(g.Terms.Text(t.Head), g.Terms.Text(t.Relation), g.Terms.Text(t.Tail))
	}
	// Output: http://example.org/bob http://example.org/childOf http://example.org/ann
}

func ExampleAsk() {
	program, err := rules.Parse("friends.dl", `
		friend(joe, sue). friend(ann, sue). friend(sue, max). friend(max, ann).
		fof(X, Y) :- friend(X, Y).
		fof(X, Z) :- friend(X, Y), fof(Y, Z).`)
	if err != nil {
		log.Fatal(err)
	}
	query, err := rules.ParseGoal("fof(X, ann)", nil)
	if err != nil {
		log.Fatal(err)
	}
	g := graph.New()
	answers, err := rules.Ask(context.Background(), program, g, query, rules.QueryOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for row := range answers.Rows() {
		fmt.Println(g.Terms.Text(row[0]))
	}
	// Output:
	// ann
	// joe
	// max
	// sue
}
