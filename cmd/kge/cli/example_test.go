package cli_test

import "example.com/kge/cmd/kge/cli"

// This is a whole program with every command of kge. One that first calls pipeline.Register has its
// own model in all of them, as examples/transd does.
func ExampleMain() {
	cli.Main()
}
