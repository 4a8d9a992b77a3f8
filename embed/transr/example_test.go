package transr_test

import (
	"fmt"
	"log"

	"example.com/kge/embed"
	"example.com/kge/embed/transr"
)

// The model has a matrix for each relation too. [embed.Trainer] trains them.
func ExampleModel() {
	model, size := transr.Model{}, embed.GraphSize{Entities: 100, Relations: 5, Triples: 1000}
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
	// projections [5 16 16]
}
