package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/table"
	"example.com/kge/embed"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func ofGrid(ctx context.Context, dir string, o Options) (*Page, error) {
	folder, err := grid.Open(dir)
	if err != nil {
		return nil, err
	}
	if o.Split != "" && o.Split != folder.Split {
		return nil, embed.Refuse("the grid in %s is ranked on %s; leave the split out, or set it in the grid's file", dir, folder.Split)
	}
	results, err := folder.Results()
	if err != nil {
		return nil, err
	}
	document := results.Document()
	p := &Page{Title: results.Title, Subtitle: fmt.Sprintf("%d of %d runs are done. %s", results.States[grid.Done], len(folder.Runs), results.Protocol)}
	main, data := document.Tables[0], results.DataTable()
	main.Title = ""
	overview := []block{{Table: &main}}
	for _, t := range document.Tables[1:] {
		if t.Title != data.Title {
			overview = append(overview, block{Table: &t})
		}
	}
	p.add("Results", "", overview...)
	for _, g := range results.Graphs {
		if err := p.addGraph(ctx, folder, g); err != nil {
			return nil, err
		}
	}
	p.add("Provenance", "", block{Table: &data}, block{List: document.Notes[1:]})
	return p, nil
}

// addGraph shows the best rows of a graph in detail. What needs a run's folder is left out where
// that has been deleted, or holds a model that this program lacks.
func (p *Page) addGraph(ctx context.Context, folder *grid.Folder, g *grid.Graph) error {
	rows := slices.DeleteFunc(slices.Clone(g.Rows), func(row *grid.Row) bool { return len(row.Ranked()) == 0 })
	if len(rows) == 0 {
		return nil
	}
	byMRR := slices.SortedStableFunc(slices.Values(rows), func(a, b *grid.Row) int {
		return cmp.Compare(b.Metrics[grid.MRR].Mean, a.Metrics[grid.MRR].Mean)
	})
	text := "Each seed has a learning curve of its own, and ranks are those of all seeds together. " + onValidation
	if len(rows) > colours {
		text = fmt.Sprintf("The %d best of %d rows by MRR. %s", colours, len(rows), text)
		rows = byMRR[:colours]
	}
	var (
		learning   curves
		samples    []rankSample
		candidates int
	)
	for colour, row := range rows {
		var pooled []float32
		for _, r := range row.Ranked() {
			ranks, err := folder.Ranks(r.Run)
			if err != nil {
				return err
			}
			pooled, candidates = append(pooled, ranks...), max(candidates, r.Report.Candidates)
			phases, _ := readCurve(&run.Folder{Dir: folder.RunDir(r.Run)})
			for _, phase := range phases {
				learning.add(phase, key{row.Name(), colour})
			}
		}
		samples = append(samples, newRankSample(key{row.Name(), colour}, pooled))
	}
	blocks := []block{{Charts: learning.charts()}, {Charts: rankCharts(candidates, samples...)}, {Table: relationsOfRows(folder, rows)}}
	for _, row := range rows {
		if first := row.Ranked()[0]; strings.Contains(first.Settings, "\nrules = ") {
			if r, err := (&run.Folder{Dir: folder.RunDir(first.Run)}).ReadData(); err == nil {
				added, total := addedByRelation(r)
				added.Title = fmt.Sprintf("What the rules added for %s: %s triples", row.Name(), thousands(total))
				blocks = append(blocks, block{Folded: added})
			}
		}
	}
	best := byMRR[0].Ranked()[0]
	if r, err := pipeline.Open(folder.RunDir(best.Run)); err == nil {
		entities, err := mapOf(ctx, r)
		if err != nil {
			return err
		}
		if entities != nil {
			entities.Title = fmt.Sprintf("The entities of %s, seed %d", byMRR[0].Name(), best.Seed)
			blocks = append(blocks, block{Map: entities})
		}
	}
	p.add(g.Name, text, append(blocks, block{Folded: settingsOfRows(rows)})...)
	return nil
}

// relationsOfRows has a line for each relation, and a column for each row.
func relationsOfRows(folder *grid.Folder, rows []*grid.Row) *table.Table {
	t := &table.Table{
		Caption: "Filtered MRR, as the mean over seeds.",
		Header:  []string{"Relation", "Category", "Triples"}, TextColumns: 2, Groups: [][]table.Row{nil},
	}
	type mean struct{ sum, n float64 }
	var relations []pipeline.RelationReport
	means := map[string][]mean{}
	for i, row := range rows {
		t.Header = append(t.Header, row.Name())
		for _, r := range row.Ranked() {
			var stored pipeline.Results
			if (&run.Folder{Dir: folder.RunDir(r.Run)}).ReadJSON(run.MetricsFile, &stored) != nil {
				continue
			}
			for _, relation := range cmp.Or(stored.Test, stored.Valid, &pipeline.Report{}).Relations {
				if means[relation.Label] == nil {
					relations, means[relation.Label] = append(relations, relation), make([]mean, len(rows))
				}
				means[relation.Label][i].sum += relation.Filtered.MRR
				means[relation.Label][i].n++
			}
		}
	}
	t.Title = byRelation(len(relations))
	for _, relation := range relations {
		texts := make([]string, len(rows))
		for i, m := range means[relation.Label] {
			if m.n > 0 {
				texts[i] = fmt.Sprintf("%.3f", m.sum/m.n)
			}
		}
		line, best := table.TextRow(relation.Label, string(relation.Category), thousands(relation.Triples)), slices.Max(texts)
		for _, text := range texts {
			line.Cells = append(line.Cells, table.Cell{Text: cmp.Or(text, "–"), Best: text == best && len(rows) > 1})
		}
		t.Groups[0] = append(t.Groups[0], line)
	}
	return t
}

// settingsOfRows has a line for each setting, and a column for each row.
func settingsOfRows(rows []*grid.Row) *table.Table {
	t := &table.Table{Title: "Settings, with their defaults", Header: []string{"Setting"}, TextColumns: 1 + len(rows), Groups: [][]table.Row{nil}}
	var (
		keys    []string
		columns []map[string]string
	)
	for _, row := range rows {
		own, values := settingsOf(row.Runs[0].Settings)
		var seeds []string
		for _, r := range row.Ranked() {
			seeds = append(seeds, fmt.Sprint(r.Seed))
		}
		values["seed"] = strings.Join(seeds, ", ")
		keys = append(keys, slices.DeleteFunc(own, func(key string) bool { return slices.Contains(keys, key) })...)
		t.Header, columns = append(t.Header, row.Name()), append(columns, values)
	}
	for _, key := range keys {
		texts := []string{key}
		for _, values := range columns {
			texts = append(texts, values[key])
		}
		t.Groups[0] = append(t.Groups[0], table.TextRow(texts...))
	}
	return t
}
