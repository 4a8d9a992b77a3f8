// Speed times kge beside whichever peers are on PATH, and prints a Markdown table a suite.
//
//	go run ./bench/speed -data DIR [SUITE]...
//
// DIR holds the public data sets, laid out as for KGE_TESTDATA. Each suite is one file here.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// suites is filled by each suite's file.
var suites = map[string]func(*bench) error{}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.data, "data", os.Getenv("KGE_TESTDATA"), "folder of the public data sets")
	flag.StringVar(&b.kge, "kge", "", "binary to time (default: built from this checkout)")
	flag.IntVar(&b.threads, "threads", 2, "threads for kge and its peers")
	flag.IntVar(&b.repeats, "repeats", 3, "runs of each command; the median counts")
	flag.StringVar(&b.only, "only", "", "time only the rows whose name holds this text")
	flag.Parse()
	if err := run(&b, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(b *bench, names []string) (err error) {
	all := slices.Sorted(maps.Keys(suites))
	if len(names) == 0 {
		names = all
	}
	if b.data == "" {
		return fmt.Errorf("name the folder of data sets with -data or KGE_TESTDATA")
	}
	if b.scratch, err = os.MkdirTemp("", "kge-speed"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.data, err = filepath.Abs(b.data); err != nil {
		return err
	}
	if b.kge == "" {
		b.kge = filepath.Join(b.scratch, "kge")
		if out, err := exec.Command("go", "build", "-o", b.kge, "example.com/kge/cmd/kge").CombinedOutput(); err != nil {
			return fmt.Errorf("building kge: %w\n%s", err, out)
		}
	}
	if b.kge, err = filepath.Abs(b.kge); err != nil {
		return err
	}
	if err := os.Chdir(b.scratch); err != nil { // some peers write files where they run
		return err
	}
	for _, name := range names {
		suite, ok := suites[name]
		if !ok {
			return fmt.Errorf("no suite %q; there are %v", name, all)
		}
		fmt.Printf("\n## %s\n\n", name)
		if err := suite(b); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
