package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
)

func TestIndexAgreesWithAScan(t *testing.T) {
	testenv.SeedProperties(t)
	id := rapid.Uint32Range(0, 5)
	triples := rapid.SliceOf(rapid.Custom(func(t *rapid.T) graph.Triple {
		return graph.Triple{Head: id.Draw(t, "head"), Relation: id.Draw(t, "relation"), Tail: id.Draw(t, "tail")}
	}))
	rapid.Check(t, func(t *rapid.T) {
		first, second, side := triples.Draw(t, "first"), triples.Draw(t, "second"), graph.Side(rapid.IntRange(0, 1).Draw(t, "side"))
		index, all := graph.NewIndex(side, 6, first, second), slices.Concat(first, second)
		for question := range graph.ID(36) {
			anchor, relation := question/6, question%6
			var want []graph.ID
			for answer := range graph.ID(6) {
				holds := slices.Contains(all, side.Triple(anchor, relation, answer))
				if holds {
					want = append(want, answer)
				}
				if index.Has(anchor, relation, answer) != holds {
					t.Fatalf("Has(%d, %d, %d) is not %v", anchor, relation, answer, holds)
				}
			}
			if got := index.Answers(anchor, relation); !slices.Equal(got, want) {
				t.Fatalf("Answers(%d, %d) = %v, want %v", anchor, relation, got, want)
			}
		}
	})
}

func ExampleFans() {
	// Head 0 has three tails by relation 0, and relation 1 leads two heads to one tail.
	var triples []graph.Triple
	for _, t := range [][3]graph.ID{{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {1, 1, 0}, {2, 1, 0}} {
		triples = append(triples, graph.Triple{Head: t[0], Relation: t[1], Tail: t[2]})
	}
	tails, heads := graph.NewIndex(graph.TailSide, 4, triples), graph.NewIndex(graph.HeadSide, 4, triples)
	for _, fan := range graph.Fans(2, tails, heads) {
		fmt.Println(fan.Category(), fan.TailsPerHead(), fan.HeadsPerTail())
	}
	// Output:
	// 1-N 3 1
	// N-1 1 2
}

func ExampleAliases_Union() {
	fmt.Println(graph.Aliases{0, 1, 2, 1}.Union(graph.Aliases{0, 1, 2, 2, 0}, 6))
	// Output: [0 1 1 1 0 5]
}
