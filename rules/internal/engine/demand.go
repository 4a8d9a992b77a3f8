package engine

import (
	"math"
	"slices"
	"strings"
)

// demands makes the engine work backward, by magic sets. A rule waits until its head is asked for, in
// full or for given values in some columns. For the latter it runs behind a guard, a relation of the
// values asked for, and feeder rules pass these on to what its body reads:
//
//	path(X, Z) :- wanted_path_bf(X), edge(X, Y), path(Y, Z).
//	wanted_path_bf(Y) :- wanted_path_bf(X), edge(X, Y).
//
// A negation or an aggregate is sound because its rule has a higher level than all that answers it:
// by the time that the rule looks at a binding, what was asked for that binding is complete.
type demands struct {
	backward bool
	// forwardOnly says that the order of some negations is known only while going forward.
	forwardOnly bool
	needs       Needs
	rewritten   []*rule
}

// Needs is what a backward run derives besides the answers.
type Needs struct {
	// EveryDerivation also asks for the premises of facts that have been derived already, for the sake of explanations.
	EveryDerivation bool
	// EveryPremise keeps the ways to derive a fact that are no better than another, since their premises are of interest.
	EveryPremise bool
	// EveryAxiom specialises rules even to axioms that follow from others, as those others may only be assumed.
	EveryAxiom bool
	// ClosedInput says that the input holds all that follows from it without assumptions.
	ClosedInput bool
	// Constraints asks for all cases that break one.
	Constraints bool
}

// wishes is what has been asked of a relation, and the rules that can answer.
type wishes struct {
	definers   []*rule
	transitive bool
	inFull     bool
	partial    []*wish
}

// wish asks for the rows that have given values in some columns.
type wish struct {
	columns []int
	values  *relation
	// feeders wait here while no rule derives the relation.
	feeders []*rule
	// known, for a wish that gives all columns, holds the facts that need not be derived again.
	known *relation
	met   int // the values before this row are known
}

// isMet reports whether a wish, which may be nil, asks for nothing that is not known.
func (w *wish) isMet() bool {
	if w == nil || w.known == nil {
		return false
	}
	for w.met < w.values.Len() && w.known.Contains(w.values.Row(w.met)) {
		w.met++
	}
	return w.met == w.values.Len()
}

// unknown returns the conditions under which values are still worth asking for.
func (w *wish) unknown(values []term) []literal {
	if w.known == nil {
		return nil
	}
	return []literal{unless(atom{w.known, values})}
}

// GoBackward makes the engine derive only what is asked for, if the rules allow it, and reports whether they do.
// It comes after the program is added and before the first run.
func (e *Engine) GoBackward(needs Needs) bool {
	if e.needs.EveryPremise = needs.EveryPremise; e.forwardOnly {
		return false
	}
	e.backward, e.foresee, e.needs = true, true, needs
	if needs.Constraints {
		for _, r := range e.constraints {
			e.want(r.head.relation)
		}
	} else {
		e.unstarted = slices.DeleteFunc(e.unstarted, func(r *rule) bool { return r.source.Head == nil })
	}
	for _, r := range []*relation{e.wantedLists, e.firsts, e.rests} {
		e.want(r)
	}
	if e.Equality {
		e.want(e.sameAs)
	}
	return true
}

// Want asks for all facts of a predicate that an added rule derives.
func (e *Engine) Want(predicate string) { e.want(e.byName[predicate]) }

// offer makes a rule available to those who ask for its head.
func (e *Engine) offer(r *rule) {
	head := r.head.relation
	if _, _, closes := transitivity(r); closes && !head.transitive {
		// The other rules for a transitive relation also answer for its edges.
		head.transitive = true
		for _, other := range head.definers {
			e.offerFor(e.edgesOf(head), other)
		}
	} else if !closes && head.transitive {
		e.offerFor(e.edgesOf(head), r)
	}
	e.offerFor(head, r)
}

func (e *Engine) offerFor(head *relation, r *rule) {
	head.definers = append(head.definers, r)
	if head.inFull {
		e.serve(r, nil)
		return
	}
	for _, w := range head.partial {
		feeders := w.feeders
		w.feeders = nil
		for _, feeder := range feeders {
			e.startRewritten(feeder)
		}
		e.serve(r, w)
	}
}

