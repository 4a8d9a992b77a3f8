package focl

import (
	"encoding/binary"
	"math"
	"slices"
)

// term is a variable, numbered from 0 with the head's arguments first, or a constant.
type term int32

// anything is an argument that matches every value, as in a negated literal.
const anything term = math.MinInt32

func constantTerm(c constant) term { return ^term(c) }
func (t term) isVariable() bool    { return t >= 0 }
func (t term) isConstant() bool    { return t < 0 && t != anything }
func (t term) constant() constant  { return constant(^t) }

type operator uint8

const (
	holds operator = iota // the arguments are a tuple of the relation
	fails                 // they are not
	equal
	unequal
	less // a number and a constant that is none fail either comparison
	atMost
)

// literal is one condition of a clause.
type literal struct {
	operator operator
	relation *relation
	args     []term
	trusted  bool // it comes from the domain theory
}

// body is a clause whose head is a target with a distinct variable at each argument. Constants and
// repeated variables in a head are equalities here, until the clause is written out.
type body []literal

func (b body) without(i int) body { return slices.Concat(b[:i], b[i+1:]) }

// calls reports whether any literal looks the relation up.
func (b body) calls(r *relation) bool {
	return slices.ContainsFunc(b, func(l literal) bool { return l.relation == r })
}

func (b body) mentions(t term) bool {
	return slices.ContainsFunc(b, func(l literal) bool { return slices.Contains(l.args, t) })
}

// variables returns one more than the highest variable.
func (b body) variables(head *relation) int {
	n := head.arity()
	for _, l := range b {
		for _, arg := range l.args {
			n = max(n, int(arg)+1)
		}
	}
	return n
}

// domains returns the type of each variable: that of the argument that first binds it.
func (b body) domains(head *relation) []*domain {
	domains := make([]*domain, b.variables(head))
	copy(domains, head.domains)
	for _, l := range b {
		for p, arg := range l.args {
			if l.operator == holds && arg.isVariable() && domains[arg] == nil {
				domains[arg] = l.relation.domains[p]
			}
		}
	}
	return domains
}

// boundArgs returns the arguments that have a value once the given variables do.
func (l literal) boundArgs(bound []bool) (set positions) {
	for p, arg := range l.args {
		if arg.isConstant() || arg.isVariable() && bound[arg] {
			set = set.with(p)
		}
	}
	return set
}

// isTest reports whether the literal would bind nothing new.
func (l literal) isTest(bound []bool) bool {
	return !slices.ContainsFunc(l.args, func(arg term) bool { return arg.isVariable() && !bound[arg] })
}

func (l literal) bind(bound []bool) {
	for _, arg := range l.args {
		if arg.isVariable() {
			bound[arg] = true
		}
	}
}

// headBound returns, for each variable, whether it is bound when the clause is called.
func (b body) headBound(head *relation) []bool {
	bound := make([]bool, b.variables(head))
	for v := range head.arity() {
		bound[v] = true
	}
	return bound
}

// arranged returns the body in an order that respects the modes, with each test as early as it
// can go and the variables numbered as they appear. It fails if a literal lacks an input.
func (b body) arranged(head *relation) (body, bool) {
	bound, rest := b.headBound(head), slices.Clone(b)
	var ordered body
	for len(rest) > 0 {
		next := slices.IndexFunc(rest, func(l literal) bool {
			return l.relation != head && l.isTest(bound) && (l.relation == nil || l.trusted || l.relation.callable(l.boundArgs(bound)))
		})
		if next < 0 {
			next = slices.IndexFunc(rest, func(l literal) bool {
				return l.operator == holds && (l.trusted || l.relation.callable(l.boundArgs(bound)))
			})
		}
		if next < 0 {
			return nil, false
		}
		rest[next].bind(bound)
		ordered = append(ordered, rest[next])
		rest = slices.Delete(rest, next, next+1)
	}
	numbers, count := make([]term, len(bound)), term(head.arity())
	return ordered.mapTerms(func(t term) term {
		if int(t) < head.arity() {
			return t
		}
		if numbers[t] == 0 {
			numbers[t] = count
			count++
		}
		return numbers[t]
	}), true
}

// mapTerms returns a copy with every argument replaced, from left to right.
func (b body) mapTerms(replace func(term) term) body {
	mapped := slices.Clone(b)
	for i, l := range b {
		mapped[i].args = make([]term, len(l.args))
		for p, arg := range l.args {
			mapped[i].args[p] = replace(arg)
		}
	}
	return mapped
}

// unified returns the head's arguments and the body once each equality has been replaced by
// substitution. With keepHead, those that would change the head stay.
func (b body) unified(target *relation, keepHead bool) ([]term, body) {
	head := make([]term, target.arity())
	for v := range head {
		head[v] = term(v)
	}
	for {
		i := slices.IndexFunc(b, func(l literal) bool {
			return l.operator == equal && slices.Max(l.args).isVariable() && (!keepHead || int(slices.Max(l.args)) >= len(head))
		})
		if i < 0 {
			return head, b
		}
		from, to := slices.Max(b[i].args), slices.Min(b[i].args)
		replace := func(t term) term {
			if t == from {
				return to
			}
			return t
		}
		for p, arg := range head {
			head[p] = replace(arg)
		}
		b = b.without(i).mapTerms(replace)
	}
}

// key is the same for bodies that are written alike.
func (b body) key() string {
	var key []byte
	for _, l := range b {
		key = append(key, byte(l.operator))
		if l.trusted {
			key[len(key)-1] |= 0x80
		}
		if l.relation != nil {
			key = append(append(key, l.relation.name...), 0)
		}
		for _, arg := range l.args {
			key = binary.AppendVarint(key, int64(arg))
		}
	}
	return string(key)
}
