package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"example.com/kge/internal/atomicfile"
)

func init() { suites["scale"] = scale }

// randomGraph describes a synthetic table with even heads, and skewed relations and tails.
type randomGraph struct {
	entities, relations, triples int
	hub                          int // further triples, all with the same relation and tail
	padding                      int // bytes before each entity's label
}

// largeGraph has the size of Wikidata5M.
var largeGraph = randomGraph{entities: 4_600_000, relations: 800, triples: 20_000_000}

func (g randomGraph) write(path string) error {
	random, entity := rand.New(rand.NewPCG(1, 1)), strings.Repeat("x", g.padding)+"Q"
	return atomicfile.Write(path, func(w io.Writer) error {
		for range g.triples {
			fmt.Fprintf(w, "%s%d\tP%d\t%s%d\n", entity, random.IntN(g.entities), skewed(random, g.relations), entity, skewed(random, 1+skewed(random, g.entities)))
		}
		for head := range g.hub {
			fmt.Fprintf(w, "%s%d\tP0\t%s0\n", entity, head, entity)
		}
		return nil
	})
}

// scale runs commands once each on graphs that are large or oddly shaped, for time and peak memory.
// It needs 4 GB of memory and 8 GB of disk.
func scale(b *bench) error {
	const stats, export = "data stats graph.tsv", "export run --out vectors"
	printHeader("graph", "command", "seconds", "of them, the epoch", "peak, MB")
	for _, c := range []struct {
		name     string
		graph    randomGraph
		heldOut  int // for each of valid and test
		commands []string
	}{
		{"large", largeGraph, 5000, []string{
			stats, "train --negatives 1 --no-eval", "train --no-eval", "train --valid-sample 5000 --checkpoint-every 8s",
			"eval run", export, "predict run Q1 P1 ?",
		}},
		{"5,000 relations", randomGraph{entities: 50_000, relations: 5000, triples: 1_000_000}, 1000, []string{
			"train", "train --model transh", "train --model distmult --negatives 256",
		}},
		{"hub", randomGraph{entities: 1_000_000, relations: 20, triples: 1_000_000, hub: 1_000_000}, 1000, []string{
			"train", "train --model distmult --negatives 256",
		}},
		{"long labels", randomGraph{entities: 50_000, relations: 20, triples: 200_000, padding: 1000}, 1000, []string{stats, "train", export}},
	} {
		if !b.wants(c.name) {
			continue
		}
		if err := c.graph.write("graph.tsv"); err != nil {
			return err
		}
		share := fmt.Sprint(float64(c.heldOut) / float64(c.graph.triples+c.graph.hub))
		for _, command := range c.commands {
			args := append(strings.Fields(command), "--json", "--threads", strconv.Itoa(b.threads))
			if args[0] == "train" {
				args = append(args, "--data", "graph.tsv", "--valid-share", share, "--test-share", share, "--dim", "100", "--epochs", "1", "--out", "run", "--force")
			}
			t, err := timeCommand(append([]string{b.kge}, args...))
			if err != nil {
				return err
			}
			printRow(c.name, "`"+command+"`", fmt.Sprintf("%.1f", t.seconds), epochSeconds(t.stdout), fmt.Sprint(t.peak/1e6))
		}
		if err := errors.Join(os.Remove("graph.tsv"), os.RemoveAll("run"), os.RemoveAll("vectors")); err != nil {
			return err
		}
	}
	return nil
}

// epochSeconds finds the time of training in what kge train printed, and is "" for other commands.
func epochSeconds(stdout string) string {
	var result struct{ Phases []struct{ Seconds float64 } }
	if json.Unmarshal([]byte(stdout), &result) != nil || len(result.Phases) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", result.Phases[0].Seconds)
}
