package report

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/table"
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

func ofRun(ctx context.Context, dir string, o Options) (*Page, error) {
	r, err := pipeline.Open(dir)
	if err != nil {
		return nil, err
	}
	// A run that was kept from the test split while tuning stays so.
	var stored pipeline.Results
	if o.Split == "" && r.Folder.ReadJSON(run.MetricsFile, &stored) == nil && stored.Test == nil {
		o.Split = pipeline.Valid
	}
	results, err := r.Evaluate(ctx, pipeline.Protocol{Split: o.Split, Threads: o.Threads})
	if err != nil {
		return nil, err
	}
	settings, settingsErr := os.ReadFile(r.Folder.Path(run.SettingsFile))
	entities, mapErr := mapOf(ctx, r)
	if err := cmp.Or(settingsErr, mapErr); err != nil {
		return nil, err
	}
	split, ranked, data := cmp.Or(o.Split, pipeline.Test), cmp.Or(results.Test, results.Valid), r.Manifest.Data
	p := &Page{
		Title: r.ModelName() + " on " + data.Name,
		Subtitle: fmt.Sprintf("Link prediction on %s %s triples, in a graph of %s entities, %s relations and %s training triples.",
			thousands(ranked.Triples), split, thousands(data.Entities), thousands(data.Relations), thousands(data.Train)),
		tiles: tilesOf(ranked),
	}
	if ranked.FittedOn {
		p.Subtitle += " The blend's weights were chosen on these triples, so they are not held out."
	}
	if r.Manifest.Kind == run.Embedding {
		if err := p.addLearning(r); err != nil {
			return nil, err
		}
	}
	p.add("Ranks", grid.Protocol(split), block{Charts: ranksByEnd(ranked)}, block{Table: overallTable(ranked)})
	p.add("Relations", "Filtered figures, with hits in percent. A side of a relation counts as N from a mean of 1.5 entities.",
		block{Table: categoryTable(ranked)}, block{Table: relationTable(ranked)})
	if r.Mined != nil {
		p.addMined(r)
	}
	p.addRules(r, ranked)
	if entities != nil {
		p.add("Entities", "", block{Map: entities})
	}
	repeats := map[run.Kind]string{run.Embedding: "kge train repeats the run", run.Rules: "kge mine repeats the run", run.Blend: "kge train repeats the blend's embedding"}
	p.add("Settings", "With these, "+repeats[r.Manifest.Kind]+" on the data whose digest is "+data.Digest+".",
		block{Table: foldedSettings(string(settings))}, block{List: r.Manifest.Notes})
	return p, nil
}

