package engine

import (
	"context"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// step is one link of a plan. It calls the next for each way in which it holds.
type step struct {
	// run reports whether the end of the chain was reached.
	run  func(*worker, *step) bool
	next *step
	key  []term

	rows          span
	index         *store.Index
	sieve         *sieve
	binds, checks []slot
	// untilAnswer stops at the first row that leads to an answer, as all would lead to the same one.
	// untilMatch stops at the first row that matches, as the later steps would not tell them apart.
	untilAnswer, untilMatch bool
	// completes, if set, is the one variable that the step binds, which is half of the pair that the next step emits.
	completes     *slot
	wholeRelation bool

	*literal
	at      int
	inner   *step // of a negation or an aggregate
	tuples  *store.Set
	accepts orders
	guards  func() *step
}

// slot pairs a column with the variable that it binds, or the term that it must equal.
type slot struct {
	column int
	term
	fixed bool // the term has its value before the step
}

// worker is one thread's state while it runs a task.
type worker struct {
	*Engine
	ctx    context.Context
	in     *instance
	values []graph.ID // of the variables
	key    []graph.ID
	output []graph.ID
	// emitted holds what this task has emitted since its output became large.
	emitted *store.Set
	repeats map[*step]*store.Set
	results map[*step]map[string]result // of aggregates, by the values of their outer variables
	queues  []queue
	warmth  uint32
	group   group
	// effort and collected count the rows read and the tuples aggregated.
	effort, collected int
	_                 [64]byte // keeps workers on separate cache lines
}

// abort is what a worker panics with to end its task.
type abort struct{ error }

// execute runs a task, and appends what it derives to output.
func (w *worker) execute(ctx context.Context, t *task, output []graph.ID) (_ []graph.ID, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.error
		default:
			panic(r)
		}
	}()
	w.ctx, w.in, w.output, w.emitted = ctx, t.in, output, nil
	if cap(w.values) < t.in.variables {
		w.values = make([]graph.ID, t.in.variables+32) // with room to spare, against false sharing
	}
	w.values = w.values[:cap(w.values)]
	if w.key == nil {
		w.key = make([]graph.ID, 0, 32)
	}
	if !t.plan.computes { // one thread runs all such tasks, so what it remembers does not depend on threads
		clear(w.repeats)
	}
	for len(w.queues) < len(t.plan.queues) {
		w.queues = append(w.queues, queue{})
	}
	if t.rows.len() > 0 {
		w.scanRows(t.plan.first, t.rows)
	} else {
		t.plan.first.run(w, t.plan.first)
	}
	for _, s := range t.plan.queues {
		w.drain(s)
	}
	output, w.output = w.output, nil
	return output, nil
}

func (w *worker) value(t term) graph.ID {
	if t.isVariable() {
		return w.values[t.number()]
	}
	return t.id()
}

func (w *worker) appendValues(to []graph.ID, terms []term) []graph.ID {
	for _, t := range terms {
		to = append(to, w.value(t))
	}
	return to
}

// keyOf returns the values of terms, valid until the next call.
func (w *worker) keyOf(terms []term) []graph.ID {
	w.key = w.appendValues(w.key[:0], terms)
	return w.key
}

// spend counts work, and now and then looks whether the run has been cancelled.
func (w *worker) spend(rows int) {
	if w.effort += rows; w.effort > 1<<18 {
		w.poll()
	}
}

func (w *worker) poll() {
	if w.effort = 0; w.ctx.Err() != nil {
		panic(abort{w.ctx.Err()})
	}
}

// match binds a step's variables to a row, and reports whether the row fits.
func (w *worker) match(s *step, row []graph.ID) bool {
	for _, b := range s.binds {
		w.values[b.number()] = row[b.column]
	}
	for _, c := range s.checks {
		if row[c.column] != w.value(c.term) {
			return false
		}
	}
	return !w.anyStale(row)
}

func (w *worker) scan(s *step) bool { return w.scanRows(s, s.rows) }

func (w *worker) scanRows(s *step, rows span) (answered bool) {
	arity, next := s.relation.Arity(), s.next
	for rows.first < rows.end {
		page := s.relation.Span(rows.first, rows.end)
		skip := w.rulesOut(s, rows.first)
		if rows.first += len(page) / arity; skip {
			continue
		}
		w.spend(len(page))
		for at := 0; at < len(page); at += arity {
			if s.sieve != nil {
				at = s.sieve.skip(page, at, arity)
			} else if len(s.checks) > 0 && s.checks[0].fixed {
				at = skipTo(page, at, arity, s.checks[0].column, w.value(s.checks[0].term))
			}
			if at < len(page) && w.match(s, page[at:at+arity]) {
				answered = next.run(w, next) || answered
				if s.untilMatch || answered && s.untilAnswer {
					return answered
				}
			}
		}
	}
	return answered
}

