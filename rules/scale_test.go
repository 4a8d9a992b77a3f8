package rules_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rules"
)

// numbered repeats a text, with the numbers from 0 in place of #, and the next one in place of +.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// The limit on facts stands in for a clock: none of these may take the square of its size.
func TestLargeShapesTakeLinearWork(t *testing.T) {
	const n = 10_000
	repeat := func(format string) string { return numbered(n, format) }
	for _, c := range []struct {
		name, turtle string
		want         int
	}{
		{"a chain of equalities", repeat(":a# owl:sameAs :a+ . "), n * (n + 1)},
		{"one inverse functional value", ":k a owl:InverseFunctionalProperty . " + repeat(":a# :k 1 . "), 1 + n + n*(n-1)},
		{"merges that cause merges", ":f a owl:FunctionalProperty . :a0 owl:sameAs :b0 . " + repeat(":a# :f :a+ . :b# :f :b+ . "), 1 + 4*n + 2*(n+1)},
		{"a long union", ":x a :c7 . :u owl:unionOf (" + repeat(":c# ") + ") .", 3 + 3*n},
		{"a long intersection", ":u owl:intersectionOf (" + repeat(":c# ") + ") . " + repeat(":x a :c# . "), 2 + 4*n},
	} {
		closure := must(rules.Materialize(ctx, program(t, "", "owl-rl"), turtle(t, c.turtle), rules.Options{MaxFacts: 20 * n}))(t)
		if got := closure.CountTriples(rules.View{Expand: true}); got != c.want {
			t.Errorf("%s: %d triples, want %d", c.name, got, c.want)
		}
	}
}

// These have n² axioms in their closure, and the limit on facts leaves no room for a rule for each.
func TestNoRuleIsSpecialisedToARestatedAxiom(t *testing.T) {
	const n = 400
	for _, format := range []string{
		":c# rdfs:subClassOf :c+ . :p# rdfs:domain :c# . :x# :p# 1 . ",
		":p# rdfs:subPropertyOf :p+ ; rdfs:range :c# . :y :p# :x# . ",
		":c# owl:equivalentClass :c+ . ",
	} {
		g := turtle(t, numbered(n, format)+":x0 a :c0 .")
		closure := must(rules.Materialize(ctx, program(t, "", "owl-rl"), g, rules.Options{MaxFacts: 7 * n * n / 2}))(t)
		if members := closure.CountTuples(fmt.Sprint(ex, "c", n-1), rules.View{}); members == 0 {
			t.Errorf("%s: the last class is empty", format)
		}
	}
}

func TestFactsWithTooManyDerivationsAreStillExplained(t *testing.T) {
	const n = 300
	for _, c := range []struct {
		rules, turtle, goal string
		inputs              int
	}{
		{"", ":x a :c0 . " + numbered(n, ":c# rdfs:subClassOf :c+ . "), ":c300(:x)", n + 1},
		{"", ":p a owl:TransitiveProperty . " + numbered(n, ":x# :p :x+ . "), ":p(:x0, :x300)", n + 1},
		{"", ":x0 a :c . " + numbered(n, ":x# owl:sameAs :x+ . "), ":c(:x300)", n + 1},
		{"top(z). next(y, z). top(X) :- next(X, W), " + numbered(30, "f(#, Y#), ") + "top(W). f(X, Y) :- e(X, Y). " +
			numbered(30, "e(#, a). e(#, b). "), "", "top(y)", 32},
		{"top :- " + numbered(30, "f(#, Y#), ") + "f(0, _). f(X, Y) :- e(X, Y). " + numbered(30, "e(#, a). e(#, b). "), "", "top", 30},
	} {
		x := must(rules.Explain(ctx, program(t, c.rules, "owl-rl"), turtle(t, c.turtle), goal(t, c.goal), rules.Options{MaxFacts: 2 * n * n}))(t)
		if inputs := len(x.Inputs()); inputs != c.inputs || x.Shallowest {
			t.Errorf("%s rests on %d facts, want %d; shallowest: %v", c.goal, inputs, c.inputs, x.Shallowest)
		}
	}
}

func TestAbductionThroughAWideBody(t *testing.T) {
	p := program(t, "top :- "+numbered(30, "e(#, Y#), ")+"may. "+numbered(30, "e(#, a). e(#, b). "))
	found := must(rules.Abduce(ctx, p, graph.New(), goal(t, "top"), rules.AbduceOptions{Assume: []string{"may"}}))(t)
	if fmt.Sprint(found.Hypotheses) != "[[may]]" || found.CutByEffort {
		t.Errorf("got %+v", found)
	}
}

func TestAbductionThroughADeepHierarchy(t *testing.T) {
	g := turtle(t, numbered(400, ":c# rdfs:subClassOf :c+ . "))
	found := must(rules.Abduce(ctx, program(t, "", "rdfs"), g, goal(t, ":c400(:x)"),
		rules.AbduceOptions{Assume: []string{ex + "c0"}, Options: rules.Options{MaxFacts: 10_000_000}}))(t)
	if len(found.Hypotheses) != 1 || len(found.Hypotheses[0]) != 1 || found.CutByEffort {
		t.Errorf("got %+v", found)
	}
}

