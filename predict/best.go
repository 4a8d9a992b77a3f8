package predict

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"example.com/kge/graph"
)

var infinity = float32(math.Inf(1))

// leaders keeps the first so many of all that it is offered.
type leaders[T any] struct {
	most    int
	compare func(a, b T) int
	list    []T
	// full says that only what comes before last can still get in.
	full bool
	last T
}

func (l *leaders[T]) offer(x T) {
	if l.full && l.compare(x, l.last) >= 0 {
		return
	}
	if l.list = append(l.list, x); len(l.list)/2 >= l.most {
		l.full, l.last = true, l.sorted()[l.most-1]
	}
}

func (l *leaders[T]) sorted() []T {
	slices.SortFunc(l.list, l.compare)
	l.list = l.list[:min(l.most, len(l.list))]
	return l.list
}

// bestFirst yields the places of the scores above a floor, from the highest, and equal ones in their
// order. It sorts few more than are asked for.
func bestFirst(scores []float32, floor float32) iter.Seq[graph.ID] {
	compare := func(a, b graph.ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) }
	return func(yield func(graph.ID) bool) {
		for done, most := 0, 128; ; done, most = most, 16*most {
			best := leaders[graph.ID]{most: most, compare: compare}
			for at, score := range scores {
				if score > floor && (!best.full || score > scores[best.last]) {
					best.offer(graph.ID(at))
				}
			}
			for _, at := range best.sorted()[done:] {
				if !yield(at) {
					return
				}
			}
			if len(best.list) < most {
				return
			}
		}
	}
}
