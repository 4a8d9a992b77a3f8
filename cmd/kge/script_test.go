package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kge": main})
}

// TestScripts runs the command line as users do. In a script, [data] holds when the public data
// sets are at hand, under $DATA.
func TestScripts(t *testing.T) {
	data := os.Getenv("KGE_TESTDATA")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			env.Setenv("KGE_MIRROR", "off") // no script may download
			env.Setenv("KGE_CACHE", env.WorkDir+"/cache")
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "data" && data != "", nil },
	})
}
