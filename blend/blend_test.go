package blend

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/learn/paths"
)

// oracle stands for an embedding. It scores a triple at random, and higher if it favours it.
type oracle struct {
	entities     int
	favours      map[graph.Triple]bool
	scale, shift float32
}

func (o oracle) Batching() eval.Batching { return eval.Batching{WholeRows: true} }

func (o oracle) NewScorer() eval.Scorer {
	row := make([]float32, o.entities)
	return eval.RowScorer(func(questions []eval.Query, visit func(int, []float32)) error {
		for i, q := range questions {
			noise := rand.New(rand.NewPCG(uint64(q.Anchor), uint64(paths.StepOf(q.Relation, q.Side))))
			for candidate := range row {
				row[candidate] = o.shift + o.scale*(noise.Float32()+indicator(o.favours[q.Side.Triple(q.Anchor, q.Relation, graph.ID(candidate))]))
			}
			visit(i, row)
		}
		return nil
	})
}

type fixture struct {
	Parts
	valid, test []graph.Triple
	known       *eval.Known
}

// newFixture makes a graph in which only rules can predict relation 1, the inverse of relation 0,
// and only the embedding can predict relation 2.
func newFixture(t *testing.T, scale, shift float32) fixture {
	const entities = 300
	var (
		f      fixture
		train  []graph.Triple
		random = rand.New(rand.NewPCG(1, 1))
		o      = oracle{entities, map[graph.Triple]bool{}, scale, shift}
	)
	for i := range 600 {
		a, b, c := random.Uint32N(entities), random.Uint32N(entities), random.Uint32N(entities)
		split := [...]*[]graph.Triple{&f.valid, &f.test, &train, &train}[i%4]
		*split = append(*split, graph.Triple{Head: b, Relation: 1, Tail: a}, graph.Triple{Head: a, Relation: 2, Tail: c})
		train, o.favours[graph.Triple{Head: a, Relation: 2, Tail: c}] = append(train, graph.Triple{Head: a, Tail: b}), true
	}
	network := paths.NewNetwork(paths.Facts{Entities: entities, Relations: 3, Triples: train})
	set, _, err := paths.Mine(t.Context(), network, paths.Options{Config: paths.Config{MaxLength: 2}})
	if err != nil {
		t.Fatal(err)
	}
	rules, err := paths.NewModel(set, network)
	if err != nil {
		t.Fatal(err)
	}
	f.Parts, f.known = Parts{o, rules, entities, 3, entities}, eval.NewKnown(entities, nil, train, f.valid, f.test)
	return f
}

func (f fixture) fit(t *testing.T, o Options) *Model {
	t.Helper()
	m, err := Fit(t.Context(), f.Parts, f.valid, f.known, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (f fixture) mrr(t *testing.T, m eval.Model) float64 {
	t.Helper()
	ranks, err := eval.Ranks(t.Context(), m, f.test, f.Candidates, f.known, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return eval.Summarize(ranks, eval.MeanTies).Filtered.MRR
}

func TestBlendTakesTheBestOfBothAtAnyScale(t *testing.T) {
	for _, scale := range []float32{1e-3, 1, 1e3} {
		f := newFixture(t, scale, -20*scale)
		if rules, embedding, both := f.mrr(t, f.Rules), f.mrr(t, f.Embedding), f.mrr(t, f.fit(t, Options{})); max(rules, embedding) > 0.6 || both < 0.97 {
			t.Errorf("at scale %v, MRR is %.3f for rules, %.3f for the embedding and %.3f for both", scale, rules, embedding, both)
		}
	}
}

func TestWeightsDoNotDependOnThreads(t *testing.T) {
	f := newFixture(t, 1, 0)
	one := f.fit(t, Options{Threads: 1})
	if !reflect.DeepEqual(one.Weights, f.fit(t, Options{Threads: 3}).Weights) {
		t.Error("the weights differ")
	}
	weighsLinks := func(w Vector) bool { return w[isLinked] != 0 }
	if without := f.fit(t, Options{Config: Config{NoLinked: true}}); slices.ContainsFunc(without.Weights, weighsLinks) || !slices.ContainsFunc(one.Weights, weighsLinks) {
		t.Error("NoLinked does not decide whether links have weight")
	}
}

func TestScoresAreTheSoftmaxOfWeightedFeatures(t *testing.T) {
	f := newFixture(t, 1, 0)
	f.Candidates -= 7
	weights, random := make([]Vector, 6), rand.New(rand.NewPCG(2, 2))
	for i := range len(weights) * featureCount {
		weights[i/featureCount][i%featureCount] = random.Float32() - 0.5
	}
	var queries []eval.Query
	for _, answers := range questionsOf(f.test[:40]) {
		queries = append(queries, answers[0])
	}
	s := newScorer(f.Parts, weights)
	if err := s.each(queries, func(i int) {
		sums, total := make([]float64, f.Entities), 0.0
		for candidate := range sums {
			x := s.features(graph.ID(candidate))
			if sums[candidate] = float64(dot(x[:], weights[s.question()][:])); candidate < f.Candidates && !s.known[candidate] {
				total += math.Exp(sums[candidate])
			}
		}
		for candidate, score := range s.score() {
			if want := sums[candidate] - math.Log(total); math.Abs(float64(score)-want) > 1e-3 {
				t.Fatalf("candidate %d of %+v scores %v, want %v", candidate, queries[i], score, want)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestSlopeIsThatOfFiniteDifferences(t *testing.T) {
	f := newFixture(t, 1, 0)
	answers, s := questionsOf(f.valid)[0], newScorer(f.Parts, make([]Vector, 6))
	if err := s.each(answers[:1], func(int) {
		contests, at := []contest{s.contest(answers, f.known.Answers(answers[0]), rand.New(rand.NewPCG(1, 1)))}, point{0.3, 5: 0.1}
		stands := 0.0
		for _, x := range contests[0].logStands {
			stands += math.Exp(float64(x))
		}
		if wrong := float64(f.Candidates - len(f.known.Answers(answers[0]))); math.Abs(stands-wrong) > 5 {
			t.Errorf("the rivals stand for %v of %v candidates", stands, wrong)
		}
		for i, slope := range expand(contests, &at).slope {
			above, below := at, at
			above[i], below[i] = at[i]+1e-6, at[i]-1e-6
			if want := (expand(contests, &above).loss - expand(contests, &below).loss) / 2e-6; math.Abs(slope-want) > 1e-5 {
				t.Errorf("%s has the slope %v, want %v", FeatureNames[i], slope, want)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestFitFailsClearly(t *testing.T) {
	f := newFixture(t, float32(math.NaN()), 0)
	if _, err := Fit(t.Context(), f.Parts, f.valid, f.known, Options{}); err != eval.ErrNaN {
		t.Errorf("with NaN scores, got %v", err)
	}
	if _, err := Fit(t.Context(), f.Parts, nil, f.known, Options{}); err == nil {
		t.Error("weights were chosen on nothing")
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Fit(ctx, f.Parts, f.valid, f.known, Options{Progress: func(int, int) { cancel() }}); err != context.Canceled {
		t.Errorf("when cancelled, got %v", err)
	}
}
