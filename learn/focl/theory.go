package focl

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/kge/internal/suggest"
	"example.com/kge/rules/syntax"
)

// AddTheory adds what is believed before any example is seen, mistakes and all.
//
// Rules for a target are where its clauses start: they are unfolded down to the background, and
// pruned or extended to fit the examples. Any other predicate that the rules define competes with
// the background relations as a literal.
func (t *Task) AddTheory(ctx context.Context, theory []syntax.Rule) error {
	var targets []string
	for _, r := range t.targets() {
		targets = append(targets, r.name)
	}
	byHead := map[string][]syntax.Rule{}
	arities := map[string]int{}
	for _, r := range t.relations {
		arities[r.name] = r.arity()
	}
	for _, rule := range theory {
		if rule.Head == nil {
			return rule.Errorf("a domain theory holds no constraints")
		}
		name := rule.Head.Predicate
		if _, known := arities[name]; !known {
			arities[name] = len(rule.Head.Args)
		}
		byHead[name] = append(byHead[name], rule)
	}
	if err := t.checkAtoms(theory, arities); err != nil {
		return err
	}

	// A predicate that rests on a target has no tuples until the target is learned. It can be
	// unfolded, but not looked up.
	onTarget := dependents(targets, theory)
	u := unfolder{task: t, unfoldable: map[string][]syntax.Rule{}, unknown: map[string]*relation{}}
	var helpers []syntax.Rule
	for _, rule := range theory {
		name := rule.Head.Predicate
		if t.relation(name) == nil && onTarget[name] {
			u.unknown[name] = &relation{name: name}
		} else if !slices.Contains(targets, name) {
			if onTarget[name] {
				return rule.Errorf("%s is background, so it cannot rest on a target", syntax.Name(name))
			}
			helpers = append(helpers, rule)
		}
	}
	isRule := func(r syntax.Rule) bool { return len(r.Body) > 0 }
	through := slices.DeleteFunc(slices.Clone(theory), func(r syntax.Rule) bool { return !isRule(r) || slices.Contains(targets, r.Head.Predicate) })
	for name, own := range byHead {
		if t.relation(name) == nil && slices.ContainsFunc(own, isRule) && !reach(own, through)[name] {
			u.unfoldable[name] = own
		}
	}
	if err := t.addHelpers(ctx, helpers); err != nil {
		return err
	}
	for _, target := range t.targets() {
		for _, rule := range byHead[target.name] {
			bodies, err := u.unfold(target, rule)
			if err != nil {
				return err
			}
			target.theory = append(target.theory, bodies...)
		}
		t.allowThresholds(target)
	}
	return nil
}

// allowThresholds lets clauses compare the numbers of each type that the theory compares, so that
// a wrong threshold can be repaired.
func (t *Task) allowThresholds(target *relation) {
	value := func(c constant) float64 { return t.numbers[c] }
	byValue := func(a, b constant) int { return cmp.Compare(value(a), value(b)) }
	for _, b := range target.theory {
		for v, d := range b.domains(target) {
			compares := func(l literal) bool {
				return (l.operator == less || l.operator == atMost) && slices.Contains(l.args, term(v))
			}
			if !d.numeric && slices.ContainsFunc(b, compares) && (d.ordering != declared || slices.IsSortedFunc(d.members, byValue)) {
				d.numeric, d.ordering = true, declared
				d.sortBy(value)
			}
		}
	}
}

// checkAtoms requires that each predicate is known and has one arity.
func (t *Task) checkAtoms(theory []syntax.Rule, arities map[string]int) error {
	for _, rule := range theory {
		for atom := range syntax.Atoms(append([]syntax.Literal{*rule.Head}, rule.Body...)) {
			name := syntax.Name(atom.Predicate)
			switch arity, known := arities[atom.Predicate]; {
			case !known:
				return rule.Errorf("%s is neither in the task nor defined here%s", name, suggest.Hint(atom.Predicate, maps.Keys(arities)))
			case arity != len(atom.Args):
				return rule.Errorf("%s has %d arguments here, but %d elsewhere", name, len(atom.Args), arity)
			case arity > MaxArity:
				return rule.Errorf("a relation has at most %d arguments", MaxArity)
			}
		}
	}
	return nil
}

// addHelpers runs rules over the background, and makes relations of what they derive.
func (t *Task) addHelpers(ctx context.Context, helpers []syntax.Rule) error {
	t.helpers = append(t.helpers, helpers...)
	m, err := t.materialize(ctx, t.helpers, t.statedBackground(), 0)
	if err != nil {
		return err
	}
	done := map[string]bool{}
	for _, rule := range t.helpers {
		name, arity := rule.Head.Predicate, len(rule.Head.Args)
		if done[name] {
			continue
		}
		done[name] = true
		r := t.relation(name)
		if r != nil {
			r.setTuples(m.tuples(name, arity))
			continue
		}
		r = newRelation(name, make([]*domain, arity))
		r.byRules = true
		r.setTuples(m.tuples(name, arity))
		t.relations = append(t.relations, r)
		for p := range r.domains {
			r.domains[p] = t.typeOf(r, p)
		}
	}
	return nil
}
