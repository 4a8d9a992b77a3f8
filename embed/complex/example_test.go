package complex_test

import (
	"fmt"
	"log"

	"example.com/kge/embed"
	"example.com/kge/embed/complex"
)

// The model has two floats for each of its numbers, and by default a row for the inverse of each relation.
func ExampleModel() {
	model, size := complex.Model{}, embed.GraphSize{Entities: 100, Relations: 5, Triples: 1000}
	e, err := embed.New(model, embed.Suggest(model, embed.Config{Dim: 16}, size), size.Entities, size.Relations)
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range e.Tables {
		fmt.Println(table.Name, table.Shape())
	}
	// Output:
	// entities [100 32]
	// relations [10 32]
}
