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
