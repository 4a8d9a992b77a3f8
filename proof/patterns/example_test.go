package patterns_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/proof"
	"example.com/kge/proof/patterns"
	"example.com/kge/proof/source"
)

func ExampleMine() {
	ctx := context.Background()
	class, err := source.Load(ctx, []string{"../testdata/class"}, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reports, err := proof.Check(ctx, class.Proofs...)
	if err != nil {
		log.Fatal(err)
	}
	found, err := patterns.Mine(ctx, patterns.Select(reports, false).Kept,
		patterns.Options{Kinds: []patterns.Kind{patterns.Step, patterns.Change}})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range found {
		fmt.Println(len(p.Proofs), p.Text)
	}
	// Output:
	// 1 {Z, Y} + {¬Z} → {Y}
	// 1 {Z, Y} + {¬Z} → □
	// 1 {Z} + {¬Z} → □
	// 1 adds nothing, drops {Z, ¬Z, Y}
	// 1 adds nothing, drops {Z, ¬Z}
}
