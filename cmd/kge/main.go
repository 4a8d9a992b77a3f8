// Kge is a knowledge-graph embedding and reasoning engine. Run "kge --help" for its commands.
package main

import "example.com/kge/cmd/kge/cli"

func main() { cli.Main() }
