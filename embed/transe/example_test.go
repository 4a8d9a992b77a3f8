package transe_test

import (
	"fmt"
	"log"

	"example.com/kge/embed"
	"example.com/kge/embed/transe"
)

// The model has a vector for each entity and each relation. [embed.Trainer] trains them.
func ExampleModel() {
	model, size := transe.Model{}, embed.GraphSize{Entities: 100, Relations: 5, Triples: 1000}
	e, err := embed.New(model, embed.Suggest(model, embed.Config{Dim: 16}, size), size.Entities, size.Relations)
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range e.Tables {
		fmt.Println(table.Name, table.Shape())
	}
	// Output:
	// entities [100 16]
	// relations [5 16]
}
