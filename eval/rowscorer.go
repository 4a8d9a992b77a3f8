package eval

import (
	"errors"

	"example.com/kge/graph"
)

// RowScorer makes a [Scorer] of a function that calls visit with the scores of all entities for
// each of some questions. Queries of one question that stand together are scored once.
// It suits a model that sets [Batching.WholeRows].
type RowScorer func(questions []Query, visit func(question int, row []float32)) error

var errNoCandidate = errors.New("a query names an entity that is not among the model's candidates")

// eachRow gives up at the first row for which visit returns false.
func (score RowScorer) eachRow(queries []Query, visit func(query int, row []float32) bool) error {
	var (
		questions []Query
		starts    []int
	)
	for i, q := range queries {
		if i == 0 || !q.SameQuestion(queries[i-1]) {
			questions, starts = append(questions, q), append(starts, i)
		}
	}
	starts = append(starts, len(queries))
	ok := true
	err := score(questions, func(question int, row []float32) {
		for i := starts[question]; ok && i < starts[question+1]; i++ {
			ok = visit(i, row)
		}
	})
	if err == nil && !ok {
		return errNoCandidate
	}
	return err
}

// Answers implements [Scorer].
func (score RowScorer) Answers(queries []Query, scores []float32) error {
	return score.eachRow(queries, func(i int, row []float32) bool {
		if int(queries[i].Answer) >= len(row) {
			return false
		}
		scores[i] = row[queries[i].Answer]
		return true
	})
}

// Candidates implements [Scorer].
func (score RowScorer) Candidates(queries []Query, _ []float32, from, to graph.ID, visit func(query int, scores []float32)) error {
	return score.eachRow(queries, func(i int, row []float32) bool {
		if from > to || int(to) > len(row) {
			return false
		}
		visit(i, row[from:to])
		return true
	})
}
