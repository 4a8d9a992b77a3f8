package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// The checks of this file look at a whole table for signs that its shape was misjudged.

// learnRelations records the relations of a table, once it is sure that they are relations: the
// order of its columns was stated, or agrees with that of earlier tables, or passes checkOrder.
func (r *reader) learnRelations(f file, triples []graph.Triple, stated bool) error {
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
		doubt, err := checkOrder(r.terms, triples)
		if err != nil {
			return err
		} else if doubt != "" {
			r.notef("%s: %s", f.name(), doubt)
		}
	}
	for _, t := range triples {
		r.isRelation[t.Relation] = true
	}
	return nil
}

func isW3C(terms *graph.Dict, id graph.ID) bool { return strings.HasPrefix(terms.Text(id), w3) }

// The columns of a table, as bits.
const (
	firstColumn = 1 << iota
	middleColumn
	lastColumn
)

// checkOrder refuses a table that was read as head, relation, tail if its middle column holds
// entities. Entities show by turning up in two columns, or by being far more than the relations.
// The doubt is a note on a table that passes only as one of attributes, each with a few values.
func checkOrder(terms *graph.Dict, triples []graph.Triple) (doubt string, err error) {
	const first, middle, last = firstColumn, middleColumn, lastColumn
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
			return "", nil // an ontology, in which properties are heads and tails too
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
		if withExactly[middle] == inAll(middle) && 2*inAll(middle) <= len(triples) && holdsAttributes(terms, columnsOf) {
			return fmt.Sprintf("read the middle column as %d relations, with only %s among them; if the last column holds the relations, use --columns head,tail,relation",
				inAll(middle), count(inAll(last), "tail")), nil
		}
		relations, position, order = last, "last", "head,tail,relation"
	case isEntityLike(last, first), isFarLarger(first) && inAll(middle|last) >= 2 && inAll(first|last) == 0:
		relations, position, order = first, "first", "relation,head,tail"
	default:
		return "", nil
	}
	return "", fmt.Errorf("the middle column looks like entities, not relations: it has %d different labels and the %s has %d; "+
		"use --columns %s, or --columns head,relation,tail if the order is right", inAll(middle), position, inAll(relations), order)
}

// mostAttributes is the number of labels up to which a middle column may be attributes of any few values.
const mostAttributes = 100

// holdsAttributes reports whether a table whose last column has few labels reads better as "ann fever high" than as
// "ann alien likes". The two have one shape, so only the labels can tell.
func holdsAttributes(terms *graph.Dict, columnsOf []uint8) bool {
	share := func(column uint8, test func(string) bool) (passing float64, labels int) {
		for id, set := range columnsOf {
			if set&column == 0 {
				continue
			}
			if labels++; test(terms.Text(graph.ID(id))) {
				passing++
			}
		}
		return passing / float64(labels), labels
	}
	inMiddle, attributes := share(middleColumn, soundsLikeRelation)
	inLast, _ := share(lastColumn, soundsLikeRelation)
	answers, _ := share(lastColumn, func(label string) bool {
		return slices.Contains([]string{"yes", "no", "y", "n", "true", "false"}, strings.ToLower(label))
	})
	return answers > 0.5 || attributes <= mostAttributes && (inLast < 0.5 || inLast <= inMiddle)
}

// soundsLikeRelation reports whether a label ends in words such as bornIn, born_in, BORN_IN or likes.
func soundsLikeRelation(label string) bool {
	name := label[strings.LastIndexAny(label, "/#:")+1:]
	lower := strings.ToLower(name)
	if name == "" || strings.ContainsAny(name, "0123456789") || name[0] != lower[0] && name != strings.ToUpper(name) {
		return false
	}
	return strings.ContainsAny(name, "_ ") || name != lower && name[0] == lower[0] ||
		len(name) > 3 && (strings.HasSuffix(lower, "s") || strings.HasSuffix(lower, "ed"))
}

// checkFirstRow doubts a first row that could be a header in words that kge does not know.
func (r *reader) checkFirstRow(f file, triples []graph.Triple, termsBefore int) error {
	if !firstRowStandsAlone(triples, termsBefore) {
		return nil
	}
	uses, usedOnce := map[graph.ID]int{}, 0
	for _, t := range triples {
		uses[t.Relation]++
	}
	for _, n := range uses {
		if n == 1 {
			usedOnce++
		}
	}
	first := triples[0]
	row := ingest.Excerpt(r.terms.Text(first.Head) + " " + r.terms.Text(first.Relation) + " " + r.terms.Text(first.Tail))
	if len(triples) >= 50 && usedOnce == 1 {
		return fmt.Errorf("the first row, %s, may be a header, since no other row is so unlike the rest; say --header yes or --header no", row)
	}
	r.notef("%s: read %s as a triple, though none of its labels occurs again; if it is a header, say --header yes", f.name(), row)
	return nil
}

// firstRowStandsAlone reports whether the first row of a table of some length shares no label with anything else.
func firstRowStandsAlone(triples []graph.Triple, termsBefore int) bool {
	if len(triples) < 5 {
		return false
	}
	first := triples[0]
	isFirsts := func(id graph.ID) bool { return id == first.Head || id == first.Relation || id == first.Tail }
	return int(min(first.Head, first.Relation, first.Tail)) >= termsBefore &&
		!slices.ContainsFunc(triples[1:], func(t graph.Triple) bool { return isFirsts(t.Head) || isFirsts(t.Relation) || isFirsts(t.Tail) })
}
