package factored

import (
	"math"
	"slices"

	"example.com/kge/embed"
	"example.com/kge/internal/kernel"
)

// backward holds the active part of a block: the queries and negatives whose slope is not zero.
// Under the margin loss that is soon a small part.
type backward struct {
	active    []uint32 // the queries
	slotOf    []uint32 // each active query's place among them
	negatives []uint32 // the active negatives
	places    []uint32 // in forward.ids: the active anchors, then answers, then negatives

	activeIDs, activeRelations, pointIndex, queryIndex, slotIndex []uint32
	activeSigns, weights                                          []float32
	dPointMemory, dQueryMemory, sumMemory                         kernel.Buffer
}

const infinity, smallest = math.MaxFloat32, 1e-37

// Backward implements [embed.Scorer].
func (s *Scorer) Backward(block *embed.Block, slopes *embed.Scores, gradients *embed.Gradients) error {
	s.selectActive(block, slopes)
	m := len(s.active)
	if m == 0 {
		return nil
	}
	if s.Metric.Root {
		kernel.ThroughRoot(kernel.Repeat(slopes.Answers, 1), kernel.Repeat(s.roots.Answers, 1))
		kernel.ThroughRoot(slopes.Negatives, s.roots.Negatives)
	}
	s.activeIDs = gather(s.activeIDs, s.ids, s.places)
	points, dEntities := s.entities.Pick(s.activeIDs), gradients.For(Entities, s.activeIDs)
	dPoints := dEntities
	if s.Projection != nil {
		points, dPoints = s.points.Pick(s.places), s.dPointMemory.Zeros(len(s.places), s.points.Width)
	}
	s.activeRelations, s.activeSigns = gather(s.activeRelations, block.Relations, s.active), gather(s.activeSigns, s.signs, s.active)
	if !block.Shared || m < block.Len() { // otherwise Score has left just these
		s.makeQueries(points.Slice(0, m), s.activeRelations, s.activeSigns)
	}
	dQueries := s.dQueryMemory.Zeros(m, s.queries.Width)

	s.weights = gather(s.weights, slopes.Answers, s.active)
	s.Metric.Slopes(dQueries, dPoints.Slice(m, 2*m), s.queries, points.Slice(m, 2*m), s.weights)
	negatives, dNegatives := points.Slice(2*m, points.Len), dPoints.Slice(2*m, points.Len)
	switch {
	case !block.Shared:
		s.ownSlopes(dQueries, dNegatives, negatives, slopes.Negatives.Data)
	case s.multiplies():
		s.productSlopes(dQueries, dNegatives, negatives, slopes.Negatives)
	default:
		s.sharedSlopes(dQueries, dNegatives, negatives, slopes.Negatives)
	}

	dRelations := gradients.For(Relations, s.activeRelations)
	s.Query.Backward(dPoints.Slice(0, m), dRelations, dQueries, points.Slice(0, m), s.relations.Pick(s.activeRelations), s.activeSigns)
	if s.Projection != nil {
		s.Projection.Backward(gradients, dEntities, dPoints, s.entities.Pick(s.activeIDs), points, block.Relations[0])
	}
	return nil
}

// multiplies reports whether the gradients by shared negatives are matrix products.
func (s *Scorer) multiplies() bool {
	return s.Metric.Metric == kernel.Dot || s.Metric.Metric == kernel.SquaredL2
}

func (s *Scorer) selectActive(block *embed.Block, slopes *embed.Scores) {
	n := block.Len()
	s.active, _ = kernel.Band(s.active[:0], slopes.Answers, -infinity, -smallest)
	if block.Shared && s.multiplies() && len(s.active) > 0 {
		s.active = count(s.active, n) // products take whole matrices
	}
	if block.Shared {
		s.negatives = count(s.negatives, len(block.Negatives))
	} else {
		s.negatives, _ = kernel.Band(s.negatives[:0], slopes.Negatives.Data, smallest, infinity)
	}
	s.slotOf = slices.Grow(s.slotOf[:0], n)[:n]
	clear(s.slotOf) // a slope that is NaN must not lead outside the active rows
	s.places = append(s.places[:0], s.active...)
	for slot, query := range s.active {
		s.slotOf[query] = uint32(slot)
		s.places = append(s.places, uint32(n)+query)
	}
	for _, negative := range s.negatives {
		s.places = append(s.places, uint32(2*n)+negative)
	}
}