func (e *Engine) want(r *relation) {
	if r.edgesOf != nil {
		r = r.edgesOf
	}
	if r.inFull {
		return
	}
	r.inFull = true
	for _, definer := range r.definers {
		e.serve(definer, nil)
	}
}

func (e *Engine) startRewritten(r *rule) {
	if r.wish != nil && r.level%levelsPerRank == normalLevel && !r.searches() && len(r.negated()) == 0 {
		if r.level += checkLevel - normalLevel; r.feeder {
			r.level += feedLevel - checkLevel
		}
	}
	e.rewritten = append(e.rewritten, r)
	e.start(r)
}

// searches reports whether a guarded rule reads a large relation other than by testing tuples that its guard gives.
func (r *rule) searches() bool {
	given := make(variableSet, r.variables)
	given.addAll(r.body[0].args)
	return slices.ContainsFunc(r.body, func(l literal) bool {
		return l.kind == positive && !given.coversAll(l.args) && l.relation.Len() > narrowRows
	})
}

// serve starts a rule for a wish, or in full if that is nil.
func (e *Engine) serve(r *rule, w *wish) {
	if r.retired {
		return
	}
	if _, _, closes := transitivity(r); closes && w != nil {
		if e.needs.EveryDerivation { // asking for both halves of every path would take longer than deriving all
			e.want(r.head.relation)
			return
		}
		r = e.byEdges(r, w.columns[0] == 0)
	}
	var guard []literal
	bound := make(variableSet, r.variables)
	if w != nil {
		guard = []literal{holds(atom{w.values, pick(r.head.args, w.columns)})}
		// An aggregate's result is never given, since the aggregate would overwrite it.
		r = r.with(r.head, r.body...)
		for i, t := range guard[0].args {
			if isResult(r.body, t) {
				guard[0].args[i], bound = r.newVariable(), append(bound, false)
			}
		}
		bound.addAll(guard[0].args)
		guard, r.wish = slices.Clip(append(guard, w.unknown(guard[0].args)...)), w
	}
	e.passOn(r, r.level, guard, r.body, bound)
	if len(r.negated()) == 0 {
		e.startRewritten(r.with(r.head, append(guard, r.body...)...))
		return
	}

	// The joins go into a relation of their own, so that the questions for a binding are asked before it is used.
	joins, rest := guard, []literal(nil)
	joined := make(variableSet, r.variables)
	for _, l := range r.body {
		if l.kind == positive {
			joins = append(joins, l)
		}
	}
	for _, l := range joins {
		joined.addAll(l.args)
	}
	for _, l := range r.body {
		if l.isSafeFilter() && joined.canRun(&l) {
			joins = append(joins, l)
		} else if l.kind != positive {
			rest = append(rest, l)
		}
	}
	needed := make(variableSet, r.variables)
	needed.addAll(r.head.args)
	for i := range rest {
		rest[i].eachTerm(needed.add)
	}
	bindings := holds(e.newHelper("bindings", slices.DeleteFunc(joined.terms(), func(t term) bool { return !needed.has(t) })))
	e.startRewritten(r.with(bindings.atom, joins...))
	last := r.with(r.head, append([]literal{bindings}, rest...)...)
	last.wish = nil // its questions must never be skipped
	e.askUnder(last, []literal{bindings}, rest, bound)
	e.startRewritten(last)
}

// isSafeFilter reports whether a literal is a test that cannot fault.
func (l *literal) isSafeFilter() bool {
	return l.kind == builtInTest || l.kind == comparison && l.left.isTerm() && l.right.isTerm()
}

// askUnder asks for what the negations and aggregates of a body will read.
func (e *Engine) askUnder(r *rule, prefix, body []literal, bound variableSet) {
	level := r.level - r.level%levelsPerRank + askLevel
	for _, l := range body {
		switch l.kind {
		case negative:
			e.ask(r, level, prefix, l.atom, bound)
		case aggregate:
			inner := slices.Clone(bound)
			e.askUnder(r, e.passOn(r, level, prefix, l.body, inner), l.body, inner)
		}
	}
}

// narrowRows is the size up to which a relation is worth taking bindings from, without any given to it.
const narrowRows = 1000

