package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/kge/learn/focl/focltest"
)

func init() { suites["learn"] = learnSuite }

// learnSuite times kge learn beside FOIL 6.4, as foil6, on synthetic tasks that are large enough
// to time and on FOIL's own. FOIL gets room for its closed world, and otherwise its defaults.
func learnSuite(b *bench) error {
	hasFOIL := onPath("foil6")
	row := func(name, file string) error {
		var foil []string
		if hasFOIL {
			foil = []string{"sh", "-c", `exec foil6 -v0 -m"$1" < "$0"`, file, foilTuples(name)}
		}
		times, err := b.race([]string{b.kge, "learn", file, "--json", "--threads", strconv.Itoa(b.threads)}, foil)
		if err != nil {
			return err
		}
		var result struct {
			Targets []struct {
				Clauses []string
				Missed  int `json:"missed_positives"`
				Covered int `json:"covered_negatives"`
			}
		}
		if err := json.Unmarshal([]byte(times[0].stdout), &result); err != nil {
			return err
		}
		clauses, errors := 0, 0
		for _, target := range result.Targets {
			clauses, errors = clauses+len(target.Clauses), errors+target.Missed+target.Covered
		}
		printRow(name, strconv.Itoa(clauses), strconv.Itoa(errors), fmt.Sprintf("%.3f", times[0].seconds),
			fmt.Sprintf("%.3f", times[1].seconds), speedup(times[0].seconds, times[1].seconds))
		return nil
	}

	printHeader("Task", "Clauses", "Errors", "kge, s", "FOIL 6.4, s", "Speed-up")
	for _, large := range []struct {
		name string
		task focltest.Task
	}{
		{"Ackermann, 0 to 60", focltest.Numbers("ack succ", 0, 60)},
		{"plus, 0 to 80", focltest.Numbers("plus succ", 0, 80)},
		{"times, 0 to 60", focltest.Numbers("times plus succ", 0, 60)},
		{"gcd, 1 to 16", focltest.Numbers("gcd plus", 1, 16)},
		{"append, 121 lists", focltest.Lists("append components", 3, 4)},
		{"reverse, 341 lists", focltest.Lists("reverse append components", 4, 4)},
		{"member, 19,531 lists", focltest.Lists("member components", 5, 6)},
		{"ancestor, 600 people", focltest.Family("ancestor parent", 600, 60)},
	} {
		if !b.wants(large.name) {
			continue
		}
		file := filepath.Join(b.scratch, "task.d")
		if err := os.WriteFile(file, []byte(large.task.FOIL(focltest.Hints{Order: true, Keys: true})), 0o666); err != nil {
			return err
		}
		if err := row(large.name, file); err != nil {
			return err
		}
	}
	for _, name := range []string{"ackermann.d", "qs44.d", "sort.d", "andersen.d", "hinton.d", "krk.d", "crx.d"} {
		if b.wants(name) {
			if err := row(name, filepath.Join(b.data, "ilp", "foil", name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// foilTuples is the limit on tuples that FOIL runs with: its default for its own files.
func foilTuples(task string) string {
	if strings.HasSuffix(task, ".d") {
		return "100000"
	}
	return "4000000"
}
