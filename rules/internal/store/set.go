package store

import "example.com/kge/graph"

const (
	shardBits = 4
	// shardAt is the number of slots from which a set is split, so that threads can share its writes.
	shardAt = 1 << 15
)

// Set is a set of tuples of one arity, at least 1.
//
// Tuples that differ only in the low five bits of their last column share a slot, which holds the
// rest of the tuple and a bit for each. Terms that were read together have close ids, so classes and
// dense relations take a few bits a tuple and stay in the cache.
type Set struct {
	arity  int
	shards []shard // one, or 1<<shardBits
}

type shard struct {
	table
	_ [24]byte // a cache line each
}

// NewSet returns an empty set.
func NewSet(arity int) *Set {
	s := &Set{arity: arity, shards: make([]shard, 1)}
	s.shards[0].grow(arity, arity+1)
	return s
}

// Clear empties the set, in time that does not depend on what it once held.
func (s *Set) Clear() {
	if t := &s.shards[0]; len(s.shards) == 1 && t.slots <= 8*t.used+16 {
		clear(t.words)
		t.used = 0
	} else {
		*s = *NewSet(s.arity)
	}
}

func hashTuple(tuple []graph.ID) uint64 {
	last := len(tuple) - 1
	var hash uint64
	for _, id := range tuple[:last] {
		hash = mix(hash, id)
	}
	return finish(mix(hash, tuple[last]>>5))
}

func (s *Set) shardOf(hash uint64) int { return int(hash>>(64-shardBits)) & (len(s.shards) - 1) }

// slot returns the slot of a tuple's block, or the free slot where it belongs.
func (t *table) slot(hash uint64, tuple []graph.ID) []uint32 {
	last, words := len(tuple)-1, t.words
	block, width := tuple[last]>>5, len(tuple)+1
probe:
	for at := t.home(hash) * width; ; at += width {
		if at == len(words) {
			at = 0
		}
		slot := words[at : at+width]
		if slot[last+1] == 0 {
			return slot
		}
		if slot[last] != block {
			continue
		}
		for i, id := range tuple[:last] {
			if slot[i] != id {
				continue probe
			}
		}
		return slot
	}
}

// Contains reports whether the set holds a tuple.
func (s *Set) Contains(tuple []graph.ID) bool {
	hash := hashTuple(tuple)
	slot := s.shards[s.shardOf(hash)].slot(hash, tuple)
	return slot[len(tuple)]>>(tuple[len(tuple)-1]&31)&1 != 0
}

// Add adds a tuple, and reports whether it is new.
func (s *Set) Add(tuple []graph.ID) bool {
	s.splitIfLarge()
	hash := hashTuple(tuple)
	return s.shards[s.shardOf(hash)].add(hash, tuple)
}

func (t *table) add(hash uint64, tuple []graph.ID) bool {
	arity := len(tuple)
	slot, bit := t.slot(hash, tuple), uint32(1)<<(tuple[arity-1]&31)
	before := slot[arity]
	slot[arity] = before | bit
	if before == 0 {
		for i := range arity - 1 {
			slot[i] = tuple[i]
		}
		slot[arity-1] = tuple[arity-1] >> 5
		if t.used++; t.full() {
			t.grow(arity, arity+1)
		}
	}
	return before&bit == 0
}

func (s *Set) splitIfLarge() {
	if len(s.shards) == 1 && s.shards[0].slots >= shardAt {
		s.split(s.shards[0].slots)
	}
}

// split moves the tuples into shards that have at least so many slots in all.
func (s *Set) split(slots int) {
	old, width := s.shards[0].words, s.arity+1
	s.shards = make([]shard, 1<<shardBits)
	for i := range s.shards {
		s.shards[i].resize(slots>>shardBits, s.arity, width)
	}
	for ; len(old) > 0; old = old[width:] {
		if old[s.arity] == 0 {
			continue
		}
		hash := hashWords(old[:s.arity])
		t := &s.shards[s.shardOf(hash)]
		if t.place(hash, old[:width]); t.full() {
			t.grow(s.arity, width)
		}
	}
}

// reserve sizes an empty set for so many tuples that share no slot.
func (s *Set) reserve(tuples int) {
	if slots := tuples + tuples*2/5; slots >= shardAt {
		s.split(slots)
	} else if slots > s.shards[0].slots {
		s.shards[0].resize(slots, s.arity, s.arity+1)
	}
}

// addShare adds those of the tuples that fall to one of several writers, and sets their bits in fresh
// if they are new. It works on 64 tuples at a time, so that their cache misses overlap.
func (s *Set) addShare(tuples []graph.ID, writer, writers int, fresh []uint64) (touched uint32) {
	var owned [1 << shardBits]int
	for i := writer; i < len(owned); i += writers {
		owned[i] = 1
	}
	arity := s.arity
	var hashes [65]uint64
	var places [65]uint8
	for word := range fresh {
		block := tuples[word*64*arity : min(len(tuples), (word+1)*64*arity)]
		n := 0
		for i, at := 0, 0; at < len(block); i, at = i+1, at+arity {
			hash := hashTuple(block[at : at+arity])
			hashes[n], places[n] = hash, uint8(i)
			n += owned[hash>>(64-shardBits)]
		}
		if len(s.shards) > 1 {
			for _, hash := range hashes[:n] {
				t := &s.shards[s.shardOf(hash)]
				touched += t.words[t.home(hash)*(arity+1)+arity] // a prefetch, kept by being returned
			}
		}
		var bits uint64
		for i, hash := range hashes[:n] {
			var isNew uint64
			if at := int(places[i]) * arity; s.shards[s.shardOf(hash)].add(hash, block[at:at+arity]) {
				isNew = 1
			}
			bits |= isNew << (places[i] & 63)
		}
		fresh[word] = bits
	}
	return touched
}

// Slots returns about how many slots the set takes.
func (s *Set) Slots() int { return len(s.shards) * s.shards[0].slots }
