package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/bench/table"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// addRules says what a run's rules added, and what its axioms give away.
func (p *Page) addRules(r *pipeline.Run, ranked *pipeline.Report) {
	d, text := r.Data, "No rules were applied beforehand, so the model saw only the triples that the data states."
	added := &table.Table{}
	if d.Closure != nil {
		var total int
		added, total = addedByRelation(d)
		text = fmt.Sprintf("%s added %s triples to the %s that are stated, with %s further entities and %s further relations.",
			strings.Join(r.Settings.Rules, " and "), thousands(total), thousands(len(d.Closure)-total),
			thousands(len(d.Entities)-d.Candidates), thousands(len(d.Relations)-d.OwnRelations))
	}
	parts := partsTable("By entailment", "Ranked triples")
	if ranked.Entailed != nil {
		text += fmt.Sprintf(" %s of the ranked triples follow from train, and were not trained on.", thousands(ranked.Entailed.Triples))
		addPart(parts, *ranked.Entailed, "that follow from train")
		if ranked.NotEntailed != nil {
			addPart(parts, *ranked.NotEntailed, "that do not")
		}
	} else if d.Reasoned {
		text += " None of the ranked triples follows from train."
	}
	p.add("Rules", text, block{Table: parts}, block{Table: added})
}

// addedByRelation counts the triples of the closure that neither train nor the schema states.
func addedByRelation(d *run.Data) (t *table.Table, total int) {
	given := map[graph.Triple]bool{}
	for _, triple := range slices.Concat(d.Train, d.SchemaFacts) {
		given[d.Same.Triple(triple)] = true
	}
	type count struct {
		relation      string
		stated, added int
	}
	counts := make([]count, len(d.Relations))
	for _, triple := range d.Closure {
		c := &counts[triple.Relation]
		if c.relation = d.Relation(triple.Relation); given[triple] {
			c.stated++
		} else {
			c.added++
		}
	}
	slices.SortStableFunc(counts, func(a, b count) int { return cmp.Compare(b.added, a.added) })
	var rows []table.Row
	for _, c := range counts {
		if total += c.added; c.added > 0 {
			rows = append(rows, table.TextRow(c.relation, thousands(c.stated), thousands(c.added)))
		}
	}
	return &table.Table{Title: "What the rules added", Header: []string{"Relation", "Stated", "Added"}, TextColumns: 1, Groups: [][]table.Row{rows}}, total
}
