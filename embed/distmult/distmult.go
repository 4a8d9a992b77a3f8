// Package distmult is the model of Yang et al. 2015: a relation weighs each dimension.
//
//	score(h, r, t) = Σ h × r × t
package distmult

import (
	"cmp"

	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
	"example.com/kge/internal/kernel"
)

// Model is DistMult.
type Model struct{}

// Name implements [embed.Model].
func (Model) Name() string { return "distmult" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: c.Dim},
		{Name: "relations", Domain: embed.PerRelation, Width: c.Dim},
	}, factored.Takes{RelationWeight: true}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model].
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{Query: &factored.Product{}, Metric: factored.Metric{Metric: kernel.Dot}})
}

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, size embed.GraphSize) {
	c.Dim = cmp.Or(c.Dim, 256)
	factored.SuggestBilinear(c, size)
}
