package engine

import (
	"iter"
	"slices"

	"example.com/kge/graph"
)

// SortedTuples is [Engine.Tuples] in the order of the values, column by column.
// The variants of a tuple under equality follow it.
func (e *Engine) SortedTuples(predicate string, v View) iter.Seq[[]graph.ID] {
	r := e.relationOf(predicate)
	if r == nil || r.nullary {
		return e.Tuples(predicate, v)
	}
	return func(yield func([]graph.ID) bool) {
		for _, number := range e.sortedRows(r) {
			if row := r.Row(int(number)); !v.Expand || !e.HasEqualities() {
				if !yield(row) {
					return
				}
				continue
			}
			for variant := range e.variants(r.Row(int(number))) {
				if !yield(variant) {
					return
				}
			}
		}
	}
}

// sortedRows ranks the terms of a relation, and then sorts its row numbers by counting, from the last column.
func (e *Engine) sortedRows(r *relation) []uint32 {
	ranks := make([]uint32, e.Terms.Len())
	var terms []graph.ID
	numbers := make([]uint32, 0, r.Len())
	for i := range r.Len() {
		if e.anyStale(r.Row(i)) {
			continue
		}
		numbers = append(numbers, uint32(i))
		for _, id := range r.Row(i) {
			if ranks[id] == 0 {
				ranks[id], terms = 1, append(terms, id)
			}
		}
	}
	slices.SortFunc(terms, e.Values.Sort)
	for rank, id := range terms {
		ranks[id] = uint32(rank)
	}
	sorted := make([]uint32, len(numbers))
	for column := r.Arity() - 1; column >= 0; column-- {
		starts := make([]uint32, len(terms)+1)
		for _, number := range numbers {
			starts[ranks[r.Row(int(number))[column]]+1]++
		}
		for rank := range terms {
			starts[rank+1] += starts[rank]
		}
		for _, number := range numbers {
			start := &starts[ranks[r.Row(int(number))[column]]]
			sorted[*start] = number
			*start++
		}
		numbers, sorted = sorted, numbers
	}
	return numbers
}
