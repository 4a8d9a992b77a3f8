package subtree

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"pgregory.net/rapid"
)

func readData(t testing.TB, name string) string {
	t.Helper()
	file, err := os.Open(testenv.Path(t, "proofs", "trees", name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustRead(t testing.TB, text string) []Tree {
	t.Helper()
	trees, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return trees
}

func TestAgreesWithSLEUTH(t *testing.T) {
	trees := mustRead(t, readData(t, "us1930.asc.gz"))
	rows := strings.Split(strings.TrimSpace(readData(t, "counts.tsv")), "\n")[1:]
	for _, row := range rows {
		var data, kind, listed string
		var support, want int
		if _, err := fmt.Sscan(row, &data, &kind, &support, &want, &listed); err != nil {
			t.Fatal(err)
		}
		options := Options{Embedded: kind == "embedded", MinSupport: support, Threads: 3}
		if got, err := Count(t.Context(), trees, options); got != want || err != nil {
			t.Errorf("%s at %d: %d patterns, want %d (%v)", kind, support, got, want, err)
		}
		if listed != "yes" {
			continue
		}
		patterns, err := Mine(t.Context(), trees, options)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, p := range patterns {
			got = append(got, fmt.Sprintf("%s\t%d\n", p.Tree, p.Support))
		}
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(strings.Lines(readData(t, fmt.Sprintf("%s.%s.%d.tsv.gz", data, kind, support))))) {
			t.Errorf("%s at %d: other patterns than SLEUTH's", kind, support)
		}
	}
}

// shape names the tree that a set of nodes forms, whatever the order of children.
func shape(tree Tree, root int, children map[int][]int) string {
	var parts []string
	for _, child := range children[root] {
		parts = append(parts, shape(tree, child, children))
	}
	slices.Sort(parts)
	return fmt.Sprint(tree[root].Label, parts)
}

// subtreeOf returns the shape of the chosen nodes, if they form a subtree.
func subtreeOf(tree Tree, chosen uint, embedded bool) (string, bool) {
	children := map[int][]int{}
	for i := range tree {
		if chosen>>i&1 == 0 {
			continue
		}
		parent := -1
		for j, depth := i-1, tree[i].Depth; j >= 0 && parent < 0; j-- {
			if tree[j].Depth < depth {
				if depth = tree[j].Depth; chosen>>j&1 == 1 {
					parent = j
				} else if !embedded {
					break
				}
			}
		}
		children[parent] = append(children[parent], i)
	}
	if len(children[-1]) != 1 {
		return "", false
	}
	return shape(tree, children[-1][0], children), true
}

func TestAgreesWithTryingEverySetOfNodes(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(r *rapid.T) {
		labels := rapid.Int32Range(0, rapid.Int32Range(0, 2).Draw(r, "last label"))
		trees := make([]Tree, rapid.IntRange(1, 3).Draw(r, "trees"))
		for i := range trees {
			trees[i] = Tree{{0, labels.Draw(r, "root")}}
			for k := range 9 - rapid.IntRange(0, 9).Draw(r, "fewer nodes") {
				trees[i] = append(trees[i], Node{rapid.Int32Range(1, trees[i][k].Depth+1).Draw(r, "depth"), labels.Draw(r, "label")})
			}
		}
		options := Options{Embedded: rapid.Bool().Draw(r, "embedded"), ListTrees: true, Threads: 2,
			MinSupport: rapid.IntRange(1, len(trees)).Draw(r, "support")}
		want := map[string][]int32{}
		for i, tree := range trees {
			for chosen := range uint(1) << len(tree) {
				if s, ok := subtreeOf(tree, chosen, options.Embedded); ok && !slices.Contains(want[s], int32(i)) {
					want[s] = append(want[s], int32(i))
				}
			}
		}
		maps.DeleteFunc(want, func(_ string, in []int32) bool { return len(in) < options.MinSupport })
		patterns, err := Mine(t.Context(), trees, options)
		if err != nil || len(patterns) != len(want) {
			r.Fatalf("%v: %d patterns, want %d (%v)", trees, len(patterns), len(want), err)
		}
		for _, p := range patterns {
			s, _ := subtreeOf(p.Tree, 1<<len(p.Tree)-1, false)
			if !slices.Equal(p.Trees, want[s]) || p.Support != len(p.Trees) {
				r.Fatalf("%v: %v is in %v, want %v", trees, p.Tree, p.Trees, want[s])
			}
			delete(want, s)
		}
	})
}

// A star has 2^n sets of leaves, but only n+1 subtrees with its centre.
func TestEqualSiblingsDoNotMultiplyTheWork(t *testing.T) {
	star := append(Tree{{0, 0}}, slices.Repeat(Tree{{1, 1}}, 200)...)
	for _, embedded := range []bool{false, true} {
		if got, err := Count(t.Context(), []Tree{star}, Options{Embedded: embedded}); got != 202 || err != nil {
			t.Errorf("embedded %v: %d patterns, want 202 (%v)", embedded, got, err)
		}
	}
}

func TestRead(t *testing.T) {
	trees := mustRead(t, "0 0 5 1 2 -1 3 -1\r\n\n1 4 4 3 7 8 -1\n")
	if got := fmt.Sprint(trees); got != "[1 2 -1 3 -1 7 8 -1]" {
		t.Errorf("read %s", got)
	}
	for line, want := range map[string]string{
		"0 0 4 1 2 -1":     "line 1: the length",
		"0 0 3 1 -1 2":     "steps back from the root",
		"0 0 2 1 2":        "a -1 is missing",
		"0 0 3 1 -2 -1":    "negative",
		"\n0 0 3 1 two -1": `line 2: expected a 32-bit integer at "two -1"`,
	} {
		if _, err := Read(strings.NewReader(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", line, err, want)
		}
	}
}

func BenchmarkEmbedded(b *testing.B) {
	trees := mustRead(b, readData(b, "us1930.asc.gz"))
	for b.Loop() {
		if _, err := Count(b.Context(), trees, Options{Embedded: true, MinSupport: 35}); err != nil {
			b.Fatal(err)
		}
	}
}
