package datasets

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// tripleSet is a set of triples that keeps them in the order in which they came.
type tripleSet struct {
	list []graph.Triple
	// slots is an open-addressed table of positions in list, plus one. The bits above mask hold a
	// part of the hash, which spares most looks into list.
	slots []uint32
	mask  uint32
	seed  uint64
}

// setInPlace drops the repeats from triples, whose memory the set takes over.
func setInPlace(triples []graph.Triple) *tripleSet {
	s := &tripleSet{
		list: triples[:0], slots: grow.Make[uint32](2*len(triples) + 1),
		mask: 1<<bits.Len32(uint32(len(triples))) - 1, seed: rand.Uint64(),
	}
	var hashes [64]uint64
	for group := range slices.Chunk(triples, len(hashes)) {
		// Reading the slots of a whole group first lets their cache misses overlap.
		var touched uint32
		for i, t := range group {
			hashes[i] = s.hash(t)
			touched += s.slots[s.home(hashes[i])]
		}
		runtime.KeepAlive(touched)
		for i, t := range group {
			if slot := s.find(t, hashes[i]); *slot == 0 {
				s.list = append(s.list, t)
				*slot = uint32(hashes[i])&^s.mask | uint32(len(s.list))
			}
		}
	}
	return s
}

// setOf returns the union of some lists, which it leaves as they are.
func setOf(lists ...[]graph.Triple) *tripleSet { return setInPlace(slices.Concat(lists...)) }

func (s *tripleSet) has(t graph.Triple) bool { return *s.find(t, s.hash(t)) != 0 }

func (s *tripleSet) hash(t graph.Triple) uint64 {
	return mix(s.seed*uint64(t.Relation+1) + (uint64(t.Head)<<32 | uint64(t.Tail)))
}

func (s *tripleSet) home(hash uint64) int {
	i, _ := bits.Mul64(hash, uint64(len(s.slots)))
	return int(i)
}

// find returns the slot that holds t, or the free slot where it belongs.
func (s *tripleSet) find(t graph.Triple, hash uint64) *uint32 {
	for i := s.home(hash); ; i++ {
		if i == len(s.slots) {
			i = 0
		}
		if held := s.slots[i]; held == 0 || held^uint32(hash) <= s.mask && s.list[held&s.mask-1] == t {
			return &s.slots[i]
		}
	}
}

// mix is the finalizer of SplitMix64. Digests and splits depend on it, so it must never change.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// extract removes from a list the triples that match, and returns them. Both keep their order.
func extract(list *[]graph.Triple, matches func(graph.Triple) bool) (removed []graph.Triple) {
	kept := (*list)[:0]
	for _, t := range *list {
		if matches(t) {
			removed = append(grow.By(removed, 1), t)
		} else {
			kept = append(kept, t)
		}
	}
	*list = kept
	return removed
}
