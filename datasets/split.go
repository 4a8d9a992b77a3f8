package datasets

import (
	"cmp"
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// By default, valid and test each get this share of the facts, but no more than so many.
const (
	DefaultShare      = 0.1
	DefaultMostInPart = 50_000
)

// sizeOfShare returns how many of total facts a share asks for.
func sizeOfShare(share float64, total int) int {
	size := max(1, int(math.Round(cmp.Or(share, DefaultShare)*float64(total))))
	if share == 0 {
		return min(size, DefaultMostInPart)
	}
	return size
}

// splitter holds out facts in an order that only their labels and the seed decide, so that a graph
// splits alike in any file format and any order of lines.
type splitter struct {
	hashes termHashes
	seed   uint64
	// What is left in train of each term, as an entity and as a relation.
	asEntity, asRelation []int32
}

func newSplitter(terms *graph.Dict, train []graph.Triple, seed uint64) *splitter {
	s := &splitter{hashTerms(terms), mix(seed + 1), make([]int32, terms.Len()), make([]int32, terms.Len())}
	blanks := uint64(0)
	for id := range s.hashes {
		if terms.Kind(graph.ID(id)) == graph.Blank { // they have no label to go by
			blanks++
			s.hashes[id] = mix(blanks)
		}
	}
	for _, t := range train {
		s.adjust(t, 1)
	}
	return s
}

func (s *splitter) adjust(t graph.Triple, by int32) {
	s.asEntity[t.Head] += by
	s.asRelation[t.Relation] += by
	s.asEntity[t.Tail] += by
}

// inTrain reports whether train still names all three parts of a triple.
func (s *splitter) inTrain(t graph.Triple) bool {
	return s.asEntity[t.Head] > 0 && s.asRelation[t.Relation] > 0 && s.asEntity[t.Tail] > 0
}

// release lets a triple leave train, unless it is the last there to name one of its parts.
func (s *splitter) release(t graph.Triple) bool {
	if s.adjust(t, -1); s.inTrain(t) {
		return true
	}
	s.adjust(t, 1)
	return false
}

// take removes up to n triples that may leave from a list without repeats, and returns them in the
// order of the draw.
func (s *splitter) take(list *[]graph.Triple, n int, mayLeave func(graph.Triple) bool) (taken []graph.Triple) {
	numbers := grow.Make[uint64](len(*list))
	for at, t := range *list {
		numbers[at] = hashTriple(s.hashes[t.Head]+s.seed, s.hashes[t.Relation], s.hashes[t.Tail])
	}
	type ticket struct {
		number uint64
		at     int
	}
	var tickets []ticket
	gone := make([]bool, len(*list))
	// Sorting all numbers would take longer than reading the graph, so each round sorts only the
	// lowest that are left: a few more than n at first, then twice as many each time.
	share := 1.25 * float64(n+8) / float64(len(*list)+1)
	for from := uint64(0); len(taken) < n && from < 1<<32; share *= 2 {
		to := from + uint64(min(share, 1)*(1<<32)) + 1
		tickets = tickets[:0]
		for at, number := range numbers {
			if from <= number>>32 && number>>32 < to {
				tickets = append(tickets, ticket{number, at})
			}
		}
		slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.number, b.number) })
		for _, ticket := range tickets {
			if t := (*list)[ticket.at]; len(taken) < n && mayLeave(t) {
				taken, gone[ticket.at] = append(taken, t), true
			}
		}
		from = to
	}
	kept := (*list)[:0]
	for at, t := range *list {
		if !gone[at] {
			kept = append(kept, t)
		}
	}
	*list = kept
	return taken
}

// deal divides triples between valid and test, in the proportion of the sizes that were asked for.
func deal(triples []graph.Triple, wantValid, wantTest int) (valid, test []graph.Triple) {
	n := len(triples) * wantValid / max(wantValid+wantTest, 1)
	if wantValid > 0 && len(triples) > 1 {
		n = max(n, 1)
	}
	return triples[:n:n], triples[n:]
}

// Join returns the splits with every fact in Train, and every false triple in Denied. The rows stay
// as they are.
func Join(s graph.Splits) graph.Splits {
	s.Denied = slices.Clip(s.Denied)
	for _, t := range slices.Concat(s.ValidFalse, s.TestFalse) {
		s.Denied = append(s.Denied, s.AsTerms(t))
	}
	s.Train = setOf(s.Train, s.Valid, s.Test).list
	if denied := setOf(s.Denied); len(denied.list) > 0 {
		extract(&s.Train, func(t graph.Triple) bool { return denied.has(s.AsTerms(t)) })
	}
	s.Valid, s.Test, s.ValidFalse, s.TestFalse = nil, nil, nil, nil
	return s
}