func (s *Scorer) ownSlopes(dQueries, dNegatives, negatives kernel.Rows, slopes []float32) {
	s.queryIndex = gather(s.queryIndex, s.owners, s.negatives)
	s.slotIndex, s.weights = gather(s.slotIndex, s.slotOf, s.queryIndex), gather(s.weights, slopes, s.negatives)
	s.Metric.Slopes(dQueries.Pick(s.slotIndex), dNegatives, s.queries.Pick(s.slotIndex), negatives, s.weights)
}

// sharedSlopes goes pair by pair, through so few negatives at a time that they stay in the cache.
func (s *Scorer) sharedSlopes(dQueries, dNegatives, negatives, slopes kernel.Rows) {
	const tile = 256
	for from := 0; from < negatives.Len; from += tile {
		to := min(from+tile, negatives.Len)
		part, dPart := negatives.Slice(from, to), dNegatives.Slice(from, to)
		for slot, query := range s.active {
			weights, picked, dPicked := slopes.Row(int(query))[from:to], part, dPart
			s.slotIndex, _ = kernel.Band(s.slotIndex[:0], weights, smallest, infinity)
			if len(s.slotIndex) < len(weights) {
				s.weights, s.pointIndex = gather(s.weights, weights, s.slotIndex), gather(s.pointIndex, part.Index, s.slotIndex)
				weights, picked, dPicked = s.weights, part.Pick(s.pointIndex), dPart.Pick(s.slotIndex)
			}
			each := func(row []float32) kernel.Rows { return kernel.Repeat(row, len(weights)) }
			s.Metric.Slopes(each(dQueries.Row(slot)), dPicked, each(s.queries.Row(slot)), picked, weights)
		}
	}
}

// productSlopes uses that the gradient of q·c by q is c, and that of -‖q-c‖² is 2c - 2q.
func (s *Scorer) productSlopes(dQueries, dNegatives, negatives, slopes kernel.Rows) {
	if s.Metric.Metric == kernel.SquaredL2 {
		kernel.Scale(slopes, slopes, []float32{2})
		sums := s.sumMemory.Zeros(3, max(slopes.Width, slopes.Len))
		minusOnes, byQuery, byNegative := sums.Row(0)[:slopes.Width], sums.Row(1)[:slopes.Len], sums.Row(2)[:slopes.Width]
		for j := range minusOnes {
			minusOnes[j] = -1
		}
		kernel.Dot.Pairs(byQuery, slopes, kernel.Repeat(minusOnes, slopes.Len))
		total := kernel.Repeat(byNegative, slopes.Len)
		kernel.Accumulate(total, slopes, []float32{-1})
		kernel.Accumulate(dQueries, s.queries, byQuery)
		kernel.Accumulate(dNegatives, negatives, byNegative[:negatives.Len])
	}
	s.multiplier.AddProduct(dQueries, slopes, negatives)
	s.multiplier.AddTransposedProduct(dNegatives, slopes, s.queries)
}

// gather returns the values at some places, in the memory of dst.
func gather[T any](dst, values []T, places []uint32) []T {
	dst = slices.Grow(dst[:0], len(places))[:len(places)]
	for i, place := range places {
		dst[i] = values[place]
	}
	return dst
}

// count returns 0 to n-1, in the memory of dst.
func count(dst []uint32, n int) []uint32 {
	dst = dst[:0]
	for i := range uint32(n) {
		dst = append(dst, i)
	}
	return dst
}
