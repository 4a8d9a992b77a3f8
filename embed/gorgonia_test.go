package embed_test

import (
	"fmt"
	"testing"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"example.com/kge/embed"
	"example.com/kge/embed/autodiff"
)

type triples = *autodiff.Triples

func add(a, b *G.Node) *G.Node   { return G.Must(G.Add(a, b)) }
func sub(a, b *G.Node) *G.Node   { return G.Must(G.Sub(a, b)) }
func times(a, b *G.Node) *G.Node { return G.Must(G.HadamardProd(a, b)) }

func translation(project func(t triples, entities *G.Node) *G.Node) func(triples) *G.Node {
	return func(t triples) *G.Node {
		gap := sub(add(project(t, t.Head("entities")), t.Relation("relations")), project(t, t.Tail("entities")))
		return G.Must(G.Neg(autodiff.Length(gap, t.Config.Norm)))
	}
}

// parts picks the real and the imaginary columns, by products with matrices of zeros and ones.
func parts(rows *G.Node) (re, im *G.Node) {
	width := rows.Shape()[1]
	pick := func(offset int) *G.Node {
		ones := make([]float32, width*width/2)
		for k := range width / 2 {
			ones[(2*k+offset)*width/2+k] = 1
		}
		return G.Must(G.Mul(rows, G.NewConstant(tensor.New(tensor.WithShape(width, width/2), tensor.WithBacking(ones)), G.WithName(fmt.Sprint("part", offset)))))
	}
	return pick(0), pick(1)
}

func headTimesRelation(t triples) (re, im *G.Node) {
	a, b := parts(t.Head("entities"))
	c, d := parts(t.Relation("relations"))
	return sub(times(a, c), times(b, d)), add(times(a, d), times(b, c))
}

// expressions are the built-in models as their papers give them.
var expressions = map[string]func(triples) *G.Node{
	"transe": translation(func(_ triples, e *G.Node) *G.Node { return e }),
	"transh": translation(func(t triples, e *G.Node) *G.Node {
		return sub(e, autodiff.ScaleRows(t.Relation("normals"), autodiff.Dot(t.Relation("normals"), e)))
	}),
	"transr": translation(func(t triples, e *G.Node) *G.Node {
		matrices := t.Relation("projections")
		rows := G.Must(G.Reshape(e, tensor.Shape{e.Shape()[0], e.Shape()[1], 1}))
		return G.Must(G.Sum(G.Must(G.BroadcastHadamardProd(rows, matrices, []byte{2}, nil)), 1))
	}),
	"distmult": func(t triples) *G.Node {
		return autodiff.Dot(times(t.Head("entities"), t.Relation("relations")), t.Tail("entities"))
	},
	"complex": func(t triples) *G.Node {
		re, im := headTimesRelation(t)
		tailRe, tailIm := parts(t.Tail("entities"))
		return add(autodiff.Dot(re, tailRe), autodiff.Dot(im, tailIm))
	},
	"rotate": func(t triples) *G.Node {
		re, im := headTimesRelation(t)
		tailRe, tailIm := parts(t.Tail("entities"))
		squares := add(G.Must(G.Square(sub(re, tailRe))), G.Must(G.Square(sub(im, tailIm))))
		if t.Config.Norm == embed.L2 {
			return G.Must(G.Neg(G.Must(G.Sqrt(G.Must(G.Sum(squares, 1))))))
		}
		return G.Must(G.Neg(G.Must(G.Sum(G.Must(G.Sqrt(squares)), 1))))
	},
}

// TestGradientsAgreeWithGorgonia takes one step with each model's own gradients, and the same step
// with those that Gorgonia derives.
func TestGradientsAgreeWithGorgonia(t *testing.T) {
	for _, v := range variants() {
		for _, negatives := range negativeChoices {
			config := negatives
			config.Norm, config.Dim, config.RelationDim = v.Norm, 19, v.RelationDim
			config.Optimizer, config.LR, config.BatchSize, config.Loss, config.Margin = embed.SGD, 0.001, 1000, embed.MarginLoss, 0.3
			t.Run(fmt.Sprint(v, "/", config.NegativeMode, config.Negatives), func(t *testing.T) {
				derived := autodiff.New(autodiff.Definition{
					Name:   "derived",
					Tables: func(c embed.Config) []embed.TableSpec { specs, _ := v.model.Tables(c); return specs },
					Score:  expressions[v.model.Name()],
				})
				var before, after [2]parameters
				for i, model := range []embed.Model{v.model, withScorer{v.model, derived.NewScorer}} {
					e, trainer := startToy(t, model, config)
					before[i] = snapshot(e)
					if _, err := trainer.Epoch(t.Context(), nil); err != nil {
						t.Fatal(err)
					}
					after[i] = snapshot(e)
				}
				compareSteps(t, before[0], after[0], after[1], v.tolerance)
			})
		}
	}
}
