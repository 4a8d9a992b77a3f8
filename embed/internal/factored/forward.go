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
	anchors, answers, negatives := s.points.Slice(0, n), s.points.Slice(n, 2*n), s.points.Slice(2*n, s.points.Len)
	s.findSigns(block)
	if !block.Shared {
		s.findOwners(negatives.Len, negatives.Len/n)
	}
	if _, translates := s.Query.(Translation); translates && !block.Shared && negatives.Len == n {
		s.scoreOneNegative(scores, anchors, s.relations.Pick(block.Relations), answers, negatives)
	} else {
		s.makeQueries(anchors, block.Relations, s.signs)
		s.Metric.pairs(scores.Answers, s.queries, answers)
		if block.Shared {
			s.Metric.allPairs(&s.multiplier, scores.Negatives, s.queries, negatives)
		} else {
			s.Metric.pairs(scores.Negatives.Data, s.queries.Pick(s.owners[:negatives.Len]), negatives)
		}
	}
	if s.Metric.Root {
		s.roots.Fit(block)
		copy(s.roots.Answers, scores.Answers)
		copy(s.roots.Negatives.Data, scores.Negatives.Data)
	}
	return nil
}

// scoreOneNegative is the papers' case, whose time goes to fetching three rows a triple.
func (s *Scorer) scoreOneNegative(scores *embed.Scores, anchors, relations, answers, negatives kernel.Rows) {
	both := s.queryMemory.Rows(1, 2*anchors.Len)
	s.Metric.TranslatedPairs(both.Data, anchors, relations, answers, negatives, s.signs)
	if s.Metric.Root {
		kernel.NegatedRoot(both)
	}
	for i := range scores.Answers {
		scores.Answers[i], scores.Negatives.Data[i] = both.Data[2*i], both.Data[2*i+1]
	}
}

var signOf = [2]float32{graph.TailSide: 1, graph.HeadSide: -1}

func (s *Scorer) findSigns(block *embed.Block) {
	signs := s.signMemory.Floats(block.Len())
	for i, side := range block.Sides {
		signs[i] = signOf[side&1]
	}
	s.signs = signs
}

func (s *Scorer) makeQueries(anchors kernel.Rows, relations []graph.ID, signs []float32) {
	s.queries = s.queryMemory.Rows(anchors.Len, s.relations.Width)
	s.Query.Forward(s.queries, anchors, s.relations.Pick(relations), signs)
}

// findOwners lists the query of each negative, where every query has so many each.
func (s *Scorer) findOwners(negatives, each int) {
	if each != s.ownersEach {
		s.owners, s.ownersEach = s.owners[:0], each
	}
	for len(s.owners) < negatives {
		s.owners = append(s.owners, uint32(len(s.owners)/each))
	}
}
