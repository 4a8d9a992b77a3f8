// Package transh is the model of Wang et al. 2014: a relation translates within a hyperplane of
// its own, so entities can coincide there and stay apart elsewhere.
//
//	d(h, r, t) = ‖P(h) + r − P(t)‖, with P(e) = e − (w·e)w
//
// After each step, ‖e‖ ≤ 1, ‖w‖ = 1 and r·w = 0 are restored by projection.
package transh

import (
	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Model is TransH.
type Model struct{}

const normals = 2 // the place of that table

// Name implements [embed.Model].
func (Model) Name() string { return "transh" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: c.Dim, Limit: embed.AtMostUnitLength},
		factored.Translations(c, c.Dim),
		{Name: "normals", Domain: embed.PerRelation, Width: c.Dim, Direction: true},
	}, factored.Takes{Norm: true, Translations: true}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model].
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{
		Projection: &hyperplane{normals: e.Tables[normals].Rows},
		Query:      factored.Translation{},
		Metric:     factored.Distance(e.Config.Norm),
	})
}

// Projects implements [embed.Projector].
func (Model) Projects() bool { return true }

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, _ embed.GraphSize) { factored.SuggestTranslation(c) }

// Constrain implements [embed.Constrainer].
func (Model) Constrain(e *embed.Embedding, relations []graph.ID) {
	r, w := e.Tables[factored.Relations].Rows.Pick(relations), e.Tables[normals].Rows.Pick(relations)
	kernel.Normalize(w)
	kernel.Reject(r, r, w, make([]float32, len(relations)))
}

type hyperplane struct {
	normals kernel.Rows
	along   kernel.Buffer
}

func (p *hyperplane) Forward(projected, entities kernel.Rows, relation graph.ID) {
	kernel.Reject(projected, entities, kernel.Repeat(p.normals.Row(int(relation)), entities.Len), p.along.Floats(entities.Len))
}

// Backward has de = P(g) and dw = −(w·g)e − (w·e)g, for the gradient g of each projected entity.
func (p *hyperplane) Backward(gradients *embed.Gradients, dEntities, dProjected, entities, _ kernel.Rows, relation graph.ID) {
	dNormals, n := gradients.For(normals, []graph.ID{relation}), entities.Len
	w, dw, along := kernel.Repeat(p.normals.Row(int(relation)), n), kernel.Repeat(dNormals.Row(0), n), p.along.Floats(n)

	kernel.Dot.Pairs(along, w, entities)
	for i := range along {
		along[i] = -along[i]
	}
	kernel.Accumulate(dw, dProjected, along)
	kernel.Reject(dEntities, dProjected, w, along)
	kernel.Accumulate(dw, entities, along)
}
