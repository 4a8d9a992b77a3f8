package testenv

import (
	"flag"
	"testing"
)

// SeedProperties makes rapid's property tests repeatable, unless -rapid.seed chose a seed.
func SeedProperties(t testing.TB) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}
