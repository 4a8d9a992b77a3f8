package engine

import (
	"slices"
)

// instance is a running rule.
type instance struct {
	*rule
	// atoms lists the positive literals of the body. At their places, seen counts the rows that
	// have been joined with all that the others have seen.
	atoms []int
	seen  []int
	// plans holds a plan for the unseen rows of each atom.
	plans []*plan
	runs  int

	awake, waiting bool
	// computes says that the rule may intern numbers, which one thread must do alone.
	computes bool
}

// schedule knows which instances have rows to look at.
type schedule struct {
	unstarted []*rule
	awake     [][]*instance // by level
	lowest    int           // no lower level has any
	running   []*instance
	deferred  []*instance
	sealed    []*relation
	changed   []*relation
	instances int
	shapes    map[shape]bool
	failure   error
}

// fail makes the run end with an error.
func (s *schedule) fail(err error) {
	if s.failure == nil {
		s.failure = err
	}
}

// touch notes that a relation has new rows.
func (s *schedule) touch(r *relation) {
	if !r.changed {
		r.changed = true
		s.changed = append(s.changed, r)
	}
}

func (s *schedule) wake(in *instance) {
	if in.awake || in.waiting {
		return
	}
	for len(s.awake) <= in.level {
		s.awake = append(s.awake, nil)
	}
	in.awake, s.lowest = true, min(s.lowest, in.level)
	s.awake[in.level] = append(s.awake[in.level], in)
}

// define takes in a rule whose atoms are all closed.
func (e *Engine) define(r *rule) {
	if key, ok := shapeOf(r); ok {
		if e.shapes[key] {
			return
		}
		e.shapes[key] = true
	}
	r = r.with(r.head, r.body...)
	r.origin = r
	e.watch(r)
	if e.foresee {
		e.list(r.head.relation)
	}
	if e.backward {
		e.offer(r)
	} else {
		e.start(r)
	}
}

// shape identifies a rule that copies columns from one relation to another, whatever its variables are called.
// The schema gives many of these more than once.
type shape struct {
	from, to *relation
	columns  [2]int
}

func shapeOf(r *rule) (s shape, ok bool) {
	if len(r.body) != 1 || r.body[0].kind != positive || !r.source.BuiltIn || len(r.head.args) > 2 {
		return s, false
	}
	args := r.body[0].args
	if len(args) > 2 || slices.ContainsFunc(slices.Concat(args, r.head.args), term.isConstant) || len(args) == 2 && args[0] == args[1] {
		return s, false
	}
	s.from, s.to = r.body[0].relation, r.head.relation
	for i, t := range r.head.args {
		s.columns[i] = slices.Index(args, t)
	}
	return s, true
}

// ruleCost is what a running rule counts for under MaxFacts, as it takes about as much memory as so many facts.
const ruleCost = 40

// start makes a rule run.
func (e *Engine) start(r *rule) {
	if r.renames {
		r.head.relation.sameRows = r.body[0].relation
		return
	}
	if rules := e.linkToOldest(r); rules != nil {
		for _, r := range rules {
			e.start(r)
		}
		return
	}
	if e.instances++; e.instances > e.MaxFacts/ruleCost+1<<16 {
		e.fail(e.limitError(r, "rules specialised to the schema", e.instances-1))
	}
	if _, _, closes := transitivity(r); closes {
		r = e.byEdges(r, true)
	}
	in := &instance{rule: r, waiting: r.deferred}
	for i, l := range in.body {
		if l.kind == positive {
			in.atoms = append(in.atoms, i)
			l.relation.readers = append(l.relation.readers, in)
		}
	}
	walk(in.body, true, func(l *literal, _ bool) {
		in.computes = in.computes || l.kind == aggregate || l.kind == assignment && !l.right.isTerm()
	})
	in.seen = make([]int, len(in.body))
	if in.waiting {
		e.deferred = append(e.deferred, in)
	}
	e.wake(in)
}

// settle acts on all new rows: it merges equal terms, reads lists, specialises rules, and wakes the readers.
func (e *Engine) settle() error {
	for i := 0; e.failure == nil; i++ {
		// No rule is specialised to a term that is about to go stale.
		for e.Equality && e.sameAs.settled < e.sameAs.Len() {
			if e.announce(e.sameAs); len(e.newlyStale) > 0 {
				e.rewrite()
			}
		}
		if i == len(e.changed) {
			if e.retryLists(); i == len(e.changed) {
				break
			}
		}
		e.changed[i].changed = false
		e.announce(e.changed[i])
	}
	e.changed = e.changed[:0]
	return e.failure
}

func (e *Engine) announce(r *relation) {
	first := r.settled
	if r.settled = r.Len(); first == r.settled {
		return
	}
	if r.sealedBy != nil && r.sealedBy.deferred {
		e.fail(e.unstratified(r.sealedBy, r))
	}
	e.list(r)
	if r.edges != nil {
		e.takeEdges(r)
	}
	for i := first; r.onRow != nil && i < r.settled && e.failure == nil; i++ {
		r.onRow(r.Row(i))
	}
	for _, in := range r.readers {
		e.wake(in)
	}
}

// nextRound returns the instances of the lowest level that has work.
func (e *Engine) nextRound() ([]*instance, error) {
	for {
		for e.lowest < len(e.awake) && len(e.awake[e.lowest]) == 0 {
			e.lowest++
		}
		if len(e.deferred) == 0 {
			break
		}
		level := slices.MinFunc(e.deferred, func(a, b *instance) int { return a.level - b.level }).level
		if e.lowest < len(e.awake) && e.lowest <= level {
			break
		}
		if err := e.release(level); err != nil {
			return nil, err
		}
	}
	if e.lowest == len(e.awake) {
		return nil, nil
	}
	e.running, e.awake[e.lowest] = e.awake[e.lowest], e.running[:0]
	for _, in := range e.running {
		in.awake = false
	}
	return e.running, nil
}
