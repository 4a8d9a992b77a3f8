// Transd is kge with one more model: TransD (Ji et al. 2015), where an entity e with the projection
// vector p stands at e + (p·e)q in the space of a relation with the projection vector q.
//
//	go run ./examples/transd train --model transd --data umls
package main

import (
	"cmp"

	G "gorgonia.org/gorgonia"

	"example.com/kge/cmd/kge/cli"
	"example.com/kge/embed"
	"example.com/kge/embed/autodiff"
	"example.com/kge/pipeline"
)

var transD = autodiff.Definition{
	Name: "transd",
	Tables: func(c embed.Config) []embed.TableSpec {
		return []embed.TableSpec{
			{Name: "entities", Domain: embed.PerEntity, Width: c.Dim, Limit: embed.UnitLength},
			{Name: "relations", Domain: embed.PerRelation, Width: c.Dim},
			{Name: "entity_projections", Domain: embed.PerEntity, Width: c.Dim, Limit: embed.AtMostUnitLength},
			{Name: "relation_projections", Domain: embed.PerRelation, Width: c.Dim, Limit: embed.AtMostUnitLength},
		}
	},
	Score: func(t *autodiff.Triples) *G.Node {
		project := func(end func(table string) *G.Node) *G.Node {
			along := autodiff.Dot(end("entity_projections"), end("entities"))
			return G.Must(G.Add(end("entities"), autodiff.ScaleRows(t.Relation("relation_projections"), along)))
		}
		gap := G.Must(G.Sub(G.Must(G.Add(project(t.Head), t.Relation("relations"))), project(t.Tail)))
		return G.Must(G.Neg(autodiff.Length(gap, t.Config.Norm)))
	},
	Defaults: func(c *embed.Config, _ embed.GraphSize) {
		c.Dim, c.Epochs = cmp.Or(c.Dim, 32), cmp.Or(c.Epochs, 100)
	},
}

func main() {
	pipeline.Register(autodiff.New(transD))
	cli.Main()
}
