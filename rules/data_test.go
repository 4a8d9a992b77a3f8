package rules_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/sparql"
	"example.com/kge/rules/syntax"
)

func TestLUBMClosures(t *testing.T) {
	g := lubm(t, "lubm1.nt.gz")
	input := slices.Clone(g.Triples)
	for set, want := range map[string]int{"rdfs": 127_279, "owl-rl": 168_060} {
		var orders [][]graph.Triple
		for _, threads := range []int{1, 2, 5} {
			closure := must(rules.Materialize(ctx, must(rules.Load(set))(t), g, rules.Options{Threads: threads}))(t)
			orders = append(orders, slices.Collect(closure.Triples()))
			if got := len(orders[0]); got != want || closure.CountTriples(rules.View{}) != want {
				t.Errorf("%s gives %d triples and counts %d, want %d", set, got, closure.CountTriples(rules.View{}), want)
			}
			if !slices.Equal(orders[0], orders[len(orders)-1]) {
				t.Errorf("%s gives another order on %d threads", set, threads)
			}
		}
	}
	if !slices.Equal(input, g.Triples) {
		t.Error("the input has changed")
	}
}

func TestLUBMQueries(t *testing.T) {
	g, owl := lubm(t, "lubm1.nt.gz"), must(rules.Load("owl-rl"))(t)
	lines := strings.Split(strings.TrimSpace(must(rules.ReadText(testenv.Path(t, "rdf", "lubm", "answers.tsv")))(t)), "\n")[1:]
	if len(lines) != 14 {
		t.Fatalf("%d queries, want 14", len(lines))
	}
	for _, line := range lines {
		name, want, _ := strings.Cut(line, "\t")
		text := must(rules.ReadText(testenv.Path(t, "rdf", "lubm", "queries", name+".rq")))(t)
		if got := len(ask(t, owl, g, must(sparql.Parse(name, text, nil))(t))); strconv.Itoa(got) != want {
			t.Errorf("%s has %d answers, want %s", name, got, want)
		}
	}
}

func TestStorageTakesAtMost40BytesATriple(t *testing.T) {
	g, owl := lubm(t, "lubm1.nt.gz"), must(rules.Load("owl-rl"))(t)
	before := liveBytes()
	closure := must(rules.Materialize(ctx, owl, g, rules.Options{}))(t)
	if each := float64(liveBytes()-before) / float64(closure.CountTriples(rules.View{})); each > 40 {
		t.Errorf("a triple takes %.1f bytes", each)
	}
}

// The figures are those of the closures that owlrl 7.1.4 gives, digested in the same way. Besides the noise,
// that leaves out that a class is its own subclass, which owlrl does not conclude from a cycle.
func TestClosuresAgreeWithOwlrl(t *testing.T) {
	for _, c := range []struct {
		files   []string
		triples int
		digest  string
	}{
		{[]string{"brick-1.1.nt.gz", "brick-soda-hall.nt.gz"}, 72587, "fce216b9217d28e5"},
		{[]string{"wine-food.owl.gz"}, 24511, "dc8513fe0e7b1046"},
		{[]string{"pizza.owl.gz"}, 8626, "ac5e670f29fab8d4"},
		{[]string{"schemaorg-30.0.ttl.gz"}, 35825, "5e1eed3f4058fca1"},
	} {
		var paths, lines []string
		for _, file := range c.files {
			paths = append(paths, testenv.Path(t, "rdf", "ontologies", file))
		}
		g := readFiles(t, paths...)
		closure := must(rules.Materialize(ctx, must(rules.Load("owl-rl"))(t), g, rules.Options{}))(t)
		for triple := range closure.TriplesIn(rules.View{Expand: true}) {
			var parts []string
			for _, id := range []graph.ID{triple.Head, triple.Relation, triple.Tail} {
				parts = append(parts, map[graph.Kind]string{graph.Name: g.Terms.Text(id), graph.Blank: "_", graph.Literal: `"`}[g.Terms.Kind(id)])
			}
			reflexive := triple.Head == triple.Tail && slices.Contains([]string{rdf.OWL + "sameAs", rdf.OWL + "equivalentClass", rdf.RDFS + "subClassOf"}, parts[1])
			if !reflexive && slices.ContainsFunc(parts, func(part string) bool { return !engine.IsVocabulary(part) }) {
				lines = append(lines, strings.Join(parts, " "))
			}
		}
		slices.Sort(lines)
		if digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(lines, "\n")))); len(lines) != c.triples || digest != c.digest {
			t.Errorf("%s: %d triples with digest %s, want %d with %s", c.files, len(lines), digest, c.triples, c.digest)
		}
	}
}

// The data set's authors count what the subproperty, inverse and symmetry axioms alone entail.
func TestArcoEntailsThePublishedTriples(t *testing.T) {
	g := readFiles(t, testenv.Path(t, "graphs", "arco25-20", "ontology.owl.gz"))
	schema := len(g.Triples)
	must(datasets.Read(ctx, g, []string{testenv.Path(t, "graphs", "arco25-20", "train.nt.gz")}, datasets.ReadOptions{}))(t)
	three := slices.DeleteFunc(must(rules.Load("owl-rl"))(t).Rules(), func(r syntax.Rule) bool {
		return !slices.Contains([]string{"prp-spo1", "prp-inv1", "prp-inv2", "prp-symp"}, r.Name)
	})
	closure := must(rules.Materialize(ctx, must(rules.FromRules(three...))(t), g, rules.Options{}))(t)
	if got := len(g.Triples) - schema + closure.CountTriples(rules.View{OnlyNew: true}); got != 242_732 {
		t.Errorf("train grows to %d triples, want 242732", got)
	}
}
