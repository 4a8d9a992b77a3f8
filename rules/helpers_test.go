package rules_test

import (
	"context"
	"iter"
	"slices"
	"strings"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

var ctx = context.Background()

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// must returns a function that hands on a result, and fails the test on an error.
func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

const ex = "http://example.org/"

var prefixes = syntax.Prefixes{"": ex}

// program combines a text, in which the empty prefix is declared, with built-in rule sets.
func program(t fataler, text string, sets ...string) *rules.Program {
	t.Helper()
	own := must(rules.Parse("test.dl", "@prefix : <"+ex+"> . "+text))(t)
	return must(rules.Combine(must(rules.Load(sets...))(t), own))(t)
}

func turtle(t fataler, text string) *graph.Graph {
	t.Helper()
	g := graph.New()
	header := "@prefix : <" + ex + "> . @prefix rdf: <" + rdf.RDF + "> . @prefix rdfs: <" + rdf.RDFS + "> . " +
		"@prefix owl: <" + rdf.OWL + "> . @prefix xsd: <" + rdf.XSD + "> . "
	must(rdf.Read(ctx, g, strings.NewReader(header+text), rdf.Options{Format: rdf.Turtle}))(t)
	return g
}

func readFiles(t fataler, paths ...string) *graph.Graph {
	t.Helper()
	g := graph.New()
	must(datasets.Read(ctx, g, paths, datasets.ReadOptions{}))(t)
	return g
}

// texts returns tuples as lines of short Datalog terms.
func texts(g *graph.Graph, tuples iter.Seq[[]graph.ID]) []string {
	lines := []string{}
	for tuple := range tuples {
		var terms []string
		for _, id := range tuple {
			if id == rules.Unbound {
				terms = append(terms, "-")
			} else {
				terms = append(terms, prefixes.Format(syntax.Constant(g.Terms, id)))
			}
		}
		lines = append(lines, strings.Join(terms, " "))
	}
	return lines
}

func tripleTexts(g *graph.Graph, triples iter.Seq[graph.Triple]) []string {
	return texts(g, func(yield func([]graph.ID) bool) {
		for t := range triples {
			if !yield([]graph.ID{t.Head, t.Relation, t.Tail}) {
				return
			}
		}
	})
}

func goal(t fataler, text string) *rules.Query { return must(rules.ParseGoal(text, prefixes))(t) }

// ask returns the answers to a query, after checking that both directions give the same.
func ask(t fataler, p *rules.Program, g *graph.Graph, q *rules.Query) []string {
	t.Helper()
	var rows [2][]string
	for i, direction := range []rules.Direction{rules.Auto, rules.Forward} {
		answers := must(rules.Ask(ctx, p, g, q, rules.QueryOptions{Direction: direction}))(t)
		if rows[i] = texts(g, answers.Rows()); len(rows[i]) != answers.Count() {
			t.Fatalf("%d rows, but a count of %d", len(rows[i]), answers.Count())
		}
	}
	sameSet(t, "backward against forward", rows[0], rows[1])
	return rows[0]
}

// sameSet requires the same lines, each as often, in any order.
func sameSet(t fataler, what string, got, want []string) {
	t.Helper()
	surplus := map[string]int{}
	for _, line := range got {
		surplus[line]++
	}
	for _, line := range want {
		surplus[line]--
	}
	var extra, missing []string
	for line, n := range surplus {
		if n > 0 {
			extra = append(extra, line)
		} else if n < 0 {
			missing = append(missing, line)
		}
	}
	slices.Sort(extra)
	slices.Sort(missing)
	if len(extra)+len(missing) > 0 {
		t.Fatalf("%s: %d extra %q, %d missing %q", what, len(extra), extra[:min(10, len(extra))], len(missing), missing[:min(10, len(missing))])
	}
}
