package embed

import (
	"math/bits"

	"example.com/kge/graph"
)

// cachedRows is the most rows for which a core's cache keeps a number each.
const cachedRows = 1 << 18

// rowSet numbers distinct rows in the order in which they come.
type rowSet struct {
	rows []graph.ID
	// number holds the rows' numbers, counted from 1: one for each row of the table or, where those
	// would not fit the cache, in an open-addressed hash table.
	number []uint32
	hashed bool
}

func newRowSet(tableRows int) *rowSet {
	if tableRows > cachedRows {
		return &rowSet{hashed: true}
	}
	return &rowSet{number: make([]uint32, tableRows)}
}

// add appends the number of each row to numbers.
func (s *rowSet) add(numbers []uint32, rows []graph.ID) []uint32 {
	if s.hashed {
		return s.addHashed(numbers, rows)
	}
	count := uint32(len(s.rows))
	distinct := append(s.rows, rows...) // room for all, to be overwritten without a branch
	for _, row := range rows {
		number := s.number[row]
		fresh := uint32((uint64(number) - 1) >> 63)
		distinct[count] = row
		count += fresh
		number |= count & -fresh
		s.number[row] = number
		numbers = append(numbers, number-1)
	}
	s.rows = distinct[:count]
	return numbers
}

func (s *rowSet) addHashed(numbers []uint32, rows []graph.ID) []uint32 {
	if least := 4 * (len(s.rows) + len(rows)); least > len(s.number) {
		s.number = make([]uint32, 1<<bits.Len(uint(least)))
		for i, row := range s.rows {
			*s.slot(row) = uint32(i + 1)
		}
	}
	for _, row := range rows {
		slot := s.slot(row)
		if *slot == 0 {
			s.rows = append(s.rows, row)
			*slot = uint32(len(s.rows))
		}
		numbers = append(numbers, *slot-1)
	}
	return numbers
}

// slot returns where the hash table has a row's number, or the free place where it belongs.
func (s *rowSet) slot(row graph.ID) *uint32 {
	for at := uint64(row) * 0xbf58476d1ce4e5b9 >> 32; ; at++ {
		if slot := &s.number[at&uint64(len(s.number)-1)]; *slot == 0 || s.rows[*slot-1] == row {
			return slot
		}
	}
}

func (s *rowSet) reset() {
	if s.hashed {
		clear(s.number)
	} else {
		for _, row := range s.rows {
			s.number[row] = 0
		}
	}
	s.rows = s.rows[:0]
}
