package predict_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
	"example.com/kge/predict"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// trained returns a run on the built-in graph, which has an ontology.
func trained(t *testing.T, config string) *pipeline.Run {
	t.Helper()
	choice, err := pipeline.ParseConfig("test", []byte(config))
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := pipeline.Train(t.Context(), pipeline.Job{Choices: []pipeline.Choice{choice}, Out: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Run
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func predictor(t *testing.T, r *pipeline.Run, o predict.Options) *predict.Predictor {
	return must(predict.NewPredictor(t.Context(), r.Manifest.Kind, r.Model(), r.Data, o))
}

func knownSet(r *pipeline.Run) map[graph.Triple]bool {
	known := map[graph.Triple]bool{}
	for _, t := range slices.Concat(r.Data.Train, r.Data.Valid, r.Data.Test) {
		known[t] = true
	}
	return known
}

// The questions are so many that known facts are found both ways: by passes, and then by an index.
func TestAnswersAreThoseOfSortingEveryTriple(t *testing.T) {
	r := trained(t, "dim = 8\nepochs = 3\nreciprocal = true\nno-eval = true")
	p, known := predictor(t, r, predict.Options{}), knownSet(r)
	for i, fact := range r.Data.Test[:24] {
		side := graph.Side(i % 2)
		anchor, _ := side.Ends(fact)
		var triples []graph.Triple
		for answer := range graph.ID(r.Data.Candidates) {
			if t := side.Triple(anchor, fact.Relation, answer); !known[t] && answer != anchor {
				triples = append(triples, t)
			}
		}
		scores := must(eval.SideScores(t.Context(), r.Model(), triples, side, eval.Options{}))
		slices.SortFunc(scores, func(a, b float32) int { return cmp.Compare(b, a) })
		got := must(p.Entities(t.Context(), side, anchor, fact.Relation, predict.Want{Top: 1 + 140*i})).Predictions
		if len(got) != min(1+140*i, len(triples)) {
			t.Fatalf("question %d has %d answers", i, len(got))
		}
		for at, x := range got {
			if known[x.Triple] || x.Status != predict.New || math.Abs(float64(x.Score-scores[at])) > 1e-4 {
				t.Fatalf("question %d: answer %d is %+v, want the score %v", i, at, x, scores[at])
			}
		}
		all := must(p.Entities(t.Context(), side, anchor, fact.Relation, predict.Want{Top: math.MaxInt, All: true})).Predictions
		if !slices.ContainsFunc(all, func(x predict.Prediction) bool { return x.Triple == fact && x.Status == predict.InTest }) {
			t.Fatalf("question %d does not mark its test triple", i)
		}
	}
}

func TestRelationsOfHeldOutFactsRankHigh(t *testing.T) {
	for _, config := range []string{"reciprocal = true", `model = "complex"` + "\nreciprocal = true", `model = "transh"`} {
		r := trained(t, "dim = 16\nnegatives = 2\nepochs = 10\nno-eval = true\n"+config)
		p, sum, facts := predictor(t, r, predict.Options{}), 0.0, r.Data.Valid[:100]
		for _, fact := range facts {
			all := must(p.Relations(t.Context(), fact.Head, fact.Tail, predict.Want{Top: 1000, All: true})).Predictions
			if len(all) != len(r.Data.Relations) {
				t.Fatalf("%d relations are ranked, of %d", len(all), len(r.Data.Relations))
			}
			sum += 1 / float64(1+slices.IndexFunc(all, func(x predict.Prediction) bool { return x.Triple == fact }))
		}
		if mrr := sum / float64(len(facts)); mrr < 0.5 {
			t.Errorf("%s: MRR %.2f among %d relations", config, mrr, len(r.Data.Relations))
		}
	}
}

func TestNewFactsAreNewAndConsistentTogether(t *testing.T) {
	r := trained(t, "dim = 16\nnegatives = 2\nepochs = 10\nno-eval = true")
	d, known := r.Data, knownSet(r)
	labels := run.NewLabels(d)
	relations := []graph.ID{must(labels.Relations.Find("marriedTo")), must(labels.Relations.Find("cites"))}
	sets := []rules.Set{{Name: "owl-rl"}, {Name: "one.dl", Text: "@prefix : <https://example.org/> . :- :marriedTo(X, Y), :marriedTo(X, Z), Y != Z."}}
	materialize := func(more []predict.Prediction) *rules.Closure {
		g := &graph.Graph{Terms: d.Terms, Triples: slices.Clone(d.Background)}
		for _, t := range slices.Concat(d.Train, d.Valid, d.Test) {
			g.Triples = append(g.Triples, d.AsTerms(t))
		}
		for _, x := range more {
			g.Triples = append(g.Triples, d.AsTerms(x.Triple))
		}
		return must(rules.Materialize(t.Context(), must(rules.FromSets(sets...)), g, rules.Options{}))
	}
	found := must(predictor(t, r, predict.Options{Rules: sets, Threads: 1}).Discover(t.Context(), 200, relations...))
	if again := must(predictor(t, r, predict.Options{Rules: sets, Threads: 3}).Discover(t.Context(), 200, relations...)); !slices.Equal(again.Predictions, found.Predictions) {
		t.Error("the threads change the new facts")
	}
	if len(found.Predictions) != 200 || found.LeftOut[predict.Inconsistent] == 0 {
		t.Fatalf("%d new facts, and %v left out", len(found.Predictions), found.LeftOut)
	}
	before := materialize(nil)
	for _, x := range found.Predictions {
		if known[x.Triple] || before.Holds(d.AsTerms(x.Triple)) {
			t.Fatalf("%+v is not new", x)
		}
	}
	if broken := must(materialize(found.Predictions).Inconsistencies(t.Context(), 0)); len(broken) > 0 {
		t.Errorf("the new facts break %s", broken[0].RuleName())
	}
}

func TestNeighboursAreThoseOfAPlainLoop(t *testing.T) {
	r := trained(t, "model = \"distmult\"\ndim = 5\nepochs = 1\nno-eval = true")
	vectors, cosines := r.Embedding.Tables[0], []float64{}
	dot := func(a, b graph.ID) (sum float64) {
		for k, x := range vectors.Vector(a) {
			sum += float64(x * vectors.Vector(b)[k])
		}
		return sum
	}
	for other := range graph.ID(len(r.Data.Entities)) {
		cosines = append(cosines, dot(7, other)/math.Sqrt(dot(7, 7)*dot(other, other)))
	}
	sorted := slices.Sorted(slices.Values(cosines))
	nearest := must(predictor(t, r, predict.Options{}).Neighbours(r.Embedding, 7, 300))
	for i := range 300 {
		if n := nearest[i]; math.Abs(cosines[n.Entity]-sorted[len(sorted)-2-i]) > 1e-5 || math.Abs(cosines[n.Entity]-float64(n.Cosine)) > 1e-5 {
			t.Fatalf("neighbour %d is %+v, want the cosine %v", i, n, sorted[len(sorted)-2-i])
		}
	}
}

func TestStoredRunPredicts(t *testing.T) {
	r := must(pipeline.Open("../pipeline/testdata/format-1"))
	p, fact := predictor(t, r, predict.Options{Ontology: true}), r.Data.Train[0]
	head := must(p.Labels.Entities.Find(r.Data.Entity(fact.Head)))
	all := must(p.Entities(t.Context(), graph.TailSide, head, fact.Relation, predict.Want{Top: math.MaxInt, All: true})).Predictions
	if !slices.ContainsFunc(all, func(x predict.Prediction) bool { return x.Triple == fact && x.Status == predict.InTrain }) {
		t.Errorf("%v is not among %v", fact, all)
	}
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	brief := func(s *pipeline.Settings) { s.Dim, s.Epochs, s.NoEval = 16, 2, true }
	r, err := pipeline.Train(ctx, pipeline.Job{Choices: []pipeline.Choice{brief}, Out: dir}) // or pipeline.Open
	if err != nil {
		log.Fatal(err)
	}
	p, err := predict.NewPredictor(ctx, r.Manifest.Kind, r.Model(), r.Data, predict.Options{Ontology: true})
	if err != nil {
		log.Fatal(err)
	}
	fact := r.Data.Train[0] // or rows from p.Labels.Entities.Find and p.Labels.Relations.Find
	answers, err := p.Entities(ctx, graph.TailSide, fact.Head, fact.Relation, predict.Want{Top: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range answers.Predictions {
		fmt.Println(answer.Status) // and p.Labels.Entities.Display(answer.Tail), answer.Score
	}
	// Output:
	// new
	// new
}