func (w *worker) lookUp(s *step) (answered bool) {
	var numbers []uint32
	if len(s.key) == 1 {
		numbers = s.index.FindID(w.value(s.key[0]))
	} else {
		numbers = s.index.Find(w.keyOf(s.key))
	}
	if len(numbers) == 0 {
		return false
	}
	if s.rows.first > 0 {
		from, _ := slices.BinarySearch(numbers, uint32(s.rows.first))
		if numbers = numbers[from:]; len(numbers) == 0 {
			return false
		}
	}
	w.spend(len(numbers))
	r, next := s.relation.Relation, s.next
	if s.completes != nil && int(numbers[len(numbers)-1]) < s.rows.end && len(w.output) < largeOutput && !w.HasEqualities() {
		w.emitPairs(r, numbers, s.completes, next.key)
		return true
	}
	for _, number := range numbers {
		if int(number) >= s.rows.end {
			break
		}
		if w.match(s, r.Row(int(number))) {
			answered = next.run(w, next) || answered
			if s.untilMatch || answered && s.untilAnswer {
				break
			}
		}
	}
	return answered
}

// emitPairs does the last two steps of the commonest join in one loop: each row gives one half of a pair.
func (w *worker) emitPairs(r *store.Relation, numbers []uint32, from *slot, head []term) {
	output, column := w.output, from.column
	if head[1] == from.term {
		first := w.value(head[0])
		for _, number := range numbers {
			output = append(output, first, r.Row(int(number))[column])
		}
	} else {
		second := w.value(head[1])
		for _, number := range numbers {
			output = append(output, r.Row(int(number))[column], second)
		}
	}
	w.output = output
}

// probe tests a whole tuple. It sees all rows rather than the step's span, which at worst derives a fact early.
func (w *worker) probe(s *step) bool {
	return s.relation.Contains(w.keyOf(s.key)) != (s.kind == negative) && s.next.run(w, s.next)
}

// probeID is [worker.probe] for a unary relation.
func (w *worker) probeID(s *step) bool {
	return s.relation.ContainsID(w.value(s.key[0])) != (s.kind == negative) && s.next.run(w, s.next)
}

func (w *worker) refute(s *step) bool { return !s.inner.run(w, s.inner) && s.next.run(w, s.next) }

func (w *worker) succeed(*step) bool { return true }

// dropRepeats goes on only with values of the live variables that this task has not seen here.
func (w *worker) dropRepeats(s *step) bool {
	seen := w.repeats[s]
	if seen == nil {
		if seen = store.NewSet(len(s.key)); w.repeats == nil {
			w.repeats = map[*step]*store.Set{}
		}
		w.repeats[s] = seen
	} else if seen.Slots() > largeOutput {
		seen.Clear()
	}
	return seen.Add(w.keyOf(s.key)) && s.next.run(w, s.next)
}

// largeOutput is the number of ids from which a task takes care to emit only new facts.
const largeOutput = 1 << 18

func (w *worker) emit(s *step) bool {
	before := len(w.output)
	w.output = w.appendValues(w.output, s.key)
	if before > largeOutput {
		w.sift(before)
	}
	return true
}

// emitID is [worker.emit] for a unary head. Most of what is derived about a class is old, and its set is small.
func (w *worker) emitID(s *step) bool {
	id := w.value(s.key[0])
	return s.relation.ContainsID(id) || len(w.output) > 0 && w.output[len(w.output)-1] == id || w.emit(s)
}

// sift takes back the last tuple if it is not new, so that a task's memory is bounded by what it adds.
func (w *worker) sift(before int) {
	head, tuple := w.in.head.relation, w.output[before:]
	if head.Contains(tuple) {
		w.output = w.output[:before]
		return
	}
	if w.emitted == nil {
		w.emitted = store.NewSet(len(tuple))
	}
	if !w.emitted.Add(tuple) {
		w.output = w.output[:before]
	} else if w.derived+head.weight(before-largeOutput) > w.MaxFacts {
		panic(abort{w.limitError(w.in.rule, "derived facts", w.MaxFacts)})
	}
}