func (p *Page) addLearning(r *pipeline.Run) error {
	phases, err := readCurve(r.Folder)
	if err != nil {
		return err
	}
	var learning curves
	for i, phase := range phases {
		learning.add(phase, key{phase.model, len(phases) - 1 - i})
	}
	p.add("Learning", fmt.Sprintf("Of the %d epochs of %s, the model of epoch %d was kept. %s", r.Training.Epochs, r.Settings.Model, r.Training.KeptEpoch, onValidation),
		block{Charts: learning.charts()})
	return nil
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f", 100*fraction) }

var metricNames = []string{"MR", "MRR", "Hits@1", "Hits@3", "Hits@10"}

func metricTexts(m eval.Metrics) []string {
	return []string{fmt.Sprintf("%.1f", m.MR), fmt.Sprintf("%.3f", m.MRR), percent(m.Hits1), percent(m.Hits3), percent(m.Hits10)}
}

func tilesOf(r *pipeline.Report) (tiles []tile) {
	filtered, raw := metricTexts(r.Filtered), metricTexts(r.Raw)
	for i, unit := range []string{"", "", "%", "%", "%"} {
		tiles = append(tiles, tile{metricNames[i] + ", filtered", filtered[i] + unit, "raw " + raw[i] + unit})
	}
	if c := r.Classification; c != nil {
		tiles = append(tiles, tile{"Classification", percent(c.Accuracy) + "%", "of " + thousands(c.Triples) + " triples"})
	}
	return tiles
}

func ranksByEnd(r *pipeline.Report) []chart {
	var ends [2][]float32
	for i, rank := range grid.FilteredRanks(r) {
		ends[i%2] = append(ends[i%2], rank)
	}
	return rankCharts(r.Candidates, newRankSample(key{"heads", 0}, ends[graph.HeadSide]), newRankSample(key{"tails", 1}, ends[graph.TailSide]))
}

func overallTable(r *pipeline.Report) *table.Table {
	var rows []table.Row
	add := func(name string, queries int, p eval.Protocols) {
		raw := metricTexts(p.Raw)
		rows = append(rows, table.TextRow(slices.Concat([]string{name, thousands(queries)}, metricTexts(p.Filtered), []string{raw[0], raw[4]})...))
	}
	add("both ends", 2*r.Triples, r.Protocols)
	add("heads", r.Triples, r.Head)
	add("tails", r.Triples, r.Tail)
	if part := r.WithoutTypes; part != nil {
		add("without rdf:type", 2*part.Triples, part.Protocols)
	}
	header := slices.Concat([]string{"Asked for", "Queries"}, metricNames, []string{"Raw MR", "Raw Hits@10"})
	return &table.Table{Header: header, TextColumns: 1, Groups: [][]table.Row{rows}}
}

// partsTable begins a table of parts of the ranked triples, to which addPart adds.
func partsTable(title string, names ...string) *table.Table {
	header := slices.Concat(names, []string{"Triples"}, metricNames, []string{"Heads@10", "Tails@10"})
	return &table.Table{Title: title, Header: header, TextColumns: len(names), Groups: [][]table.Row{nil}}
}

func addPart(t *table.Table, s eval.Summary, names ...string) {
	ends := []string{percent(s.Head.Filtered.Hits10), percent(s.Tail.Filtered.Hits10)}
	t.Groups[0] = append(t.Groups[0], table.TextRow(slices.Concat(names, []string{thousands(s.Triples)}, metricTexts(s.Filtered), ends)...))
}

func categoryTable(r *pipeline.Report) *table.Table {
	t := partsTable("By category", "Category")
	for _, category := range graph.Categories {
		if summary, ok := r.Categories[category]; ok {
			addPart(t, summary, string(category))
		}
	}
	return t
}

// byRelation titles a table that may hide most of its rows until it is scrolled.
func byRelation(relations int) string { return "By relation (" + thousands(relations) + ")" }

func relationTable(r *pipeline.Report) *table.Table {
	t := partsTable(byRelation(len(r.Relations)), "Relation", "Category")
	for _, relation := range r.Relations {
		addPart(t, relation.Summary, relation.Label, string(relation.Category))
	}
	return t
}

// settingsOf splits the lines of a settings file.
func settingsOf(text string) (keys []string, values map[string]string) {
	values = map[string]string{}
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(strings.TrimSpace(line), " = "); ok {
			keys, values[key] = append(keys, key), strings.ReplaceAll(value, "'", "")
		}
	}
	return keys, values
}

// foldedSettings lists settings three abreast.
func foldedSettings(text string) *table.Table {
	const abreast = 3
	keys, values := settingsOf(text)
	rows := make([]table.Row, (len(keys)+abreast-1)/abreast)
	for i := range abreast * len(rows) {
		cells := table.TextRow("", "").Cells
		if i < len(keys) {
			cells = []table.Cell{{Text: keys[i], Best: true}, {Text: values[keys[i]]}}
		}
		rows[i%len(rows)].Cells = append(rows[i%len(rows)].Cells, cells...)
	}
	return &table.Table{Header: slices.Repeat([]string{"Setting", "Value"}, abreast), TextColumns: 2 * abreast, Groups: [][]table.Row{rows}}
}
