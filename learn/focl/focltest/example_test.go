package focltest_test

import (
	"fmt"

	"example.com/kge/learn/focl/focltest"
)

func Example() {
	fmt.Print(focltest.Numbers("odd succ", 0, 2).FOIL(focltest.Hints{Order: true}))
	// Output:
	// *N: *0, *1, 2.
	//
	// odd(N)
	// 1
	// .
	// *succ(N,N)
	// 0,1
	// 1,2
	// .
}
