package grid

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/bench/table"
	"example.com/kge/graph"
)

// column shows one metric of all the ranked triples, or of a part of them.
type column struct {
	title  string
	part   Part
	metric Metric
}

func (c column) of(row *Row) (Spread, bool) {
	metrics := row.Metrics
	if c.part != "" {
		metrics = row.Parts[c.part]
	}
	spread, ok := metrics[c.metric]
	return spread, ok
}

func (c column) format(value float64) string {
	switch c.metric {
	case MRR:
		return fmt.Sprintf("%.3f", value)
	case MR, RawMR:
		return fmt.Sprintf("%.1f", value)
	case Seconds:
		return fmt.Sprintf("%.2f", value)
	case Triples:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.1f", 100*value)
}

// best returns the best mean among some rows as it is shown, so that what looks equal is equal.
// It is empty where nothing competes, as when the rows' rules entail different triples.
func (c column) best(rows []*Row) string {
	var means, sizes []float64
	for _, row := range rows {
		if spread, ok := c.of(row); ok {
			means, sizes = append(means, spread.Mean), append(sizes, row.Parts[c.part][Triples].Mean)
		}
	}
	switch {
	case len(means) < 2 || c.metric == Seconds || c.metric == Triples || slices.Min(sizes) != slices.Max(sizes):
		return ""
	case c.metric == MR || c.metric == RawMR:
		return c.format(slices.Min(means))
	}
	return c.format(slices.Max(means))
}

func (c column) cell(row *Row, best string) table.Cell {
	spread, ok := c.of(row)
	if !ok {
		return table.Cell{Text: "–"}
	}
	cell := table.Cell{Text: c.format(spread.Mean)}
	if cell.Best = cell.Text == best; spread.N > 1 && (c.metric != Triples || spread.SD > 0) {
		cell.Spread = c.format(spread.SD)
	}
	return cell
}

// Document lays the results out as tables, of which the first is the main one.
func (r *Results) Document() table.Document {
	d := table.Document{Title: r.Title, Notes: []string{r.Protocol}}
	for _, t := range []table.Table{r.mainTable(), r.Unfinished(), r.comparisonTable(), r.categoryTable(), r.entailmentTable(), r.DataTable()} {
		if len(t.Groups) > 0 {
			d.Tables = append(d.Tables, t)
		}
	}
	for _, machine := range r.Machines {
		d.Notes = append(d.Notes, fmt.Sprintf("Measured with %s.", machine))
	}
	return d
}

func (r *Results) mainTable() table.Table {
	t := r.metricTable(true, []column{
		{title: "Raw MR", metric: RawMR}, {title: "MR", metric: MR}, {title: "MRR", metric: MRR},
		{title: "Hits@1", metric: Hits1}, {title: "Hits@3", metric: Hits3},
		{title: "Raw Hits@10", metric: RawHits10}, {title: "Hits@10", metric: Hits10},
		{title: "Accuracy", metric: Accuracy}, {title: "Seconds", metric: Seconds},
	})
	t.Title = "Results"
	t.Caption = fmt.Sprintf("Mean ± standard deviation over seeds on the %s split, with hits in percent and the best of each graph in bold. %s", r.Split, r.timing())
	return t
}

func (r *Results) timing() string {
	var threads []int
	for _, row := range r.rows() {
		for _, run := range row.Runs {
			if run.State == Done {
				threads = append(threads, run.Threads)
			}
		}
	}
	if len(threads) == 0 {
		return "No run is done."
	}
	count := fmt.Sprintf("%d to %d threads", slices.Min(threads), slices.Max(threads))
	if most := slices.Max(threads); most == 1 {
		count = "1 thread"
	} else if most == slices.Min(threads) {
		count = fmt.Sprintf("%d threads", most)
	}
	return "Seconds are those to train and rank, on " + count + " a run."
}

func (r *Results) categoryTable() table.Table {
	var columns []column
	for _, end := range []column{{title: "Heads", metric: HeadHits10}, {title: "Tails", metric: TailHits10}} {
		for _, category := range graph.Categories {
			columns = append(columns, column{end.title + " " + string(category), Part(category), end.metric})
		}
	}
	t := r.metricTable(false, columns)
	t.Title, t.Caption = "By relation category", "Filtered Hits@10 in percent, for the end that is asked for."
	return t
}

func (r *Results) entailmentTable() table.Table {
	t := r.metricTable(false, []column{
		{"Entailed triples", Entailed, Triples}, {"Entailed MRR", Entailed, MRR}, {"Entailed Hits@10", Entailed, Hits10},
		{"Other triples", NotEntailed, Triples}, {"Other MRR", NotEntailed, MRR}, {"Other Hits@10", NotEntailed, Hits10},
	})
	t.Title, t.Caption = "By entailment", "The ranked triples that follow from train, and the others. None of them was trained on."
	return t
}

func (r *Results) rows() (rows []*Row) {
	for _, g := range r.Graphs {
		rows = append(rows, g.Rows...)
	}
	return rows
}

// metricTable leaves out the columns and, unless it is the main table, the rows without figures.
// The main table also counts seeds and quotes published figures.
func (r *Results) metricTable(main bool, columns []column) table.Table {
	has := func(c column, row *Row) bool { _, ok := c.of(row); return ok }
	columns = slices.DeleteFunc(columns, func(c column) bool {
		return !slices.ContainsFunc(r.rows(), func(row *Row) bool { return has(c, row) })
	})
	variants := slices.ContainsFunc(r.rows(), func(row *Row) bool { return row.Variant != "" || main && len(row.Published) > 0 })
	names := func(graph, model, variant, seeds string) table.Row {
		row := table.TextRow(graph, model)
		if variants {
			row.Cells = append(row.Cells, table.Cell{Text: variant})
		}
		if main {
			row.Cells = append(row.Cells, table.Cell{Text: seeds})
		}
		return row
	}
	var t table.Table
	for _, cell := range names("Data", "Model", "Variant", "Seeds").Cells {
		t.Header = append(t.Header, cell.Text)
	}
	t.TextColumns = len(t.Header)
	for _, c := range columns {
		t.Header = append(t.Header, c.title)
	}
	for _, g := range r.Graphs {
		var group []table.Row
		best := map[column]string{}
		for _, c := range columns {
			best[c] = c.best(g.Rows)
		}
		for i, row := range g.Rows {
			if !main && !slices.ContainsFunc(columns, func(c column) bool { return has(c, row) }) {
				continue
			}
			line := names(g.Name, row.Model, row.Variant, row.seeds())
			for _, c := range columns {
				line.Cells = append(line.Cells, c.cell(row, best[c]))
			}
			group = append(group, line)
			if main && !slices.ContainsFunc(g.Rows[i+1:], func(later *Row) bool { return later.Model == row.Model }) {
				for _, published := range row.Published {
					group = append(group, published.row(names(g.Name, row.Model, "published: "+published.Source, ""), columns))
				}
			}
		}
		if len(group) > 0 {
			t.Groups = append(t.Groups, group)
		}
	}
	return t
}

func (p Published) row(names table.Row, columns []column) table.Row {
	row := table.Row{Cells: names.Cells, Quoted: true}
	for _, c := range columns {
		text := ""
		if value, ok := p.Metrics[c.metric]; ok {
			if text = c.format(value); c.metric == MR || c.metric == RawMR {
				text = fmt.Sprint(value) // papers give no decimal
			}
		}
		row.Cells = append(row.Cells, table.Cell{Text: text})
	}
	return row
}

func (r *Row) count(states ...State) (n int) {
	for _, run := range r.Runs {
		if slices.Contains(states, run.State) {
			n++
		}
	}
	return n
}

// seeds counts the runs behind a row's figures, and those that are not.
func (r *Row) seeds() string {
	text := strconv.Itoa(r.count(Done))
	if failed := r.count(Failed); failed > 0 {
		text += fmt.Sprintf(", %d failed", failed)
	}
	if unfinished := r.count(Waiting, Started); unfinished > 0 {
		text += fmt.Sprintf(", %d unfinished", unfinished)
	}
	return strings.TrimPrefix(text, "0, ")
}
