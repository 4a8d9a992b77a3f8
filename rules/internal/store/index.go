package store

import (
	"math/bits"
	"slices"

	"example.com/kge/graph"
)

// Index finds the rows of a relation that have given values in some columns.
//
// A slot is the key, then where its row numbers start in the arena, then their count. A lone row
// number stands in the slot itself. A key's room is the next power of two, and is reused once outgrown.
type Index struct {
	relation *Relation
	columns  []int
	rows     int // indexed so far
	claimed  int
	keys     table
	arena    []uint32
	free     [32][]uint32 // starts of unused rooms, by the logarithm of their size
}

// HasIndex reports whether [Relation.Index] was ever called with these columns.
func (r *Relation) HasIndex(columns []int) bool { return r.findIndex(columns) >= 0 }

func (r *Relation) findIndex(columns []int) int {
	return slices.IndexFunc(r.indexes, func(x *Index) bool { return slices.Equal(x.columns, columns) })
}

// Index returns the index on the given columns. It knows no rows until it is updated.
func (r *Relation) Index(columns []int) *Index {
	if at := r.findIndex(columns); at >= 0 {
		return r.indexes[at]
	}
	x := &Index{relation: r, columns: slices.Clone(columns)}
	x.keys.grow(len(columns), len(columns)+2)
	r.indexes = append(r.indexes, x)
	return x
}

// Behind returns the number of rows that the next update will index.
func (x *Index) Behind() int { return x.relation.rows - x.rows }

// Claim reports whether the index needs an update that no earlier caller of Claim has taken on.
func (x *Index) Claim() bool {
	unclaimed := max(x.claimed, x.rows) < x.relation.rows
	x.claimed = x.relation.rows
	return unclaimed
}

// Update indexes the rows that have arrived since the last update.
func (x *Index) Update() {
	n := len(x.columns)
	var room [8]graph.ID
	key := append(room[:0], make([]graph.ID, n)...)
	for ; x.rows < x.relation.rows; x.rows++ {
		row := x.relation.Row(x.rows)
		for i, column := range x.columns {
			key[i] = row[column]
		}
		slot := x.keys.find(hashWords(key), key, n+2)
		count := slot[n+1]
		slot[n+1]++
		if count == 0 {
			copy(slot, key)
			slot[n] = uint32(x.rows)
			if x.keys.used++; x.keys.full() {
				x.keys.grow(n, n+2)
			}
			continue
		}
		if count&(count-1) == 0 {
			slot[n] = x.move(slot[n], count)
		}
		x.arena[slot[n]+count] = uint32(x.rows)
	}
}

// move copies the row numbers of a full room into one of twice the size, and returns its start.
func (x *Index) move(from, count uint32) (to uint32) {
	size := bits.TrailingZeros32(count)
	if free := x.free[size+1]; len(free) > 0 {
		to, x.free[size+1] = free[len(free)-1], free[:len(free)-1]
	} else {
		to = uint32(len(x.arena))
		x.arena = append(x.arena, make([]uint32, 2*count)...)
	}
	if count == 1 {
		x.arena[to] = from
	} else {
		copy(x.arena[to:], x.arena[from:from+count])
		x.free[size] = append(x.free[size], from)
	}
	return to
}

// Find returns the numbers of the rows that have the key, in ascending order.
func (x *Index) Find(key []graph.ID) []uint32 {
	n := len(key)
	slot := x.keys.find(hashWords(key), key, n+2)
	if count := slot[n+1]; count > 1 {
		return x.arena[slot[n] : slot[n]+count]
	}
	return slot[n : n+int(slot[n+1])]
}
