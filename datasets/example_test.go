package datasets_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/datasets"
)

func ExampleLoad() {
	// The source "" is the built-in graph. A folder, a file or a benchmark's name loads alike.
	d, err := datasets.Load(context.Background(), "", datasets.Options{Seed: 1, ValidShare: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(d.Train), "train,", len(d.Valid), "valid,", len(d.Test), "test,", d.LeftOut[datasets.Axiom], "axioms")
	first := d.Train[0]
	fmt.Println(d.Entity(first.Head), d.Relation(first.Relation), d.Entity(first.Tail))
	// Output:
	// 18704 train, 1100 valid, 2201 test, 29 axioms
	// https://example.org/country1 https://example.org/borders https://example.org/country2
}
