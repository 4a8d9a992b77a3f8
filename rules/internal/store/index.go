package store

import (
	"math"
	"math/bits"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// Index finds the rows of a relation that have given values in some columns.
//
// A slot is the key, then where its row numbers start in the arena, then their count. A lone row
// number stands in the slot itself. A key's room is the next power of two, and is reused once outgrown.
// Where the keys are single ids, and few ids are no key, the slots lie in an array by id instead.
type Index struct {
	relation *Relation
	columns  []int
	rows     int // indexed so far
	claimed  int
	keys     table
	byID     [][2]uint32 // the slots without their keys, if not nil
	highest  graph.ID    // of the keys in the first column
	arena    []uint32
	free     [32][]uint32 // starts of unused rooms, by the logarithm of their size
}

// Unindexed returns the number of rows that an index on these columns has yet to take in.
func (r *Relation) Unindexed(columns []int) int {
	if at := r.findIndex(columns); at >= 0 {
		return r.rows - max(r.indexes[at].rows, r.indexes[at].claimed)
	}
	return r.rows
}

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
	if len(x.columns) == 1 {
		x.chooseLayout()
	}
	if x.rows == 0 && x.byID != nil && x.relation.rows > PageRows {
		x.build()
	}
	n := len(x.columns)
	var room [8]graph.ID
	key := append(room[:0], make([]graph.ID, n)...)
	for ; x.rows < x.relation.rows; x.rows++ {
		row := x.relation.Row(x.rows)
		if x.byID != nil {
			x.add(&x.byID[row[x.columns[0]]])
			continue
		}
		for i, column := range x.columns {
			key[i] = row[column]
		}
		slot := x.keys.find(hashWords(key), key, n+2)
		if x.add((*[2]uint32)(slot[n:])); slot[n+1] == 1 {
			copy(slot, key)
			if x.keys.used++; x.keys.full() {
				x.keys.grow(n, n+2)
			}
		}
	}
}

// build fills an empty index by id at once. It counts each key's rows first, so that none outgrows its room.
func (x *Index) build() {
	r, column, slots := x.relation, x.columns[0], x.byID
	for _, page := range r.pages {
		for at := column; at < len(page); at += r.arity {
			slots[page[at]][1]++
		}
	}
	var size uint32
	for id, slot := range slots {
		if slots[id] = [2]uint32{size}; slot[1] > 1 {
			size += 1 << bits.Len32(slot[1]-1)
		} else {
			slots[id][0] = math.MaxUint32 // no room: a lone row will stand in the slot
		}
	}
	arena, number := grow.Make[uint32](int(size)), uint32(0)
	for _, page := range r.pages {
		for at := column; at < len(page); at, number = at+r.arity, number+1 {
			slot := &slots[page[at]]
			if slot[0] == math.MaxUint32 {
				slot[0] = number
			} else {
				arena[slot[0]+slot[1]] = number
			}
			slot[1]++
		}
	}
	x.arena, x.rows = arena, r.rows
}

// chooseLayout starts over if the other layout has become much the better.
func (x *Index) chooseLayout() {
	for i := x.rows; i < x.relation.rows; i++ {
		x.highest = max(x.highest, x.relation.Row(i)[x.columns[0]])
	}
	switch ids, rows := int(x.highest)+1, x.relation.rows; {
	case x.byID == nil && ids <= 2*rows:
		*x = Index{relation: x.relation, columns: x.columns, highest: x.highest, byID: grow.Make[[2]uint32](ids)}
	case x.byID != nil && ids > 8*rows:
		*x = Index{relation: x.relation, columns: x.columns, highest: x.highest}
		x.keys.grow(1, 3)
	case x.byID != nil:
		x.byID = append(x.byID, make([][2]uint32, ids-len(x.byID))...)
	}
}

// add appends the next row to those of a key.
func (x *Index) add(slot *[2]uint32) {
	start, count := &slot[0], slot[1]
	if slot[1]++; count == 0 {
		*start = uint32(x.rows)
		return
	}
	if count&(count-1) == 0 {
		*start = x.move(*start, count)
	}
	x.arena[*start+count] = uint32(x.rows)
}

// move copies the row numbers of a full room into one of twice the size, and returns its start.
func (x *Index) move(from, count uint32) (to uint32) {
	size := bits.TrailingZeros32(count)
	if free := x.free[size+1]; len(free) > 0 {
		to, x.free[size+1] = free[len(free)-1], free[:len(free)-1]
	} else {
		to = uint32(len(x.arena))
		x.arena = grow.By(x.arena, 2*int(count))[:to+2*count]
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
	if x.byID == nil {
		return x.numbers((*[2]uint32)(x.keys.find(hashWords(key), key, len(key)+2)[len(key):]))
	}
	return x.FindID(key[0])
}

// FindID is [Index.Find] for an index on one column.
func (x *Index) FindID(id graph.ID) []uint32 {
	if int(id) < len(x.byID) {
		return x.numbers(&x.byID[id])
	} else if x.byID != nil {
		return nil
	}
	words := x.keys.words
	for at := 3 * x.keys.home(finish(mix(0, id))); ; at += 3 {
		if at == len(words) {
			at = 0
		}
		if slot := (*[3]uint32)(words[at:]); slot[0] == id || slot[2] == 0 {
			return x.numbers((*[2]uint32)(slot[1:]))
		}
	}
}

func (x *Index) numbers(slot *[2]uint32) []uint32 {
	if start, count := slot[0], slot[1]; count > 1 {
		return x.arena[start : start+count]
	}
	return slot[:slot[1]]
}
