package blend

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/team"
	"example.com/kge/learn/paths"
)

// Config is all that the weights depend on, apart from the parts and the validation triples.
type Config struct {
	NoLinked bool `toml:"no-linked" help:"Give no weight to whether a candidate already shares a fact with the query's entity."`
}

// Options are those of [Fit].
type Options struct {
	Config
	// Threads is 0 for all cores. The weights do not depend on it.
	Threads int
	// Progress, if set, is told how many questions are scored, by one goroutine at a time.
	Progress func(done, total int)
}

// MostTriples is the most validation triples that [Fit] uses. It samples them from more.
const MostTriples = 25_000

// These were chosen by cross-validation within validation splits.
const (
	// shrinkage is how many answers of its own a question needs for its weights to move halfway from
	// the common ones.
	shrinkage = 40
	// ridge draws the common weights towards 0, for features of variance 1.
	ridge = 1
)

// Fit chooses the weights under which validation triples rank best among the candidates that are
// not known to be true. known must hold those triples too.
func Fit(ctx context.Context, parts Parts, valid []graph.Triple, known *eval.Known, o Options) (*Model, error) {
	if len(valid) == 0 {
		return nil, errors.New("there are no validation triples to choose weights on")
	}
	workers := team.New(o.Threads)
	defer workers.Close()
	// A first fit, on a sample of the questions, shows where the rivals are for the real one.
	questions, weights := questionsOf(valid), make([]Vector, 2*parts.Relations)
	var sample [][]eval.Query
	for i := 0; i < len(questions); i += 1 + len(questions)/pilotQuestions {
		sample = append(sample, questions[i])
	}
	f := fitting{Options: o, parts: parts, known: known, workers: workers, total: len(sample) + len(questions)}
	for _, questions := range [][][]eval.Query{sample, questions} {
		contests, err := f.holdContests(ctx, questions, weights)
		if err != nil {
			return nil, err
		}
		if weights, err = fitWeights(ctx, workers, contests); err != nil {
			return nil, err
		}
	}
	return New(parts, weights)
}

// questionsOf returns the queries for both ends of the triples, grouped by question.
func questionsOf(triples []graph.Triple) (questions [][]eval.Query) {
	if len(triples) > MostTriples {
		triples = slices.Clone(triples)
		rand.New(rand.NewPCG(1, 0)).Shuffle(len(triples), func(i, j int) { triples[i], triples[j] = triples[j], triples[i] })
		triples = triples[:MostTriples]
	}
	var queries []eval.Query
	for _, t := range triples {
		queries = append(queries, eval.Ask(graph.TailSide, t), eval.Ask(graph.HeadSide, t))
	}
	slices.SortFunc(queries, func(a, b eval.Query) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.Side, b.Side), cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.Answer, b.Answer))
	})
	for from, to := 0, 1; to <= len(queries); to++ {
		if to == len(queries) || !queries[to].SameQuestion(queries[from]) {
			questions, from = append(questions, queries[from:to]), to
		}
	}
	return questions
}

const pilotQuestions = 2000

type fitting struct {
	Options
	parts   Parts
	known   *eval.Known
	workers *team.Team

	progress    sync.Mutex
	done, total int
}

// holdContests returns the contests of each step, with rivals drawn under the given weights.
func (f *fitting) holdContests(ctx context.Context, questions [][]eval.Query, weights []Vector) ([][]contest, error) {
	const atOnce = 64
	var (
		contests = make([]contest, len(questions))
		scorers  = make([]*scorer, f.workers.Size())
		failures = make([]error, (len(questions)+atOnce-1)/atOnce)
	)
	f.workers.Run(len(failures), func(worker, task int) {
		if failures[task] = ctx.Err(); failures[task] != nil {
			return
		}
		if scorers[worker] == nil {
			scorers[worker] = newScorer(f.parts, weights)
		}
		s, first, random := scorers[worker], task*atOnce, rand.New(rand.NewPCG(2, uint64(task)))
		var queries []eval.Query
		for _, answers := range questions[first:min(first+atOnce, len(questions))] {
			queries = append(queries, answers[0])
		}
		failures[task] = s.each(queries, func(i int) {
			contests[first+i] = s.contest(questions[first+i], f.known.Answers(queries[i]), random)
		})
		if f.Progress != nil {
			f.progress.Lock()
			defer f.progress.Unlock()
			f.done += len(queries)
			f.Progress(f.done, f.total)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	byStep := make([][]contest, len(weights))
	for i, c := range contests {
		if f.NoLinked {
			c.forget(isLinked)
		}
		step := paths.StepOf(questions[i][0].Relation, questions[i][0].Side)
		byStep[step] = append(byStep[step], c)
	}
	return byStep, nil
}

// forget zeroes a feature, whose weight then stays 0.
func (c contest) forget(feature int) {
	for _, vectors := range [][]Vector{c.answers, c.rivals} {
		for i := range vectors {
			vectors[i][feature] = 0
		}
	}
}

// fitWeights fits weights that are common to all steps, and then those of each step near them.
func fitWeights(ctx context.Context, workers *team.Team, byStep [][]contest) ([]Vector, error) {
	all := slices.Concat(byStep...)
	chunks := slices.Collect(slices.Chunk(all, 256)) // summed in order, whatever the threads
	overAll := func(weights *point) *expansion {
		parts, sum := make([]*expansion, len(chunks)), &expansion{}
		if ctx.Err() != nil {
			return sum
		}
		workers.Run(len(chunks), func(_, task int) { parts[task] = expand(chunks[task], weights) })
		for _, part := range parts {
			sum.add(part)
		}
		return sum
	}
	variances, answers := variancesOf(all)
	var wide prior
	for i, variance := range variances {
		if math.IsNaN(variance) || math.IsInf(variance, 0) {
			return nil, eval.ErrNaN
		}
		wide.curvature[i*featureCount+i] = ridge * cmp.Or(variance, 1)
	}
	common := minimize(overAll, &wide, point{}, 1e-4*answers)

	near := prior{centre: common, curvature: wide.curvature}
	floats.AddScaled(near.curvature[:], shrinkage/answers, overAll(&common).curvature[:])
	weights := make([]Vector, len(byStep))
	workers.Run(len(byStep), func(_, step int) {
		if ctx.Err() != nil {
			return
		}
		own := minimize(func(at *point) *expansion { return expand(byStep[step], at) }, &near, common, 0.05)
		for i, w := range own {
			weights[step][i] = float32(w)
		}
	})
	return weights, ctx.Err()
}

// variancesOf returns the variance of each feature, and the number of answers.
func variancesOf(contests []contest) (variances point, answers float64) {
	var (
		sums  point
		count float64
	)
	for _, c := range contests {
		answers += float64(len(c.answers))
		for _, vectors := range [][]Vector{c.answers, c.rivals} {
			for i := range vectors {
				count++
				for j, x := range &vectors[i] {
					sums[j] += float64(x)
					variances[j] += float64(x) * float64(x)
				}
			}
		}
	}
	for j, sum := range sums {
		variances[j] = max(0, variances[j]/count-sum*sum/count/count)
	}
	return variances, answers
}
