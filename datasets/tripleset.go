package datasets

import (
	"math/bits"
	"math/rand/v2"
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
		list: triples[:0], slots: make([]uint32, 2*len(triples)+1),
		mask: 1<<bits.Len32(uint32(len(triples))) - 1, seed: rand.Uint64(),
	}
	for _, t := range triples {
		if slot, tag := s.find(t); *slot == 0 {
			s.list = append(s.list, t)
			*slot = tag | uint32(len(s.list))
		}
	}
	return s
}

// setOf returns the union of some lists, which it leaves as they are.
func setOf(lists ...[]graph.Triple) *tripleSet { return setInPlace(slices.Concat(lists...)) }

func (s *tripleSet) has(t graph.Triple) bool {
	slot, _ := s.find(t)
	return *slot != 0
}

// find returns the slot that holds t, or the free slot where it belongs.
func (s *tripleSet) find(t graph.Triple) (slot *uint32, tag uint32) {
	hash := mix(mix(s.seed^(uint64(t.Head)<<32|uint64(t.Tail))) + uint64(t.Relation))
	tag = uint32(hash) &^ s.mask
	for i, _ := bits.Mul64(hash, uint64(len(s.slots))); ; i++ {
		if i == uint64(len(s.slots)) {
			i = 0
		}
		if held := s.slots[i]; held == 0 || held&^s.mask == tag && s.list[held&s.mask-1] == t {
			return &s.slots[i], tag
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
