package embed

import (
	"math/bits"
	"runtime"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// facts tells which triples are true, and so may not serve as negatives.
type facts struct {
	indexes [2]*graph.Index // by side; that of heads may be nil
	// sieve is a Bloom filter of 16 bits a triple, whose one word a triple rules out nearly all
	// corruptions without a search.
	sieve []uint64
}

func newFacts(entities int, bothSides bool, lists ...[]graph.Triple) *facts {
	f := &facts{}
	if bothSides {
		f.indexes = graph.NewIndexes(entities, lists...)
	} else {
		f.indexes[graph.TailSide] = graph.NewIndex(graph.TailSide, entities, lists...)
	}
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	f.sieve = grow.Make[uint64](count/4 + 1)
	for _, list := range lists {
		for _, t := range list {
			word, mask := f.sieveBits(t)
			*word |= mask
		}
	}
	return f
}

// hashQuestion has its best bits at the top.
func hashQuestion(side graph.Side, anchor, relation graph.ID) uint64 {
	return (uint64(relation)<<33 | uint64(side)<<32 | uint64(anchor)) * 0x9e3779b97f4a7c15
}

func (f *facts) sieveBits(t graph.Triple) (word *uint64, mask uint64) {
	key := hashQuestion(graph.TailSide, t.Head, t.Relation) + uint64(t.Tail)*0xc2b2ae3d27d4eb4f
	hash := (key ^ key>>32) * 0xbf58476d1ce4e5b9
	at, _ := bits.Mul64(hash, uint64(len(f.sieve)))
	return &f.sieve[at], 1<<(hash>>8&63) | 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63)
}

func (f *facts) holds(t graph.Triple) bool {
	word, mask := f.sieveBits(t)
	return *word&mask == mask && f.indexes[graph.TailSide].Has(t.Head, t.Relation, t.Tail)
}

// warm reads the sieve for triples that are about to be looked up, if it is too large for the cache.
// With no branch that depends on what is read, these misses overlap, as those of lookups would not.
func (f *facts) warm(triples []graph.Triple) {
	const cachedWords = 1 << 17
	if len(f.sieve) <= cachedWords {
		return
	}
	var words [64]*uint64
	var touched uint64
	for group := range slices.Chunk(triples, len(words)) {
		for i, t := range group {
			words[i], _ = f.sieveBits(t)
		}
		for _, word := range words[:len(group)] {
			touched += *word
		}
	}
	runtime.KeepAlive(touched)
}
