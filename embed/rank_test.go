package embed_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/kge/embed"
	"example.com/kge/embed/transe"
	"example.com/kge/eval"
	"example.com/kge/graph"
)

// plainRanks scores every candidate exactly, one triple at a time, and counts.
func plainRanks(t *testing.T, e *embed.Embedding, test, known []graph.Triple) []eval.TripleRanks {
	ranks, scorer := make([]eval.TripleRanks, len(test)), e.NewScorer()
	for i, triple := range test {
		for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
			query, queries, scores := eval.Ask(side, triple), make([]eval.Query, e.Entities), make([]float32, e.Entities)
			for candidate := range queries {
				queries[candidate] = query
				queries[candidate].Answer = graph.ID(candidate)
			}
			if err := scorer.Answers(queries, scores); err != nil {
				t.Fatal(err)
			}
			isKnown := map[graph.ID]bool{}
			for _, k := range known {
				if q := eval.Ask(side, k); q.SameQuestion(query) {
					isKnown[q.Answer] = true
				}
			}
			for candidate, score := range scores {
				for _, standing := range []*eval.Standing{&ranks[i][side].Raw, &ranks[i][side].Filtered} {
					switch {
					case graph.ID(candidate) == query.Answer || standing == &ranks[i][side].Filtered && isKnown[graph.ID(candidate)]:
					case score > scores[query.Answer]:
						standing.Above++
					case score == scores[query.Answer]:
						standing.Tied++
					}
				}
			}
		}
	}
	return ranks
}

func TestScreenedRanksAreExact(t *testing.T) {
	const entities = 2300 // more than one tile
	known := randomTriples(6, 3000, entities, 3)
	for tail := range graph.ID(200) { // many answers to one question
		known = append(known, graph.Triple{Head: 5, Relation: 1, Tail: 11 * tail})
	}
	test := slices.Concat(known[:25], known[3000:3008])
	for i, v := range variants() {
		t.Run(fmt.Sprint(v), func(t *testing.T) {
			config := v.Config
			config.Dim, config.Reciprocal, config.LR = []int{1, 20, 37}[i%3]+i/9, i%2 == 1, 0.001
			e, trainer := start(t, v.model, config, entities, 3, embed.Data{Triples: known}, 0)
			train(t, trainer, 3)
			// Ties, near ties that only the last bit settles, and an outlier that coarsens the codes.
			table := e.Table("entities")
			for n, triple := range test {
				for copies := range graph.ID(4) {
					vector := table.Vector(graph.ID(n)*67 + copies)
					copy(vector, table.Vector(triple.Tail))
					for k := range min(len(vector), int(copies)) {
						vector[k] = math.Nextafter32(vector[k], float32(n%2*2-1))
					}
				}
			}
			table.Vector(entities - 1)[0] = 30

			want := plainRanks(t, e, test, known)
			for _, threads := range []int{1, 2} {
				got, err := eval.Ranks(t.Context(), e, test, entities, eval.NewKnown(entities, nil, known), eval.Options{Threads: threads})
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("error %v; ranks\n%v, want\n%v", err, got, want)
				}
			}
			few := test[len(test)-2:] // too few to be screened
			got, err := eval.Ranks(t.Context(), e, few, entities, eval.NewKnownFor(few, entities, nil, known), eval.Options{})
			if err != nil || !slices.Equal(got, want[len(test)-2:]) {
				t.Fatalf("error %v; ranks\n%v, want the last of\n%v", err, got, want)
			}
		})
	}
}

// TestScoresFollowTheFormulas holds ranking's scores, for both sides, to the plain twin's.
func TestScoresFollowTheFormulas(t *testing.T) {
	for _, v := range variants() {
		v.Dim = 21
		e, _ := startToy(t, v.model, v.Config)
		w, scorer := &twin{Config: e.Config, model: v.model.Name(), p: snapshot(e)}, e.NewScorer()
		for i, triple := range toyTriples {
			var score [1]float32
			if err := scorer.Answers([]eval.Query{eval.Ask(graph.Side(i%2), triple)}, score[:]); err != nil {
				t.Fatal(err)
			}
			if want := w.score(triple); math.Abs(float64(score[0])-want) > 1e-5 {
				t.Fatalf("%v scores %v as %g, want %g", v, triple, score[0], want)
			}
		}
	}
}

func TestNaNIsAnError(t *testing.T) {
	for _, v := range variants() {
		v.Dim = 20
		e, _ := start(t, v.model, v.Config, 300, toyRelations, embed.Data{Triples: toyTriples}, 1)
		e.Table("entities").Vector(200)[3] = float32(math.NaN()) // a candidate, and no answer
		_, err := eval.Ranks(t.Context(), e, toyTriples, 300, eval.NewKnown(300, nil, toyTriples), eval.Options{})
		if !errors.Is(err, eval.ErrNaN) {
			t.Errorf("%v: got %v", v, err)
		}
	}
}

func TestForeignIDsAreRefused(t *testing.T) {
	e, _ := startToy(t, transe.Model{}, embed.Config{Norm: embed.L1})
	foreign := []graph.Triple{{Head: toyEntities}}
	if _, err := embed.NewTrainer(e, embed.Data{Triples: foreign}, 1); err == nil {
		t.Error("the trainer took an entity that has no row")
	}
	if _, err := eval.Scores(t.Context(), e, foreign, eval.Options{}); err == nil {
		t.Error("the scorer took an entity that has no row")
	}
}

func TestRowsHoldTheScoreOfEachCandidate(t *testing.T) {
	const entities = 2300 // more than one tile
	known := randomTriples(6, 500, entities, 3)
	for i, v := range variants() {
		config := v.Config
		config.Dim, config.Reciprocal = 20, i%2 == 1
		e, _ := start(t, v.model, config, entities, 3, embed.Data{Triples: known}, 0)
		var queries []eval.Query
		for n, triple := range known[:8] {
			queries = append(queries, eval.Ask(graph.Side(n%2), triple))
		}
		rows, want := make([]float32, len(queries)*entities), make([]float32, len(queries))
		if err := errors.Join(eval.NewRows(e, entities).Score(queries, rows), e.NewScorer().Answers(queries, want)); err != nil {
			t.Fatal(err)
		}
		for n, q := range queries {
			if got := rows[n*entities+int(q.Answer)]; math.Abs(float64(got-want[n])) > 1e-4 {
				t.Errorf("%v: query %d has %v in its row, and %v alone", v, n, got, want[n])
			}
		}
	}
}
