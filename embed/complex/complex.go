// Package complex is ComplEx, the model of Trouillon et al. 2016: DistMult over complex numbers,
// where the conjugate lets a relation differ from its inverse.
//
//	score(h, r, t) = Re Σ h × r × conj(t)
package complex

import (
	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
	"example.com/kge/internal/kernel"
)

// Model is ComplEx.
type Model struct{}

// Name implements [embed.Model].
func (Model) Name() string { return "complex" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: 2 * c.Dim, Complex: true},
		{Name: "relations", Domain: embed.PerRelation, Width: 2 * c.Dim, Complex: true},
	}, factored.Takes{RelationWeight: true}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model]. Re Σ q × conj(t) is the dot product of the floats of q and t.
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{Query: &factored.ComplexProduct{}, Metric: factored.Metric{Metric: kernel.Dot}})
}

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, size embed.GraphSize) { factored.SuggestBilinear(c, size) }
