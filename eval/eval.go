// Package eval ranks the answers of test triples, for anything that scores candidates, and turns
// the ranks into Mean Rank, MRR and Hits@k.
package eval

import "example.com/kge/graph"

// Query asks for one end of a triple, given its other end and its relation.
type Query struct {
	Anchor, Relation, Answer graph.ID
	Side                     graph.Side
}

// Ask returns the query for one side of a triple.
func Ask(side graph.Side, t graph.Triple) Query {
	anchor, answer := side.Ends(t)
	return Query{anchor, t.Relation, answer, side}
}

// SameQuestion reports whether two queries differ in their answers at most.
func (q Query) SameQuestion(other Query) bool {
	return q.Anchor == other.Anchor && q.Relation == other.Relation && q.Side == other.Side
}

// Model is anything that can be ranked.
type Model interface {
	// NewScorer returns a scorer for one goroutine.
	NewScorer() Scorer
	Batching() Batching
}

// Batching says how a model's scorers want their work cut.
type Batching struct {
	// ByRelation gives each call all the queries of one relation, for a model that has work to do
	// on the candidates for each relation.
	ByRelation bool
	// Candidates is the most that one call scores, or 0 for all.
	Candidates int
	// WholeRows is for a model that scores all candidates of a query at the cost of one. It is ranked
	// in one pass, without bars, a few queries a call. Candidates must be 0.
	WholeRows bool
}

// Scorer scores triples; higher is likelier. Queries come sorted by relation, side and anchor.
type Scorer interface {
	// Answers scores the answer of each query.
	Answers(queries []Query, scores []float32) error
	// Candidates calls visit for each query with the scores of the entities from from up to to.
	// bars holds the scores that Answers gave. In place of a score that differs from its query's
	// bar, any value on the same side of the bar will do. If bars is nil, every score is the true
	// one, apart from rounding, and the queries may come in any order.
	Candidates(queries []Query, bars []float32, from, to graph.ID, visit func(query int, scores []float32)) error
}

// Options are those of [Ranks] and [Classify].
type Options struct {
	// Threads is 0 for all cores. Results do not depend on it.
	Threads int
	// Progress, if set, is told how much of the work is done, by one goroutine at a time.
	Progress func(done, total int)
}
