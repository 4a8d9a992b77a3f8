package eval_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

func TestKnownForASampleHasAllItsAnswers(t *testing.T) {
	random, triples := rand.New(rand.NewPCG(1, 1)), make([]graph.Triple, 400)
	for i := range triples {
		triples[i] = graph.Triple{Head: random.Uint32N(10), Relation: random.Uint32N(9), Tail: random.Uint32N(10)}
	}
	for _, same := range []graph.Aliases{nil, {0, 1, 0, 3, 4, 1, 6, 7, 0, 9}} {
		all, some := eval.NewKnown(10, same, triples), eval.NewKnownFor(triples[:12], 10, same, triples)
		for _, triple := range triples[:12] {
			for _, q := range []eval.Query{eval.Ask(graph.TailSide, triple), eval.Ask(graph.HeadSide, triple)} {
				if got, want := some.Answers(q), all.Answers(q); !slices.Equal(got, want) {
					t.Errorf("%v has the answers %v, want %v", q, got, want)
				}
			}
		}
	}
}
