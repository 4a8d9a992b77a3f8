// Package transr is the model of Lin et al. 2015: a relation has a space of its own, into which
// a matrix takes the entities.
//
//	d(h, r, t) = ‖hM + r − tM‖
//
// It starts from a trained TransE, with each M the identity. After each step, ‖e‖ ≤ 1 is restored
// by scaling, and so is ‖r‖ ≤ 1 under [embed.Config.BoundRelations]. ‖eM‖ ≤ 1 is held by adding
// penalty × max(0, ‖eM‖² − 1) to the loss for each entity of a triple whose loss is not zero.
package transr

import (
	"cmp"

	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
	"example.com/kge/embed/transe"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Model is TransR.
type Model struct{}

const projections = 2 // the place of that table

// Name implements [embed.Model].
func (Model) Name() string { return "transr" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	relationDim := cmp.Or(c.RelationDim, c.Dim)
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: c.Dim, Limit: embed.AtMostUnitLength},
		factored.Translations(c, relationDim),
		{Name: "projections", Domain: embed.PerRelation, Height: c.Dim, Width: relationDim},
	}, factored.Takes{Norm: true, Translations: true, RelationDim: true, Penalty: true}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model].
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{
		Projection: &linearMap{matrices: e.Tables[projections], penalty: float32(e.Config.Penalty)},
		Query:      factored.Translation{},
		Metric:     factored.Distance(e.Config.Norm),
	})
}

// Projects implements [embed.Projector].
func (Model) Projects() bool { return true }

// Base implements [embed.Refiner].
func (Model) Base() embed.Model { return transe.Model{} }

// Suggest implements [embed.Suggester]. The entities are trained already, and the matrices overfit
// easily, so this model takes small steps.
func (Model) Suggest(c *embed.Config, size embed.GraphSize) {
	factored.SuggestTranslation(c)
	usual := embed.Suggest(transe.Model{}, *c, size)
	c.LR = cmp.Or(c.LR, embed.Round(usual.LR/8))
	if usual.Optimizer == embed.SGD && usual.CrowdLimit > 0 {
		c.CrowdLimit = cmp.Or(c.CrowdLimit, max(1, embed.Round(usual.CrowdLimit*usual.LR/c.LR/8)))
	}
	if !c.Unconstrained {
		c.Penalty = cmp.Or(c.Penalty, 2)
	}
}

type linearMap struct {
	matrices          *embed.Table
	penalty           float32
	multiplier        kernel.Multiplier
	squares, gathered kernel.Buffer
}

func (p *linearMap) matrix(relation graph.ID) kernel.Rows {
	return p.matrices.AsMatrix(p.matrices.Rows.Row(int(relation)))
}

func (p *linearMap) Forward(projected, entities kernel.Rows, relation graph.ID) {
	p.multiplier.Product(projected, entities, p.matrix(relation))
}

// Backward has dE = G Mᵀ and dM = Eᵀ G, for the gradients G of the projected entities E M.
func (p *linearMap) Backward(gradients *embed.Gradients, dEntities, dProjected, entities, projected kernel.Rows, relation graph.ID) {
	if p.penalty > 0 {
		p.penalize(dProjected, projected)
	}
	p.multiplier.AllPairs(kernel.Dot, dEntities, dProjected, p.matrix(relation))
	for i := range dEntities.Len {
		clear(dEntities.Row(i)[p.matrices.Height:])
	}
	gathered, dMatrices := p.gathered.Rows(entities.Len, entities.Width), gradients.For(projections, []graph.ID{relation})
	kernel.Copy(gathered, entities)
	p.multiplier.AddTransposedProduct(p.matrices.AsMatrix(dMatrices.Row(0)), gathered, dProjected)
}

func (p *linearMap) penalize(dProjected, projected kernel.Rows) {
	factors := p.squares.Floats(projected.Len)
	kernel.Dot.Pairs(factors, projected, projected)
	for i, square := range factors {
		factors[i] = 0
		if square > 1 {
			factors[i] = 2 * p.penalty
		}
	}
	kernel.Accumulate(dProjected, projected, factors)
}
