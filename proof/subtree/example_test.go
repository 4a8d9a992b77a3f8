package subtree_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/kge/proof/subtree"
)

func ExampleMine() {
	trees, err := subtree.Read(strings.NewReader("0 0 5 1 3 -1 2 -1\n1 1 7 1 2 -1 4 3 -1 -1\n"))
	if err != nil {
		log.Fatal(err)
	}
	patterns, err := subtree.Mine(context.Background(), trees, subtree.Options{Embedded: true, MinSupport: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range patterns {
		fmt.Println(p.Tree)
	}
	// Output:
	// 1
	// 1 2 -1
	// 1 2 -1 3 -1
	// 1 3 -1
	// 2
	// 3
}
