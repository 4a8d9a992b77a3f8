package focl

import "slices"

// cell is the set of ways in which an argument of a recursive call compared with the head's.
// With more than one member, the comparison is unknown.
type cell uint8

const (
	smaller cell = 1 << iota
	same
	larger
	unknown = smaller | same | larger
)

func (c cell) known() bool  { return c&(c-1) == 0 }
func (c cell) strict() bool { return c == smaller || c == larger }

// call is a recursive literal's row: a cell an argument.
type call []cell

// compareColumns compares a call's argument with the head's in every row. A value outside the
// type makes the call fail at once, so its row does not count.
func compareColumns(d *domain, arg, head []constant) (c cell) {
	d = d.forCalls()
	for i, value := range arg {
		switch a, h := d.rankOf(value), d.rankOf(head[i]); {
		case a == 0:
		case a == h:
			c |= same
		case d.ordering == unordered:
			return unknown
		case a < h:
			c |= smaller
		default:
			c |= larger
		}
		if !c.known() {
			return unknown
		}
	}
	return c
}

// descent is one step of a lexicographic order: an argument, and the way that it moves.
type descent struct {
	argument  int
	direction cell
}

// lexicographicOrder finds an order in which every call descends. It takes an argument that no
// call moves against one direction, sets aside the calls that move it, and repeats. Taking an
// argument never rules another out, so it finds an order whenever there is one.
func lexicographicOrder(calls []call) (order []descent, ok bool) {
	calls = slices.Clone(calls)
	for len(calls) > 0 {
		step, found := nextDescent(calls)
		if !found {
			return nil, false
		}
		order = append(order, step)
		calls = slices.DeleteFunc(calls, func(c call) bool { return c[step.argument] == step.direction })
	}
	return order, true
}

func nextDescent(calls []call) (descent, bool) {
	for _, direction := range []cell{smaller, larger} {
		for argument := range calls[0] {
			var all cell
			for _, c := range calls {
				if !c[argument].known() {
					all = unknown
				}
				all |= c[argument]
			}
			if all&^same == direction {
				return descent{argument, direction}, true
			}
		}
	}
	return descent{}, false
}

func ascends(order []descent) bool {
	return slices.ContainsFunc(order, func(d descent) bool { return d.direction == larger })
}

// terminates reports whether the calls, with those of the clauses accepted so far, have an order
// that the current strategy allows.
func (s *search) terminates(calls []call) bool {
	if len(calls) == 0 || s.options.unconstrained {
		return true
	}
	order, ok := lexicographicOrder(append(s.accepted.calls(), calls...))
	return ok && (s.strategy.ascending || !ascends(order))
}

// provenCalls returns the rows of a body's recursive literals. The search fills such rows from a
// sample of the positives; these hold for every binding of the head to constants of its types.
func (s *search) provenCalls(b body) []call {
	var calls []call
	bound := b.headBound(s.target)
	for i, l := range b {
		if l.relation == s.target {
			row := make(call, len(l.args))
			for p, arg := range l.args {
				switch {
				case arg == term(p):
					row[p] = same
				case arg.isVariable() && !bound[arg]:
					row[p] = unknown
				default:
					row[p] = s.provenCell(b[:i], arg, term(p), len(bound))
				}
			}
			calls = append(calls, row)
		}
		l.bind(bound)
	}
	return calls
}

// stillDescends repeats the proof of a definition's order with the tuples that it derives. A call
// may take an argument from an earlier call, which can return more than the examples.
func (s *search) stillDescends(d definition, derived table) bool {
	nested := slices.DeleteFunc(slices.Clone(d), func(c *clause) bool { return len(c.calls) < 2 })
	if len(nested) == 0 {
		return true
	}
	defer s.target.setTuples(s.target.tuples)
	s.target.setTuples(derived)
	order, _ := lexicographicOrder(d.calls())
	for _, c := range nested {
		for _, row := range s.provenCalls(c.body) {
			first := slices.IndexFunc(order, func(step descent) bool { return row[step.argument] != same })
			if first < 0 || row[order[first].argument]&^order[first].direction != 0 {
				return false
			}
		}
	}
	return true
}

// provenCell compares an argument with a head variable after some literals. What holds after the
// few literals that bind the argument holds after all, and takes far fewer rows to show.
func (s *search) provenCell(before body, arg, head term, variables int) cell {
	c := unknown
	for _, literals := range []body{before.binding(arg, s.target), before} {
		for limit := 256; ; limit *= 16 {
			b := s.join(startEmpty(variables), s.typed(literals, literals.headVariables(s.target, arg, head)...), int(max(arg, head))+1, min(limit, s.rowLimit))
			if c = compareColumns(s.target.domains[head], b.column(arg), b.column(head)); c == unknown {
				break
			}
			if b.weight == 1 {
				return c
			}
			if limit >= s.rowLimit {
				return unknown
			}
		}
	}
	return c
}

// binding returns the literals that give a term its value.
func (b body) binding(t term, head *relation) body {
	var needed body
	wanted := []term{t}
	for i, l := range slices.Backward(b) {
		bindsFirst := func(arg term) bool {
			return int(arg) >= head.arity() && slices.Contains(wanted, arg) && !b[:i].mentions(arg)
		}
		if slices.ContainsFunc(l.args, bindsFirst) {
			needed, wanted = append(needed, l), append(wanted, l.args...)
		}
	}
	return needed
}

// headVariables returns the head's variables that the body mentions or that are among the others.
func (b body) headVariables(head *relation, others ...term) []term {
	for _, l := range b {
		others = append(others, l.args...)
	}
	return slices.DeleteFunc(others, func(t term) bool { return t < 0 || int(t) >= head.arity() })
}

// guarded returns the bodies that add one inequality to b. A call such as gcd(A - B, B) descends
// in every example that needs it, but not when B is 0; no negative shows that, only the order.
func (s *search) guarded(b body) []body {
	var bodies []body
	domains := b.domains(s.target)
	for v, d := range domains {
		var others []term
		for _, c := range d.nameable[:min(len(d.nameable), maxConstantArgs)] {
			others = append(others, constantTerm(c))
		}
		for w := range v {
			if d.compatible(domains[w]) {
				others = append(others, term(w))
			}
		}
		for _, other := range others {
			if guarded, ok := append(slices.Clip(b), literal{operator: unequal, args: []term{term(v), other}}).arranged(s.target); ok {
				bodies = append(bodies, guarded)
			}
		}
	}
	return bodies
}
