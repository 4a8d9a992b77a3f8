package distmult_test

import (
	"fmt"
	"log"

	"example.com/kge/embed"
	"example.com/kge/embed/distmult"
)

// The model has a vector for each entity and each relation, and by default one for its inverse.
func ExampleModel() {
	model, size := distmult.Model{}, embed.GraphSize{Entities: 100, Relations: 5, Triples: 1000}
	e, err := embed.New(model, embed.Suggest(model, embed.Config{Dim: 16}, size), size.Entities, size.Relations)
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range e.Tables {
		fmt.Println(table.Name, table.Shape())
	}
	// Output:
	// entities [100 16]
	// relations [10 16]
}
