// Package rotate is RotatE, the model of Sun et al. 2019: a relation turns each of its head's
// complex numbers by an angle.
//
//	d(h, r, t) = Σ |h × r − t|, with each |r| = 1
//
// The L2 norm takes the Euclidean length of h × r − t instead, between entities of at most unit
// length, which makes scoring a matrix product. A relation is stored as complex numbers, which are
// scaled back to the unit circle after each step.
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
	entities := embed.TableSpec{Name: "entities", Domain: embed.PerEntity, Width: 2 * c.Dim, Complex: true}
	if euclidean(c) {
		entities.Limit = embed.AtMostUnitLength
	}
	return []embed.TableSpec{
		entities,
		{Name: "relations", Domain: embed.PerRelation, Width: 2 * c.Dim, Complex: true, Direction: true},
	}, factored.Takes{Norm: c.Norm != ""}.Check(m.Name(), c)
}

func euclidean(c embed.Config) bool { return c.Norm == embed.L2 || c.Norm == embed.SquaredL2 }

// NewScorer implements [embed.Model]. A turn keeps distances, so heads are compared with t × conj(r).
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	metric := factored.Metric{Metric: kernel.Modulus}
	if euclidean(e.Config) {
		metric = factored.Distance(e.Config.Norm)
	}
	return factored.NewScorer(e, factored.Parts{Query: &factored.ComplexProduct{}, Metric: metric})
}

// Constrain implements [embed.Constrainer].
func (Model) Constrain(e *embed.Embedding, relations []graph.ID) {
	kernel.UnitModuli(e.Tables[factored.Relations].Rows.Pick(relations))
}

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, size embed.GraphSize) {
	factored.SuggestSharing(c, 128, size)
	if c.Negatives != 1 && c.NegativeMode != embed.WeightedNegatives {
		c.Loss = cmp.Or(c.Loss, embed.SelfAdversarial)
	}
	if c.Loss == embed.SelfAdversarial {
		c.Margin = cmp.Or(c.Margin, 4.5)
	}
	if euclidean(*c) {
		factored.SuggestTranslation(c)
	}
	c.Optimizer = cmp.Or(c.Optimizer, embed.Adagrad)
	c.Dim = cmp.Or(c.Dim, 100)
}
