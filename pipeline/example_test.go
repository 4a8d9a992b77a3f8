package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/kge/pipeline"
)

func ExampleTrain() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	// Without Data, this trains on the built-in synthetic graph.
	outcome, err := pipeline.Train(context.Background(), pipeline.Job{
		Out: dir,
		Choices: []pipeline.Choice{func(s *pipeline.Settings) {
			s.Model, s.Dim, s.Epochs = "transh", 32, 60
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Embedding.Table("normals").Shape(), outcome.Results.Test.Filtered.Hits10 > 0.5)
	// Output: [20 32] true
}
