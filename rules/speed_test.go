package rules_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rules"
)

// edges returns the predicate edge over numbered nodes.
func edges(g *graph.Graph, count int, edge func(i int) (from, to int)) []rules.Relation {
	r := rules.Relation{Predicate: "edge", Arity: 2}
	for i := range count {
		from, to := edge(i)
		r.Tuples = append(r.Tuples, g.Terms.Intern(graph.Name, strconv.Itoa(from)), g.Terms.Intern(graph.Name, strconv.Itoa(to)))
	}
	return []rules.Relation{r}
}

const (
	paths          = "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z)."
	sameGeneration = "sg(X, Y) :- edge(X, P), edge(Y, P), X != Y. sg(X, Y) :- edge(X, A), sg(A, B), edge(Y, B)."
)

func binaryTree(i int) (child, parent int) { return i + 2, (i + 2) / 2 }

func BenchmarkDatalog(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name, rules string
		count       int
		edge        func(int) (int, int)
	}{
		{"random", paths, 8400, func(int) (int, int) { return random.IntN(2800), random.IntN(2800) }},
		{"chain", paths, 3999, func(i int) (int, int) { return i, i + 1 }},
		{"generation", sameGeneration, 4094, binaryTree},
		{"sparse", "two(X, Z) :- edge(X, Y), edge(Y, Z).", 2_000_000, func(int) (int, int) { return random.IntN(1e6), random.IntN(1e6) }},
		{"counting", "n(0). n(X + 1) :- n(X), X < 500000.", 1, binaryTree},
		{"aggregate", "degree(X, N) :- edge(X, _), N = count{Y : edge(X, Y)}.", 2_000_000, func(int) (int, int) { return random.IntN(2e5), random.IntN(2e5) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			g, p := graph.New(), program(b, c.rules)
			facts := edges(g, c.count, c.edge)
			for b.Loop() {
				must(rules.Materialize(ctx, p, g, rules.Options{Facts: facts}))(b)
			}
		})
	}
}

func lubm(t testing.TB, data string) *graph.Graph {
	return readFiles(t, testenv.Path(t, "rdf", "lubm", "univ-bench.owl"), testenv.Path(t, "rdf", "lubm", data))
}

func liveBytes() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// keyed returns synthetic people with a key of two properties and an inverse functional one. One in five has a double.
func keyed(t testing.TB, people int) *graph.Graph {
	var text strings.Builder
	text.WriteString(":P owl:hasKey (:a :b) . :m a owl:InverseFunctionalProperty .\n")
	random := rand.New(rand.NewPCG(1, 1))
	for i := range people {
		key := random.IntN(4 * people)
		fmt.Fprintf(&text, ":p%d a :P ; :a :a%d ; :b :b%d ; :m :m%d .\n", i, key%1000, key/1000, key)
	}
	return turtle(t, text.String())
}

// BenchmarkClosure also reports the memory that a closure holds, besides the dictionary.
func BenchmarkClosure(b *testing.B) {
	ontology := func(name string) string { return testenv.Path(b, "rdf", "ontologies", name) }
	for _, c := range []struct {
		name, set string
		read      func() *graph.Graph
	}{
		{"LUBM", "rdfs", func() *graph.Graph { return lubm(b, "lubm10.ttl.gz") }},
		{"LUBM", "owl-rl", func() *graph.Graph { return lubm(b, "lubm10.ttl.gz") }},
		{"Brick", "owl-rl", func() *graph.Graph {
			return readFiles(b, ontology("brick-1.1.nt.gz"), ontology("brick-soda-hall.nt.gz"))
		}},
		{"keys", "owl-rl", func() *graph.Graph { return keyed(b, 200_000) }},
	} {
		b.Run(c.name+"/"+c.set, func(b *testing.B) {
			g, p := c.read(), must(rules.Load(c.set))(b)
			liveBytes() // pools let go of the readers' buffers only in a second collection
			before := liveBytes()
			var closure *rules.Closure
			for b.Loop() {
				closure = must(rules.Materialize(ctx, p, g, rules.Options{}))(b)
			}
			b.ReportMetric(float64(liveBytes()-before)/float64(closure.CountTriples(rules.View{})), "bytes/triple")
		})
	}
}

func BenchmarkArco(b *testing.B) {
	g := readFiles(b, testenv.Path(b, "graphs", "arco25-20", "ontology.owl.gz"), testenv.Path(b, "graphs", "arco25-20", "train.nt.gz"))
	p := must(rules.Load("owl-rl"))(b)
	for b.Loop() {
		must(rules.Materialize(ctx, p, g, rules.Options{}))(b)
	}
}
