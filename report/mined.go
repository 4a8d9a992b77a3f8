package report

import (
	"fmt"

	"example.com/kge/bench/table"
	"example.com/kge/graph"
	"example.com/kge/learn/paths"
	"example.com/kge/pipeline"
)

// addMined lists the best of a run's mined rules.
func (p *Page) addMined(r *pipeline.Run) {
	var rows []table.Row
	mined := r.Mined.Rules
	for _, rule := range mined.Select(paths.Selection{Most: 100}) {
		rows = append(rows, table.TextRow(rule.Text(r.Data.Entity, r.Data.Relation), thousands(int(rule.Support)),
			percent(rule.Confidence()), percent(rule.PCA(graph.TailSide)), percent(rule.PCA(graph.HeadSide))))
	}
	p.add("Mined rules", fmt.Sprintf("The run has %s path rules and %s rules with constants. These are the surest, with confidences in percent.",
		thousands(len(mined.Paths)), thousands(len(mined.Constants))),
		block{Table: &table.Table{Header: []string{"Rule", "Support", "Confidence", "PCA, tails", "PCA, heads"}, TextColumns: 1, Groups: [][]table.Row{rows}}})
}
