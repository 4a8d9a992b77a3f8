// Package transe is the model of Bordes et al. 2013: a relation translates its head to its tail.
//
//	d(h, r, t) = ‖h + r − t‖, with entities of unit length
package transe

import (
	"example.com/kge/embed"
	"example.com/kge/embed/internal/factored"
)

// Model is TransE.
type Model struct{}

// Name implements [embed.Model].
func (Model) Name() string { return "transe" }

// Tables implements [embed.Model].
func (m Model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	return []embed.TableSpec{
		{Name: "entities", Domain: embed.PerEntity, Width: c.Dim, Limit: embed.UnitLength},
		factored.Translations(c, c.Dim),
	}, factored.Takes{Norm: true, Translations: true, RelationWeight: true}.Check(m.Name(), c)
}

// NewScorer implements [embed.Model].
func (Model) NewScorer(e *embed.Embedding) embed.Scorer {
	return factored.NewScorer(e, factored.Parts{Query: factored.Translation{}, Metric: factored.Distance(e.Config.Norm)})
}

// Suggest implements [embed.Suggester].
func (Model) Suggest(c *embed.Config, _ embed.GraphSize) { factored.SuggestTranslation(c) }
