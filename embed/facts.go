package embed

import (
	"math/bits"
	"sync"

	"example.com/kge/graph"
)

// facts tells which triples are true, and so may not serve as negatives.
type facts struct {
	indexes [2]*graph.Index // by side
	// sieve is a Bloom filter of 16 bits a triple, whose one word a triple rules out nearly all
	// corruptions without a search.
	sieve []uint64
}

func newFacts(entities int, lists ...[]graph.Triple) *facts {
	f := &facts{}
	var indexing sync.WaitGroup
	for side := range f.indexes {
		indexing.Go(func() { f.indexes[side] = graph.NewIndex(graph.Side(side), entities, lists...) })
	}
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	f.sieve = make([]uint64, count/4+1)
	for _, list := range lists {
		for _, t := range list {
			word, mask := f.sieveBits(question(graph.TailSide, t.Head, t.Relation) + term(graph.HeadSide, t.Tail))
			*word |= mask
		}
	}
	indexing.Wait()
	return f
}

// A triple's key is a sum of one term for each part, so the terms that a query gives are added once
// for all its negatives. An entity's term depends on the side whose queries it anchors.
var entityFactors = [2]uint64{0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f}

func term(anchorOf graph.Side, entity graph.ID) uint64 {
	return uint64(entity) * entityFactors[anchorOf&1]
}

func question(side graph.Side, anchor, relation graph.ID) uint64 {
	return term(side, anchor) + uint64(relation)*0xd6e8feb86659fd93
}

func (f *facts) sieveBits(key uint64) (word *uint64, mask uint64) {
	hash := (key ^ key>>32) * 0xbf58476d1ce4e5b9
	at, _ := bits.Mul64(hash, uint64(len(f.sieve)))
	return &f.sieve[at], 1<<(hash>>8&63) | 1<<(hash>>14&63) | 1<<(hash>>20&63)
}

// mayHold is false for nearly all triples that are no facts, and for none that is.
func (f *facts) mayHold(key uint64) bool {
	word, mask := f.sieveBits(key)
	return *word&mask == mask
}