// passOn asks for the positive atoms of a body, each with the values that the prefix and the atoms before
// it bind. It adds these variables to bound, and returns the prefix with those atoms. Computed values
// are not passed on, as asking for them might never end.
func (e *Engine) passOn(r *rule, level int, prefix, body []literal, bound variableSet) []literal {
	left := slices.Clone(body)
	for {
		best, fewest := -1, math.Inf(1)
		for i := 0; i < len(left); i++ {
			switch l := &left[i]; {
			case l.isSafeFilter() && l.op != "!=" && bound.canRun(l):
				prefix = append(slices.Clip(prefix), *l)
				left, i = slices.Delete(left, i, i+1), i-1
			case l.kind == positive && len(left) <= maxJoinedList:
				if rows := e.promise(r, l.atom, bound, len(left) > 1); rows < fewest {
					best, fewest = i, rows
				}
			}
		}
		if best < 0 {
			break
		}
		e.ask(r, level, prefix, left[best].atom, bound)
		bound.addAll(left[best].args)
		prefix = append(slices.Clip(prefix), left[best])
		left = slices.Delete(left, best, best+1)
	}
	for _, l := range left {
		if l.kind == positive {
			e.want(l.relation)
		}
	}
	return prefix
}

// promise guesses how many rows an atom will pass on, or returns infinity if its bindings are of no use.
// Stored relations go before derived ones, which then get more of their columns bound. Without rivals, no sample is taken.
func (e *Engine) promise(r *rule, a atom, bound variableSet, hasRivals bool) float64 {
	columns, relation := bound.fixedColumns(a), a.relation
	derived := len(relation.definers) > 0 && !relation.inFull
	var rows float64
	switch {
	case len(columns) == len(a.args), len(columns) > 0 && !hasRivals:
	case len(columns) > 0:
		rows = relation.Fanout(columns)
	case r.source.BuiltIn || relation.Len() > narrowRows || len(relation.definers) > 0 && (relation.recursive || relation.inGraph()):
		return math.Inf(1)
	default:
		return 1e12 + float64(relation.Len())
	}
	if derived && relation.recursive && !relation.inGraph() && rows > 0 {
		return 1e9 + rows
	} else if derived {
		return rows + 0.5
	}
	return rows
}

// ask wishes for the rows of an atom that fit the bindings of a prefix.
func (e *Engine) ask(r *rule, level int, prefix []literal, a atom, bound variableSet) {
	asked, columns := a.relation, bound.fixedColumns(a)
	if len(columns) == 0 || asked.nullary {
		e.want(asked)
	}
	if asked.inFull || asked.edgesOf != nil && asked.edgesOf.inFull {
		return
	}
	at := slices.IndexFunc(asked.partial, func(w *wish) bool { return slices.Equal(w.columns, columns) })
	if at < 0 {
		pattern := slices.Repeat([]byte{'f'}, len(a.args))
		for _, column := range columns {
			pattern[column] = 'b'
		}
		values := e.newRelation(helper, "wanted_"+strings.TrimPrefix(LocalName(e.predicateOf(asked)), "_:")+"_"+string(pattern), len(columns))
		at, asked.partial = len(asked.partial), append(asked.partial, &wish{columns: columns, values: values})
		if len(columns) == len(a.args) {
			asked.partial[at].known = e.knownOf(asked)
		}
		for _, definer := range asked.definers {
			e.serve(definer, asked.partial[at])
		}
	}
	w := asked.partial[at]
	feeder := r.with(atom{w.values, pick(a.args, columns)}, prefix...)
	feeder.level, feeder.feeder, feeder.closes = level, true, false
	if slices.ContainsFunc(prefix, func(l literal) bool { return l.kind == positive && l.equal(feeder.head) }) {
		return
	}
	feeder.body = slices.Concat(prefix, w.unknown(feeder.head.args))
	if len(asked.definers) == 0 {
		w.feeders = append(w.feeders, feeder)
	} else {
		e.startRewritten(feeder)
	}
}

// knownOf returns the facts of a relation whose premises need not be asked for, or nil.
func (e *Engine) knownOf(r *relation) *relation {
	switch {
	case !e.needs.EveryDerivation:
		return r
	case r.inGraph() && !e.needs.EveryAxiom && !e.needs.ClosedInput:
		return nil // questions go down a hierarchy by its edges, and must not stop at a fact that is given
	}
	return e.inputOf(r)
}
