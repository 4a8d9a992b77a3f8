package engine

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"sync/atomic"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// A round joins the unseen rows of some instances. Its tasks run in waves: threads share the tasks of
// a wave while no relation changes, and then the results are added in the tasks' order. Nothing that
// decides a task or a wave depends on the threads, so neither does the order of rows.
const (
	taskCost     = 1 << 15 // aimed at, in rows scanned
	waveTasks    = 64
	waveOutput   = 1 << 24 // ids, after which a wave ends early
	parallelCost = 1 << 15 // of a wave, below which waking a thread takes longer than the work
	// maxVariants is the number of atoms with unseen rows above which a rule simply joins everything again.
	maxVariants = 16
)

// task is a plan, and the rows for its first step if that is a scan.
type task struct {
	in   *instance
	plan *plan
	rows span
	err  error
}

// scratch is memory that rounds reuse.
type scratch struct {
	tasks     []task
	spans     []span
	behind    []*store.Index
	buffers   [waveTasks][]graph.ID
	additions []addition
}

func (e *Engine) round(ctx context.Context, instances []*instance) error {
	e.tasks, e.behind = e.tasks[:0], e.behind[:0]
	for _, in := range instances {
		if !in.origin.retired && !in.wish.isMet() {
			e.addTasks(in)
		}
	}
	rows := 0
	for _, index := range e.behind {
		rows += index.Behind()
	}
	store.Parallel(e.threadsFor(float64(rows*indexCost)), len(e.behind), func(_, i int) { e.behind[i].Update() })
	for tasks := e.tasks; len(tasks) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		done, err := e.wave(ctx, tasks)
		if err != nil {
			return err
		}
		if err := e.addResults(tasks[:done]); err != nil {
			return err
		}
		e.expectMore(tasks[:done], tasks[done:])
		tasks = tasks[done:]
	}
	for _, w := range e.workers {
		w.results = nil
		clear(w.repeats)
	}
	return nil
}

// expectMore makes room for the rest of a plan's tasks, after a wave of them in which nearly all was new.
func (e *Engine) expectMore(done, rest []task) {
	if len(e.additions) != 1 || len(rest) == 0 || done[0].plan != rest[0].plan {
		return
	}
	more := slices.IndexFunc(rest, func(t task) bool { return t.plan != rest[0].plan })
	if more < 0 {
		more = len(rest)
	}
	a := &e.additions[0]
	if added := a.to.Len() - a.before; 100*added*a.to.Arity() >= 99*a.ids {
		a.to.Expect(added*more/len(done), e.Threads)
	}
}

func (e *Engine) threadsFor(cost float64) int {
	if cost < parallelCost {
		return 1
	}
	return e.Threads
}

// addTasks plans the semi-naive variants of a rule: each joins the unseen rows of one atom with the
// seen rows of those before it and all rows of those after it.
func (e *Engine) addTasks(in *instance) {
	e.spans = append(e.spans[:0], make([]span, len(in.body))...)
	variants := 0
	for _, at := range in.atoms {
		rows := in.body[at].relation.Len()
		if rows == 0 {
			return
		}
		if e.spans[at].end = rows; rows > in.seen[at] {
			variants++
		}
	}
	if in.runs == 0 {
		e.seal(in.rule)
		in.plans = make([]*plan, max(1, len(in.atoms)))
	}
	if in.runs == 0 || variants > maxVariants {
		e.addVariant(in, 0)
		variants = 0
	}
	for i, at := range in.atoms {
		if variants > 0 && e.spans[at].end > in.seen[at] {
			e.spans[at].first = in.seen[at]
			e.addVariant(in, i)
			e.spans[at] = span{0, in.seen[at]}
		}
	}
	for _, at := range in.atoms {
		in.seen[at] = in.body[at].relation.Len()
	}
	in.runs++
}

func (e *Engine) addVariant(in *instance, variant int) {
	sizes := uint64(bits.Len(uint(in.runs)))
	for _, s := range e.spans {
		sizes = sizes*61 + uint64(bits.Len(uint(s.len()))+1)/2
	}
	p := in.plans[variant]
	if p == nil || p.sizes != sizes {
		p = (&planner{Engine: e, in: in, body: in.body, spans: e.spans}).plan()
		p.sizes, in.plans[variant] = sizes, p
	}
	for _, s := range p.reads {
		if s.rows = (span{0, s.relation.Len()}); !s.wholeRelation {
			s.rows = e.spans[s.at]
		}
		if s.index != nil && s.index.Claim() {
			e.behind = append(e.behind, s.index)
		}
	}
	first := p.first
	if first.sieve != nil {
		first.sieve.update()
	}
	if len(p.reads) == 0 || p.reads[0] != first || first.index != nil || first.untilMatch || first.untilAnswer {
		e.tasks = append(e.tasks, task{in: in, plan: p})
		return
	}
	size := max(1, int(taskCost/max(skipCost, p.costPerRow)), first.rows.len()>>12)
	for from := first.rows.first; from < first.rows.end; from += size {
		e.tasks = append(e.tasks, task{in: in, plan: p, rows: span{from, min(from+size, first.rows.end)}})
	}
}

