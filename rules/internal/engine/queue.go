package engine

import (
	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// A join through a relation that is larger than the cache would wait for one miss at a time. So a step
// before it queues bindings, warms the cache for a batch of them, and then lets them go on in order.

// uncachedRows is the size from which a relation is worth a queue.
const uncachedRows = 1 << 18

// queue holds the values of the live variables, and the keys that they will look up.
type queue struct {
	values, keys []graph.ID
	count        int
}

// warmed returns the step whose reads a queue before s should prepare, if any.
func warmed(s *step) *step {
	if s.inner != nil {
		s = s.inner
	}
	if s.literal == nil || s.key == nil || !s.hasAtom() || s.relation.Arity() == 1 || s.relation.Len() < uncachedRows {
		return nil
	}
	return s
}

func (w *worker) enqueue(s *step) bool {
	q := &w.queues[s.at]
	q.values, q.keys = w.appendValues(q.values, s.key), w.appendValues(q.keys, s.inner.key)
	if q.count++; q.count == store.WarmBatch {
		w.drain(s)
	}
	return false
}

// drain leaves the variables as the last binding had them, which is where the steps before it stand.
func (w *worker) drain(s *step) {
	q := &w.queues[s.at]
	if s.inner.index != nil {
		w.warmth += s.inner.index.Warm(q.keys)
	} else {
		w.warmth += s.inner.relation.Warm(q.keys)
	}
	for values := q.values; q.count > 0; q.count, values = q.count-1, values[len(s.key):] {
		for i, t := range s.key {
			w.values[t.number()] = values[i]
		}
		s.next.run(w, s.next)
	}
	q.values, q.keys = q.values[:0], q.keys[:0]
}
