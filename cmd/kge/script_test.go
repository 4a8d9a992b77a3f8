package main

import (
	"os"
	"testing"
	"time"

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
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"await": await},
		Condition: func(name string) (bool, error) { return name == "data" && data != "", nil },
	})
}

// await waits until a background command has made a file.
func await(script *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(script.MkAbs(args[0])); err == nil {
			return
		}
	}
	script.Fatalf("%s did not appear", args[0])
}
