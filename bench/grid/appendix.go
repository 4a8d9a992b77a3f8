package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/kge/bench/table"
)

// Unfinished lists the runs that failed or are not done.
func (r *Results) Unfinished() table.Table {
	t := table.Table{Title: "Runs without a result", Header: []string{"Data", "Model", "Seed", "State", "Cause"}, TextColumns: 5}
	for _, g := range r.Graphs {
		var group []table.Row
		for _, row := range g.Rows {
			for _, run := range row.Runs {
				if run.State != Done {
					group = append(group, table.TextRow(g.Name, row.Name(), fmt.Sprint(run.Seed), string(run.State), run.Error))
				}
			}
		}
		if len(group) > 0 {
			t.Groups = append(t.Groups, group)
		}
	}
	return t
}

func (r *Results) comparisonTable() table.Table {
	t := table.Table{
		Title: "Significance",
		Caption: "Two-sided paired t-tests of filtered MRR. By triple, each triple's reciprocal rank is averaged over its ends and the seeds, " +
			"and p is adjusted by Holm's method within each graph. By seed, the pairs are whole runs.",
		Header: []string{"Data", "Better", "Worse", "MRR gain", "Triples", "p by triple", "Seeds", "p by seed"}, TextColumns: 3,
	}
	for _, g := range r.Graphs {
		var group []table.Row
		for _, c := range g.Comparisons {
			bySeed := "–"
			if c.SeedP != nil {
				bySeed = formatP(*c.SeedP)
			}
			group = append(group, table.TextRow(g.Name, c.Better, c.Worse, fmt.Sprintf("%+.4f", c.Difference),
				strconv.Itoa(c.Triples), formatP(c.Holm), strconv.Itoa(c.Seeds), bySeed))
		}
		if len(group) > 0 {
			t.Groups = append(t.Groups, group)
		}
	}
	return t
}

func formatP(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return fmt.Sprintf("%.4f", p)
}

// DataTable has a row for each content that a graph's runs saw, which a schema or a seed can change.
func (r *Results) DataTable() table.Table {
	t := table.Table{
		Title: "Data", Caption: "A digest covers the triples of each split and of the schema, in any order and format.",
		Header: []string{"Data", "Settings of all rows", "Digest", "Entities", "Relations", "Train", "Valid", "Test"}, TextColumns: 3,
	}
	for _, g := range r.Graphs {
		var (
			group   []table.Row
			digests []string
		)
		for _, row := range g.Rows {
			for _, run := range row.Runs {
				if d := run.Data; d.Digest != "" && !slices.Contains(digests, d.Digest) {
					digests = append(digests, d.Digest)
					name := g.Name
					if schema, own := run.Given["schema"]; own && g.Shared["schema"] == "" {
						name += ", schema " + schema
					}
					if d.SplitSeed != nil {
						name += fmt.Sprintf(", split by seed %d", *d.SplitSeed)
					}
					group = append(group, table.TextRow(name, cmp.Or(describe(g.Shared), "defaults"), d.Digest,
						strconv.Itoa(d.Entities), strconv.Itoa(d.Relations), strconv.Itoa(d.Train), strconv.Itoa(d.Valid), strconv.Itoa(d.Test)))
				}
			}
		}
		if len(group) > 0 {
			t.Groups = append(t.Groups, group)
		}
	}
	return t
}
