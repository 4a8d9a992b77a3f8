package embed_test

import (
	"reflect"
	"runtime"
	"slices"
	"testing"

	"example.com/kge/embed"
	"example.com/kge/embed/distmult"
	"example.com/kge/embed/transe"
	"example.com/kge/graph"
)

// A table of many rows is updated through hash tables, and shared out among threads in another way.
// Rows that nothing names must make no difference.
func TestLargeTablesTakeTheSameSteps(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const named, many = 3000, 270_000
	data := embed.Data{Triples: randomTriples(4, 6000, named, 3), Candidates: named, OwnRelations: 3}
	for _, config := range []embed.Config{
		{Optimizer: embed.SGD, Negatives: 8},
		{Optimizer: embed.Adagrad, NegativeMode: embed.SharedNegatives, Negatives: 20},
	} {
		config.Norm, config.Dim, config.BatchSize = embed.L1, 16, 2048
		after := func(entities, threads int) []float32 {
			e, trainer := start(t, transe.Model{}, config, entities, 3, data, threads)
			train(t, trainer, 2)
			return slices.Concat(e.Tables[0].Rows.Data[:named*config.Dim], e.Tables[1].Rows.Data)
		}
		if !reflect.DeepEqual(after(many, 3), after(named, 1)) {
			t.Errorf("%s: the large table ends with other vectors", config.Optimizer)
		}
	}
}

func TestAHubIsNoCorruptionOfItsOwnFacts(t *testing.T) {
	const entities = 400
	var triples []graph.Triple
	for id := graph.ID(1); id < entities; id++ {
		triples = append(triples, graph.Triple{Head: id, Relation: id % 2, Tail: id%(entities-1) + 1})
		triples = append(triples, graph.Triple{Head: id, Relation: id / 2 % 2}, graph.Triple{Relation: id / 4 % 2, Tail: id})
	}
	used := map[graph.Triple]graph.ID{}
	model := withScorer{distmult.Model{}, func(e *embed.Embedding) embed.Scorer { return spy{distmult.Model{}.NewScorer(e), used} }}
	config := embed.Config{Dim: 4, BatchSize: 8, NegativeMode: embed.AllEntities, Loss: embed.CrossEntropy}
	_, trainer := start(t, model, config, entities, 2, embed.Data{Triples: triples}, 1)
	train(t, trainer, 1)
	for _, fact := range triples {
		if _, ok := used[fact]; ok {
			t.Fatalf("%v served as a corruption", fact)
		}
	}
	var asHead, asTail bool
	for corruption, negative := range used {
		asHead = asHead || negative == 0 && corruption.Tail != 0
		asTail = asTail || negative == 0 && corruption.Head != 0
	}
	if !asHead || !asTail {
		t.Errorf("the hub served as a false head: %v, and as a false tail: %v", asHead, asTail)
	}
}
