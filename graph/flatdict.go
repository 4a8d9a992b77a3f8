package graph

import (
	"math/bits"
	"runtime"
	"slices"

	"example.com/kge/internal/grow"
)

// FlatDict is a dictionary as arrays, for storing it.
type FlatDict struct {
	Lengths []uint32
	Kinds   []Kind
	Text    []byte // every term's, back to back
}

// Flat returns the dictionary's arrays. The caller must not change them.
func (d *Dict) Flat() FlatDict {
	lengths := make([]uint32, d.Len())
	for id := range lengths {
		lengths[id] = uint32(d.ends[id+1] - d.ends[id])
	}
	return FlatDict{lengths, slices.Clip(d.kinds), slices.Clip(d.text)}
}

// Dict undoes [Dict.Flat], without copying the text. It returns nil if the arrays are no dictionary's.
func (f FlatDict) Dict() *Dict {
	terms := len(f.Lengths)
	d := &Dict{text: f.Text, kinds: f.Kinds, ends: grow.Make[int](terms + 1), slots: grow.Make[slot](max(64, 1<<bits.Len(uint(2*terms))))}
	for id, length := range f.Lengths {
		d.ends[id+1] = d.ends[id] + int(length)
	}
	if len(f.Kinds) != terms || d.ends[terms] != len(f.Text) {
		return nil
	}
	var hashes [lookahead]uint32
	for first := 0; first < terms; first += lookahead {
		group := hashes[:min(lookahead, terms-first)]
		for i := range group {
			group[i] = hashTerm(d.kinds[first+i], d.Text(ID(first+i)))
		}
		var touched ID // reading a whole group's slots first lets their cache misses overlap
		for _, hash := range group {
			touched += d.slots[hash&uint32(len(d.slots)-1)].next
		}
		runtime.KeepAlive(touched)
		for i, hash := range group {
			s := d.find(d.Text(ID(first+i)), hash)
			if s.next != 0 {
				return nil
			}
			*s = slot{hash, ID(first+i) + 1}
		}
	}
	return d
}
