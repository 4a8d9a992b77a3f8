package engine

import "slices"

// Some rules of OWL only restate the schema: that a domain's superclass is a domain too, say. A deep hierarchy
// has the square of its depth in such axioms, and rules specialised to them would derive nothing that the
// rules for the original axioms and the hierarchy do not.

// skipRestated sends what the restating rules derive through a relation of its own, whose rows no built-in rule
// is specialised to. Only a row that was not known gets there, so no axiom is taken for a restatement of itself.
func (e *Engine) skipRestated(rules []*rule) []*rule {
	restated := map[*relation]*relation{}
	for i, r := range rules {
		if !r.source.Restates {
			continue
		}
		axioms := r.head.relation
		if restated[axioms] == nil {
			restated[axioms] = e.newRelation(helper, "restated_"+LocalName(e.predicateOf(axioms)), axioms.Arity())
			rules = append(rules, r.with(r.head, holds(atom{restated[axioms], r.head.args})))
		}
		rules[i] = r.with(atom{restated[axioms], r.head.args}, append(slices.Clip(r.body), unless(r.head))...)
	}
	for i, r := range rules {
		for _, l := range r.body {
			if skipped := restated[l.relation]; skipped != nil && r.source.BuiltIn && r.head.isOpen() {
				rules[i] = r.with(r.head, append(slices.Clip(r.body), unless(atom{skipped, l.args}))...)
			}
		}
	}
	return rules
}
