package store

import "example.com/kge/graph"

const (
	shardBits = 4
	// shardAt is the number of slots from which a set is split, so that threads can share its writes.
	shardAt = 1 << 15
	// cachedSlots is the number of slots up to which a set is likely to be in the cache.
	cachedSlots = 1 << 15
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
	tuples int      // added since the set was split
	_      [80]byte // keeps threads on separate cache lines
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
		t.used, t.tuples = 0, 0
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

func (t *shard) add(hash uint64, tuple []graph.ID) bool {
	arity := len(tuple)
	slot, bit := t.slot(hash, tuple), uint32(1)<<(tuple[arity-1]&31)
	before := slot[arity]
	if before&bit != 0 {
		return false
	}
	slot[arity] = before | bit
	if t.tuples++; before == 0 {
		for i := range arity - 1 {
			slot[i] = tuple[i]
		}
		slot[arity-1] = tuple[arity-1] >> 5
		t.claim(arity)
	}
	return true
}

// claim counts a newly used slot. A shard with many tuples to a slot can afford to stay emptier, which is faster.
func (t *shard) claim(arity int) {
	if t.used++; 3*t.used > t.slots && t.tuples > t.slots {
		t.resize(2*t.slots, arity, arity+1)
	} else if t.full() {
		t.grow(arity, arity+1)
	}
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
// if they are new. It works on 64 tuples at a time, so that prefetching can overlap their cache misses.
func (s *Set) addShare(tuples []graph.ID, writer, writers int, prefetch bool, fresh []uint64) (touched uint32) {
	var owned [1 << shardBits]uint8
	for i := writer; i < len(owned); i += writers {
		owned[i] = 1
	}
	var mine share
	for word := range fresh {
		block := tuples[word*64*s.arity : min(len(tuples), (word+1)*64*s.arity)]
		mine.take(block, s.arity, &owned)
		if prefetch {
			for _, hash := range mine.hashes[:mine.count] {
				t := &s.shards[s.shardOf(hash)]
				touched += t.words[t.home(hash)*(s.arity+1)+s.arity] // a prefetch, kept by being returned
			}
		}
		if s.arity == 2 {
			fresh[word] = s.addPairs(block, &mine)
			continue
		}
		for i, hash := range mine.hashes[:mine.count] {
			if at := int(mine.places[i]) * s.arity; s.shards[s.shardOf(hash)].add(hash, block[at:at+s.arity]) {
				fresh[word] |= 1 << mine.places[i]
			}
		}
	}
	return touched
}

// share is one writer's part of 64 tuples.
type share struct {
	hashes [128]uint64
	places [128]uint8
	count  uint8
}

// take picks a writer's tuples without a branch, as which those are is random.
func (s *share) take(block []graph.ID, arity int, owned *[1 << shardBits]uint8) {
	var count, place uint8
	if arity == 2 {
		for ; len(block) >= 2; block, place = block[2:], place+1 {
			hash := finish(mix(mix(0, block[0]), block[1]>>5))
			s.hashes[count&127], s.places[count&127] = hash, place
			count += owned[hash>>(64-shardBits)]
		}
	}
	for ; len(block) > 0; block, place = block[arity:], place+1 {
		hash := hashTuple(block[:arity])
		s.hashes[count&127], s.places[count&127] = hash, place
		count += owned[hash>>(64-shardBits)]
	}
	s.count = count
}

// addPairs is [shard.add] for each of a share of pairs, the commonest tuples. It returns a bit for each new one.
func (s *Set) addPairs(block []graph.ID, mine *share) (fresh uint64) {
	for i, hash := range mine.hashes[:mine.count] {
		t, place := &s.shards[s.shardOf(hash)], mine.places[i&127]
		pair := (*[2]graph.ID)(block[2*int(place):])
		words, at := t.words, 3*t.home(hash)
		slot := (*[3]uint32)(words[at:])
		for (slot[0]^pair[0])|(slot[1]^pair[1]>>5) != 0 && slot[2] != 0 {
			if at += 3; at == len(words) {
				at = 0
			}
			slot = (*[3]uint32)(words[at:])
		}
		before := slot[2]
		isNew := ^before >> (pair[1] & 31) & 1
		slot[2] = before | 1<<(pair[1]&31)
		fresh |= uint64(isNew) << (place & 63)
		if t.tuples += int(isNew); before == 0 {
			slot[0], slot[1] = pair[0], pair[1]>>5
			t.claim(2)
		}
	}
	return fresh
}

// Slots returns about how many slots the set takes.
func (s *Set) Slots() int { return len(s.shards) * s.shards[0].slots }
