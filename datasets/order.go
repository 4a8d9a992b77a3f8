package datasets

import (
	"fmt"
	"strings"

	"example.com/kge/graph"
)

// checkOrder refuses a table that was read as head, relation, tail if its middle column holds
// entities. Entities show by turning up in two columns, or by being far more than the relations.
func checkOrder(terms *graph.Dict, triples []graph.Triple) error {
	const first, middle, last = 1, 2, 4
	columnsOf := make([]uint8, terms.Len())
	for _, t := range triples {
		columnsOf[t.Head] |= first
		columnsOf[t.Relation] |= middle
		columnsOf[t.Tail] |= last
	}
	var withExactly [8]int
	for id, set := range columnsOf {
		withExactly[set]++
		if set&middle != 0 && strings.HasPrefix(terms.Text(graph.ID(id)), w3) {
			return nil // an ontology, in which properties are heads and tails too
		}
	}
	// inAll counts the labels that are in all of some columns.
	inAll := func(columns int) (n int) {
		for set, labels := range withExactly {
			if set&columns == columns {
				n += labels
			}
		}
		return n
	}
	overlap := func(a, b int) float64 { return float64(inAll(a|b)) / float64(max(inAll(a)+inAll(b)-inAll(a|b), 1)) }
	// isEntityLike reports whether the middle column pairs with one outer column better than the other does.
	isEntityLike := func(like, other int) bool {
		return inAll(like|middle) >= 2 && overlap(like, middle) >= 0.1 && overlap(like, middle) > 3*overlap(like, other) &&
			(inAll(other) < inAll(middle) || overlap(like, middle) >= 0.8)
	}
	isFarLarger := func(other int) bool {
		factor := 4
		if 2*inAll(middle) > len(triples) { // relations that hardly repeat
			factor = 2
		}
		return inAll(middle) >= 10 && inAll(middle) >= factor*inAll(other)
	}
	var relations int
	var position, order string
	switch {
	case isEntityLike(first, last), isFarLarger(last) && inAll(first) > inAll(last) && (overlap(first, last) < 0.25 || inAll(middle|last) > 0):
		relations, position, order = last, "last", "head,tail,relation"
	case isEntityLike(last, first), isFarLarger(first) && inAll(middle|last) >= 2 && inAll(first|last) == 0:
		relations, position, order = first, "first", "relation,head,tail"
	default:
		return nil
	}
	return fmt.Errorf("the middle column looks like entities, not relations: it has %d different labels and the %s has %d; "+
		"use --columns %s, or --columns head,relation,tail if the order is right", inAll(middle), position, inAll(relations), order)
}
