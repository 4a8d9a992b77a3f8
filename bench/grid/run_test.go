package grid

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kge/pipeline"
)

const quick = "dim = 8\nepochs = 2\n"

// bench runs a grid, and also returns the names of the runs that it started.
func bench(ctx context.Context, t *testing.T, dir, text string, o Options) (results *Results, started []string, err error) {
	t.Helper()
	g, err := Parse("g.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	folder, err := g.Plan(ctx, dir, o)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	changed := o.Changed
	o.Changed = func(r Run, record Record) {
		if !slices.Contains(started, r.Name) {
			started = append(started, r.Name)
		}
		if changed != nil {
			changed(r, record)
		}
	}
	stopped := folder.Run(ctx, o)
	if results, err = folder.Results(); err != nil {
		t.Fatal(err)
	}
	return results, started, errors.Join(stopped, results.Write(dir))
}

func mustBench(t *testing.T, dir, text string) (*Results, []string) {
	t.Helper()
	results, started, err := bench(t.Context(), t, dir, text, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return results, started
}

func train(t *testing.T, config string) *pipeline.Report {
	t.Helper()
	choice, err := pipeline.ParseConfig("config", []byte(config))
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := pipeline.Train(t.Context(), pipeline.Job{Choices: []pipeline.Choice{choice}, Out: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Results.Test
}

// ring writes a graph in which each of n entities leads to the next few.
func ring(t *testing.T, path string, n int) {
	var text strings.Builder
	for i := range 4 * n {
		fmt.Fprintf(&text, "e%d\tplus%d\te%d\n", i%n, 1+i/n, (i+1+i/n)%n)
	}
	write(t, path, text.String())
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestRowsAreThoseOfSingleRuns(t *testing.T) {
	results, _ := mustBench(t, t.TempDir(), quick+"model = ['transe', 'distmult']\nseed = [1, 2]")
	var reports [2][2]*pipeline.Report
	for i, row := range results.Graphs[0].Rows {
		for seed := range 2 {
			reports[i][seed] = train(t, fmt.Sprintf("%smodel = %q\nseed = %d", quick, row.Model, seed+1))
		}
		a, b := reports[i][0].Filtered.MRR, reports[i][1].Filtered.MRR
		if got := row.Metrics[MRR]; !near(got.Mean, (a+b)/2) || !near(got.SD, math.Abs(a-b)/math.Sqrt2) || got.N != 2 {
			t.Errorf("%s has %+v from %v and %v", row.Model, got, a, b)
		}
		if got, want := row.Metrics[RawMR].Mean, (reports[i][0].Raw.MR+reports[i][1].Raw.MR)/2; !near(got, want) {
			t.Errorf("%s has raw MR %v, want %v", row.Model, got, want)
		}
	}
	// The built-in graph is split by the seed, so each seed has triples of its own.
	var differences []float64
	for seed := range 2 {
		ours, theirs := FilteredRanks(reports[0][seed]), FilteredRanks(reports[1][seed])
		for i := 0; i < len(ours); i += 2 {
			differences = append(differences, 1/float64(ours[i])+1/float64(ours[i+1])-1/float64(theirs[i])-1/float64(theirs[i+1]))
		}
	}
	rows, c := results.Graphs[0].Rows, results.Graphs[0].Comparisons[0]
	gain := math.Abs(rows[0].Metrics[MRR].Mean - rows[1].Metrics[MRR].Mean)
	if want := pairedT(differences); c.Triples != len(differences) || math.Abs(c.P-want) > 1e-6*want || !near(c.Difference, gain) {
		t.Errorf("got %+v, want p %v over %d triples and a gain of %v", c, want, len(differences), gain)
	}
}

func TestOnlyWhatIsMissingOrChangedRuns(t *testing.T) {
	dir, inputs := t.TempDir(), t.TempDir()
	data, rules := filepath.Join(inputs, "ring.tsv"), filepath.Join(inputs, "my.dl")
	ring(t, data, 40)
	write(t, rules, "minus1(Y, X) :- plus1(X, Y).")
	grid := fmt.Sprintf("%sdata = %q\nrules = ['none', %q]\n", quick, data, rules)
	for i, step := range []struct {
		change func()
		seeds  string
		want   int
	}{
		{func() {}, "[1]", 2},
		{func() {}, "[1]", 0},
		{func() {}, "[1, 2]", 2},
		{func() { write(t, rules, "minus2(Y, X) :- plus2(X, Y).") }, "[1, 2]", 2},
		{func() { ring(t, data, 41) }, "[1, 2]", 4},
	} {
		step.change()
		results, started := mustBench(t, dir, grid+"seed = "+step.seeds)
		if len(started) != step.want || len(results.States) != 1 || results.States[Done] == 0 {
			t.Errorf("step %d started %q, want %d runs; states are %v, %+v", i, started, step.want, results.States, results.Unfinished())
		}
	}
}

func TestFailuresStopNothingAndTextStaysText(t *testing.T) {
	dir := t.TempDir()
	results, _ := mustBench(t, dir, quick+"[[block]]\ndata = '=no|such/<b>'\n[[block]]\nlr = 1e37\ncrowd-limit = 0\n[[block]]\nlabel = '@SUM(1)'")
	if results.States[Failed] != 2 || results.States[Done] != 1 {
		t.Fatalf("states are %v", results.States)
	}
	markdown, _ := os.ReadFile(filepath.Join(dir, markdownFile))
	for _, want := range []string{`| =no\|such/\<b\> | transe |  | 1 failed |`, "diverged", "no such file"} {
		if !strings.Contains(string(markdown), want) {
			t.Errorf("results.md lacks %s:\n%s", want, markdown)
		}
	}
	text, _ := os.ReadFile(filepath.Join(dir, csvFile))
	lines, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(lines) != 4 || lines[1][0] != "'=no|such/<b>" || lines[3][2] != "'@SUM(1)" {
		t.Errorf("results.csv is %q, %v", lines, err)
	}
}

func TestInterruptedGridGoesOn(t *testing.T) {
	dir, grid := t.TempDir(), quick+"seed = [1, 2, 3]"
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	results, _, err := bench(ctx, t, dir, grid, Options{Jobs: 1, Changed: func(r Run, _ Record) {
		if r.Seed == 2 {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) || results.Graphs[0].Rows[0].seeds() != "1, 2 unfinished" {
		t.Fatalf("got %v with %v", err, results.States)
	}
	resumed, started := mustBench(t, dir, grid)
	whole, _ := mustBench(t, t.TempDir(), grid)
	if got, want := resumed.Graphs[0].Rows[0].Metrics[MR], whole.Graphs[0].Rows[0].Metrics[MR]; got != want || len(started) != 2 {
		t.Errorf("after %q the mean rank is %v, want %v", started, got, want)
	}
}

func TestOthersResultsAreNotOverwritten(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, csvFile), "mine")
	if _, _, err := bench(t.Context(), t, dir, quick, Options{}); err == nil || !strings.Contains(err.Error(), "holds results.csv") {
		t.Errorf("got %v", err)
	}
}
