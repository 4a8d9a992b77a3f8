package embed_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"example.com/kge/embed"
	"example.com/kge/embed/distmult"
	"example.com/kge/embed/transe"
	"example.com/kge/embed/transh"
	"example.com/kge/embed/transr"
	"example.com/kge/eval"
	"example.com/kge/graph"
)

func train(t *testing.T, trainer *embed.Trainer, epochs int) {
	t.Helper()
	for range epochs {
		if _, err := trainer.Epoch(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	data := embed.Data{Triples: randomTriples(3, 1700, 40, 4)}
	for i, v := range variants() {
		choices := append(slices.Clone(negativeChoices), embed.Config{NegativeMode: embed.WeightedNegatives, Negatives: 18})
		for j, config := range choices {
			if testing.Short() && (i+j+1)%len(choices) != 0 {
				continue // each model and each choice still occurs
			}
			config.Norm, config.RelationDim, config.Dim, config.BatchSize, config.LR = v.Norm, v.RelationDim, 115, 1400, 0.001 // enough work for five threads
			config.Optimizer = []embed.Optimizer{embed.SGD, embed.Adagrad, embed.Adam}[(i+j)%3]
			config.Loss, config.Reciprocal = []embed.Loss{embed.MarginLoss, embed.CrossEntropy}[i%2], j%2 == 1
			if config.NegativeMode == embed.WeightedNegatives {
				if config.Loss = embed.CrossEntropy; v.model.Name() == "distmult" || v.model.Name() == "complex" {
					config.RelationWeight = 0.5
				}
			}
			var want parameters
			for _, threads := range []int{1, 2, 5} {
				e, trainer := start(t, v.model, config, 40, 4, data, threads)
				train(t, trainer, 2)
				if threads == 1 {
					want = snapshot(e)
				} else if !reflect.DeepEqual(snapshot(e), want) {
					t.Errorf("%v with %+v: %d threads give another model than 1", v, config, threads)
				}
				for _, table := range e.Tables {
					for lines, i := table.AsMatrix(table.Rows.Data), 0; i < lines.Len; i++ {
						if slices.ContainsFunc(lines.Row(i)[table.Width:], func(x float32) bool { return x != 0 }) {
							t.Fatalf("%v with %+v: the padding of %s is not zero", v, config, table.Name)
						}
					}
				}
			}
		}
	}
}

func TestEpochSeesEachTripleOnce(t *testing.T) {
	triples := randomTriples(4, 1001, 50, 7)
	for _, model := range []embed.Model{transe.Model{}, transh.Model{}} {
		for _, batchSize := range []int{1, 100, 333, 5000} {
			var blocks []embed.Block
			_, trainer := start(t, recording(model, &blocks), embed.Config{Norm: embed.L1, Dim: 2, BatchSize: batchSize}, 50, 7, embed.Data{Triples: triples}, 1)
			var orders [2][]graph.Triple
			for epoch := range orders {
				if _, err := trainer.Epoch(t.Context(), func() {
					before := len(orders[epoch])
					for _, b := range blocks {
						for i, side := range b.Sides {
							orders[epoch] = append(orders[epoch], side.Triple(b.Anchors[i], b.Relations[i], b.Answers[i]))
						}
					}
					if got := len(orders[epoch]) - before; got < 1 || got > batchSize || trainer.Done() != len(orders[epoch]) {
						t.Errorf("%s: a batch of %d triples, of at most %d, with %d done", model.Name(), got, batchSize, trainer.Done())
					}
					blocks = nil
				}); err != nil {
					t.Fatal(err)
				}
				if !slices.Equal(slices.SortedFunc(slices.Values(orders[epoch]), graph.Compare), slices.SortedFunc(slices.Values(triples), graph.Compare)) {
					t.Errorf("%s, batches of %d: an epoch is no permutation of the triples", model.Name(), batchSize)
				}
			}
			if slices.Equal(orders[0], orders[1]) {
				t.Errorf("%s, batches of %d: two epochs have the same order", model.Name(), batchSize)
			}
		}
	}
}

func TestSamplingChoosesSides(t *testing.T) {
	var triples []graph.Triple // 4 tails a head, and 1 head a tail
	for tail := range graph.ID(400) {
		triples = append(triples, graph.Triple{Head: 400 + tail/4, Tail: tail})
	}
	for sampling, want := range map[embed.Sampling]float64{embed.Uniform: 0.5, embed.Bernoulli: 0.8} {
		var blocks []embed.Block
		_, trainer := start(t, recording(distmult.Model{}, &blocks), embed.Config{Dim: 2, LR: 0.001, Sampling: sampling}, 500, 1, embed.Data{Triples: triples}, 1)
		train(t, trainer, 60)
		heads, bySide := 0.0, map[eval.Query]bool{}
		for _, b := range blocks {
			for i, side := range b.Sides {
				heads += float64(side) / (60 * 400)
				bySide[eval.Query{Anchor: b.Anchors[i], Answer: b.Answers[i], Side: side}] = true
			}
		}
		if math.Abs(heads-want) > 0.01 || len(bySide) != 2*len(triples) {
			t.Errorf("%s corrupts %.3f of the heads, want %.1f, and %d ends of %d triples", sampling, heads, want, len(bySide), len(triples))
		}
	}
}

// spy notes each negative that has a slope, and so is trained on.
type spy struct {
	embed.Scorer
	used map[graph.Triple]graph.ID // the corruption, and the entity put in
}

func (s spy) Backward(b *embed.Block, slopes *embed.Scores, g *embed.Gradients) error {
	for i, side := range b.Sides {
		for j, negative := range b.NegativesOf(i) {
			if slopes.Negatives.Row(i)[j] != 0 {
				s.used[side.Triple(b.Anchors[i], b.Relations[i], negative)] = negative
			}
		}
	}
	return s.Scorer.Backward(b, slopes, g)
}

func TestCorruptionsAreFalseAndFromThePool(t *testing.T) {
	// Relation 1 and the entities from 8 on are a closure's, and 7 is an alias of 0.
	same, triples := graph.Aliases{0, 1, 2, 3, 4, 5, 6, 0, 8, 9}, randomTriples(5, 50, 7, 2)
	data := embed.Data{Triples: triples[:35], AlsoTrue: triples[35:], Candidates: 8, OwnRelations: 1, Same: same}
	for _, config := range negativeChoices {
		for _, config.Loss = range []embed.Loss{embed.MarginLoss, embed.CrossEntropy} {
			used := map[graph.Triple]graph.ID{}
			model := withScorer{distmult.Model{}, func(e *embed.Embedding) embed.Scorer { return spy{distmult.Model{}.NewScorer(e), used} }}
			config.Dim = 4
			_, trainer := start(t, model, config, len(same), 2, data, 1)
			train(t, trainer, 30)
			outside := 0
			for corruption, negative := range used {
				if slices.Contains(triples, corruption) || negative == 7 || negative >= 8 && corruption.Relation == 0 {
					t.Errorf("%s %s: %v served as a corruption", config.NegativeMode, config.Loss, corruption)
				}
				if negative >= 8 {
					outside++
				}
			}
			if outside == 0 || outside == len(used) {
				t.Errorf("%s %s: %d of %d corruptions use the closure's entities", config.NegativeMode, config.Loss, outside, len(used))
			}
		}
	}
}

// TestProjectionsHoldWhatTranslationCannot puts things in a grid of two rows and two columns, with a
// many-to-one relation for each. TransE wants the things of a row to coincide, and those of a
// column too, which would leave them all alike. A projection lets them coincide for one relation only.
func TestProjectionsHoldWhatTranslationCannot(t *testing.T) {
	const things = 40
	var truths, falsehoods []graph.Triple
	for thing := range graph.ID(things) {
		for relation := range graph.ID(2) {
			truth := graph.Triple{Head: thing, Relation: relation, Tail: things + 2*relation + thing>>relation&1}
			truths, falsehoods = append(truths, truth), append(falsehoods, graph.Triple{Head: thing, Relation: relation, Tail: truth.Tail ^ 1})
		}
	}
	// distanceRatio is near 0 for a model that holds the graph exactly.
	distanceRatio := func(model embed.Model) float64 {
		config := embed.Config{Norm: embed.L2, Dim: 8, Margin: 1.5, LR: 0.01, Epochs: 1000, Schedule: embed.Linear, BatchSize: 20, Negatives: 4}
		e, trainer := start(t, model, config, things+4, 2, embed.Data{Triples: truths}, 1)
		train(t, trainer, config.Epochs)
		scores, err := eval.Scores(t.Context(), e, slices.Concat(truths, falsehoods), eval.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var sums [2]float64
		for i, score := range scores {
			sums[i/len(truths)] += float64(score)
		}
		return sums[0] / sums[1]
	}
	translated := distanceRatio(transe.Model{})
	for _, model := range []embed.Model{transh.Model{}, transr.Model{}} {
		if ratio := distanceRatio(model); !(ratio < translated/2) {
			t.Errorf("true triples lie at %.3f of the distance of false ones under %s, and at %.3f under transe", ratio, model.Name(), translated)
		}
	}
}

func TestTransHKeepsItsForm(t *testing.T) {
	e, trainer := startToy(t, transh.Model{}, embed.Config{Norm: embed.L1, Dim: 10, LR: 0.05})
	train(t, trainer, 5)
	p := snapshot(e)
	for r, normal := range p[2] {
		if math.Abs(dot(normal, normal)-1) > 1e-5 || math.Abs(dot(normal, p[1][r])) > 1e-5 {
			t.Errorf("relation %d: w·w = %g and w·r = %g", r, dot(normal, normal), dot(normal, p[1][r]))
		}
	}
	for id, vector := range p[0] {
		if dot(vector, vector) > 1+1e-5 {
			t.Errorf("entity %d is longer than 1", id)
		}
	}
}

func TestDivergenceNamesTheEpoch(t *testing.T) {
	for _, config := range negativeChoices {
		config.Dim, config.LR = 8, 1e6
		_, trainer := startToy(t, distmult.Model{}, config)
		var err error
		for err == nil && trainer.State.Epoch < 20 {
			_, err = trainer.Epoch(t.Context(), nil)
		}
		if diverged, ok := errors.AsType[embed.DivergedError](err); !ok || diverged.Epoch != trainer.State.Epoch+1 {
			t.Errorf("%s: got %v after %d epochs", fmt.Sprint(config.NegativeMode, config.Negatives), err, trainer.State.Epoch)
		}
	}
}

func TestCrowdLimitScalesOnlyCrowdedRows(t *testing.T) {
	// In one batch, relation 0 and entity 0 occur 8 times, and every other row once.
	triples := []graph.Triple{{Head: 9, Relation: 1, Tail: 10}}
	for tail := range graph.ID(8) {
		triples = append(triples, graph.Triple{Tail: 1 + tail})
	}
	step := func(limit float64) (before, after parameters) {
		config := embed.Config{Norm: embed.L2, Dim: 5, Margin: 9, LR: 0.01, Unconstrained: true, CrowdLimit: limit}
		e, trainer := start(t, transe.Model{}, config, 11, 2, embed.Data{Triples: triples}, 1)
		before = snapshot(e)
		train(t, trainer, 1)
		return before, snapshot(e)
	}
	before, want := step(0)
	for table := range want {
		for k, start := range before[table][0] {
			want[table][0][k] = start + (want[table][0][k]-start)*2/8
		}
	}
	_, got := step(2)
	compareSteps(t, before, got, want, 1e-4)
}

func TestBoundRelations(t *testing.T) {
	for _, bound := range []bool{false, true} {
		e, trainer := startToy(t, transr.Model{}, embed.Config{Norm: embed.L1, Dim: 10, Margin: 8, LR: 0.01, Penalty: 1, BoundRelations: bound})
		train(t, trainer, 20)
		if long := slices.ContainsFunc(snapshot(e)[1], func(r []float64) bool { return dot(r, r) > 1+1e-5 }); long == bound {
			t.Errorf("bound is %v, and a relation longer than 1 is %v", bound, long)
		}
	}
}
