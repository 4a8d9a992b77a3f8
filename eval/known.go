package eval

import (
	"slices"

	"example.com/kge/graph"
)

// Known holds the true triples by which ranks are filtered.
type Known struct {
	indexes [2]*graph.Index // by side
	same    graph.Aliases
	members map[graph.ID][]graph.ID // of each representative that has aliases, itself left out
}

// NewKnown indexes lists of triples whose entities are all below entities.
// Entities that are the same are compared by their representative.
func NewKnown(entities int, same graph.Aliases, lists ...[]graph.Triple) *Known {
	k := &Known{same: same}
	if same != nil {
		k.members = map[graph.ID][]graph.ID{}
		for entity, representative := range same {
			if graph.ID(entity) != representative {
				k.members[representative] = append(k.members[representative], graph.ID(entity))
			}
		}
		all := slices.Concat(lists...)
		for i, t := range all {
			all[i] = same.Triple(t)
		}
		lists = [][]graph.Triple{all}
	}
	k.indexes = graph.NewIndexes(entities, lists...)
	return k
}

// NewKnownFor is [NewKnown] for ranking some triples and no others. It keeps only what answers
// their queries, which for a sample of a large graph is next to nothing.
func NewKnownFor(ranked []graph.Triple, entities int, same graph.Aliases, lists ...[]graph.Triple) *Known {
	// The bits of the relations that an entity is asked about rule out most triples without the map.
	sieve, asked := make([]uint8, entities), map[Query]bool{}
	bit := func(q Query) uint8 { return 1 << (q.Relation%4*2 + uint32(q.Side)) }
	question := func(side graph.Side, t graph.Triple) Query {
		anchor, _ := side.Ends(t)
		return Query{Anchor: same.Entity(anchor), Relation: t.Relation, Side: side}
	}
	isAsked := func(q Query) bool { return sieve[q.Anchor]&bit(q) != 0 && asked[q] }
	for _, t := range ranked {
		for _, q := range []Query{question(graph.TailSide, t), question(graph.HeadSide, t)} {
			sieve[q.Anchor], asked[q] = sieve[q.Anchor]|bit(q), true
		}
	}
	var kept []graph.Triple
	for _, list := range lists {
		for _, t := range list {
			if isAsked(question(graph.TailSide, t)) || isAsked(question(graph.HeadSide, t)) {
				kept = append(kept, t)
			}
		}
	}
	return NewKnown(entities, same, kept)
}

// Fans returns the fan of each relation among the known triples.
func (k *Known) Fans(relations int) []graph.Fan {
	return graph.Fans(relations, k.indexes[graph.TailSide], k.indexes[graph.HeadSide])
}

// Answers returns the known answers of a query, sorted. The caller must not change them.
func (k *Known) Answers(q Query) []graph.ID {
	answers := k.indexes[q.Side].Answers(k.same.Entity(q.Anchor), q.Relation)
	if k.same == nil {
		return answers
	}
	all := slices.Clip(answers)
	for _, answer := range answers {
		all = append(all, k.members[answer]...)
	}
	if len(all) > len(answers) {
		slices.Sort(all)
	}
	return all
}
