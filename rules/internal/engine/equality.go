package engine

import (
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// equality gives owl:sameAs its meaning by rewriting. Each group of equal terms has one representative,
// and its other members are stale. A row with a stale term stays where it is, since row numbers must
// not change, but joins skip it, and a copy with representatives is appended like any new fact.
type equality struct {
	sameAs *relation
	// representatives is a union-find forest, and nextEqual links each group in a ring.
	// Both are empty until the first merge, and terms beyond their end are alone.
	representatives, nextEqual []graph.ID
	newlyStale                 []graph.ID
	rewrites                   int
	// definitions are the specialised rules, and mentioned are the constants in them.
	definitions   []*rule
	mentioned     map[graph.ID]bool
	equalityRules map[string]*syntax.Rule
}

// Representative returns the term that stands for all that are the same as id.
func (q *equality) Representative(id graph.ID) graph.ID {
	for q.isStale(id) {
		id = q.representatives[id]
	}
	return id
}

func (q *equality) toRepresentative(t term) term {
	if t.isConstant() {
		return term(q.Representative(t.id()))
	}
	return t
}

func (q *equality) isStale(id graph.ID) bool {
	return int(id) < len(q.representatives) && q.representatives[id] != id
}

func (q *equality) anyStale(row []graph.ID) bool {
	return len(q.representatives) > 0 && slices.ContainsFunc(row, q.isStale)
}

// next returns the next term in the ring of those that are the same as id.
func (q *equality) next(id graph.ID) graph.ID {
	if int(id) < len(q.nextEqual) {
		return q.nextEqual[id]
	}
	return id
}

// HasEqualities reports whether any two terms have been merged.
func (q *equality) HasEqualities() bool { return len(q.representatives) > 0 }

// find is [equality.Representative] for the one goroutine that may shorten the paths.
func (q *equality) find(id graph.ID) graph.ID {
	root := q.Representative(id)
	for id != root {
		id, q.representatives[id] = q.representatives[id], root
	}
	return root
}

// merge makes two resources the same. Literals are the same only by value.
func (e *Engine) merge(a, b graph.ID) {
	kept, dropped := e.find(a), e.find(b)
	if kept == dropped || e.Terms.Kind(a) == graph.Literal || e.Terms.Kind(b) == graph.Literal {
		return
	}
	for id := graph.ID(len(e.representatives)); id <= max(kept, dropped); id++ {
		e.representatives, e.nextEqual = append(e.representatives, id), append(e.nextEqual, id)
	}
	if e.precedence(dropped) < e.precedence(kept) {
		kept, dropped = dropped, kept
	}
	e.representatives[dropped] = kept
	e.nextEqual[kept], e.nextEqual[dropped] = e.nextEqual[dropped], e.nextEqual[kept]
	e.newlyStale = append(e.newlyStale, dropped)
}

// precedence is lowest for the best representative: a term with a meaning to the engine, another of
// the standard vocabulary, a name, a blank node; and of each sort the one that was read first.
func (e *Engine) precedence(id graph.ID) int64 {
	sort := int64(2)
	switch {
	case id == e.rdfType || id == e.sameAs.selector || id == e.firsts.selector || id == e.rests.selector || id == e.rdfNil:
		sort = 0
	case IsVocabulary(e.Terms.Text(id)):
		sort = 1
	case e.Terms.Kind(id) == graph.Blank:
		sort = 3
	}
	return sort<<32 | int64(id)
}

// IsVocabulary reports whether a name belongs to RDF, RDFS, OWL or XML Schema.
func IsVocabulary(name string) bool {
	return strings.HasPrefix(name, rdf.RDF) || strings.HasPrefix(name, rdf.RDFS) ||
		strings.HasPrefix(name, rdf.OWL) || strings.HasPrefix(name, rdf.XSD)
}

// rewrite brings facts and rules up to date with the latest merges.
func (e *Engine) rewrite() {
	stale := e.newlyStale
	e.newlyStale = nil
	e.rewrites++
	e.checkSeals(stale)
	for _, r := range e.relations {
		if r.inGraph() && e.isStale(r.selector) {
			for row := range r.Rows(r.moved, r.Len()) {
				t := e.triple(r, row)
				target, current := e.place(graph.Triple{Head: e.find(t.Head), Relation: e.find(t.Relation), Tail: e.find(t.Tail)})
				e.insert(target, current...)
			}
			r.moved = r.Len()
		} else if r.Len() > 0 {
			e.rewriteRows(r, stale)
		}
	}
	if slices.ContainsFunc(stale, func(id graph.ID) bool { return e.mentioned[id] }) {
		for _, r := range e.definitions {
			isStale := false
			e.eachConstant(r, func(id graph.ID) { isStale = isStale || e.isStale(id) })
			if isStale && !r.retired {
				again := *r
				r.retired = true
				e.specialise(&again)
			}
		}
	}
}

// rewriteRows scans a relation for stale terms. Once merges prove to come in many small steps, it indexes instead.
func (e *Engine) rewriteRows(r *relation, stale []graph.ID) {
	current := make([]graph.ID, r.Arity())
	rewrite := func(row []graph.ID) {
		for i, id := range row {
			current[i] = e.find(id)
		}
		e.insert(r, current...)
	}
	if e.rewrites <= 16 || r.Len() < 16*len(stale) {
		for row := range r.Rows(0, r.Len()) {
			if e.anyStale(row) {
				rewrite(row)
			}
		}
		return
	}
	for column := range current {
		index := r.Index([]int{column})
		index.Update()
		for i := range stale {
			for _, number := range index.Find(stale[i : i+1]) {
				rewrite(r.Row(int(number)))
			}
		}
	}
}

// checkSeals fails if a merge changes what a negation or an aggregate has already read.
func (e *Engine) checkSeals(stale []graph.ID) {
	if len(e.sealed) == 0 {
		return
	}
	merged := map[graph.ID]bool{}
	for _, id := range stale {
		merged[id], merged[e.find(id)] = true, true
	}
	for _, r := range e.sealed {
		changed := r.inGraph() && merged[r.selector]
		for row := range r.Rows(0, r.Len()) {
			changed = changed || slices.ContainsFunc(row, func(id graph.ID) bool { return merged[id] })
		}
		if changed {
			e.fail(e.unstratified(r.sealedBy, r))
		}
	}
}

// watch remembers a specialised rule, to replace it if one of its constants goes stale.
func (e *Engine) watch(r *rule) {
	if !e.Equality {
		return
	}
	if e.mentioned == nil {
		e.mentioned = map[graph.ID]bool{}
	}
	e.definitions = append(e.definitions, r)
	e.eachConstant(r, func(id graph.ID) { e.mentioned[id] = true })
}

func (e *Engine) eachConstant(r *rule, visit func(graph.ID)) {
	walk(append([]literal{holds(r.head)}, r.body...), true, func(l *literal, _ bool) {
		if l.relation != nil && l.relation.inGraph() {
			visit(l.relation.selector)
		}
		l.eachTerm(func(t term) {
			if t.isConstant() {
				visit(t.id())
			}
		})
	})
}

// linkToOldest rewrites a rule that equates any two terms with something in common, such as the values of
// a functional property. Equating each with the oldest has the same effect, without the square.
func (e *Engine) linkToOldest(r *rule) []*rule {
	if !e.Equality || r.head.relation != e.sameAs {
		return nil
	}
	a, b := r.head.args[0], r.head.args[1]
	if !a.isVariable() || !b.isVariable() || a == b {
		return nil
	}
	var withA, withB, common []literal
	for _, l := range r.body {
		switch hasA, hasB := slices.Contains(l.args, a), slices.Contains(l.args, b); {
		case l.kind != positive || hasA && hasB:
			return nil
		case hasA:
			withA = append(withA, l)
		case hasB:
			withB = append(withB, l)
		default:
			common = append(common, l)
		}
	}
	if !slices.EqualFunc(e.substitute(withA, replacing(a, b)), withB, func(x, y literal) bool { return x.equal(y.atom) }) {
		return nil
	}
	inCommon := make(variableSet, r.variables)
	for _, l := range withA {
		inCommon.addAll(l.args)
	}
	inCommon[a.number()] = false
	keys := inCommon.terms()
	link := func(group atom) *rule {
		oldest := literal{kind: oldestMatch, atom: atom{group.relation, replacing(a, b).terms(group.args)}, outer: keys}
		return r.with(r.head, holds(group), oldest, literal{kind: builtInTest, op: "distinct", atom: atom{args: []term{a, b}}})
	}
	if len(common) == 0 && len(withA) == 1 && len(withA[0].args) == len(keys)+1 {
		return []*rule{link(withA[0].atom)}
	}
	group := e.newHelper("group", append(slices.Clip(keys), a))
	return []*rule{r.with(group, append(common, withA...)...), link(group)}
}
