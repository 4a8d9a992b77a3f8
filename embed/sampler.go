package embed

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"example.com/kge/graph"
)

// corruption holds what all samplers of a run share.
type corruption struct {
	Config
	facts     *facts
	same      graph.Aliases
	relations []relationDraw
	oneSide   bool // all queries of a block ask for the same side
}

// relationDraw says how a relation's triples are corrupted.
type relationDraw struct {
	headChance uint32 // out of 2³²
	pool       uint32 // corruptions are the entities below this
}

func newCorruption(e *Embedding, data Data) *corruption {
	c := &corruption{
		Config:  e.Config,
		facts:   newFacts(e.Entities, data.Triples, data.AlsoTrue),
		same:    data.Same,
		oneSide: e.Config.Reciprocal && projects(e.Model), // an inverse is another relation
	}
	for r, fan := range graph.Fans(e.Relations, c.facts.indexes[graph.TailSide], c.facts.indexes[graph.HeadSide]) {
		chance, pool := 0.5, e.Entities
		if c.Sampling == Bernoulli && fan.Triples > 0 {
			chance = fan.TailsPerHead() / (fan.TailsPerHead() + fan.HeadsPerTail())
		}
		if r < data.OwnRelations {
			pool = data.Candidates
		}
		c.relations = append(c.relations, relationDraw{uint32(chance * math.MaxUint32), uint32(pool)})
	}
	return c
}

// sampler turns triples into a block, for one goroutine.
type sampler struct {
	*corruption
	Block
	// unusable lists the pairs whose negative is no corruption. The loss must not see them.
	unusable []pair

	suspects    []pair
	first, next []int32 // chains of the block's queries by the hash of their question, counted from 1
}

// pair is a query of a block with one of its negatives.
type pair struct{ query, negative int32 }

func (s *sampler) sample(triples []graph.Triple, random stream) {
	s.askQueries(triples, &random)
	s.unusable = s.unusable[:0]
	if s.Shared = s.NegativeMode != OwnNegatives; s.Shared {
		s.drawShared(&random)
		s.findTruePairs()
	} else {
		s.drawOwn(&random)
	}
	if s.Reciprocal {
		for i, side := range s.Sides {
			s.Relations[i] += graph.ID(side) * graph.ID(len(s.relations))
		}
		clear(s.Sides)
	}
}

func resize[T any](list []T, size int) []T { return slices.Grow(list[:0], size)[:size] }

func (s *sampler) askQueries(triples []graph.Triple, random *stream) {
	n := len(triples)
	anchors, relations, answers, sides := resize(s.Anchors, n), resize(s.Relations, n), resize(s.Answers, n), resize(s.Sides, n)
	// The coins are evenly spread from a random start, which costs less than a draw for each.
	coin, turn := uint32(random.next()), uint32(0x9e3779b9)
	if s.oneSide {
		turn = 0
	}
	for i, t := range triples {
		coin += turn
		head := uint32((uint64(coin) - uint64(s.relations[t.Relation].headChance)) >> 63)
		swap := (t.Head ^ t.Tail) & -head // no branch on a coin
		anchors[i], relations[i], answers[i], sides[i] = t.Head^swap, t.Relation, t.Tail^swap, graph.Side(head)
	}
	s.Anchors, s.Relations, s.Answers, s.Sides = anchors, relations, answers, sides
}

func (s *sampler) drawOwn(random *stream) {
	count, facts, same, r := s.Config.Negatives, s.facts, s.same, *random
	negatives := resize(s.Block.Negatives, s.Len()*count)
	s.suspects = s.suspects[:0]
	for i, relation := range s.Relations {
		side, pool := s.Sides[i], int(s.relations[relation].pool)
		key := question(side, s.Anchors[i], relation)
		for j := range count {
			negative := same.Entity(graph.ID(r.below(pool)))
			negatives[i*count+j] = negative
			if facts.mayHold(key + term(side^1, negative)) {
				s.suspects = append(s.suspects, pair{int32(i), int32(j)})
			}
		}
	}
	for _, p := range s.suspects {
		relation := s.Relations[p.query]
		answers := facts.indexes[s.Sides[p.query]].Answers(s.Anchors[p.query], relation)
		if !s.redraw(&negatives[int(p.query)*count+int(p.negative)], answers, s.relations[relation].pool, &r) {
			s.unusable = append(s.unusable, p)
		}
	}
	s.Block.Negatives, *random = negatives, r
}

// redraw replaces a negative that is among the true answers, and reports whether it could.
func (s *sampler) redraw(negative *graph.ID, answers []graph.ID, pool graph.ID, random *stream) bool {
	inPool, _ := slices.BinarySearch(answers, pool)
	answers = answers[:inPool]
	const tries = 16 // only an alias of an answer makes a second try necessary
	for range tries {
		if _, isTrue := slices.BinarySearch(answers, *negative); !isTrue {
			return true
		}
		if inPool == int(pool) {
			break
		}
		nth := random.below(int(pool) - inPool)
		skipped := sort.Search(inPool, func(i int) bool { return int(answers[i])-i > nth })
		*negative = s.same.Entity(graph.ID(nth + skipped))
	}
	return false
}

func (s *sampler) drawShared(random *stream) {
	pool := 0
	for _, relation := range s.Relations {
		pool = max(pool, int(s.relations[relation].pool))
	}
	negatives := s.Block.Negatives[:0]
	if s.NegativeMode == AllEntities {
		for entity := range graph.ID(pool) {
			if s.same.Entity(entity) == entity {
				negatives = append(negatives, entity)
			}
		}
	}
	for range s.Config.Negatives {
		negatives = append(negatives, s.same.Entity(graph.ID(random.below(pool))))
	}
	s.Block.Negatives = negatives
	for i, relation := range s.Relations {
		if own := s.relations[relation].pool; int(own) < pool {
			for j, negative := range negatives {
				if negative >= own {
					s.unusable = append(s.unusable, pair{int32(i), int32(j)})
				}
			}
		}
	}
}

// findTruePairs goes through the edges of the negatives rather than the answers of the queries:
// a random entity has few edges, while a random query often has a hub's many answers.
func (s *sampler) findTruePairs() {
	shift := 64 - bits.Len(uint(32*s.Len()))
	first, next := resize(s.first, 1<<(64-shift)), resize(s.next, s.Len()+1)
	clear(first)
	for i, side := range s.Sides {
		chain := &first[question(side, s.Anchors[i], s.Relations[i])>>shift]
		*chain, next[i+1] = int32(i+1), *chain
	}
	for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
		for j, negative := range s.Block.Negatives {
			relations, anchors := s.facts.indexes[side^1].Edges(negative)
			for e, anchor := range anchors {
				for q := first[question(side, anchor, relations[e])>>(shift&63)]; q != 0; q = next[q] {
					if s.Anchors[q-1] == anchor && s.Relations[q-1] == relations[e] && s.Sides[q-1] == side {
						s.unusable = append(s.unusable, pair{q - 1, int32(j)})
					}
				}
			}
		}
	}
	s.first, s.next = first, next
}

// hideUnusable scores as -Inf what is no corruption, and the padding.
func (s *sampler) hideUnusable(scores *Scores) {
	never := float32(math.Inf(-1))
	for _, p := range s.unusable {
		scores.Negatives.Row(int(p.query))[p.negative] = never
	}
	if count := len(s.Block.Negatives); s.Shared && count < scores.Negatives.Width {
		for i := range s.Len() {
			padding := scores.Negatives.Row(i)[count:]
			for j := range padding {
				padding[j] = never
			}
		}
	}
}
