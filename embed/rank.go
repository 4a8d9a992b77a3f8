package embed

import (
	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Batching implements [eval.Model]. A tile of candidates is sized to stay in a core's own cache.
func (e *Embedding) Batching() eval.Batching {
	const tileFloats = 1 << 18
	widest := 1
	for _, t := range e.Tables {
		widest = max(widest, t.Width)
	}
	return eval.Batching{ByRelation: projects(e.Model), Candidates: min(max(tileFloats/widest, 512), 2048) &^ 63}
}

// NewScorer implements [eval.Model].
func (e *Embedding) NewScorer() eval.Scorer {
	scorer := e.Model.NewScorer(e)
	inner, ok := scorer.(eval.Scorer)
	if !ok {
		inner = &blockRanker{scorer: scorer}
	}
	return &ranker{Embedding: e, inner: inner}
}

// ranker checks the ids that come from outside, and turns queries for heads into reciprocal ones.
type ranker struct {
	*Embedding
	inner   eval.Scorer
	queries []eval.Query
}

const errForeignQuery = SettingError("a query names an entity or a relation that the embedding has no row for")

// eachPart calls score with the queries as the model sees them, one relation at a time if need be.
func (r *ranker) eachPart(queries []eval.Query, score func(part []eval.Query, offset int) error) error {
	r.queries = append(r.queries[:0], queries...)
	for i := range r.queries {
		q := &r.queries[i]
		if int(max(q.Anchor, q.Answer)) >= r.Entities || int(q.Relation) >= r.Relations {
			return errForeignQuery
		}
		if r.Config.Reciprocal && q.Side == graph.HeadSide {
			q.Relation, q.Side = q.Relation+graph.ID(r.Relations), graph.TailSide
		}
	}
	oneRelation := projects(r.Model)
	for from, to := 0, 1; to <= len(queries); to++ {
		if to == len(queries) || oneRelation && r.queries[to].Relation != r.queries[from].Relation {
			if err := score(r.queries[from:to], from); err != nil {
				return err
			}
			from = to
		}
	}
	return nil
}

func (r *ranker) Answers(queries []eval.Query, scores []float32) error {
	return r.eachPart(queries, func(part []eval.Query, offset int) error {
		return r.inner.Answers(part, scores[offset:][:len(part)])
	})
}

func (r *ranker) Candidates(queries []eval.Query, bars []float32, from, to graph.ID, visit func(int, []float32)) error {
	if from >= to || int(to) > r.Entities {
		return errForeignQuery
	}
	return r.eachPart(queries, func(part []eval.Query, offset int) error {
		var partBars []float32
		if bars != nil {
			partBars = bars[offset:][:len(part)]
		}
		return r.inner.Candidates(part, partBars, from, to, func(i int, scores []float32) { visit(offset+i, scores) })
	})
}

// blockRanker ranks with nothing but [Scorer.Score].
type blockRanker struct {
	scorer Scorer
	block  Block
	scores Scores
}

// each scores the queries against the block's negatives, a few at a time.
func (r *blockRanker) each(queries []eval.Query, visit func(query, row int)) error {
	const pairsAtOnce = 4096
	b, size := &r.block, max(1, pairsAtOnce/(1+len(r.block.Negatives)))
	for first := 0; first < len(queries); first += size {
		b.Reset()
		for _, q := range queries[first:min(first+size, len(queries))] {
			b.Ask(q)
		}
		r.scores.Fit(b)
		if err := r.scorer.Score(b, &r.scores); err != nil {
			return err
		}
		for row := range b.Len() {
			visit(first+row, row)
		}
	}
	return nil
}

func (r *blockRanker) Answers(queries []eval.Query, scores []float32) error {
	r.block.Negatives, r.block.Shared = r.block.Negatives[:0], true
	return r.each(queries, func(query, row int) { scores[query] = r.scores.Answers[row] })
}

func (r *blockRanker) Candidates(queries []eval.Query, _ []float32, from, to graph.ID, visit func(int, []float32)) error {
	r.block.Negatives, r.block.Shared = r.block.Negatives[:0], true
	for candidate := from; candidate < to; candidate++ {
		r.block.Negatives = append(r.block.Negatives, candidate)
	}
	return r.each(queries, func(query, row int) { visit(query, r.scores.Negatives.Row(row)[:to-from]) })
}
