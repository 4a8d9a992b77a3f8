package eval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/team"
)

// Labelled holds triples that are known to be true and triples that are known to be false.
type Labelled struct{ True, False []graph.Triple }

// Classification says how well thresholds on the score tell true triples from false ones.
type Classification struct {
	Triples  int     `json:"triples"`
	Accuracy float64 `json:"accuracy"`
	F1       float64 `json:"f1"`
}

// Classify chooses one threshold a relation on valid, and judges test by them. A relation that
// valid lacks takes the threshold that is best for all of valid.
func Classify(ctx context.Context, model Model, valid, test Labelled, o Options) (Classification, error) {
	triples := slices.Concat(valid.True, valid.False, test.True, test.False)
	scores, err := Scores(ctx, model, triples, o)
	if err != nil {
		return Classification{}, err
	}
	firstTest := len(valid.True) + len(valid.False)
	all, byRelation := []example(nil), map[graph.ID][]example{}
	for i, t := range triples[:firstTest] {
		e := example{float64(scores[i]), i < len(valid.True)}
		all, byRelation[t.Relation] = append(all, e), append(byRelation[t.Relation], e)
	}
	fallback, thresholds := bestThreshold(all), map[graph.ID]float64{}
	for relation, examples := range byRelation {
		thresholds[relation] = bestThreshold(examples)
	}

	var found, wrong int
	for i, t := range triples[firstTest:] {
		threshold, ok := thresholds[t.Relation]
		if !ok {
			threshold = fallback
		}
		if accepted := float64(scores[firstTest+i]) > threshold; accepted != (i < len(test.True)) {
			wrong++
		} else if accepted {
			found++
		}
	}
	total := len(triples) - firstTest
	return Classification{
		Triples:  total,
		Accuracy: float64(total-wrong) / float64(max(total, 1)),
		F1:       float64(2*found) / float64(max(2*found+wrong, 1)),
	}, nil
}

// Scores scores each triple, as the answer to the query for its tail.
func Scores(ctx context.Context, model Model, triples []graph.Triple, o Options) ([]float32, error) {
	return SideScores(ctx, model, triples, graph.TailSide, o)
}

// SideScores is [Scores] for the query on either side.
func SideScores(ctx context.Context, model Model, triples []graph.Triple, side graph.Side, o Options) ([]float32, error) {
	workers := team.New(o.Threads)
	defer workers.Close()
	s := newSheet(model, workers, triples, side)
	if err := s.scoreAnswers(ctx); err != nil {
		return nil, err
	}
	scores := make([]float32, len(triples))
	for i, triple := range s.triples {
		scores[triple] = s.scores[i]
	}
	return scores, nil
}

type example struct {
	score float64
	truth bool
}

// bestThreshold returns the lowest threshold with the fewest errors, midway between two scores.
func bestThreshold(examples []example) float64 {
	slices.SortFunc(examples, func(a, b example) int { return cmp.Compare(a.score, b.score) })
	best, bestGain, gain := math.Inf(-1), 0, 0 // gains count against accepting everything
	for i, e := range examples {
		if e.truth {
			gain--
		} else {
			gain++
		}
		next := math.Inf(1)
		if i+1 < len(examples) {
			next = examples[i+1].score
		}
		if next > e.score && gain > bestGain {
			best, bestGain = (e.score+next)/2, gain
		}
	}
	return best
}
