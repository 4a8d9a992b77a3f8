package focl_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/learn/focl"
)

func Example() {
	task, err := focl.ReadFOIL("even.d", `
*N: *0, 1, 2, 3, 4, 5, 6, 7, 8.

even(N)
0
2
4
6
8
.
*succ(N, N)
0,1
1,2
2,3
3,4
4,5
5,6
6,7
7,8
.`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := focl.Learn(context.Background(), task, focl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	even := result.Definitions[0]
	for _, clause := range even.Clauses {
		fmt.Println(clause)
	}
	fmt.Println("exact:", even.Exact())
	// Output:
	// even(0).
	// even(A) :- succ(B, A), succ(C, B), even(C).
	// exact: true
}
