package grid_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/kge/bench/grid"
)

func Example() {
	dir, err := os.MkdirTemp("", "grid")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	g, err := grid.Parse("example.toml", []byte(`
		model = ["transe", "transh"]
		seed = [1, 2]
		dim = 8
		epochs = 2`))
	if err != nil {
		log.Fatal(err)
	}
	folder, err := g.Plan(context.Background(), dir, grid.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer folder.Close()
	if err := folder.Run(context.Background(), grid.Options{}); err != nil {
		log.Fatal(err)
	}
	results, err := folder.Results()
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range results.Graphs[0].Rows {
		fmt.Println(row.Name(), "has an MRR over", row.Metrics[grid.MRR].N, "seeds")
	}
	// Output:
	// transe has an MRR over 2 seeds
	// transh has an MRR over 2 seeds
}
