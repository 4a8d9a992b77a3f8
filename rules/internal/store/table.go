package store

import "example.com/kge/internal/grow"

// table is an open-addressing hash table of fixed-width slots. A slot starts with its key, and is
// free while its last word is zero.
type table struct {
	words       []uint32
	slots, used int
}

// mix adds a word to a hash.
func mix(hash uint64, word uint32) uint64 {
	hash = (hash ^ uint64(word)) * 0x9e3779b97f4a7c15
	return hash<<32 | hash>>32
}

// finish spreads a hash over its upper bits, which choose the shard and the slot.
func finish(hash uint64) uint64 { return hash * 0xd6e8feb86659fd93 }

func hashWords(key []uint32) uint64 {
	var hash uint64
	for _, word := range key {
		hash = mix(hash, word)
	}
	return finish(hash)
}

// home returns the first slot to try. It grows with the hash, so resizing reads and writes in order.
func (t *table) home(hash uint64) int {
	return int(uint64(uint32(hash>>(32-shardBits))) * uint64(t.slots) >> 32)
}

// find returns the slot that holds key, or the free slot where it belongs.
func (t *table) find(hash uint64, key []uint32, width int) []uint32 {
probe:
	for at := t.home(hash) * width; ; at += width {
		if at == len(t.words) {
			at = 0
		}
		slot := t.words[at : at+width]
		if slot[width-1] != 0 {
			for i, word := range key {
				if slot[i] != word {
					continue probe
				}
			}
		}
		return slot
	}
}

// full reports whether the table must grow before it takes another key.
func (t *table) full() bool { return 4*t.used >= 3*t.slots }

// grow makes room. Large tables grow by half, to waste less.
func (t *table) grow(keyWidth, width int) {
	if t.slots < 1<<14 {
		t.resize(max(4, 2*t.slots), keyWidth, width)
	} else {
		t.resize(t.slots+t.slots/2, keyWidth, width)
	}
}

func (t *table) resize(slots, keyWidth, width int) {
	old := t.words
	*t = table{words: grow.Make[uint32](slots * width), slots: slots}
	clear(t.words) // a fresh page that is first read and then written faults twice
	for ; len(old) > 0; old = old[width:] {
		if old[width-1] != 0 {
			t.place(hashWords(old[:keyWidth]), old[:width])
		}
	}
}

// place copies in a slot whose key the table does not hold.
func (t *table) place(hash uint64, slot []uint32) {
	width := len(slot)
	at := t.home(hash) * width
	for t.words[at+width-1] != 0 {
		if at += width; at == len(t.words) {
			at = 0
		}
	}
	for i, word := range slot {
		t.words[at+i] = word
	}
	t.used++
}
