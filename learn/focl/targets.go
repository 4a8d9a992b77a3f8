package focl

import (
	"math"
	"slices"
)

// plan says what becomes of one target in the learned program.
type plan struct {
	outcome
	given bool // it stays as facts

	last    outcome // of its last search
	offered int     // how many relations that search could use
	cutOff  bool    // it was a glance that ran out of steps
	spent   int64   // on all its searches
}

// learnAll defines the targets so that none depends on itself through another.
func (l *learner) learnAll() error {
	for _, target := range l.task.targets() {
		l.plans[target.name] = &plan{offered: -1}
	}
	usable, pending, err := l.defineFromBackground()
	if err != nil {
		return err
	}
	return l.defineFromEachOther(usable, pending)
}

// effort is how hard one search tries.
type effort uint8

const (
	// full is the whole method.
	full effort = iota
	// glance is the same, but soon cut off: other targets may yet be defined, and make this one easy.
	glance
	// optional makes few passes and wants no partial result: the target can stay as facts.
	optional
)

// defineFromBackground defines what it can from the background and the targets so defined, the easy
// ones first. It returns all of those, and the targets that have only a partial definition.
func (l *learner) defineFromBackground() (usable, pending []*relation, err error) {
	usable, pending = l.task.background(), l.task.targets()
	for {
		next := -1
		for _, effort := range []effort{glance, full} {
			if next >= 0 || effort == glance && len(pending) < 2 {
				continue
			}
			next = slices.IndexFunc(pending, func(target *relation) bool {
				p := l.plans[target.name]
				p.outcome, err = l.attempt(target, usable, effort)
				return err != nil || p.exact() && (p.compact || effort == full)
			})
		}
		if next < 0 || err != nil {
			return usable, pending, err
		}
		target := pending[next]
		if pending = slices.Concat(pending[next+1:], pending[:next]); len(pending) > 0 && !target.classifies {
			if target, err = l.asDefined(target); err != nil {
				return nil, nil, err
			}
			usable = append(usable, target)
		}
	}
}

// plainCost is the most that a definition of one or two short clauses costs.
const plainCost = 7

// defineFromEachOther lets each pending target use those that do not depend on it. Plain
// definitions go first, so that no contrived one takes away what they need. A target that is left
// stays as facts if another needs it, and otherwise keeps its partial definition.
func (l *learner) defineFromEachOther(usable, pending []*relation) error {
	for _, target := range pending {
		l.plans[target.name].given = true
	}
	for _, limit := range []float64{plainCost, math.Inf(1)} {
		for _, target := range pending {
			p := l.plans[target.name]
			if !p.given {
				continue
			}
			others := slices.DeleteFunc(slices.Clone(pending), func(r *relation) bool { return r.classifies || l.dependsOn(r.name, target.name) })
			o, err := l.attempt(target, slices.Concat(usable, others), optional)
			if err != nil {
				return err
			}
			if o.exact() && o.cost() <= limit {
				p.outcome, p.given = o, false
			}
		}
	}
	unneeded := slices.DeleteFunc(slices.Clone(pending), func(target *relation) bool {
		return slices.ContainsFunc(pending, func(r *relation) bool { return r != target && l.dependsOn(r.name, target.name) })
	})
	for _, target := range unneeded {
		l.plans[target.name].given = false
	}
	return nil
}

// attempt searches for a definition, unless the last search had the same relations to use and
// would have found the same.
func (l *learner) attempt(target *relation, usable []*relation, e effort) (_ outcome, err error) {
	p := l.plans[target.name]
	if p.offered == len(usable) && (!p.cutOff || e == glance) {
		return p.last, nil
	}
	s := l.newSearch(target, usable)
	s.spent = p.spent
	if e == glance {
		s.deadline = min(s.deadline, s.spent+l.options.Budget/glanceShare)
	}
	p.last, err = s.define(e)
	p.offered, p.spent, p.cutOff = len(usable), s.spent, e == glance && s.stopped()
	return p.last, err
}

// asDefined returns a defined target as other clauses will see it. Where its negatives are listed,
// its definition can derive more than its examples.
func (l *learner) asDefined(target *relation) (*relation, error) {
	if target.negatives == nil {
		return target, nil
	}
	derived, err := l.derive(target, l.plans[target.name].definition)
	defined := *target
	defined.setTuples(derived)
	return &defined, err
}

// dependsOn reports whether one target is the other, or is defined through it.
func (l *learner) dependsOn(name, other string) bool {
	reached := []string{name}
	for i := 0; i < len(reached); i++ {
		p := l.plans[reached[i]]
		if p == nil || p.given {
			continue
		}
		for _, c := range p.definition {
			for _, literal := range c.body {
				if r := literal.relation; r != nil && r.target && !slices.Contains(reached, r.name) {
					reached = append(reached, r.name)
				}
			}
		}
	}
	return slices.Contains(reached, other)
}
