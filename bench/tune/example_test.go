package tune_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/kge/bench/tune"
)

func Example() {
	dir, err := os.MkdirTemp("", "search")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	var search tune.Search
	if err := search.Fix("example", []byte("dim = 8\nepochs = 2")); err != nil {
		log.Fatal(err)
	}
	options := tune.Options{Trials: 4}
	folder, err := search.Plan(context.Background(), dir, options)
	if err != nil {
		log.Fatal(err)
	}
	defer folder.Close()
	if err := folder.Run(context.Background(), options); err != nil {
		log.Fatal(err)
	}
	trials, err := folder.Trials()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(trials), "trials, of which the best is", tune.Best(trials).State)
	// Output: 4 trials, of which the best is done
}
