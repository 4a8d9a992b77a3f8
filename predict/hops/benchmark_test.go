package hops_test

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/predict/hops"
)

func TestQueriesHaveTheirShapeAndTheRuleEnginesAnswers(t *testing.T) {
	w := newWorld(3, 30)
	benchmark := hops.NewBenchmark(w.Candidates, nil, w.Test, w.Train)
	forms := map[hops.Shape]string{
		"1p": "eX", "2p": "eY, XY", "3p": "eZ, YZ, XY", "2i": "eX, eX", "3i": "eX, eX, eX", "pi": "eY, XY, eX", "ip": "eY, eY, XY",
		"2u": "eX; eX", "up": "eY, XY; eY, XY", "2in": "eX, not eX", "3in": "eX, eX, not eX", "inp": "eY, not eY, XY",
		"pin": "eY, XY, not eX", "pni": "eX, 0 = count{Y : eY, XY}",
	}
	atom := regexp.MustCompile(`[pqr]\((.)\d*, (.)\d*\)`)
	for _, shape := range slices.Concat(hops.PositiveShapes(), hops.NegativeShapes()) {
		queries, err := benchmark.Queries(t.Context(), shape, 10, 1)
		if err != nil || len(queries) != 10 {
			t.Fatalf("%s: %d queries, %v", shape, len(queries), err)
		}
		if fewer, _ := benchmark.Queries(t.Context(), shape, 4, 1); !reflect.DeepEqual(fewer, queries[:4]) {
			t.Errorf("%s: the same seed gave other queries", shape)
		}
		for _, q := range queries {
			text := w.text(q.Goal)
			form := atom.ReplaceAllStringFunc(text, func(a string) string {
				ends := atom.FindStringSubmatch(a)[1:]
				if ends[1] == "e" || ends[0] != "e" && ends[1] < ends[0] {
					slices.Reverse(ends)
				}
				return ends[0] + ends[1]
			})
			if _, again := w.compile(t, text); form != forms[shape] || !reflect.DeepEqual(again, q.Goal) {
				t.Errorf("%s: %s has the form %s, and compiles to %s", shape, text, form, w.text(again))
			}
			easy := w.ask(t, text, w.Train)
			hard := slices.DeleteFunc(w.ask(t, text, w.Train, w.Test), func(e graph.ID) bool { return slices.Contains(easy, e) })
			if len(hard) == 0 || !slices.Equal(q.Easy, easy) || !slices.Equal(q.Hard, hard) {
				t.Errorf("%s: easy %v and hard %v, want %v and %v", text, q.Easy, q.Hard, easy, hard)
			}
		}
	}
}

func TestASmallGraphGivesTheQueriesThatItHas(t *testing.T) {
	benchmark := hops.NewBenchmark(3, nil, []graph.Triple{{Head: 1, Tail: 2}}, []graph.Triple{{Head: 0, Tail: 1}})
	for shape, want := range map[hops.Shape]int{"1p": 2, "2p": 2, "3p": 0, "2i": 2} {
		if queries, err := benchmark.Queries(t.Context(), shape, 100, 1); err != nil || len(queries) != want {
			t.Errorf("%s: %d queries, %v; want %d", shape, len(queries), err, want)
		}
	}
}

func TestMeasureRanksAsTheAnswersAreListed(t *testing.T) {
	w := newWorld(5, 70)
	benchmark, a := hops.NewBenchmark(w.Candidates, nil, w.Test, w.Train), w.answerer()
	for _, shape := range []hops.Shape{"1p", "ip", "2u", "pin"} {
		queries, _ := benchmark.Queries(t.Context(), shape, 10, 1)
		var want float64
		for _, q := range queries {
			answers, _ := a.Answers(t.Context(), q.Goal, w.Candidates)
			scores := make([]float32, w.Candidates)
			for _, answer := range answers {
				scores[answer.Entity] = answer.Score
			}
			for _, answer := range q.Hard {
				rank := 1.0
				for rival := range graph.ID(w.Candidates) {
					if !slices.Contains(q.Hard, rival) && !slices.Contains(q.Easy, rival) {
						rank += float64(1+cmp.Compare(scores[rival], scores[answer])) / 2
					}
				}
				want += 1 / rank / float64(len(q.Hard)*len(queries))
			}
		}
		one, err := a.Measure(t.Context(), queries, 1)
		two, _ := a.Measure(t.Context(), queries, 2)
		if err != nil || !near(one.MRR, want) || one.Metrics != two.Metrics || one.Queries != 10 {
			t.Errorf("%s: got %+v and %+v, %v; want MRR %g", shape, one, two, err, want)
		}
	}
}

func TestAConstantModelScoresAsChance(t *testing.T) {
	a := hops.NewAnswerer(12, nil, []graph.Triple{{Head: 0, Tail: 1}, {Head: 1, Tail: 1}})
	a.Predictor = hops.Predictor{Model: model(func(graph.Triple) float32 { return 0 }), Entities: 12, Candidates: 12, Relations: 1, Sharpness: 1}
	query := hops.Query{Goal: hops.Goal{{Variable: "X", Links: []hops.Link{{From: &hops.Node{}}}}}, Easy: []graph.ID{1}, Hard: []graph.ID{2, 3, 4}}
	if result, err := a.Measure(t.Context(), []hops.Query{query}, 1); err != nil || result.MR != 5 {
		t.Errorf("got %+v, %v; want the rank 5 among 8 rivals", result, err)
	}
}
