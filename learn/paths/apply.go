package paths

import (
	"errors"
	"slices"
	"sort"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Applier gathers the evidence for the candidates of one query at a time, for one goroutine.
type Applier struct {
	model       *Model
	walker      *walker
	known       marks
	evidence    []Evidence // by entity
	predicted   []graph.ID
	isPredicted marks
	kept        []graph.ID
}

// NewApplier returns an applier that has no evidence yet.
func (m *Model) NewApplier() *Applier {
	return &Applier{model: m, walker: newWalker(m.Network), known: newMarks(m.entities), isPredicted: newMarks(m.entities)}
}

// firing is a rule that predicts some candidates. It is one of path and constant.
type firing struct {
	path     *PathRule
	constant *ConstantRule
	weight   float32
}

var errForeignQuery = errors.New("a query names an entity or a relation that the rules' graph lacks")

// Apply replaces the evidence by that for a query, whose answer it ignores.
func (a *Applier) Apply(q eval.Query) error {
	if a.evidence == nil {
		a.evidence = make([]Evidence, a.model.entities)
	}
	for _, entity := range a.predicted {
		a.evidence[entity] = Evidence{}
	}
	a.predicted = a.predicted[:0]
	a.isPredicted.reset()
	return a.fire(q, a.record)
}

// Evidence returns what speaks for a candidate of the last query that was applied.
func (a *Applier) Evidence(candidate graph.ID) *Evidence {
	return &a.evidence[a.model.same.Entity(candidate)]
}

// fire calls visit with the candidates of each rule that predicts any.
func (a *Applier) fire(q eval.Query, visit func(firing, []graph.ID)) error {
	m := a.model
	if int64(q.Anchor) >= int64(m.entities) || int64(q.Relation) >= int64(m.steps/2) || q.Side > graph.HeadSide {
		return errForeignQuery
	}
	anchor, question := m.same.Entity(q.Anchor), StepOf(q.Relation, q.Side)
	p := m.prepared(question)
	a.known.set(m.Follow(anchor, question))
	a.walker.walk(p.paths, anchor, func(number int32, ends []graph.ID) {
		r := &m.Rules.Paths[number]
		visit(firing{path: r, weight: r.weight(q.Side, a.known.count(ends), len(ends))}, ends)
	})
	a.fireForAnchor(p.constants, anchor, q.Side, visit)

	first := sort.Search(len(p.byAnswer), func(i int) bool { return p.byAnswer[i].Answer >= anchor })
	for _, r := range p.byAnswer[first:] {
		if r.Answer != anchor {
			break
		}
		if r.Step != NoStep { // which would predict all candidates alike
			visit(firing{constant: r, weight: r.weight(q.Side)}, a.subjects(r))
		}
	}
	return nil
}

// fireForAnchor fires those of a question's rules whose body holds for an entity.
func (a *Applier) fireForAnchor(rules []ConstantRule, anchor graph.ID, side graph.Side, visit func(firing, []graph.ID)) {
	// Bodies are asked for in the rules' order.
	fireBody := func(step Step, end, excluded graph.ID) {
		body := (&ConstantRule{Step: step, End: end}).body()
		rules = rules[sort.Search(len(rules), func(i int) bool { return rules[i].body() >= body }):]
		for ; len(rules) > 0 && rules[0].body() == body; rules = rules[1:] {
			if r := &rules[0]; r.Answer != anchor && r.Answer != excluded {
				a.kept = append(a.kept[:0], r.Answer)
				visit(firing{constant: r, weight: r.weight(side)}, a.kept)
			}
		}
	}
	m := a.model
	for fan, last := m.fans(anchor); fan < last; fan++ {
		ends, excluded := m.ends(fan), AnyEntity
		for _, end := range ends {
			fireBody(m.fanSteps[fan], end, AnyEntity)
		}
		if len(ends) == 1 {
			excluded = ends[0]
		}
		fireBody(m.fanSteps[fan], AnyEntity, excluded)
	}
	fireBody(NoStep, AnyEntity, AnyEntity)
}

// subjects returns the entities for which a rule's body holds.
func (a *Applier) subjects(r *ConstantRule) []graph.ID {
	m := a.model
	if r.End != AnyEntity {
		a.kept = append(a.kept[:0], m.Follow(r.End, r.Step.Reverse())...)
		return slices.DeleteFunc(a.kept, func(e graph.ID) bool { return e == r.Answer })
	}
	excluded := &a.walker.seen
	excluded.reset()
	excluded.add(r.Answer)
	for _, entity := range m.Follow(r.Answer, r.Step.Reverse()) {
		if len(m.Follow(entity, r.Step)) == 1 {
			excluded.add(entity)
		}
	}
	a.kept = append(a.kept[:0], m.holders[r.Step]...)
	return slices.DeleteFunc(a.kept, excluded.has)
}

// Predicted returns the representatives that have any evidence. The caller must not change them.
func (a *Applier) Predicted() []graph.ID { return a.predicted }
