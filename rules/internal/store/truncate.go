package store

import (
	"math/bits"
	"slices"

	"example.com/kge/graph"
)

// Truncate takes back the latest rows, so that so many are left, in time that depends on the rows
// taken back. They must have come after the last [Relation.NoteBounds].
func (r *Relation) Truncate(rows int) {
	for _, x := range r.indexes {
		for x.rows > rows {
			x.dropLast()
		}
		x.claimed = min(x.claimed, rows)
	}
	for row := range r.Rows(rows, r.rows) {
		r.set.Remove(row)
		if r.members != nil {
			r.members[row[0]>>6] &^= 1 << (row[0] & 63)
		}
	}
	r.rows, r.pages = rows, r.pages[:(rows+PageRows-1)/PageRows]
	if rest := rows % PageRows; rest > 0 {
		r.pages[rows/PageRows] = r.pages[rows/PageRows][:rest*r.arity]
	}
}

// Remove takes out a tuple that the set holds.
func (s *Set) Remove(tuple []graph.ID) {
	hash := hashTuple(tuple)
	t := &s.shards[s.shardOf(hash)]
	slot := t.slot(hash, tuple)
	t.tuples = max(0, t.tuples-1)
	if slot[s.arity] &^= 1 << (tuple[s.arity-1] & 31); slot[s.arity] == 0 {
		t.release(slot, s.arity)
	}
}

// release frees a slot, and places those after it anew, since their probes may have passed over it.
func (t *table) release(slot []uint32, keyWidth int) {
	width := len(slot)
	clear(slot)
	t.used--
	var room [8]uint32
	for at := cap(t.words) - cap(slot); ; {
		if at += width; at == len(t.words) {
			at = 0
		}
		if t.words[at+width-1] == 0 {
			return
		}
		moved := append(room[:0], t.words[at:at+width]...)
		clear(t.words[at : at+width])
		t.used--
		t.place(hashWords(moved[:keyWidth]), moved)
	}
}

// dropLast undoes the indexing of one row.
func (x *Index) dropLast() {
	x.rows--
	row, n := x.relation.Row(x.rows), len(x.columns)
	if x.byID != nil {
		x.shorten(&x.byID[row[x.columns[0]]])
		return
	}
	key := make([]graph.ID, n)
	for i, column := range x.columns {
		key[i] = row[column]
	}
	slot := x.keys.find(hashWords(key), key, n+2)
	if x.shorten((*[2]uint32)(slot[n:])); slot[n+1] == 0 {
		x.keys.release(slot, n)
	}
}

// shorten undoes [Index.add], and with it any move to a larger room.
func (x *Index) shorten(slot *[2]uint32) {
	slot[1]--
	from, count := slot[0], slot[1]
	if count == 0 || count&(count-1) != 0 {
		return
	}
	size := bits.TrailingZeros32(count)
	x.free[size+1] = append(x.free[size+1], from)
	if count == 1 {
		slot[0] = x.arena[from]
		return
	}
	if free := x.free[size]; len(free) > 0 {
		slot[0], x.free[size] = free[len(free)-1], free[:len(free)-1]
	} else {
		slot[0], x.arena = uint32(len(x.arena)), slices.Grow(x.arena, int(count))[:len(x.arena)+int(count)]
	}
	copy(x.arena[slot[0]:], x.arena[from:from+count])
}
