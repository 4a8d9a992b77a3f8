package hops

import (
	"context"
	"errors"
	"time"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/softmax"
	"example.com/kge/internal/team"
)

// Result gives the filtered metrics of some queries: the mean over the queries of the mean over their hard answers.
type Result struct {
	Queries int `json:"queries"`
	eval.Metrics
	// Seconds is the mean time that one thread took for a query.
	Seconds float64 `json:"seconds"`
}

// Mean returns the mean of results, each with the same weight, and the sum of their queries.
func Mean(results []Result) (mean Result) {
	share := 1 / float64(len(results))
	for _, r := range results {
		mean.Queries += r.Queries
		mean.MR += share * r.MR
		mean.MRR += share * r.MRR
		mean.Hits1 += share * r.Hits1
		mean.Hits3 += share * r.Hits3
		mean.Hits10 += share * r.Hits10
		mean.Seconds += share * r.Seconds
	}
	return mean
}

// Measure ranks each hard answer, in the order of [Answerer.Answers], among the candidates that are neither
// easy nor hard answers. Ties take their mean rank. Threads is 0 for all cores.
func (a *Answerer) Measure(ctx context.Context, queries []Query, threads int) (Result, error) {
	if a.Predictor.Model == nil {
		return Result{}, errors.New("there is no model to measure")
	}
	workers := team.New(threads)
	defer workers.Close()
	searches := make([]struct{ known, guessed search }, workers.Size())
	for i := range searches {
		searches[i].known, searches[i].guessed = search{Answerer: a}, search{Answerer: a, guesser: a.newGuesser()}
	}
	results, failures := make([]Result, len(queries)), make([]error, len(queries))
	workers.Run(len(queries), func(worker, i int) {
		results[i], failures[i] = a.measure(ctx, queries[i], &searches[worker].known, &searches[worker].guessed)
	})
	for _, err := range failures {
		if err != nil {
			return Result{}, err
		}
	}
	return Mean(results), nil
}

func (a *Answerer) measure(ctx context.Context, q Query, exact, guessed *search) (Result, error) {
	if err := errors.Join(ctx.Err(), a.check(q.Goal)); err != nil {
		return Result{}, err
	}
	started := time.Now()
	exact.reset()
	guessed.reset()
	_, known, err := exact.goal(ctx, q.Goal)
	if err != nil {
		return Result{}, err
	}
	_, scores, err := guessed.goal(ctx, q.Goal)
	if err != nil {
		return Result{}, err
	}
	for entity, holds := range known {
		if holds > 0 {
			scores[entity] = 2 // above any chain
		}
	}
	seconds := time.Since(started).Seconds()

	rivals := softmax.Row(&guessed.guesser.row, scores[:a.Predictor.Candidates])
	for _, others := range [][]graph.ID{q.Easy, q.Hard, a.aliases} {
		softmax.LeaveOut(rivals, others...)
	}
	standings := make([]eval.TripleRanks, len(q.Hard))
	var tied []uint32
	for i, answer := range q.Hard {
		var above int
		tied, above = kernel.Band(tied[:0], rivals.Row(0), scores[answer], scores[answer])
		standings[i][0].Filtered = eval.Standing{Above: int32(above), Tied: int32(len(tied))}
	}
	return Result{1, eval.Summarize(standings, eval.MeanTies).Tail.Filtered, seconds}, nil
}
