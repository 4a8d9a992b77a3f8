package focl

import (
	"cmp"
	"slices"
)

type ordering uint8

const (
	toDiscover ordering = iota
	declared
	discovered
	unordered
)

// domain is a type: a set of constants, listed smallest first if it is ordered.
type domain struct {
	name       string
	members    []constant
	rank       []uint32 // by constant: one more than its place in members, or 0
	ordering   ordering
	hasLeast   bool       // its order was discovered, and one constant precedes all the others
	nameable   []constant // the constants that a clause may mention
	numeric    bool       // clauses may compare its values
	continuous bool       // its members are only the values seen
	structure  *domain    // the same numbers in the order for recursive calls, if that is not by value

	overlaps map[*domain]bool
	listing  *relation
}

// forCalls returns the type in the order that recursive calls must follow.
func (d *domain) forCalls() *domain { return cmp.Or(d.structure, d) }

// add makes a constant a member, and reports whether it is new.
func (d *domain) add(c constant) bool {
	if d.has(c) {
		return false
	}
	if int(c) >= len(d.rank) {
		d.rank = append(d.rank, make([]uint32, int(c)+1-len(d.rank))...)
	}
	d.members = append(d.members, c)
	d.rank[c] = uint32(len(d.members))
	return true
}

func (d *domain) rankOf(c constant) uint32 {
	if int(c) < len(d.rank) {
		return d.rank[c]
	}
	return 0
}

func (d *domain) has(c constant) bool { return d.rankOf(c) != 0 }

func (d *domain) hasAll(values []constant) bool {
	return !slices.ContainsFunc(values, func(c constant) bool { return !d.has(c) })
}

// sortBy lists the members by ascending key; ties stay as they are.
func (d *domain) sortBy(key func(constant) float64) {
	slices.SortStableFunc(d.members, func(a, b constant) int { return cmp.Compare(key(a), key(b)) })
	for i, c := range d.members {
		d.rank[c] = uint32(i + 1)
	}
}

// compatible reports whether a variable of one type may stand where the other is wanted.
func (d *domain) compatible(other *domain) bool {
	if d == other {
		return true
	}
	shared, known := d.overlaps[other]
	if !known {
		shared = !d.continuous && !other.continuous && slices.ContainsFunc(d.members, other.has)
		if d.overlaps == nil {
			d.overlaps = map[*domain]bool{}
		}
		d.overlaps[other] = shared
	}
	return shared
}

// asRelation returns the type as a relation of one argument.
func (d *domain) asRelation() *relation {
	if d.listing == nil {
		d.listing = &relation{domains: []*domain{d}, typeOf: d}
		d.listing.tuples = table{columns: [][]constant{slices.Clone(d.members)}, rows: len(d.members)}
	}
	return d.listing
}
