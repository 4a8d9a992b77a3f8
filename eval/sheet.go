package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/kge/graph"
	"example.com/kge/internal/team"
)

// sheet is a list of queries in the order that scorers want, with the scores of their answers.
type sheet struct {
	queries []Query
	triples []int32 // the triple that each query came from
	scores  []float32
	groups  []span // the queries that a scorer gets in one call
	workers *team.Team
	scorers []Scorer // by worker
}

type span struct{ from, to int }

// groupSize is large enough to pay for preparing a tile of candidates.
const groupSize = 4096

// rowGroupSize is small enough to keep all workers busy with a model of whole rows.
const rowGroupSize = 128

func newSheet(model Model, workers *team.Team, triples []graph.Triple, sides ...graph.Side) *sheet {
	type entry struct {
		question uint64
		triple   int32
		side     graph.Side
	}
	entries := make([]entry, 0, len(sides)*len(triples))
	for _, side := range sides {
		for i, t := range triples {
			anchor, _ := side.Ends(t)
			entries = append(entries, entry{uint64(t.Relation)<<33 | uint64(side)<<32 | uint64(anchor), int32(i), side})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.question, b.question) })

	s := &sheet{workers: workers, queries: make([]Query, len(entries)), triples: make([]int32, len(entries))}
	byRelation, size, start := model.Batching().ByRelation, groupSize, 0
	if model.Batching().WholeRows {
		size = rowGroupSize
	}
	for i, e := range entries {
		s.queries[i], s.triples[i] = Ask(e.side, triples[e.triple]), e.triple
		last := i+1 == len(entries)
		if last || byRelation && entries[i+1].question>>33 != e.question>>33 || !byRelation && i+1-start == size {
			s.groups, start = append(s.groups, span{start, i + 1}), i+1
		}
	}
	for range workers.Size() {
		s.scorers = append(s.scorers, model.NewScorer())
	}
	return s
}

func (s *sheet) scoreAnswers(ctx context.Context) error {
	s.scores = make([]float32, len(s.queries))
	return s.run(ctx, len(s.groups), func(worker, task int) error {
		group := s.groups[task]
		scores := s.scores[group.from:group.to]
		if err := s.scorers[worker].Answers(s.queries[group.from:group.to], scores); err != nil {
			return fmt.Errorf("scoring: %w", err)
		}
		if slices.ContainsFunc(scores, func(score float32) bool { return score != score }) {
			return ErrNaN
		}
		return nil
	})
}

// run shares tasks among the workers, and gives up at the first error.
func (s *sheet) run(ctx context.Context, tasks int, do func(worker, task int) error) error {
	var failure atomic.Pointer[error]
	s.workers.Run(tasks, func(worker, task int) {
		if failure.Load() != nil || ctx.Err() != nil {
			return
		}
		if err := do(worker, task); err != nil {
			failure.CompareAndSwap(nil, new(err))
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}
