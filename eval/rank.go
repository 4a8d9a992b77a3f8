package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/team"
)

// ErrNaN is the error for a model that gives a score that is not a number.
var ErrNaN = errors.New("the model gives a NaN score, so nothing can be ranked")

// Standing counts the other candidates that score above an answer, and those that tie with it.
type Standing struct{ Above, Tied int32 }

// Rank is an answer's standing among all candidates, and among those not known to be true.
type Rank struct{ Raw, Filtered Standing }

// TripleRanks holds the ranks of a triple's two ends, by [graph.Side].
type TripleRanks [2]Rank

// Ranks ranks both ends of each triple among the entities below candidates.
// Its memory grows with the triples and with the candidates, but not with their product.
func Ranks(ctx context.Context, model Model, triples []graph.Triple, candidates int, known *Known, o Options) ([]TripleRanks, error) {
	workers := team.New(o.Threads)
	defer workers.Close()
	r := ranking{sheet: newSheet(model, workers, triples, graph.TailSide, graph.HeadSide), known: known}
	if !model.Batching().WholeRows {
		if err := r.scoreAnswers(ctx); err != nil {
			return nil, err
		}
	}
	r.ranks = make([]Rank, len(r.queries))
	r.answers = make([][]graph.ID, len(r.queries))
	workers.Run(len(r.groups), func(_, group int) { r.findKnownAnswers(r.groups[group]) })

	tile := cmp.Or(model.Batching().Candidates, max(candidates, 1))
	tiles := (candidates + tile - 1) / tile
	ties := make([][]uint32, workers.Size())
	var progress sync.Mutex
	done := 0
	err := r.run(ctx, len(r.groups)*tiles, func(worker, task int) error {
		// A tile meets all groups in turn, so that it is fetched from memory once.
		group, from := r.groups[task%len(r.groups)], task/len(r.groups)*tile
		err := r.count(r.scorers[worker], group, graph.ID(from), graph.ID(min(from+tile, candidates)), &ties[worker])
		if o.Progress != nil {
			progress.Lock()
			defer progress.Unlock()
			done += group.to - group.from
			o.Progress(done, len(r.queries)*tiles)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	ranks := make([]TripleRanks, len(triples))
	for i, q := range r.queries {
		ranks[r.triples[i]][q.Side] = r.ranks[i]
	}
	return ranks, nil
}

// ranking adds, for each query of a sheet, its known answers and its rank so far.
type ranking struct {
	*sheet
	known   *Known
	answers [][]graph.ID
	ranks   []Rank
}

// findKnownAnswers copies short lists side by side, since every tile goes through them all.
func (r *ranking) findKnownAnswers(group span) {
	const short = 16
	var near []graph.ID
	for i := group.from; i < group.to; i++ {
		if i > group.from && r.queries[i].SameQuestion(r.queries[i-1]) {
			r.answers[i] = r.answers[i-1]
		} else if r.answers[i] = r.known.Answers(r.queries[i]); len(r.answers[i]) <= short {
			near = append(near, r.answers[i]...)
			r.answers[i] = near[len(near)-len(r.answers[i]):]
		}
	}
}

// count adds one tile of candidates to the ranks of one group of queries.
func (r *ranking) count(scorer Scorer, group span, from, to graph.ID, ties *[]uint32) error {
	var failure error
	var bars []float32
	if r.scores != nil {
		bars = r.scores[group.from:group.to]
	}
	queries := r.queries[group.from:group.to]
	err := scorer.Candidates(queries, bars, from, to, func(i int, scores []float32) {
		var bar float32
		answer := queries[i].Answer
		if bars != nil {
			bar = bars[i]
		} else if answer < to {
			bar = scores[answer]
		} else {
			failure = errNoCandidate
			return
		}
		tied, above := kernel.Band((*ties)[:0], scores, bar, bar)
		*ties = tied
		for _, candidate := range tied {
			if scores[candidate] != bar {
				failure = ErrNaN
			}
		}
		raw := Standing{int32(above), int32(len(tied))}
		if raw == (Standing{}) {
			return
		}
		if from <= answer && answer < to {
			raw.drop(scores[answer-from], bar)
		}
		filtered, known := raw, r.answers[group.from+i]
		first, _ := slices.BinarySearch(known, from)
		for _, other := range known[first:] {
			if other >= to {
				break
			}
			if other != answer {
				filtered.drop(scores[other-from], bar)
			}
		}
		rank := &r.ranks[group.from+i]
		rank.Raw.add(raw)
		rank.Filtered.add(filtered)
	})
	if err != nil {
		return fmt.Errorf("scoring: %w", err)
	}
	return failure
}

// drop takes a candidate out of the count.
func (s *Standing) drop(score, bar float32) {
	var above int32 // apart from the subtraction, so that it compiles without a branch
	if score > bar {
		above = 1
	}
	s.Above -= above
	if score == bar {
		s.Tied--
	}
}

// add is safe for tiles that are counted at the same time.
func (s *Standing) add(part Standing) {
	if part.Above != 0 {
		atomic.AddInt32(&s.Above, part.Above)
	}
	if part.Tied != 0 {
		atomic.AddInt32(&s.Tied, part.Tied)
	}
}
