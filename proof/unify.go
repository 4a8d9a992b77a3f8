package proof

import "slices"

// maxWork bounds the comparisons of terms for one step, since matching clauses is NP-hard.
// A step that needs more is reported as unchecked.
const maxWork = 5_000_000

// sided is a term of the left (0) or right (1) parent, whose variables are distinct from the other's.
type sided struct {
	term Term
	side uint32
}

func (s sided) slot() uint32 { return uint32(s.term)<<1 | s.side }

// instance is a literal of a parent, to be read under the bindings in force.
type instance struct {
	sided
	negated bool
}

func instances(clause Clause, side uint32) []instance {
	list := make([]instance, len(clause))
	for i, l := range clause {
		list[i] = instance{sided{l.Atom(), side}, l.Negated()}
	}
	return list
}

// unifier searches, with backtracking, for a most general unifier that explains a step.
// It never builds the terms that the unifier gives, which can be exponentially large.
type unifier struct {
	terms    *Terms
	bindings []binding // by slot
	trail    []uint32  // the slots that are bound
	renaming []renamed
	work     int
}

type binding struct {
	to    sided
	bound bool
}

// renamed pairs a free variable of the parents with one of the stated clause.
type renamed struct {
	from sided
	to   Term
}

func (u *unifier) start() {
	if u.bindings == nil {
		u.bindings = make([]binding, 2*u.terms.Len())
	}
	u.work = 0
}

func (u *unifier) gaveUp() bool { return u.work > maxWork }

// spend counts a unit of work, and reports whether the search may go on.
func (u *unifier) spend() bool {
	u.work++
	return !u.gaveUp()
}

// isVariant reports whether two clauses are equal as sets, but for the names of variables.
func (u *unifier) isVariant(a, b Clause) bool {
	u.start()
	return u.matches(instances(a, 0), b.distinct(), false)
}

// findPivot returns the literal of left on which resolution gives the stated clause. As in
// Robinson's rule, further literals of either parent may be unified with the pivot and go with it.
func (u *unifier) findPivot(left, right, stated Clause) (Literal, bool) {
	u.start()
	stated = stated.distinct()
	all := append(instances(left, 0), instances(right, 1)...)
	for i, a := range all[:len(left)] {
		for j := len(left); j < len(all) && u.spend(); j++ {
			if b := all[j]; a.negated != b.negated && u.unifyAtoms(a, b, func() bool {
				u.work += len(all)
				return u.absorb(a, slices.Concat(all[:i], all[i+1:j], all[j+1:]), 0, stated)
			}) {
				return left[i], true
			}
		}
	}
	return 0, false
}

// absorb tries every way to remove more of rest[from:] along with the pivot.
func (u *unifier) absorb(pivot instance, rest []instance, from int, stated Clause) bool {
	if u.matches(rest, stated, false) {
		return true
	}
	for k := from; k < len(rest) && u.spend(); k++ {
		sameSign, sameParent := rest[k].negated == pivot.negated, rest[k].side == pivot.side
		if sameSign == sameParent && u.unifyAtoms(pivot, rest[k], func() bool {
			u.work += len(rest)
			return u.absorb(pivot, slices.Concat(rest[:k], rest[k+1:]), k, stated)
		}) {
			return true
		}
	}
	return false
}

// isFactor reports whether unifying some literals of parent, perhaps none, gives the stated clause.
func (u *unifier) isFactor(parent, stated Clause) bool {
	u.start()
	return u.merge(instances(parent, 0), 1, stated.distinct())
}

// merge tries every way to unify literals from the given one on with earlier ones.
func (u *unifier) merge(literals []instance, from int, stated Clause) bool {
	if u.matches(literals, stated, false) {
		return true
	}
	for j := from; j < len(literals) && len(literals) > len(stated); j++ {
		for i := 0; i < j && u.spend(); i++ {
			if literals[i].negated == literals[j].negated && u.unifyAtoms(literals[i], literals[j], func() bool {
				u.work += len(literals)
				return u.merge(slices.Concat(literals[:j], literals[j+1:]), j, stated)
			}) {
				return true
			}
		}
	}
	return false
}

// replacesInOrder reports whether the stated list is the goal with its selected literal replaced,
// in place, by the body of the rule, whose head is its one positive literal.
func (u *unifier) replacesInOrder(goal Clause, selected int, rule, stated Clause) bool {
	u.start()
	head := slices.IndexFunc(rule, func(l Literal) bool { return !l.Negated() })
	g, r := instances(goal, 0), instances(rule, 1)
	return u.unifyAtoms(g[selected], r[head], func() bool {
		return u.matches(slices.Concat(g[:selected], r[:head], r[head+1:], g[selected+1:]), stated, true)
	})
}

