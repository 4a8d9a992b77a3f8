package factored

import (
	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// forward is what Score leaves for Backward.
type forward struct {
	ids []graph.ID // the block's anchors, then its answers, then its negatives
	// points holds those entities in the relation's space.
	points, queries kernel.Rows
	signs           []float32
	roots           embed.Scores // the scores, if the metric takes a root

	pointMemory, queryMemory, signMemory kernel.Buffer
	owners                               []uint32 // the query of each negative that is not shared
	ownersEach                           int
}

// Score implements [embed.Scorer].
func (s *Scorer) Score(block *embed.Block, scores *embed.Scores) error {
	n := block.Len()
	s.ids = append(append(append(s.ids[:0], block.Anchors...), block.Answers...), block.Negatives...)
	s.points = s.project(&s.pointMemory, s.entities.Pick(s.ids), block.Relations[0])
	s.makeQueries(block, s.points.Slice(0, n))
	s.Metric.pairs(scores.Answers, s.queries, s.points.Slice(n, 2*n))
	if negatives := s.points.Slice(2*n, s.points.Len); block.Shared {
		s.Metric.allPairs(&s.multiplier, scores.Negatives, s.queries, negatives)
	} else {
		s.Metric.pairs(scores.Negatives.Data, s.queries.Pick(s.ownersOf(negatives.Len, negatives.Len/n)), negatives)
	}
	if s.Metric.Root {
		s.roots.Fit(block)
		copy(s.roots.Answers, scores.Answers)
		copy(s.roots.Negatives.Data, scores.Negatives.Data)
	}
	return nil
}

func (s *Scorer) makeQueries(block *embed.Block, anchors kernel.Rows) {
	s.signs = s.signMemory.Floats(block.Len())
	for i, side := range block.Sides {
		s.signs[i] = [2]float32{graph.TailSide: 1, graph.HeadSide: -1}[side&1]
	}
	s.queries = s.queryMemory.Rows(block.Len(), s.relations.Width)
	s.Query.Forward(s.queries, anchors, s.relations.Pick(block.Relations), s.signs)
}

// ownersOf returns the query of each negative, where every query has so many each.
func (s *Scorer) ownersOf(negatives, each int) []uint32 {
	if each != s.ownersEach {
		s.owners, s.ownersEach = s.owners[:0], each
	}
	for len(s.owners) < negatives {
		s.owners = append(s.owners, uint32(len(s.owners)/each))
	}
	return s.owners[:negatives]
}
