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
	batch            []float32
}

// NewRows returns a scorer of the entities below candidates.
func NewRows(model Model, candidates int) *Rows {
	return &Rows{scorer: model.NewScorer(), candidates: candidates, tile: cmp.Or(model.Batching().Candidates, candidates)}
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

// Each calls visit with the row of each query, in their order, until it returns an error.
// Its memory does not grow with the queries, and a row is valid during its call.
func (r *Rows) Each(queries []Query, visit func(query int, row []float32) error) error {
	const mostRows, mostFloats = 64, 1 << 22
	atOnce := min(max(mostFloats/max(r.candidates, 1), 1), mostRows)
	for first := 0; first < len(queries); first += atOnce {
		part := queries[first:min(first+atOnce, len(queries))]
		if len(r.batch) < len(part)*r.candidates {
			r.batch = make([]float32, len(part)*r.candidates)
		}
		if err := r.Score(part, r.batch); err != nil {
			return err
		}
		for i := range part {
			if err := visit(first+i, r.batch[i*r.candidates:][:r.candidates]); err != nil {
				return err
			}
		}
	}
	return nil
}
