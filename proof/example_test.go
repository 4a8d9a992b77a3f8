package proof_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/proof"
)

func ExampleCheck() {
	p := &proof.Proof{Terms: new(proof.Terms)}
	for i, text := range []string{"{A, B}", "{not A, not B}", "□"} {
		clause, notation, _ := p.Terms.ParseClause(text)
		p.Nodes = append(p.Nodes, proof.Node{ID: fmt.Sprint(i + 1), Text: text, Clause: clause, Notation: notation})
	}
	p.Nodes[2].Parents = []int32{0, 1}

	reports, err := proof.Check(context.Background(), p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reports[0].Explain(reports[0].Findings[0]))
	// Output: node 3: □ resolves {A, B} and {¬A, ¬B} on A and B at once; a step may remove only one complementary pair
}
