package engine

import (
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
	"example.com/kge/rules/internal/value"
	"example.com/kge/rules/syntax"
)

// orders is a set of the ways in which two values can compare.
type orders uint8

const (
	less orders = 1 << iota
	equal
	greater
	unordered
)

var acceptedOrders = map[string]orders{
	"=": equal, "!=": less | greater | unordered, "<": less, "<=": less | equal, ">": greater, ">=": greater | equal,
}

func orderOf(order int, ordered bool) orders {
	if !ordered {
		return unordered
	}
	return 1 << (order + 1)
}

// Ordering is a user's comparison by <, <=, > or >=.
type Ordering struct {
	syntax.Position
	syntax.Comparison
	outcomes atomic.Uint32 // a set of orders
}

func (o *Ordering) record(order orders) {
	if orders(o.outcomes.Load())&order == 0 {
		o.outcomes.Or(uint32(order))
	}
}

// NeverOrdered returns the comparisons that have run, but only on values that have no order between them.
func (e *Engine) NeverOrdered() []*Ordering {
	return slices.DeleteFunc(slices.Clone(e.orderings), func(o *Ordering) bool { return orders(o.outcomes.Load()) != unordered })
}

func (w *worker) test(s *step) bool {
	return builtInTests[s.op](w.Values, w.value(s.args[0]), w.value(s.args[len(s.args)-1])) && s.next.run(w, s.next)
}

// notNumber is the fault of computing with a term that is no number.
type notNumber struct {
	terms *graph.Dict
	id    graph.ID
}

func (n notNumber) Error() string {
	return fmt.Sprintf("cannot compute with %s, which is not a number", syntax.Constant(n.terms, n.id))
}

func (w *worker) number(id graph.ID) (value.Number, error) {
	n, ok := w.Values.Number(id)
	if !ok {
		return n, notNumber{w.Terms, id}
	}
	return n, nil
}

func (w *worker) evaluate(x *expression) (value.Number, error) {
	if x.isTerm() {
		return w.number(w.value(x.term))
	}
	left, err := w.evaluate(&x.operands[0])
	if err != nil {
		return left, err
	}
	right, err := w.evaluate(&x.operands[1])
	if err != nil {
		return right, err
	}
	return x.operator.Apply(left, right)
}

// fault ends the task with an error, unless the rest of the body rules this case out.
func (w *worker) fault(s *step, err error) bool {
	if s.guards == nil {
		return false
	}
	if rest := s.guards(); rest.run(w, rest) {
		panic(abort{w.in.source.Errorf("%w", err)})
	}
	return false
}

func (w *worker) compare(s *step) bool {
	order, err := w.order(s.literal, s.accepts)
	if err != nil {
		return w.fault(s, err)
	}
	if s.sorts != nil {
		s.sorts.record(order)
	}
	return order&s.accepts != 0 && s.next.run(w, s.next)
}

// order compares the two sides of a literal, as closely as it takes to tell whether they are in an accepted order.
func (w *worker) order(l *literal, accepted orders) (orders, error) {
	if l.left.isTerm() && l.right.isTerm() {
		a, b := w.value(l.left.term), w.value(l.right.term)
		switch {
		case a == b:
			return equal, nil
		case accepted&less == 0 != (accepted&greater == 0):
			return orderOf(w.Values.Compare(a, b)), nil
		case !w.Values.Loose:
			return unordered, nil
		}
	}
	var sides [2]value.Number
	comparable := true
	for i, x := range [2]*expression{&l.left, &l.right} {
		var err error
		if x.isTerm() {
			var isNumber bool
			sides[i], isNumber = w.Values.Number(w.value(x.term))
			comparable = comparable && isNumber
		} else if sides[i], err = w.evaluate(x); err != nil {
			return 0, err
		}
	}
	order, ordered := sides[0].Compare(sides[1])
	return orderOf(order, ordered && comparable), nil
}

// rightSide returns the term that an assignment gives.
func (w *worker) rightSide(l *literal) (graph.ID, error) {
	if l.right.isTerm() {
		return w.value(l.right.term), nil
	}
	n, err := w.evaluate(&l.right)
	if err != nil {
		return 0, err
	}
	return w.intern(n), nil
}

// termCost is what a computed number counts for under MaxFacts, as it takes about as much memory as so many facts.
const termCost = 50

func (w *worker) intern(n value.Number) graph.ID {
	if limit := w.MaxFacts/termCost + 1<<12; w.Terms.Len()-w.inputTerms > limit {
		panic(abort{w.limitError(w.in.rule, "computed numbers", limit)})
	}
	return w.Representative(w.Values.InternNumber(n))
}

func (w *worker) assign(s *step) bool {
	id, err := w.rightSide(s.literal)
	if err != nil {
		return w.fault(s, err)
	}
	w.values[s.left.number()] = id
	return s.next.run(w, s.next)
}

// confirm is an assignment to a variable that has a value already.
func (w *worker) confirm(s *step) bool {
	id, err := w.rightSide(s.literal)
	if err != nil {
		return w.fault(s, err)
	}
	return id == w.value(s.left.term) && s.next.run(w, s.next)
}

// group gathers the distinct tuples of one aggregate.
type group struct {
	function string
	tuples   *store.Set // nil if none can come twice
	count    int
	sum      value.Number
	result
}

// result is the value of an aggregate, if it has one.
type result struct {
	id     graph.ID
	exists bool
	err    error
}

func (w *worker) aggregate(s *step) bool {
	r := w.resultOf(s)
	if r.err != nil {
		return w.fault(s, r.err)
	}
	w.values[s.left.number()] = r.id
	return r.exists && s.next.run(w, s.next)
}

// resultOf computes an aggregate for the current values of its outer variables, or recalls it.
func (w *worker) resultOf(s *step) result {
	key := func() []byte {
		outer := w.keyOf(s.outer)
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(outer))), 4*len(outer))
	}
	if r, ok := w.results[s][string(key())]; ok {
		return r
	}
	effort, around := w.collected, w.group
	if w.group = (group{function: s.op, tuples: s.tuples}); s.tuples != nil {
		s.tuples.Clear()
	}
	s.inner.run(w, s.inner)
	g := w.group
	w.group = around
	switch g.function {
	case "count":
		g.id, g.exists = w.intern(value.Int(int64(g.count))), true
	case "sum":
		g.id, g.exists = w.intern(g.sum), true
	}
	if w.collected-effort > 32 || len(s.body) > 1 || s.inner.index == nil { // or else it is as quick to compute again
		if w.results == nil {
			w.results = map[*step]map[string]result{}
		}
		if w.results[s] == nil {
			w.results[s] = map[string]result{}
		}
		w.results[s][string(key())] = g.result
	}
	return g.result
}

// collect adds a tuple to the current group.
func (w *worker) collect(s *step) bool {
	g, tuple := &w.group, w.keyOf(s.key)
	w.collected++
	switch id := tuple[0]; {
	case g.function == "min" || g.function == "max":
		if !g.exists || w.Values.Sort(id, g.id) < 0 == (g.function == "min") {
			g.id, g.exists = id, true
		}
	case g.err != nil || g.tuples != nil && !g.tuples.Add(tuple):
	case g.count == w.MaxFacts:
		panic(abort{w.limitError(w.in.rule, "tuples in one aggregate", w.MaxFacts)})
	default:
		if g.count++; g.function == "sum" {
			var n value.Number
			if n, g.err = w.number(id); g.err == nil {
				g.sum, g.err = value.Add.Apply(g.sum, n)
			}
		}
	}
	return true
}
