package export_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/proof"
	"example.com/kge/proof/export"
	"example.com/kge/proof/source"
)

func ExampleGraph() {
	ctx := context.Background()
	class, err := source.Load(ctx, []string{"../testdata/class"}, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reports, err := proof.Check(ctx, class.Proofs...)
	if err != nil {
		log.Fatal(err)
	}
	g, err := export.Graph(ctx, reports)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range g.Triples {
		if g.Terms.Text(t.Tail) == export.Resources+"clause/(A,B)" && g.Terms.Text(t.Relation) == export.Vocabulary+"clause" {
			fmt.Println(g.Terms.Text(t.Head))
		}
	}
	// Output:
	// https://example.com/kge/proof/ada/1
	// https://example.com/kge/proof/bo/1
}
