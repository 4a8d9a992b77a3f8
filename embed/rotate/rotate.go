// Package rotate is RotatE, the model of Sun et al. 2019: a relation turns each of its head's
// complex numbers by an angle.
//
//	d(h, r, t) = Σ |h × r − t|, with each |r| = 1
//
// A relation is stored as complex numbers, which are scaled back to the unit circle after each step.
package rotate

import (
	"cmp"

	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Model is RotatE.
type Model struct{}

// Name implements [embed.Model].
func (Model) Name() string { return "rotate" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: 2 * c.Dim, Complex: true},
		{Name: "relations", Domain: embed.PerRelation, Width: 2 * c.Dim, Complex: true, Direction: true},
	}, factored.Takes{}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model]. A turn keeps distances, so heads are compared with t × conj(r).
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{Query: &factored.ComplexProduct{}, Metric: factored.Metric{Metric: kernel.Modulus}})
}

// Constrain implements [embed.Constrainer].
func (Model) Constrain(e *embed.Embedding, relations []graph.ID) {
	kernel.UnitModuli(e.Tables[factored.Relations].Rows.Pick(relations))
}

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, size embed.GraphSize) {
	factored.SuggestSharing(c, 128, size)
	if c.Negatives != 1 {
		c.Loss = cmp.Or(c.Loss, embed.SelfAdversarial)
	}
	if c.Loss == embed.SelfAdversarial {
		c.Margin = cmp.Or(c.Margin, 4.5)
	}
	c.Optimizer = cmp.Or(c.Optimizer, embed.Adagrad)
	c.Dim = cmp.Or(c.Dim, 100)
}
