package grid

import (
	"math"
	"strings"
	"testing"

	"example.com/kge/pipeline"
)

func TestPairedT(t *testing.T) {
	// Student's sleep data (1908), for which t = 4.0621 and p = 0.002833.
	if p := pairedT([]float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}); math.Abs(p-0.002833) > 1e-6 {
		t.Errorf("p is %v", p)
	}
	if same, constant := pairedT([]float64{0, 0, 0}), pairedT([]float64{1, 1, 1}); same != 1 || constant != 0 {
		t.Errorf("p is %v for no difference, and %v for a constant one", same, constant)
	}
}

func TestHolm(t *testing.T) {
	comparisons := []Comparison{{P: 0.01}, {P: 0.04}, {P: 0.03}, {P: 0.005}}
	adjustByHolm(comparisons)
	for i, want := range []float64{0.03, 0.06, 0.06, 0.02} {
		if !near(comparisons[i].Holm, want) {
			t.Errorf("got %+v, want %v", comparisons[i], want)
		}
	}
}

func TestBestAndPublished(t *testing.T) {
	row := func(model string, mr, hits float64) *Row {
		return &Row{
			Model: model, Published: publishedFor("fb15k", model, pipeline.Test), Runs: []Result{{Record: Record{State: Done}}, {Record: Record{State: Done}}},
			Metrics: map[Metric]Spread{MR: {mr, 2, 2}, Hits10: {hits, 0.001, 2}},
		}
	}
	results := Results{Graphs: []*Graph{{Name: "fb15k", Rows: []*Row{row("transe", 70, 0.6), row("transh", 80, 0.7)}}}}
	want := `| fb15k | transe |  | 2 | **70.0** ± 2.0 | 60.0 ± 0.1 |
| *fb15k* | *transe* | *published: Bordes et al. 2013* |  | *125* | *47.1* |
| fb15k | transh |  | 2 | 80.0 ± 2.0 | **70.0** ± 0.1 |
| *fb15k* | *transh* | *published: Wang et al. 2014, bern* |  | *87* | *64.4* |`
	if got := results.Document().Markdown(); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if published := publishedFor("fb15k", "transe", pipeline.Valid); published != nil {
		t.Errorf("figures on test stand beside those on valid: %v", published)
	}
}
