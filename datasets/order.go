package datasets

import (
	"errors"
	"fmt"
	"strings"

	"example.com/kge/graph"
)

// learnRelations records the relations of a table, once it is sure that they are relations: the
// order of its columns was stated, or agrees with that of earlier tables, or passes checkOrder.
func (r *reader) learnRelations(triples []graph.Triple, stated bool) error {
	r.isRelation = append(r.isRelation, make([]bool, r.terms.Len()-len(r.isRelation))...)
	sample := triples[:min(len(triples), 1000)]
	switch {
	case stated, 2*countMatches(sample, func(t graph.Triple) bool { return r.isRelation[t.Relation] }) > len(sample):
	case 2*countMatches(sample, func(t graph.Triple) bool {
		return r.isRelation[t.Tail] && !r.isRelation[t.Head] && !isW3C(r.terms, t.Relation)
	}) > len(sample):
		return errors.New("the last column holds the relations of the tables before it; " +
			"give it a header, or use --columns head,tail,relation, or --columns head,relation,tail if the order is right")
	default:
		if err := checkOrder(r.terms, triples); err != nil {
			return err
		}
	}
	for _, t := range triples {
		r.isRelation[t.Relation] = true
	}
	return nil
}

func isW3C(terms *graph.Dict, id graph.ID) bool { return strings.HasPrefix(terms.Text(id), w3) }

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
		if set&middle != 0 && isW3C(terms, graph.ID(id)) {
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
