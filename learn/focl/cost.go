package focl

import "slices"

// Costs are in units of about one literal. Of two definitions that fit, the cheaper is chosen.
const (
	clauseCost    = 1.0
	callCost      = 0.125 // on top, for looking up a target rather than the background
	wildcardCost  = 1.0   // "there is none" often holds only because the constants end
	inventionCost = 1.5   // and so does "there is one"
	ascendingCost = 0.5   // a call that climbs ends only because its type does
	trustedShare  = 0.1   // of the usual cost, for what the domain theory says
)

func (l literal) cost() float64 {
	constants := 0
	for _, arg := range l.args {
		if arg.isConstant() {
			constants++
		}
	}
	cost := literalCost(l.operator, len(l.args), constants)
	if l.relation != nil && l.relation.target {
		cost += callCost
	}
	if slices.Contains(l.args, anything) {
		cost += wildcardCost
	}
	if l.trusted {
		return cost * trustedShare
	}
	return cost
}

func literalCost(op operator, arity, constants int) float64 {
	switch op {
	case holds:
		return 0.9 + 0.05*float64(min(arity, 4)) + 0.2*float64(constants)
	case fails:
		return 0.7 + literalCost(holds, arity, constants)
	case equal:
		return 0.3 + 0.05*float64(constants)
	case unequal:
		return 1.2
	}
	return 1.3 + 0.3*float64(constants)
}

// inventions counts the literals that run an operation with too few of its inputs.
func (b body) inventions(head *relation) (n int) {
	bound := b.headBound(head)
	for _, l := range b {
		if l.relation != nil && !l.trusted && l.relation.invents(l.boundArgs(bound)) {
			n++
		}
		l.bind(bound)
	}
	return n
}

func (b body) cost() float64 {
	cost := clauseCost
	if b.trusted() {
		cost *= trustedShare
	}
	for _, l := range b {
		cost += l.cost()
	}
	return cost
}

// trusted reports whether the whole body comes from the domain theory.
func (b body) trusted() bool {
	return len(b) > 0 && !slices.ContainsFunc(b, func(l literal) bool { return !l.trusted })
}
