package eval

import (
	"cmp"

	"example.com/kge/graph"
)

// Rows scores every candidate of a query, for one goroutine. It is for callers who want the scores
// themselves, where [Ranks] only counts them.
type Rows struct {
	scorer           Scorer
	candidates, tile int
}

// NewRows returns a scorer of the entities below candidates.
func NewRows(model Model, candidates int) *Rows {
	return &Rows{model.NewScorer(), candidates, cmp.Or(model.Batching().Candidates, candidates)}
}

// Score fills one row of scores for each query, row after row. It ignores the queries' answers.
// Queries of one relation cost least when they stand together.
func (r *Rows) Score(queries []Query, scores []float32) error {
	for from := 0; from < r.candidates && len(queries) > 0; from += r.tile {
		to := min(from+r.tile, r.candidates)
		err := r.scorer.Candidates(queries, nil, graph.ID(from), graph.ID(to), func(query int, part []float32) {
			copy(scores[query*r.candidates:][from:to], part)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
