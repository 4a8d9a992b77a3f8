package embed

import (
	"math"
	"slices"

	"example.com/kge/graph"
)

// corruption holds what all samplers of a run share.
type corruption struct {
	Config
	facts      *facts
	same       graph.Aliases
	relations  []relationDraw
	importance *importance // nil unless negatives are weighted
	oneSide    bool        // all queries of a block ask for the same side
}

// relationDraw says how a relation's triples are corrupted.
type relationDraw struct {
	headChance uint32 // out of 2³²
	pool       uint32 // corruptions are the entities below this
}

func newCorruption(e *Embedding, data Data) *corruption {
	c := &corruption{
		Config:  e.Config,
		same:    data.Same,
		oneSide: e.Config.Reciprocal && projects(e.Model), // an inverse is another relation
	}
	weighted, fans := c.NegativeMode == WeightedNegatives, make([]graph.Fan, e.Relations)
	if !weighted || c.Sampling == Bernoulli {
		c.facts = newFacts(e.Entities, c.indexesBothSides(), data.Triples, data.AlsoTrue)
	}
	if c.Sampling == Bernoulli {
		fans = graph.Fans(e.Relations, c.facts.indexes[graph.TailSide], c.facts.indexes[graph.HeadSide])
	}
	for r, fan := range fans {
		chance, pool := 0.5, e.Entities
		if fan.Triples > 0 {
			chance = fan.TailsPerHead() / (fan.TailsPerHead() + fan.HeadsPerTail())
		}
		if r < data.OwnRelations {
			pool = data.Candidates
		}
		c.relations = append(c.relations, relationDraw{uint32(chance * math.MaxUint32), uint32(pool)})
	}
	if weighted {
		// A question's answers share its softmax, so only what is never an answer is kept out.
		c.importance, c.facts = newImportance(e.Entities, data.Triples), newFacts(e.Entities, true, data.AlsoTrue)
	} else if c.NegativeMode == OwnNegatives {
		c.facts.indexes[graph.HeadSide] = nil // only the fans needed it
	}
	return c
}

// indexesBothSides reports whether a trainer ever looks facts up by their tail.
func (c Config) indexesBothSides() bool {
	return c.NegativeMode != OwnNegatives || c.Sampling == Bernoulli
}

// sampler turns triples into a block, for one goroutine.
type sampler struct {
	*corruption
	Block
	triples    []graph.Triple
	sides      []graph.Side // of each triple; the block's differ under reciprocal relations
	pool       graph.ID     // of the shared negatives
	warmth     graph.ID     // keeps the reads of warm from being optimized away
	logWeights []float32    // of weighted negatives, as terms of their scores
	contenders []uint32
	corrupted  []graph.Triple // of each contender
	chains     chains
}

// sample fills the block from the sampler's triples.
func (s *sampler) sample(random stream) {
	s.askQueries(&random)
	if s.Shared = s.NegativeMode != OwnNegatives; s.Shared {
		s.drawShared(&random)
		if s.importance != nil {
			s.drawByImportance(random)
		}
	} else {
		s.drawOwn(random)
	}
	s.Sides = append(s.Sides[:0], s.sides...)
	if s.Reciprocal {
		for i, side := range s.Sides {
			s.Relations[i] += graph.ID(side) * graph.ID(len(s.relations))
		}
		clear(s.Sides)
	}
}

func resize[T any](list []T, size int) []T { return slices.Grow(list[:0], size)[:size] }

func (s *sampler) askQueries(random *stream) {
	n := len(s.triples)
	anchors, relations, answers, sides := resize(s.Anchors, n), resize(s.Relations, n), resize(s.Answers, n), resize(s.sides, n)
	// The coins are evenly spread from a random start, which costs less than a draw for each.
	coin, turn := uint32(random.next()), uint32(0x9e3779b9)
	if s.oneSide {
		turn = 0
	}
	for i, t := range s.triples {
		coin += turn
		head := uint32((uint64(coin) - uint64(s.relations[t.Relation].headChance)) >> 63)
		swap := (t.Head ^ t.Tail) & -head // no branch on a coin
		anchors[i], relations[i], answers[i], sides[i] = t.Head^swap, t.Relation, t.Tail^swap, graph.Side(head)
	}
	s.Anchors, s.Relations, s.Answers, s.sides = anchors, relations, answers, sides
}

func (s *sampler) drawOwn(random stream) {
	count, relations, same := s.Config.Negatives, s.relations, s.same
	negatives := resize(s.Block.Negatives, s.Len()*count)
	for i, relation := range s.Relations {
		own, pool := negatives[i*count:][:count], int(relations[relation].pool)
		for j := range own {
			own[j] = same.Entity(graph.ID(random.below(pool)))
		}
	}
	s.Block.Negatives = negatives
}

// drawShared draws from the largest pool of the block's relations.
func (s *sampler) drawShared(random *stream) {
	s.pool = 0
	for _, relation := range s.Relations {
		s.pool = max(s.pool, s.relations[relation].pool)
	}
	negatives := s.Block.Negatives[:0]
	if s.NegativeMode == AllEntities {
		for entity := range s.pool {
			if s.same.Entity(entity) == entity {
				negatives = append(negatives, entity)
			}
		}
	}
	for range s.Config.Negatives {
		negatives = append(negatives, s.same.Entity(graph.ID(random.below(int(s.pool)))))
	}
	s.Block.Negatives = negatives
}
