// Package top finds the best few of many, and sorts little more than those.
package top

import (
	"cmp"
	"iter"
	"slices"

	"example.com/kge/graph"
)

// List keeps the first so many of all that it is offered.
type List[T any] struct {
	most    int
	compare func(a, b T) int
	kept    []T
	full    bool
	bar     T
}

// NewList returns a list of up to most, which must be 1 or more.
func NewList[T any](most int, compare func(a, b T) int) *List[T] {
	return &List[T]{most: most, compare: compare}
}

// Bar returns what an offer must come before to get in, if there is such a thing yet.
func (l *List[T]) Bar() (bar T, ok bool) { return l.bar, l.full }

// Admits reports whether an offer would be kept for now.
func (l *List[T]) Admits(x T) bool { return !l.full || l.compare(x, l.bar) < 0 }

// Offer keeps x if it may be among the first.
func (l *List[T]) Offer(x T) {
	if !l.Admits(x) {
		return
	}
	if l.kept = append(l.kept, x); len(l.kept)/2 >= l.most {
		l.full, l.bar = true, l.Sorted()[l.most-1]
	}
}

// Sorted returns the first, in order. They are valid until the next offer.
func (l *List[T]) Sorted() []T {
	slices.SortFunc(l.kept, l.compare)
	l.kept = l.kept[:min(l.most, len(l.kept))]
	return l.kept
}

// Places returns those of up to most scores above a floor, from the highest, and equal ones in their
// order. It passes over the places that skip marks, if that is not nil.
func Places(scores []float32, floor float32, most int, skip []bool) []graph.ID {
	if most < 1 {
		return nil
	}
	best := NewList(most, func(a, b graph.ID) int {
		if scores[a] == scores[b] {
			return cmp.Compare(a, b)
		}
		return cmp.Compare(scores[b], scores[a])
	})
	for at, score := range scores {
		if score > floor && (skip == nil || !skip[at]) {
			if best.Offer(graph.ID(at)); best.full {
				floor = scores[best.bar]
			}
		}
	}
	return best.Sorted()
}

// BestFirst yields all the [Places] above a floor, and finds them as they are asked for.
func BestFirst(scores []float32, floor float32) iter.Seq[graph.ID] {
	return func(yield func(graph.ID) bool) {
		for done, most := 0, 128; ; done, most = most, 16*most {
			best := Places(scores, floor, most, nil)
			for _, at := range best[done:] {
				if !yield(at) {
					return
				}
			}
			if len(best) < most {
				return
			}
		}
	}
}
