package focl

import (
	"math/bits"
	"slices"
)

// table holds tuples, or bindings of variables, by column. An unbound variable's column is nil.
// Tables share columns, so none is changed once it is filled.
type table struct {
	columns [][]constant
	rows    int
}

func newTable(width int) table {
	t := table{columns: make([][]constant, width)}
	for i := range t.columns {
		t.columns[i] = []constant{}
	}
	return t
}

func (t *table) add(tuple []constant) {
	for i, c := range tuple {
		t.columns[i] = append(t.columns[i], c)
	}
	t.rows++
}

// concat returns the rows of tables of one width, one table after another.
func concat(tables ...table) table {
	all := newTable(len(tables[0].columns))
	for _, t := range tables {
		for p, column := range t.columns {
			all.columns[p] = append(all.columns[p], column...)
		}
		all.rows += t.rows
	}
	return all
}

// slice returns the rows from first up to end.
func (t table) slice(first, end int) table {
	part := table{make([][]constant, len(t.columns)), end - first}
	for i, column := range t.columns {
		part.columns[i] = column[first:end]
	}
	return part
}

// pick returns the given rows.
func (t table) pick(rows []uint32) table {
	picked := table{columns: make([][]constant, len(t.columns)), rows: len(rows)}
	for i, column := range t.columns {
		if column != nil {
			picked.columns[i] = gather(column, rows)
		}
	}
	return picked
}

func gather(column []constant, rows []uint32) []constant {
	picked := make([]constant, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	return picked
}

// distinct returns the table without repeated rows.
func (t table) distinct() table {
	hashes := make([]uint64, t.rows)
	for _, column := range t.columns {
		for i, c := range column {
			hashes[i] = (bits.RotateLeft64(hashes[i], 29) ^ uint64(c)) * 0x9e3779b97f4a7c15
		}
	}
	log := bits.Len(uint(2 * t.rows))
	slots := make([]uint32, 1<<log) // a row plus one
	first := make([]uint32, 0, t.rows)
	for i, hash := range hashes {
		for slot := hash >> (64 - log); ; slot = (slot + 1) & (1<<log - 1) {
			seen := slots[slot]
			if seen == 0 {
				slots[slot] = uint32(i + 1)
				first = append(first, uint32(i))
				break
			}
			if hashes[seen-1] == hash && !slices.ContainsFunc(t.columns, func(c []constant) bool { return c != nil && c[seen-1] != c[i] }) {
				break
			}
		}
	}
	if len(first) == t.rows {
		return t
	}
	return t.pick(first)
}

// spread returns at most n of the first total row numbers, evenly spaced.
func spread(n, total int) []uint32 {
	rows := make([]uint32, min(n, total))
	stride := float64(total) / float64(len(rows))
	for i := range rows {
		rows[i] = uint32(float64(i) * stride)
	}
	return rows
}

// bitset is a set of a target's positive examples.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (s bitset) add(i uint32)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) remove(i uint32)   { s[i/64] &^= 1 << (i % 64) }
func (s bitset) has(i uint32) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s bitset) count() int { return s.common(s) }

// common counts the members that both sets have.
func (s bitset) common(other bitset) (n int) {
	for i, word := range s {
		n += bits.OnesCount64(word & other[i])
	}
	return n
}

func (s bitset) without(other bitset) bitset {
	rest := make(bitset, len(s))
	for i, word := range s {
		rest[i] = word &^ other[i]
	}
	return rest
}

// firstCommon lists up to n members that both sets have.
func (s bitset) firstCommon(other bitset, n int) []uint32 {
	var members []uint32
	for i, word := range s {
		for word &= other[i]; word != 0; word &= word - 1 {
			if len(members) == n {
				return members
			}
			members = append(members, uint32(i*64+bits.TrailingZeros64(word)))
		}
	}
	return members
}
