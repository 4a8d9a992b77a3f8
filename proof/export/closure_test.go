package export_test

import (
	"maps"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/proof"
	"example.com/kge/proof/export"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/simulate"
	"example.com/kge/rdf"
	"example.com/kge/rules"
)

func TestOWLFindsThePremisesOfEveryNode(t *testing.T) {
	reports := prooftest.CheckClass(t, simulate.New(200, 1))
	want := map[[2]string]bool{}
	for _, r := range reports {
		p := r.Proof
		var visit func(node string, ancestor *proof.Node)
		visit = func(node string, ancestor *proof.Node) {
			if ancestor.IsPremise() && ancestor.HasClause() {
				want[[2]string{node, p.Terms.Format(p.Terms.Normalize(ancestor.Clause), proof.Set)}] = true
			}
			for _, parent := range ancestor.Parents {
				visit(node, &p.Nodes[parent])
			}
		}
		for _, n := range p.Nodes {
			visit(export.Resources+"proof/"+p.ID+"/"+n.ID, &n)
		}
	}

	g, err := export.Graph(t.Context(), reports)
	if err != nil {
		t.Fatal(err)
	}
	program, err := rules.Load("owl-rl")
	if err != nil {
		t.Fatal(err)
	}
	query, err := rules.ParseGoal("<"+export.Vocabulary+"dependsOn>(Node, Clause), <"+rdf.RDFS+"label>(Clause, Label)", nil)
	if err != nil {
		t.Fatal(err)
	}
	answers, err := rules.Ask(t.Context(), program, g, query, rules.QueryOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got, clauses, labels := map[[2]string]bool{}, map[graph.ID]bool{}, map[graph.ID]bool{}
	for row := range answers.Rows() {
		got[[2]string{g.Terms.Text(row[0]), graph.SplitLiteral(g.Terms.Text(row[2])).Lexical}] = true
		clauses[row[1]], labels[row[2]] = true, true
	}
	if !maps.Equal(got, want) || len(want) < 1000 {
		t.Errorf("%d dependencies, want %d", len(got), len(want))
	}
	if len(clauses) != len(labels) {
		t.Errorf("%d distinct clauses are %d resources", len(labels), len(clauses))
	}
}
