package embed

import (
	"math"
	"math/bits"

	"example.com/kge/graph"
)

// hideUnusable gives the score -Inf, which counts for nothing, to each negative that is no
// corruption of its query.
func (s *sampler) hideUnusable(scores *Scores) {
	if s.Shared {
		s.hideSharedFacts(scores.Negatives)
		s.hideOutsiders(scores.Negatives)
	} else {
		s.hideOwnFacts(scores)
	}
}

func never() float32 { return float32(math.Inf(-1)) }

// hideOwnFacts looks up only the negatives that would count, which under the margin loss are few.
func (s *sampler) hideOwnFacts(scores *Scores) {
	count, negatives, reach := s.Config.Negatives, scores.Negatives.Data, float32(math.Inf(1))
	if s.Loss == MarginLoss {
		reach = float32(s.Margin)
	}
	contenders, found := resize(s.contenders, len(negatives)+1), 0
	for i, answer := range scores.Answers {
		shift := reach - answer // as the loss rounds it
		for j := i * count; j < (i+1)*count; j++ {
			contenders[found] = uint32(j)
			if negatives[j]+shift > 0 {
				found++
			}
		}
	}
	corrupted := resize(s.corrupted, found)
	for at, j := range contenders[:found] {
		i, t := j/uint32(count), &corrupted[at]
		*t = s.triples[i]
		*[2]*graph.ID{graph.TailSide: &t.Tail, graph.HeadSide: &t.Head}[s.sides[i]&1] = s.Block.Negatives[j]
	}
	s.facts.warm(corrupted)
	for at, t := range corrupted {
		if s.facts.holds(t) {
			negatives[contenders[at]] = never()
		}
	}
	s.contenders, s.corrupted = contenders, corrupted
}

// hideSharedFacts goes through the edges of the negatives rather than the answers of the queries:
// a random entity has few edges, while a random query often has a hub's many answers.
func (s *sampler) hideSharedFacts(scores Matrix) {
	chains := s.chainQueries(func(i int) uint64 { return hashQuestion(s.sides[i], s.Anchors[i], s.triples[i].Relation) })
	for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
		index := s.facts.indexes[side^1]
		for j, negative := range s.Block.Negatives {
			if j%warmAtOnce == 0 {
				s.warm(index, s.Block.Negatives[j:])
			}
			relations, anchors := index.Edges(negative)
			if len(anchors) > hubEdgesPerQuery*s.Len() {
				s.hideHub(scores, side, j)
				continue
			}
			for e, anchor := range anchors {
				for q := chains.first(hashQuestion(side, anchor, relations[e])); q != 0; q = chains.next[q] {
					if i := int(q - 1); s.Anchors[i] == anchor && s.triples[i].Relation == relations[e] && s.sides[i] == side {
						scores.Row(i)[j] = never()
					}
				}
			}
		}
	}
}

// hubEdgesPerQuery is how many edges can be gone through in the time of one lookup.
const hubEdgesPerQuery = 8

// hideHub looks up one side's queries, for a negative with far more edges than the block has queries.
func (s *sampler) hideHub(scores Matrix, side graph.Side, column int) {
	for i, t := range s.triples {
		if s.sides[i] == side && s.facts.holds(side.Triple(s.Anchors[i], t.Relation, s.Block.Negatives[column])) {
			scores.Row(i)[column] = never()
		}
	}
}

// chains is a hash table of a block's queries, which are counted from 1.
type chains struct {
	heads, next []int32
	shift       int
}

func (c chains) first(hash uint64) int32 { return c.heads[hash>>(c.shift&63)] }

// chainQueries returns the queries by a hash of each, in memory that the next call reuses.
func (s *sampler) chainQueries(hash func(query int) uint64) chains {
	shift := 64 - bits.Len(uint(32*s.Len()))
	c := chains{resize(s.chains.heads, 1<<(64-shift)), resize(s.chains.next, s.Len()+1), shift}
	clear(c.heads)
	for i := range s.Len() {
		head := &c.heads[hash(i)>>shift]
		*head, c.next[i+1] = int32(i+1), *head
	}
	s.chains = c
	return c
}

const warmAtOnce = 32

// warm reads a little of the edges of the first few entities. With no branch that depends on what
// is read, these misses of the cache overlap, as they would not in a loop over the edges.
func (s *sampler) warm(index *graph.Index, entities []graph.ID) {
	for _, entity := range entities[:min(warmAtOnce, len(entities))] {
		relations, anchors := index.Edges(entity)
		if last := len(anchors) - 1; last >= 0 {
			s.warmth += relations[0] + anchors[0] + relations[last] + anchors[last]
		}
	}
}

// hideOutsiders hides the padding, and the negatives outside the pool of a query's relation.
func (s *sampler) hideOutsiders(scores Matrix) {
	for i, t := range s.triples {
		row := scores.Row(i)
		for j := len(s.Block.Negatives); j < len(row); j++ {
			row[j] = never()
		}
		if pool := s.relations[t.Relation].pool; pool < s.pool {
			for j, negative := range s.Block.Negatives {
				if negative >= pool {
					row[j] = never()
				}
			}
		}
	}
}
