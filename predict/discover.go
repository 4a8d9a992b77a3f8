package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/team"
	"example.com/kge/internal/top"
)

// MaxPairs is the most pairs of a question and a candidate that [Predictor.Discover] takes on.
const MaxPairs = 1e12

// Discover returns up to most of the likeliest new facts of some relations, or with none, of all. They
// are consistent with the graph, and also with each other. It looks among the answers to each
// question that a known fact answers, on either side.
func (p *Predictor) Discover(ctx context.Context, most int, relations ...graph.ID) (Answers, error) {
	facts, wanted := make([][]graph.Triple, len(p.data.Relations)), make([]bool, len(p.data.Relations))
	for _, relation := range relations {
		if err := p.check(graph.Triple{Relation: relation}); err != nil {
			return Answers{}, err
		}
		wanted[relation] = true
	}
	for _, list := range p.data.Stated() {
		for _, t := range list {
			if len(relations) == 0 || wanted[t.Relation] {
				facts[t.Relation] = append(facts[t.Relation], p.data.Same.Triple(t))
			}
		}
	}
	s := &search{Predictor: p, most: min(most, 1<<30)}
	questions, pairs := make([][]eval.Query, len(facts)), 0.0
	for relation := range facts {
		questions[relation] = questionsOf(facts[relation])
		s.total += len(questions[relation])
		pairs += float64(len(questions[relation])) * float64(p.candidates(graph.ID(relation)))
	}
	if pairs > MaxPairs {
		return Answers{}, fmt.Errorf("finding new facts would score %.0e triples, and the limit is %.0e; ask for a smaller relation, or about single entities", pairs, MaxPairs)
	} else if most < 1 {
		return Answers{}, nil
	}
	if p.closure != nil {
		s.most += s.most + mostInconsistent // some will be dropped
	}
	s.listed, s.team = p.known.indexed(), team.New(p.options.Threads)
	defer s.team.Close()
	for range s.team.Size() {
		s.scorers = append(s.scorers, p.model.NewScorer())
	}
	kept := s.most
	best := top.NewList(kept, func(a, b finding) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), byScore(a.Prediction, b.Prediction))
	})
	// The largest relations come first, since their findings leave the others less to look for.
	order := make([]int, len(facts))
	for relation := range order {
		order[relation] = relation
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(facts[b]), len(facts[a])) })
	for _, relation := range order {
		if sofar := best.Sorted(); len(sofar) == kept {
			s.most = min(kept, int(float64(1+len(facts[relation]))/sofar[len(sofar)-1].merit)-caution+1)
		}
		if s.most < 1 || len(facts[relation]) == 0 {
			break
		}
		found, err := s.relation(ctx, questions[relation], facts[relation])
		if err != nil {
			return Answers{}, err
		}
		for _, f := range found {
			best.Offer(f)
		}
	}
	j := p.newJudge(s.listed)
	j.together = true
	return j.list(ctx, Want{Top: most}, func(yield func(Prediction) bool) {
		for _, f := range best.Sorted() {
			if !yield(f.Prediction) {
				return
			}
		}
	})
}

// questionsOf returns the distinct questions that the facts of one relation answer.
func questionsOf(facts []graph.Triple) (questions []eval.Query) {
	anchors := make([]graph.ID, len(facts))
	for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
		for i, t := range facts {
			anchors[i], _ = side.Ends(t)
		}
		slices.Sort(anchors)
		for _, anchor := range slices.Compact(anchors) {
			questions = append(questions, eval.Query{Anchor: anchor, Relation: facts[0].Relation, Side: side})
		}
	}
	return questions
}

// finding is a new fact. Scores have another scale for each relation, so findings compare by merit:
// how many of the relation's known facts one outscores, for each new one that outscores it.
type finding struct {
	Prediction
	merit float64
}

// caution counts as so many new facts above each, which keeps every small relation from claiming a first place.
const caution = 100

type search struct {
	*Predictor
	most        int // findings to keep of the present relation
	done, total int // questions
	listed      func(graph.Triple) Status
	team        *team.Team
	scorers     []eval.Scorer // by worker
}

// relation returns the best new facts of one relation.
func (s *search) relation(ctx context.Context, questions []eval.Query, facts []graph.Triple) ([]finding, error) {
	var found []Prediction
	heads := slices.IndexFunc(questions, func(q eval.Query) bool { return q.Side == graph.HeadSide })
	for _, side := range [][]eval.Query{questions[:heads], questions[heads:]} {
		best, err := s.side(ctx, side)
		if err != nil {
			return nil, err
		}
		found = append(found, best...)
	}
	if err := s.score(ctx, found); err != nil {
		return nil, err
	}
	slices.SortFunc(found, byScore)
	found = slices.Compact(found)

	const sampleSize = 2048
	known := make([]Prediction, min(len(facts), sampleSize))
	for i := range known {
		known[i].Triple = facts[i*len(facts)/len(known)]
	}
	if err := s.score(ctx, known); err != nil {
		return nil, err
	}
	slices.SortFunc(known, byScore)
	findings := make([]finding, len(found))
	for i, x := range found {
		above, _ := slices.BinarySearchFunc(known, x, byScore)
		findings[i] = finding{x, float64(1+(len(known)-above)*len(facts)/len(known)) / float64(caution+i)}
	}
	return findings, nil
}

// side returns the best new answers to the questions of one relation and side.
func (s *search) side(ctx context.Context, questions []eval.Query) ([]Prediction, error) {
	const perTask = 192
	candidates := s.candidates(questions[0].Relation)
	tile := cmp.Or(s.model.Batching().Candidates, candidates)
	best, failures := make([]*top.List[Prediction], s.team.Size()), make([]error, s.team.Size())
	for i := range best {
		best[i] = top.NewList(s.most, byScore)
	}
	tasks := slices.Collect(slices.Chunk(questions, perTask))
	s.team.Run(len(tasks), func(worker, task int) {
		var high []uint32
		for from, own := 0, best[worker]; from < candidates && failures[worker] == nil && ctx.Err() == nil; from += tile {
			failures[worker] = s.scorers[worker].Candidates(tasks[task], nil, graph.ID(from), graph.ID(min(from+tile, candidates)), func(query int, scores []float32) {
				q, bar := tasks[task][query], s.lowest()
				if last, full := own.Bar(); full {
					bar = last.Score
				}
				high, _ = kernel.Band(high[:0], scores, bar, infinity)
				for _, at := range high {
					answer := graph.ID(from) + at
					x := Prediction{Triple: q.Side.Triple(q.Anchor, q.Relation, answer), Score: scores[at]}
					if own.Admits(x) && s.isNew(x.Triple) && s.data.Same.Entity(answer) == answer {
						own.Offer(x)
					}
				}
			})
		}
	})
	for _, other := range best[1:] {
		for _, x := range other.Sorted() {
			best[0].Offer(x)
		}
	}
	if s.done += len(questions); s.options.Progress != nil {
		s.options.Progress(s.done, s.total)
	}
	return best[0].Sorted(), cmp.Or(ctx.Err(), errors.Join(failures...))
}

// lowest returns the lowest score that is a prediction.
func (s *search) lowest() float32 { return math.Nextafter32(s.floor(), infinity) }

func (s *search) isNew(t graph.Triple) bool {
	return s.known.offers(t) && s.listed(t) == "" && !s.follows(t)
}