func TestGoalsDeriveOnlyWhatTheyNeed(t *testing.T) {
	g := graph.New()
	tree := edges(g, 1<<15-2, binaryTree) // with 358 million pairs of one generation
	p := program(t, sameGeneration+`pair :- sg(20000, 32767). apart(X) :- edge(X, 10000), not sg(X, 5).
		above(X, Y) :- edge(X, Y). above(X, Z) :- above(X, Y), above(Y, Z).`)
	for text, want := range map[string]int{"sg(20000, 32767)": 1, "sg(20000, 5)": 0, "pair": 1, "apart(X)": 2, "above(20000, X)": 14, "above(X, 5000)": 6} {
		answers := must(rules.Ask(ctx, p, g, goal(t, text), rules.QueryOptions{Options: rules.Options{Facts: tree}}))(t)
		if answers.Count() != want || answers.Derived > 100 {
			t.Errorf("%s: %d answers from %d facts, want %d from a few", text, answers.Count(), answers.Derived, want)
		}
	}
}

func TestLargeJoinsAreRightAndInOneOrder(t *testing.T) {
	const nodes = 700
	g, random := graph.New(), rand.New(rand.NewPCG(1, 2))
	var successors [nodes][]int
	facts := edges(g, 2*nodes, func(i int) (int, int) {
		to := random.IntN(nodes)
		successors[i/2] = append(successors[i/2], to)
		return i / 2, to
	})
	want := 0
	for start := range nodes {
		var seen [nodes]bool
		for queue := slices.Clone(successors[start]); len(queue) > 0; queue = queue[1:] {
			if node := queue[0]; !seen[node] {
				seen[node], queue, want = true, append(queue, successors[node]...), want+1
			}
		}
	}
	p := program(t, paths+"wide(X, Y, X) :- path(X, Y). again(X, Z) :- edge(X, Z); edge(X, Y), path(Y, Z).")
	for _, predicate := range []string{"path", "wide", "again"} {
		var orders [2][]graph.ID
		for i, threads := range []int{1, 3} {
			closure := must(rules.Materialize(ctx, p, g, rules.Options{Facts: facts, Threads: threads}))(t)
			for tuple := range closure.Tuples(predicate) {
				orders[i] = append(orders[i], tuple...)
			}
			if got := closure.CountTuples(predicate, rules.View{}); got != want {
				t.Errorf("%s has %d facts, want %d", predicate, got, want)
			}
		}
		if !slices.Equal(orders[0], orders[1]) {
			t.Errorf("the order of %s depends on threads", predicate)
		}
	}
}

func TestJoinsThroughARelationLargerThanTheCache(t *testing.T) {
	const nodes = 100_000
	g, random := graph.New(), rand.New(rand.NewPCG(1, 2))
	successors := make([][]int, nodes)
	facts := edges(g, 3*nodes, func(int) (int, int) {
		from := random.IntN(nodes)
		to := (from + nodes + random.IntN(21) - 10) % nodes
		if !slices.Contains(successors[from], to) {
			successors[from] = append(successors[from], to)
		}
		return from, to
	})
	want := map[string]int{}
	for x, ys := range successors {
		two := map[int]bool{}
		for _, y := range ys {
			for _, z := range successors[y] {
				if two[z] = true; slices.Contains(successors[z], x) {
					want["triangle"]++
				}
			}
			if len(successors[y]) == 0 {
				want["end"]++
			} else if len(successors[y]) > 3 {
				want["hub"]++
			}
		}
		want["two"] += len(two)
	}
	p := program(t, `two(X, Z) :- edge(X, Y), edge(Y, Z). triangle(X, Y, Z) :- edge(X, Y), edge(Y, Z), edge(Z, X).
		end(X, Y) :- edge(X, Y), not edge(Y, _). hub(X, Y) :- edge(X, Y), N = count{Z : edge(Y, Z)}, N > 3.`)
	closure := must(rules.Materialize(ctx, p, g, rules.Options{Facts: facts}))(t)
	for predicate, count := range want {
		if got := closure.CountTuples(predicate, rules.View{}); got != count {
			t.Errorf("%s has %d facts, want %d", predicate, got, count)
		}
	}
}

// One binding of the first atom gives more than a task may emit unchecked.
func TestOneHugeTask(t *testing.T) {
	p := program(t, "n(0). n(X + 1) :- n(X), X < 599. one(0). q(A, B, C) :- one(A), n(B), n(C), A <= B, A <= C. q(0, B, B) :- n(B).")
	if got := must(rules.Materialize(ctx, p, graph.New(), rules.Options{}))(t).CountTuples("q", rules.View{}); got != 600*600 {
		t.Errorf("q has %d facts", got)
	}
	if _, err := rules.Materialize(ctx, p, graph.New(), rules.Options{MaxFacts: 100_000}); !errors.Is(err, rules.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsALongJoin(t *testing.T) {
	cancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	p := program(t, "n(0). n(X + 1) :- n(X), X < 70000. q :- n(A), n(B), n(C), A + B + C < 0.")
	_, err := rules.Materialize(cancelled, p, graph.New(), rules.Options{Progress: func(int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
