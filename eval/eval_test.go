package eval_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// formula is a model given by a function, scored two candidates at a time.
type formula func(graph.Triple) float32

func (f formula) NewScorer() eval.Scorer  { return f }
func (f formula) Batching() eval.Batching { return eval.Batching{Candidates: 2} }

func (f formula) Answers(queries []eval.Query, scores []float32) error {
	for i, q := range queries {
		scores[i] = f(q.Side.Triple(q.Anchor, q.Relation, q.Answer))
	}
	return nil
}

func (f formula) Candidates(queries []eval.Query, _ []float32, from, to graph.ID, visit func(int, []float32)) error {
	for i, q := range queries {
		var scores []float32
		for candidate := from; candidate < to; candidate++ {
			scores = append(scores, f(q.Side.Triple(q.Anchor, q.Relation, candidate)))
		}
		visit(i, scores)
	}
	return nil
}

func link(head, tail graph.ID) graph.Triple { return graph.Triple{Head: head, Tail: tail} }

func Example() {
	higherTails := formula(func(t graph.Triple) float32 { return float32(t.Tail) })
	train, test := []graph.Triple{link(0, 4)}, []graph.Triple{link(0, 2)}
	ranks, err := eval.Ranks(context.Background(), higherTails, test, 5, eval.NewKnown(5, nil, train, test), eval.Options{})
	if err != nil {
		panic(err)
	}
	summary := eval.Summarize(ranks, eval.MeanTies)
	fmt.Println("tail:", summary.Tail.Raw.MR, "raw,", summary.Tail.Filtered.MR, "filtered")
	fmt.Println("both:", summary.Filtered.MR, summary.Filtered.Hits1, summary.Filtered.Hits3)
	// Output:
	// tail: 3 raw, 2 filtered
	// both: 2.5 0 1
}

func TestConstantModelScoresAsChance(t *testing.T) {
	const candidates = 101
	test := []graph.Triple{link(3, 7)}
	known := eval.NewKnown(candidates+5, nil, test, []graph.Triple{link(3, 8), link(4, 7), link(3, candidates+1)})
	ranks, err := eval.Ranks(t.Context(), formula(func(graph.Triple) float32 { return 0 }), test, candidates, known, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for ties, want := range map[eval.Ties][2]float64{eval.MeanTies: {51, 50.5}, eval.BestTies: {1, 1}, eval.WorstTies: {101, 100}} {
		s := eval.Summarize(ranks, ties)
		if s.Raw.MR != want[0] || s.Filtered.MR != want[1] || s.Filtered.MRR != 1/want[1] || (s.Filtered.Hits10 == 1) != (ties == eval.BestTies) {
			t.Errorf("%s ties: got %+v, want mean ranks %v", ties, s.Protocols, want)
		}
	}
}

func TestFilterComparesRepresentatives(t *testing.T) {
	same := graph.Aliases{0, 0, 2, 2, 4, 4, 6}
	model := formula(func(t graph.Triple) float32 { return float32(same[t.Tail]) })
	test := []graph.Triple{link(0, 2)}
	ranks, err := eval.Ranks(t.Context(), model, test, 7, eval.NewKnown(7, same, test, []graph.Triple{link(1, 5)}), eval.Options{})
	want := eval.Rank{Raw: eval.Standing{Above: 3, Tied: 1}, Filtered: eval.Standing{Above: 1}}
	if err != nil || ranks[0][graph.TailSide] != want {
		t.Errorf("got %+v and %v, want %+v", ranks, err, want)
	}
}

func TestClassifyChoosesThresholdsOnValid(t *testing.T) {
	at := func(relation graph.ID, scores ...graph.ID) (triples []graph.Triple) {
		for _, score := range scores {
			triples = append(triples, graph.Triple{Relation: relation, Tail: score})
		}
		return triples
	}
	// The thresholds are 15 and 150. Relation 2 takes the best for both, which is 15.
	valid := eval.Labelled{True: append(at(0, 20, 30, 40), at(1, 200)...), False: append(at(0, 10), at(1, 100)...)}
	test := eval.Labelled{
		True:  append(append(at(0, 16, 14), at(1, 151)...), at(2, 16)...),
		False: append(append(at(0, 14), at(1, 149, 160, 170)...), at(2, 14)...),
	}
	got, err := eval.Classify(t.Context(), formula(func(t graph.Triple) float32 { return float32(t.Tail) }), valid, test, eval.Options{})
	if err != nil || got.Triples != 9 || math.Abs(got.Accuracy-6./9) > 1e-12 || math.Abs(got.F1-6./9) > 1e-12 {
		t.Errorf("got %+v and %v, want 3 errors of 9, with 3 true triples found", got, err)
	}
}
