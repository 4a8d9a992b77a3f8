package paths_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/learn/paths"
)

func Example() {
	const ann, bob, cem, paris, rome, izmir, french, italian, turkish = 0, 1, 2, 3, 4, 5, 6, 7, 8
	const livesIn, language, speaks = 0, 1, 2
	facts := paths.Facts{Entities: 9, Relations: 3}
	for _, t := range [][3]graph.ID{
		{ann, livesIn, paris}, {paris, language, french}, {ann, speaks, french},
		{bob, livesIn, rome}, {rome, language, italian}, {bob, speaks, italian},
		{cem, livesIn, izmir}, {izmir, language, turkish},
	} {
		facts.Triples = append(facts.Triples, graph.Triple{Head: t[0], Relation: t[1], Tail: t[2]})
	}
	network := paths.NewNetwork(facts)
	rules, _, err := paths.Mine(context.Background(), network, paths.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := paths.NewModel(rules, network)
	if err != nil {
		log.Fatal(err)
	}
	relation := func(id graph.ID) string { return []string{"livesIn", "language", "speaks"}[id] }
	for _, reason := range model.Explain(eval.Query{Anchor: cem, Relation: speaks, Answer: turkish}, 1) {
		fmt.Printf("%s: %.2f, by %v\n", reason.Rule.Text(nil, relation), reason.Confidence, reason.Path)
	}
	// Output: speaks(X,Y) <= livesIn(X,A), language(A,Y): 0.67, by [{2 0 5} {5 1 8}]
}
