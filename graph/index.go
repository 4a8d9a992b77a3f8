package graph

import (
	"slices"
	"sync"

	"example.com/kge/internal/grow"
)

// Side says which end of a triple is asked for.
type Side uint8

const (
	// TailSide asks (head, relation, ?).
	TailSide Side = iota
	// HeadSide asks (?, relation, tail).
	HeadSide
)

// Ends returns the end of t that a question on this side gives, and the end that it asks for.
func (s Side) Ends(t Triple) (anchor, answer ID) {
	if s == HeadSide {
		return t.Tail, t.Head
	}
	return t.Head, t.Tail
}

// Triple undoes [Side.Ends].
func (s Side) Triple(anchor, relation, answer ID) Triple {
	if s == HeadSide {
		return Triple{answer, relation, anchor}
	}
	return Triple{anchor, relation, answer}
}

// Index lists the answers to one side's questions. It takes 8 bytes a distinct triple.
type Index struct {
	starts []uint32 // the edges of anchor a are those from starts[a] to starts[a+1]
	// An anchor's edges are sorted by relation, then by answer.
	relations, answers []ID
}

// NewIndex indexes the union of some lists of triples, whose entities are all below entities.
func NewIndex(side Side, entities int, lists ...[]Triple) *Index {
	starts := grow.Make[uint32](entities + 2)
	for _, list := range lists {
		for _, t := range list {
			anchor, _ := side.Ends(t)
			starts[anchor+2]++
		}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	total := starts[entities+1]
	x := &Index{starts[:entities+1], grow.Make[ID](int(total)), grow.Make[ID](int(total))}
	for _, list := range lists {
		for _, t := range list {
			anchor, answer := side.Ends(t)
			at := starts[anchor+1]
			starts[anchor+1]++
			x.relations[at], x.answers[at] = t.Relation, answer
		}
	}
	x.sortAndDropRepeats()
	return x
}

// NewIndexes is [NewIndex] for both sides at once. The result is indexed by [Side].
func NewIndexes(entities int, lists ...[]Triple) (indexes [2]*Index) {
	var both sync.WaitGroup
	for side := range indexes {
		both.Go(func() { indexes[side] = NewIndex(Side(side), entities, lists...) })
	}
	both.Wait()
	return indexes
}

func (x *Index) sortAndDropRepeats() {
	var edges []uint64
	var from, kept uint32
	for anchor := 1; anchor < len(x.starts); anchor++ {
		edges = edges[:0]
		for ; from < x.starts[anchor]; from++ {
			edges = append(edges, uint64(x.relations[from])<<32|uint64(x.answers[from]))
		}
		slices.Sort(edges)
		for _, edge := range slices.Compact(edges) {
			x.relations[kept], x.answers[kept] = ID(edge>>32), ID(edge)
			kept++
		}
		x.starts[anchor] = kept
	}
	x.relations, x.answers = x.relations[:kept], x.answers[:kept]
}

// Edges returns an anchor's edges as two parallel lists, sorted by relation and then by answer.
// The caller must not change them.
func (x *Index) Edges(anchor ID) (relations, answers []ID) {
	from, to := x.starts[anchor], x.starts[anchor+1]
	return x.relations[from:to], x.answers[from:to]
}

// Answers returns the sorted answers to a question. The caller must not change them.
func (x *Index) Answers(anchor, relation ID) []ID {
	relations, answers := x.Edges(anchor)
	from, _ := slices.BinarySearch(relations, relation)
	count, _ := slices.BinarySearch(relations[from:], relation+1)
	return answers[from : from+count]
}

// Has reports whether answer answers the question.
func (x *Index) Has(anchor, relation, answer ID) bool {
	_, found := slices.BinarySearch(x.Answers(anchor, relation), answer)
	return found
}
