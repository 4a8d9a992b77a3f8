// Package store holds relations: rows in the order of their arrival, a set that keeps them distinct,
// and indexes made on demand.
//
// Rows are never moved or removed, so a range of row numbers names what was known at some moment.
// Any number of goroutines may read a relation while none changes it.
package store

import (
	"iter"
	"math/bits"

	"example.com/kge/graph"
)

// PageRows is the number of rows that lie together in memory.
const PageRows = 1 << 13

// Relation is a list of distinct tuples of one arity, at least 1.
type Relation struct {
	arity, rows int
	pages       [][]graph.ID // all but the last are full
	set         *Set
	indexes     []*Index
	bounds      []Bounds // for each column of the first full pages
	fanouts     []fanout
	// members is a bitmap of a unary relation, unless that would be mostly empty.
	members []uint64
	highest graph.ID
}

// NewRelation returns an empty relation.
func NewRelation(arity int) *Relation { return &Relation{arity: arity, set: NewSet(arity)} }

// Arity returns the number of columns.
func (r *Relation) Arity() int { return r.arity }

// Len returns the number of rows.
func (r *Relation) Len() int { return r.rows }

// Row returns a row, which the caller must not change.
func (r *Relation) Row(i int) []graph.ID {
	at := int(uint(i)%PageRows) * r.arity
	return r.pages[uint(i)/PageRows][at : at+r.arity]
}

// Span returns rows back to back: those from first up to end, or up to the end of first's page.
func (r *Relation) Span(first, end int) []graph.ID {
	at := first % PageRows
	return r.pages[first/PageRows][at*r.arity : min(PageRows, at+end-first)*r.arity]
}

// Rows yields the rows from first up to end.
func (r *Relation) Rows(first, end int) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		for i := first; i < end && yield(r.Row(i)); i++ {
		}
	}
}

// Contains reports whether the relation holds a tuple.
func (r *Relation) Contains(tuple []graph.ID) bool { return r.set.Contains(tuple) }

// ContainsID is [Relation.Contains] for arity 1.
func (r *Relation) ContainsID(id graph.ID) bool {
	if word := int(id >> 6); word < len(r.members) {
		return r.members[word]>>(id&63)&1 != 0
	}
	return r.members == nil && r.set.Contains([]graph.ID{id})
}

// markMembers brings the bitmap up to date with the rows from first on, or starts or drops it.
func (r *Relation) markMembers(first int) {
	for i := first; i < r.rows; i++ {
		r.highest = max(r.highest, r.Row(i)[0])
	}
	words := int(r.highest>>6) + 1
	switch {
	case r.members == nil && words <= r.rows+16:
		first = 0
	case r.members == nil || words > 2*r.rows+64:
		r.members = nil
		return
	}
	r.members = append(r.members, make([]uint64, words-len(r.members))...)
	for i := first; i < r.rows; i++ {
		id := r.Row(i)[0]
		r.members[id>>6] |= 1 << (id & 63)
	}
}

// Add appends a tuple if it is new, and reports whether it was.
func (r *Relation) Add(tuple []graph.ID) bool {
	isNew := r.set.Add(tuple)
	if isNew {
		r.appendRows(tuple)
	}
	return isNew
}

func (r *Relation) appendRows(rows []graph.ID) {
	if r.arity == 1 {
		defer r.markMembers(r.rows)
	}
	for len(rows) > 0 {
		if r.rows == 0 {
			r.pages = append(r.pages, nil) // the first page grows, as most relations are small
		} else if r.rows%PageRows == 0 {
			r.pages = append(r.pages, make([]graph.ID, 0, PageRows*r.arity))
		}
		page := &r.pages[len(r.pages)-1]
		n := min(len(rows), PageRows*r.arity-len(*page))
		*page = append(*page, rows[:n]...)
		r.rows += n / r.arity
		rows = rows[n:]
	}
}

// Reserve prepares an empty relation for so many tuples.
func (r *Relation) Reserve(tuples int) {
	if r.rows == 0 && r.arity > 1 {
		r.set.reserve(tuples)
	}
}

// Expect makes room for about so many more tuples, if they will be as sparse as those so far and would
// take several steps of growth.
func (r *Relation) Expect(tuples, threads int) {
	if len(r.set.shards) == 1 {
		return
	}
	growth := min(8, 1+float64(tuples)/float64(r.rows))
	Parallel(threads, len(r.set.shards), func(_, i int) {
		if t := &r.set.shards[i]; t.tuples < 2*t.used && growth*float64(t.used) > 1.5*float64(t.slots) {
			t.resize(int(1.45*growth*float64(t.used)), r.arity, r.arity+1)
		}
	})
}

// Writers returns how many of the threads can share the adding of so many tuples.
func (r *Relation) Writers(tuples, threads int) int {
	if r.set.splitIfLarge(); tuples < 1<<14 {
		return 1
	}
	return min(threads, len(r.set.shards))
}

// AddAll appends the new tuples of the batches, in their order whatever the number of threads.
// It overwrites the batches.
func (r *Relation) AddAll(batches [][]graph.ID, threads int) {
	words := func(batch []graph.ID) int { return (len(batch)/r.arity + 63) / 64 }
	total := 0
	for _, batch := range batches {
		total += words(batch)
	}
	if total == 1 {
		for _, batch := range batches {
			for ; len(batch) > 0; batch = batch[r.arity:] {
				r.Add(batch[:r.arity])
			}
		}
		return
	}
	writers, prefetch := r.Writers(64*total, threads), r.set.Slots() > cachedSlots
	fresh := make([]uint64, writers*total) // for each writer, a bit a tuple
	Parallel(writers, writers, func(_, writer int) {
		mine := fresh[writer*total:]
		for _, batch := range batches {
			r.set.addShare(batch, writer, writers, prefetch, mine[:words(batch)])
			mine = mine[words(batch):]
		}
	})
	for i, word := range fresh[total:] {
		fresh[i%total] |= word
	}
	for _, batch := range batches {
		r.appendRows(keepMarked(batch, r.arity, fresh[:words(batch)]))
		fresh = fresh[words(batch):]
	}
}

// keepMarked moves the tuples whose bits are set to the front, and returns them.
func keepMarked(tuples []graph.ID, arity int, marks []uint64) []graph.ID {
	kept := 0
	for i, word := range marks {
		if word == 1<<64-1 {
			kept += copy(tuples[kept:], tuples[i*64*arity:(i+1)*64*arity])
			continue
		}
		for ; word != 0; word &= word - 1 {
			at := (i*64 + bits.TrailingZeros64(word)) * arity
			for _, id := range tuples[at : at+arity] {
				tuples[kept] = id
				kept++
			}
		}
	}
	return tuples[:kept]
}
