package engine

import (
	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// sieve lets a long scan pass quickly over the rows that cannot join with the small relation after it.
// That answers a few questions about a large relation for far less than an index costs.
type sieve struct {
	small               *relation
	column, smallColumn int
	rows                int // of the small relation, marked so far
	bounds              store.Bounds
	marks               [1 << 10]uint64
}

// isWorthSieving reports whether a scan of so many rows gains from a sieve of a relation.
func isWorthSieving(scanned int, small *relation) bool {
	return small.Len() <= 1<<13 && scanned >= 1<<10+8*small.Len()
}

// newSieve returns a sieve for a scan and the step after it, if they share a variable.
func newSieve(scan, next *step) *sieve {
	for _, b := range scan.binds {
		for column, t := range next.args {
			if t == b.term {
				return &sieve{small: next.relation, column: b.column, smallColumn: column, bounds: store.NoIDs}
			}
		}
	}
	return nil
}

func (s *sieve) update() {
	for ; s.rows < s.small.Len(); s.rows++ {
		id := s.small.Row(s.rows)[s.smallColumn]
		low := uint16(id)
		s.bounds = s.bounds.With(id)
		s.marks[low>>6] |= 1 << (low & 63)
	}
}

// rulesOut reports whether a scan can pass over the whole page of a row.
func (w *worker) rulesOut(s *step, row int) bool {
	if s.sieve != nil {
		return !s.relation.MayHold(row, s.sieve.column, s.sieve.bounds)
	}
	return len(s.checks) > 0 && s.checks[0].fixed && !s.relation.MayHold(row, s.checks[0].column, store.NoIDs.With(w.value(s.checks[0].term)))
}

// skip returns the offset of the next row that may join, or one past the page.
func (s *sieve) skip(page []graph.ID, at, arity int) int {
	for at += s.column; at < len(page); at += arity {
		if low := uint16(page[at]); s.marks[low>>6]>>(low&63)&1 != 0 {
			break
		}
	}
	return at - s.column
}

// skipTo returns the offset of the next row with an id in a column, or one past the page.
func skipTo(page []graph.ID, at, arity, column int, id graph.ID) int {
	for at += column; at < len(page) && page[at] != id; at += arity {
	}
	return at - column
}
