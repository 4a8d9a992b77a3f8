package grid

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/kge/pipeline"
)

// Results is all that a grid's tables are made of, and the content of results.json.
type Results struct {
	Title    string         `json:"title"`
	Split    pipeline.Split `json:"split"`
	Protocol string         `json:"protocol"`
	Machines []Machine      `json:"machines"`
	// States counts the runs in each state.
	States map[State]int `json:"states"`
	Graphs []*Graph      `json:"graphs"`
}

// Graph holds the rows that compete: those with the same data, read and split in the same way.
type Graph struct {
	Name string `json:"name"`
	// Shared has the keys of the grid that are the same in all rows.
	Shared      map[string]string `json:"shared"`
	Rows        []*Row            `json:"rows"`
	Comparisons []Comparison      `json:"comparisons"`
}

// Row gathers the runs that differ only in their seeds.
type Row struct {
	Model string `json:"model"`
	// Variant is the row's label, or else the keys that set it apart on its graph.
	Variant string `json:"variant"`
	// Metrics and Parts are over the runs that are done.
	Metrics   map[Metric]Spread          `json:"metrics"`
	Parts     map[Part]map[Metric]Spread `json:"parts"`
	Published []Published                `json:"published,omitempty"`
	Runs      []Result                   `json:"runs"`
}

// Result is a run with its record.
type Result struct {
	Run
	Record
}

// Spread summarizes a metric over N seeds. SD is the sample standard deviation, and 0 for one seed.
type Spread struct {
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
	N    int     `json:"n"`
}

// Name tells the row from the others of its graph.
func (r *Row) Name() string {
	if r.Variant == "" {
		return r.Model
	}
	return fmt.Sprintf("%s (%s)", r.Model, r.Variant)
}

// Ranked returns the runs that are done and have ranks.
func (r *Row) Ranked() []Result {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run Result) bool { return run.State != Done || run.Report == nil })
}

// Results gathers the runs as they stand, finished or not.
func (f *Folder) Results() (*Results, error) {
	results := &Results{Title: f.Title, Split: f.Split, Protocol: Protocol(f.Split), States: map[State]int{}}
	graphs, rows := map[string]*Graph{}, map[string]*Row{}
	for _, r := range f.Runs {
		record, err := f.Record(r)
		if err != nil {
			return nil, err
		}
		results.States[record.State]++
		if record.State == Done && !slices.Contains(results.Machines, record.Machine) {
			results.Machines = append(results.Machines, record.Machine)
		}
		name := graphName(r)
		if graphs[name] == nil {
			graphs[name] = &Graph{Name: name}
			results.Graphs = append(results.Graphs, graphs[name])
		}
		key := fmt.Sprintf("%q %q %q %q", name, r.Model, r.Label, r.Given)
		if rows[key] == nil {
			rows[key] = &Row{Model: r.Model, Published: publishedFor(r.Data.Benchmark, r.Model, f.Split)}
			graphs[name].Rows = append(graphs[name].Rows, rows[key])
		}
		rows[key].Runs = append(rows[key].Runs, Result{r, record})
	}
	for _, g := range results.Graphs {
		g.nameRows()
		for _, row := range g.Rows {
			row.summarize()
		}
		if err := f.compare(g); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Protocol says in words how a split is ranked.
func Protocol(split pipeline.Split) string {
	known := "train, valid and test"
	if split == pipeline.Valid {
		known = "train and valid"
	}
	return fmt.Sprintf("Both ends of each %s triple are ranked among all entities, from 1, and ties take their mean rank. "+
		"Figures are filtered by %s unless they are called raw. Triples with an entity unseen in training are kept.", split, known)
}

// graphName adds to a run's source the keys that change which triples are ranked.
func graphName(r Run) string {
	shaping := maps.Clone(r.Given)
	maps.DeleteFunc(shaping, func(key, _ string) bool { return key != "valid-share" && key != "test-share" && key != "columns" })
	if len(shaping) == 0 {
		return r.Source
	}
	return fmt.Sprintf("%s (%s)", r.Source, describe(shaping))
}

func (g *Graph) nameRows() {
	g.Shared = maps.Clone(g.Rows[0].Runs[0].Given)
	for _, row := range g.Rows {
		maps.DeleteFunc(g.Shared, func(key, value string) bool { return row.Runs[0].Given[key] != value })
	}
	own := func(row *Row) string {
		given := maps.Clone(row.Runs[0].Given)
		maps.DeleteFunc(given, func(key, _ string) bool { _, shared := g.Shared[key]; return shared })
		return describe(given)
	}
	namesakes := map[[2]string]int{}
	for _, row := range g.Rows {
		namesakes[[2]string{row.Model, row.Runs[0].Label}]++
	}
	for _, row := range g.Rows {
		label := row.Runs[0].Label
		if row.Variant = cmp.Or(label, own(row)); label != "" && namesakes[[2]string{row.Model, label}] > 1 {
			row.Variant += ": " + own(row)
		}
	}
}

func (r *Row) summarize() {
	var whole []figures
	parts := map[Part][]figures{}
	for _, run := range r.Runs {
		if run.State == Done {
			whole = append(whole, run.figures())
			for part, figures := range partsOf(run.Report) {
				parts[part] = append(parts[part], figures)
			}
		}
	}
	r.Metrics, r.Parts = spreads(whole), map[Part]map[Metric]Spread{}
	for part, figures := range parts {
		r.Parts[part] = spreads(figures)
	}
}

func spreads(runs []figures) map[Metric]Spread {
	samples := map[Metric][]float64{}
	for _, figures := range runs {
		for metric, value := range figures {
			samples[metric] = append(samples[metric], value)
		}
	}
	all := map[Metric]Spread{}
	for metric, sample := range samples {
		spread := Spread{Mean: sample[0], N: len(sample)}
		if len(sample) > 1 {
			spread.Mean, spread.SD = stat.MeanStdDev(sample, nil)
		}
		all[metric] = spread
	}
	return all
}