// wave runs some tasks from the front into the buffers, and returns how many.
func (e *Engine) wave(ctx context.Context, tasks []task) (int, error) {
	computes, cost := tasks[0].plan.computes, 0.0
	for i := range tasks {
		if i == waveTasks || tasks[i].plan.computes != computes {
			tasks = tasks[:i]
			break
		}
		cost += tasks[i].plan.costPerRow * float64(tasks[i].rows.len())
	}
	if computes {
		cost = 0
	}
	var output atomic.Int64
	store.ParallelWhile(e.threadsFor(cost), len(tasks), func(thread, i int) bool {
		e.buffers[i], tasks[i].err = e.workers[thread].execute(ctx, &tasks[i], e.buffers[i][:0])
		return output.Add(int64(len(e.buffers[i]))) <= waveOutput && tasks[i].err == nil
	})
	// Other threads may have run on past the task at which one alone would have stopped. Their work is dropped.
	total := 0
	for i := range tasks {
		if total += len(e.buffers[i]); total > waveOutput || tasks[i].err != nil {
			return i + 1, tasks[i].err
		}
	}
	return len(tasks), nil
}

// addition is what a wave has derived for one relation.
type addition struct {
	to *relation
	// closing holds the batches of a rule that makes the relation transitive.
	closing, batches [][]graph.ID
	ids, before      int
	closed           int // the length of the relation with the closing batches
	shared           bool
}

func (a *addition) add(threads int) {
	a.to.AddAll(a.closing, threads)
	a.closed = a.to.Len()
	a.to.AddAll(a.batches, threads)
}

func (e *Engine) addResults(tasks []task) error {
	additions, ids, largest := e.additions[:0], 0, 0
	for i, t := range tasks {
		batch, head := e.buffers[i], t.in.head.relation
		if len(batch) == 0 {
			continue
		}
		at := slices.IndexFunc(additions, func(a addition) bool { return a.to == head })
		if at < 0 {
			at, additions = len(additions), slices.Grow(additions, 1)[:len(additions)+1]
			a := &additions[at]
			*a = addition{to: head, before: head.Len(), closing: a.closing[:0], batches: a.batches[:0]}
		}
		if a := &additions[at]; t.in.closes {
			a.closing = append(a.closing, batch)
		} else {
			a.batches = append(a.batches, batch)
		}
		additions[at].ids += len(batch)
		if ids += len(batch); len(batch) > len(e.buffers[largest]) {
			largest = i
		}
	}
	e.additions = additions

	// Threads share the relations that get most of a wave's tuples, and take one each of the others.
	for i := range additions {
		a := &additions[i]
		if a.to.edges != nil {
			e.takeEdges(a.to)
		}
		if a.shared = 2*a.ids > ids && a.to.Writers(a.ids/a.to.Arity(), e.Threads) > 1; a.shared {
			a.add(e.Threads)
		}
	}
	store.Parallel(e.threadsFor(float64(ids)), len(additions), func(_, i int) {
		if !additions[i].shared {
			additions[i].add(1)
		}
	})
	for i := range additions {
		a := &additions[i]
		a.to.edgesTaken = a.closed
		e.derived += a.to.weight((a.to.Len() - a.before) * a.to.Arity())
		e.touch(a.to)
	}

	if e.derived > e.MaxFacts {
		return e.limitError(tasks[largest].in.rule, "derived facts", e.MaxFacts)
	}
	if e.Progress != nil && e.derived >= e.reported+1<<16 {
		e.reported = e.derived
		e.Progress(e.derived)
	}
	return nil
}

// weight returns what so many ids of a relation count for under MaxFacts: a fact counts once for every three columns.
func (r *relation) weight(ids int) int { return ids / r.Arity() * ((r.Arity() + 2) / 3) }

// ErrLimit is wrapped by the error of a run that has outgrown its limit.
var ErrLimit = errors.New("stopped at the limit")

func (e *Engine) limitError(r *rule, what string, limit int) error {
	return r.source.Errorf("%w of %d %s while this rule was growing; if it does end, raise --max-facts from %d",
		ErrLimit, limit, what, e.MaxFacts)
}
