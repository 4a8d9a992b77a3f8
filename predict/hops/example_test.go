package hops_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/graph"
	"example.com/kge/predict/hops"
)

func Example() {
	const ann, bob, acme, paris, lyon = 0, 1, 2, 3, 4
	const worksFor, basedIn = 0, 1
	answerer := hops.NewAnswerer(5, nil, []graph.Triple{{Head: ann, Relation: worksFor, Tail: acme}, {Head: acme, Relation: basedIn, Tail: paris}})
	// A trained run gives its model to an answerer with pipeline.Run.Hops. This one believes in Lyon.
	believer := model(func(t graph.Triple) float32 {
		if t.Tail == lyon {
			return 5
		}
		return 0
	})
	answerer.Predictor = hops.Predictor{Model: believer, Entities: 5, Candidates: 5, Relations: 2, Sharpness: 1}

	// worksFor(ann, Y), basedIn(Y, X), which Compile can make from the text.
	employer := &hops.Node{Variable: "Y", Links: []hops.Link{{From: &hops.Node{Constant: ann}, Relation: worksFor}}}
	answers, err := answerer.Answers(context.Background(), hops.Goal{{Variable: "X", Links: []hops.Link{{From: employer, Relation: basedIn}}}}, 1)
	if err != nil {
		log.Fatal(err)
	}
	labels := []string{ann: "ann", bob: "bob", acme: "acme", paris: "paris", lyon: "lyon"}
	for _, answer := range answers {
		fmt.Printf("%s through %s: %.2f\n", labels[answer.Entity], labels[answer.Values["Y"]], answer.Score)
	}
	// Output:
	// paris through acme: 1.00
	// lyon through acme: 0.02
}
