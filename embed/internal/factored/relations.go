package factored

import (
	"example.com/kge/embed"
	"example.com/kge/internal/kernel"
)

// relationQuery is what ScoreRelations leaves for BackwardRelations.
//
// Each query of this package, given a tail as its anchor, a head in the relation's place and the sign
// of a query for heads, is the vector that the relation must match: t − h, t × h or t × conj(h).
type relationQuery struct {
	ends       []uint32 // the tails, then the heads
	everyID    []uint32
	rootMemory kernel.Buffer
	roots      kernel.Rows
}

// ScoreRelations implements [embed.RelationScorer], without a projection and for the metrics that
// are matrix products.
func (s *Scorer) ScoreRelations(block *embed.Block, scores embed.Matrix) {
	n, r := block.Len(), &s.relationQuery
	r.ends = append(append(r.ends[:0], block.Answers...), block.Anchors...)
	s.signs = s.signMemory.Floats(n)
	for i, side := range block.Sides {
		t := side.Triple(block.Anchors[i], block.Relations[i], block.Answers[i])
		r.ends[i], r.ends[n+i], s.signs[i] = t.Tail, t.Head, -1
	}
	s.queries = s.queryMemory.Rows(n, s.relations.Width)
	s.Query.Forward(s.queries, s.entities.Pick(r.ends[:n]), s.entities.Pick(r.ends[n:]), s.signs)
	s.Metric.allPairs(&s.multiplier, scores, s.queries, s.relations)
	if s.Metric.Root {
		r.roots = r.rootMemory.Rows(n, scores.Width)
		kernel.Copy(r.roots, scores)
	}
}

// BackwardRelations implements [embed.RelationScorer].
func (s *Scorer) BackwardRelations(slopes embed.Matrix, gradients *embed.Gradients) {
	n, r := slopes.Len, &s.relationQuery
	if s.Metric.Root {
		kernel.ThroughRoot(slopes, r.roots)
	}
	r.everyID = count(r.everyID, s.relations.Len)
	dQueries := s.dQueryMemory.Zeros(n, s.queries.Width)
	s.productSlopes(dQueries, gradients.For(Relations, r.everyID), s.relations, slopes)
	ends, dEnds := s.entities.Pick(r.ends), gradients.For(Entities, r.ends)
	s.Query.Backward(dEnds.Slice(0, n), dEnds.Slice(n, 2*n), dQueries, ends.Slice(0, n), ends.Slice(n, 2*n), s.signs)
}
