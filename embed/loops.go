package embed

import (
	"cmp"
	"math"

	"example.com/kge/graph"
)

// loops scores the triples that lead from each anchor of a sampler's block back to itself. An anchor
// is often the strongest rival of its query's answer, and would hardly ever be drawn.
type loops struct {
	logWeight float32 // as a term of the score
	scorer    Scorer
	block     Block
	scores    Scores
}

func (c Config) hasLoops() bool { return c.LoopWeight > 0 || c.NegativeMode == WeightedNegatives }

// newLoops returns nil if the settings ask for none.
func newLoops(e *Embedding) *loops {
	c := &e.Config
	if !c.hasLoops() {
		return nil
	}
	return &loops{logWeight: float32(math.Log(cmp.Or(c.LoopWeight, 1)) / c.sharpness()), scorer: e.Model.NewScorer(e)}
}

// score puts each loop's score in the last column of the block's negatives.
func (l *loops) score(s *sampler, scores *Scores) error {
	l.block = s.Block
	l.block.Negatives, l.block.Shared = s.Anchors, false
	l.scores.Fit(&l.block)
	if err := l.scorer.Score(&l.block, &l.scores); err != nil {
		return err
	}
	for i, score := range l.scores.Negatives.Data {
		anchor := s.Anchors[i]
		if anchor == s.Answers[i] || s.facts.holds(graph.Triple{Head: anchor, Relation: s.triples[i].Relation, Tail: anchor}) {
			score = never()
		}
		scores.Negatives.Row(i)[len(s.Block.Negatives)-1] = score + l.logWeight
	}
	return nil
}

// backward takes that column's slopes out of the block's. It takes half of each answer's too, since
// a scorer may skip a query whose answer has no slope.
func (l *loops) backward(s *sampler, slopes *Scores, gradients *Gradients) error {
	for i := range slopes.Answers {
		slope := &slopes.Negatives.Row(i)[len(s.Block.Negatives)-1]
		slopes.Answers[i] /= 2
		l.scores.Answers[i], l.scores.Negatives.Data[i], *slope = slopes.Answers[i], *slope, 0
	}
	return l.scorer.Backward(&l.block, &l.scores, gradients)
}