// unifyAtoms calls then under each unifier of two atoms, until it returns true. It leaves the
// bindings as it found them.
func (u *unifier) unifyAtoms(a, b instance, then func() bool) bool {
	x, y := &u.terms.entries[a.term], &u.terms.entries[b.term]
	if x.head != y.head {
		return false
	}
	mark := len(u.trail)
	found := u.unify(a.sided, b.sided) && then()
	u.undo(mark)
	if !found && x.equation && y.equation {
		found = u.unify(sided{x.args[0], a.side}, sided{y.args[1], b.side}) &&
			u.unify(sided{x.args[1], a.side}, sided{y.args[0], b.side}) && then()
		u.undo(mark)
	}
	return found
}

func (u *unifier) undo(mark int) {
	for _, slot := range u.trail[mark:] {
		u.bindings[slot].bound = false
	}
	u.trail = u.trail[:mark]
}

// walk follows bindings until it reaches a free variable or a term that is no variable.
func (u *unifier) walk(s sided) (sided, *termEntry) {
	for u.bindings[s.slot()].bound {
		s = u.bindings[s.slot()].to
		u.work++
	}
	return s, &u.terms.entries[s.term]
}

func (u *unifier) unify(a, b sided) bool {
	a, x := u.walk(a)
	b, y := u.walk(b)
	switch {
	case !u.spend():
		return false
	case a == b || x.ground && y.ground:
		return a.term == b.term
	case x.kind == variable:
		return u.bind(a, b)
	case y.kind == variable:
		return u.bind(b, a)
	case x.head != y.head || len(x.args) != len(y.args):
		return false
	}
	for i := range x.args {
		if !u.unify(sided{x.args[i], a.side}, sided{y.args[i], b.side}) {
			return false
		}
	}
	return true
}

func (u *unifier) bind(v, to sided) bool {
	if u.occurs(v, to) {
		return false
	}
	u.bindings[v.slot()] = binding{to, true}
	u.trail = append(u.trail, v.slot())
	return true
}

func (u *unifier) occurs(v, in sided) bool {
	in, entry := u.walk(in)
	if in == v || !u.spend() {
		return true
	}
	return !entry.ground && slices.ContainsFunc(entry.args, func(arg Term) bool { return u.occurs(v, sided{arg, in.side}) })
}

// matches reports whether one renaming of variables turns the derived literals into the stated ones.
// Several derived literals may become one. If ordered, each must come where it first appears.
func (u *unifier) matches(derived []instance, stated Clause, ordered bool) bool {
	u.renaming = u.renaming[:0]
	u.work += len(stated)
	hits := make([]int, len(stated))
	var place func(next, covered int) bool
	place = func(next, covered int) bool {
		if len(derived)-next < len(stated)-covered {
			return false
		}
		if next == len(derived) {
			return true
		}
		reach := len(stated)
		if ordered {
			reach = min(reach, covered+1)
		}
		for k := reach - 1; k >= 0 && u.spend(); k-- {
			if derived[next].negated == stated[k].Negated() && u.renameAtom(derived[next].sided, stated[k].Atom(), func() bool {
				hits[k]++
				defer func() { hits[k]-- }()
				return place(next+1, covered+count(hits[k] == 1))
			}) {
				return true
			}
		}
		return false
	}
	return place(0, 0)
}

// renameAtom is to renamings what unifyAtoms is to unifiers.
func (u *unifier) renameAtom(from sided, to Term, then func() bool) bool {
	x, y := &u.terms.entries[from.term], &u.terms.entries[to]
	mark := len(u.renaming)
	found := u.rename(from, to) && then()
	u.renaming = u.renaming[:mark]
	if !found && x.equation && y.equation {
		found = u.rename(sided{x.args[0], from.side}, y.args[1]) && u.rename(sided{x.args[1], from.side}, y.args[0]) && then()
		u.renaming = u.renaming[:mark]
	}
	return found
}

// rename extends the one-to-one renaming so that it turns from into to.
func (u *unifier) rename(from sided, to Term) bool {
	from, x := u.walk(from)
	y := &u.terms.entries[to]
	switch {
	case !u.spend() || x.kind != y.kind:
		return false
	case x.ground:
		return from.term == to
	case x.kind == variable:
		u.work += len(u.renaming)
		for _, r := range u.renaming {
			if r.from == from || r.to == to {
				return r == renamed{from, to}
			}
		}
		u.renaming = append(u.renaming, renamed{from, to})
		return true
	case x.head != y.head || len(x.args) != len(y.args):
		return false
	}
	for i := range x.args {
		if !u.rename(sided{x.args[i], from.side}, y.args[i]) {
			return false
		}
	}
	return true
}
