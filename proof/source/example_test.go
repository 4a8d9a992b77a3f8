package source_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/proof"
	"example.com/kge/proof/source"
)

func ExampleLoad() {
	ctx := context.Background()
	class, err := source.Load(ctx, []string{"../testdata/class"}, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reports, err := proof.Check(ctx, class.Proofs...)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range reports {
		fmt.Println(r.Proof.ID, r.Verdict, len(r.Findings))
	}
	// Output:
	// ada correct 0
	// bo incorrect 1
}
