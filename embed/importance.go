package embed

import (
	"math"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// importance makes a softmax over a few shared negatives an estimate of that over all entities.
//
// Half of the negatives are drawn evenly and half by degree, since hubs take most of a softmax, and
// each is weighted by the entities that it stands for. The last negative's column is left to [loops].
type importance struct {
	triples []graph.Triple
	degrees []uint32
}

func newImportance(entities int, triples []graph.Triple) *importance {
	degrees := make([]uint32, entities)
	for _, t := range triples {
		degrees[t.Head]++
		degrees[t.Tail]++
	}
	return &importance{triples, degrees}
}

// drawByImportance replaces half of the evenly drawn negatives, and finds the weights of them all.
func (s *sampler) drawByImportance(random stream) {
	negatives, evenPool, ends := s.Block.Negatives[:len(s.Block.Negatives)-1], s.pool, 2*len(s.importance.triples)
	byDegree := len(negatives) / 2
	for j := range byDegree {
		end := random.below(ends)
		negatives[j], _ = graph.Side(end & 1).Ends(s.importance.triples[end/2])
		s.pool = max(s.pool, negatives[j]+1)
	}
	s.logWeights = resize(s.logWeights, kernel.Pad(len(s.Block.Negatives)))
	clear(s.logWeights)
	evenDraws, drawsPerEnd := float64(len(negatives)-byDegree)/float64(evenPool), float64(byDegree)/float64(ends)
	for j, negative := range negatives {
		s.logWeights[j] = -float32(math.Log(evenDraws+drawsPerEnd*float64(s.importance.degrees[negative])) / s.sharpness())
	}
}

// weigh adds each negative's weight to its scores, and hides each query's own two ends, which are
// counted apart.
func (s *sampler) weigh(scores Matrix) {
	kernel.Add(scores, kernel.Repeat(s.logWeights, scores.Len))
	for _, ends := range [][]graph.ID{s.Anchors, s.Answers} {
		chains := s.chainQueries(func(query int) uint64 { return hashQuestion(0, ends[query], 0) })
		for j, negative := range s.Block.Negatives {
			for q := chains.first(hashQuestion(0, negative, 0)); q != 0; q = chains.next[q] {
				if ends[q-1] == negative {
					scores.Row(int(q - 1))[j] = never()
				}
			}
		}
	}
}
