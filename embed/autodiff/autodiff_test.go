package autodiff_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	G "gorgonia.org/gorgonia"

	"example.com/kge/embed"
	"example.com/kge/embed/autodiff"
	"example.com/kge/embed/distmult"
	"example.com/kge/eval"
	"example.com/kge/graph"
)

var diagonal = autodiff.Definition{
	Name: "diagonal",
	Tables: func(c embed.Config) []embed.TableSpec {
		return []embed.TableSpec{
			{Name: "entities", Domain: embed.PerEntity, Width: c.Dim},
			{Name: "relations", Domain: embed.PerRelation, Width: c.Dim},
		}
	},
	Score: func(t *autodiff.Triples) *G.Node {
		return autodiff.Dot(G.Must(G.HadamardProd(t.Head("entities"), t.Relation("relations"))), t.Tail("entities"))
	},
}

func initialized(model embed.Model, dim int) *embed.Embedding {
	e, err := embed.New(model, embed.Suggest(autodiff.New(diagonal), embed.Config{Dim: dim}, embed.GraphSize{}), 70, 2)
	if err != nil {
		panic(err)
	}
	e.Initialize()
	return e
}

func ExampleDense() {
	table := initialized(autodiff.New(diagonal), 5).Table("entities")
	dense := autodiff.Dense(table)
	table.Vector(3)[4] = 42 // the tensor sees this, since nothing was copied
	value, _ := dense.At(3, 4)
	fmt.Println(dense.Shape(), value)
	// Output: (70, 5) 42
}

func TestRanksAgreeWithTheBuiltInModel(t *testing.T) {
	var triples []graph.Triple
	for i := range graph.ID(100) {
		triples = append(triples, graph.Triple{Head: i % 70, Relation: i % 2, Tail: i * i % 67})
	}
	for _, dim := range []int{2, 16, 21} {
		var ranks [2][]eval.TripleRanks
		for i, model := range []embed.Model{autodiff.New(diagonal), distmult.Model{}} {
			var err error
			if ranks[i], err = eval.Ranks(t.Context(), initialized(model, dim), triples, 70, eval.NewKnown(70, nil, triples), eval.Options{}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(ranks[0], ranks[1]) {
			t.Errorf("%d dimensions: ranks\n%v, want\n%v", dim, ranks[0], ranks[1])
		}
	}
}

func TestMistakesAreFoundBeforeTraining(t *testing.T) {
	for want, score := range map[string]func(*autodiff.Triples) *G.Node{
		`no table "relations" is declared for entities`: func(t *autodiff.Triples) *G.Node { return t.Head("relations") },
		"must be a vector":        func(t *autodiff.Triples) *G.Node { return t.Head("entities") },
		"in the score expression": func(t *autodiff.Triples) *G.Node { return G.Must(G.Mul(t.Head("entities"), t.Tail("entities"))) },
	} {
		wrong := diagonal
		wrong.Score = score
		if _, err := embed.Check(autodiff.New(wrong), embed.Suggest(autodiff.New(wrong), embed.Config{}, embed.GraphSize{})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
