package hops

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Benchmark draws goals whose answers need a held-out link.
type Benchmark struct {
	before, after *Answerer // without the held-out links, and with them
	heldOut       []graph.Triple
}

// NewBenchmark returns the benchmark of some held-out triples, beside those that were there before.
// Entities and same are as in [NewAnswerer].
func NewBenchmark(entities int, same graph.Aliases, heldOut []graph.Triple, before ...[]graph.Triple) *Benchmark {
	return &Benchmark{NewAnswerer(entities, same, before...), NewAnswerer(entities, same, append(slices.Clip(before), heldOut)...), heldOut}
}

// Query is a goal for the variable X, with its answers.
type Query struct {
	Goal Goal
	// Easy lists the answers without the held-out links, and Hard those that they add. Both are sorted.
	Easy, Hard []graph.ID
}

// mostChanged bounds the answers that the held-out links add to a query, and those that they take away.
const mostChanged = 100

// Queries draws up to count different queries of a shape; a small graph may have fewer. The same seed
// gives the same queries, and a larger count only adds to them.
func (b *Benchmark) Queries(ctx context.Context, shape Shape, count int, seed uint64) ([]Query, error) {
	l, err := shape.layout()
	if err != nil {
		return nil, err
	}
	name := fnv.New64()
	name.Write([]byte(shape))
	w := walker{b.after, rand.New(rand.NewPCG(seed, name.Sum64()))}
	draw := func() Goal { return w.goal(l) }
	if shape == "1p" {
		draw = b.singleLinks(w.random)
	}
	const patience = 5000 // draws in a row that give nothing new
	var queries []Query
	before, after, seen := &search{Answerer: b.before}, &search{Answerer: b.after}, map[string]bool{}
	for failures := 0; len(queries) < count && failures < patience; failures++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		goal := draw()
		key, _ := json.Marshal(goal)
		if goal == nil || seen[string(key)] {
			continue
		}
		seen[string(key)] = true
		q, lost, err := compare(ctx, goal, before, after)
		if err != nil {
			return nil, err
		}
		if len(q.Hard) > 0 && max(len(q.Hard), lost) <= mostChanged && (l.denied == 0 || lost > 0) {
			queries, failures = append(queries, q), 0
		}
	}
	return queries, nil
}

// compare returns the query of a goal, and how many easy answers the held-out links take away.
func compare(ctx context.Context, goal Goal, before, after *search) (q Query, lost int, err error) {
	var holds [2][]float32
	for i, s := range []*search{before, after} {
		s.reset()
		if _, holds[i], err = s.goal(ctx, goal); err != nil {
			return q, 0, err
		}
	}
	q.Goal = goal
	for entity, easy := range holds[0] {
		if easy > 0 {
			q.Easy, lost = append(q.Easy, graph.ID(entity)), lost+int(1-holds[1][entity])
		} else if holds[1][entity] > 0 {
			q.Hard = append(q.Hard, graph.ID(entity))
		}
	}
	return q, lost, nil
}

// singleLinks deals out the questions that the held-out triples answer, each once, and then nil.
func (b *Benchmark) singleLinks(random *rand.Rand) func() Goal {
	var questions []eval.Query
	seen := map[eval.Query]bool{}
	for _, t := range b.heldOut {
		for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
			q := eval.Ask(side, b.after.same.Triple(t))
			if q.Answer = 0; !seen[q] {
				questions, seen[q] = append(questions, q), true
			}
		}
	}
	random.Shuffle(len(questions), func(i, j int) { questions[i], questions[j] = questions[j], questions[i] })
	return func() Goal {
		if len(questions) == 0 {
			return nil
		}
		q := questions[0]
		questions = questions[1:]
		return Goal{{Variable: "X", Links: []Link{{&Node{Constant: q.Anchor}, q.Relation, q.Side}}}}
	}
}
