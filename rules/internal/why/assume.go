package why

import (
	"context"
	"encoding/binary"
	"slices"

	"example.com/kge/rules/internal/engine"
)

// Assumptions is a set of numbers of assumable facts, in ascending order.
type Assumptions []int32

// Within reports whether all of a is in b.
func (a Assumptions) Within(b Assumptions) bool {
	for _, x := range b {
		if len(a) > 0 && a[0] == x {
			a = a[1:]
		}
	}
	return len(a) == 0
}

func (a Assumptions) union(b Assumptions) Assumptions {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// Supports is what the derivations of a fact can rest on.
type Supports struct {
	*search
	// Facts are the assumable facts that some derivation uses.
	Facts []engine.Fact
	// Cut says that the budget ran out, so that some derivations or sets are missing.
	Cut    bool
	effort int
}

// NewSupports finds all derivations of a fact, in a closure in which everything has been assumed.
// A way that assumes says so by its rule.
func NewSupports(ctx context.Context, e *engine.Engine, f engine.Fact, assumes func(engine.Way) bool, budget int) (*Supports, error) {
	s := &Supports{search: newSearch(e, f, budget), effort: 20 * budget}
	for len(s.frontier) > 0 && s.budget > 0 {
		if err := s.deepen(ctx, func() bool { return false }); err != nil {
			return nil, err
		}
	}
	s.Cut = s.budget <= 0
	for _, n := range s.nodes {
		n.assumable = slices.ContainsFunc(n.steps, func(step *Step) bool { return assumes(step.Way) })
		n.steps = slices.DeleteFunc(n.steps, func(step *Step) bool { return assumes(step.Way) })
		n.uses = slices.DeleteFunc(n.uses, func(step *Step) bool { return assumes(step.Way) })
		if n.assumable {
			s.Facts = append(s.Facts, n.Fact)
		}
	}
	return s, nil
}

// Minimal returns the minimal sets, of at most the given size, from which the fact follows.
// It also reports whether a larger set was passed over, which may have been minimal too.
func (s *Supports) Minimal(ctx context.Context, size int) (sets []Assumptions, larger bool, err error) {
	l := labelling{Supports: s, queues: make([][]support, size+1), settled: map[supportKey]bool{}}
	number := int32(0)
	for _, n := range s.nodes {
		n.label = nil
		if n.Input || slices.ContainsFunc(n.steps, func(step *Step) bool { return len(step.From) == 0 }) {
			l.queues[0] = append(l.queues[0], support{n, nil})
		}
		if n.assumable {
			l.queues[1] = append(l.queues[1], support{n, Assumptions{number}})
			number++
		}
	}
	for at := range l.queues {
		for i := 0; i < len(l.queues[at]) && s.effort > 0; i++ {
			if err := ctx.Err(); err != nil {
				return nil, false, err
			}
			if next := l.queues[at][i]; l.isNeeded(next) {
				next.node.label, l.settled[keyOf(next.node, next.set, -1)] = append(next.node.label, next.set), true
				for _, step := range next.node.uses {
					l.combine(support{step.to, next.set}, step.From)
				}
			}
		}
	}
	s.Cut = s.Cut || s.effort <= 0
	return s.nodes[0].label, slices.ContainsFunc(l.outgrown, l.isNeeded), nil
}

// labelling gives each node its minimal sets. It settles the smallest first, so a set that holds
// no settled set of its node is minimal.
type labelling struct {
	*Supports
	queues   [][]support // by size
	settled  map[supportKey]bool
	outgrown []support // that would need more than the largest size
}

// support says that a node follows from a set.
type support struct {
	node *Node
	set  Assumptions
}

type supportKey struct {
	node *Node
	set  string
}

// keyOf returns the key of those members of a set whose bits are set in part.
func keyOf(n *Node, set Assumptions, part int) supportKey {
	packed := make([]byte, 0, 32)
	for i, number := range set {
		if part>>i&1 != 0 {
			packed = binary.LittleEndian.AppendUint32(packed, uint32(number))
		}
	}
	return supportKey{n, string(packed)}
}

// follows reports whether a node is known to follow from a set. It reads the node's sets, or looks up the subsets if those are fewer.
func (l *labelling) follows(n *Node, set Assumptions) bool {
	if subsets := 1 << min(len(set), 30); 4*subsets < len(n.label) {
		l.effort -= 4 * subsets
		for part := range subsets {
			if l.settled[keyOf(n, set, part)] {
				return true
			}
		}
		return false
	}
	l.effort -= 4 + len(n.label)
	return slices.ContainsFunc(n.label, func(known Assumptions) bool { return known.Within(set) })
}

func (l *labelling) isNeeded(s support) bool {
	return !l.follows(s.node, s.set) && !l.follows(l.nodes[0], s.set)
}

// combine extends a set in every way that makes the premises follow.
func (l *labelling) combine(s support, premises []*Node) {
	size := len(l.queues) - 1
	for len(premises) > 0 && l.follows(premises[0], s.set) {
		premises = premises[1:]
	}
	switch {
	case l.effort <= 0 || l.follows(s.node, s.set) || slices.ContainsFunc(premises, func(n *Node) bool { return len(n.label) == 0 }):
	case len(premises) == 0 && len(s.set) <= size:
		l.queues[len(s.set)] = append(l.queues[len(s.set)], s)
	case len(s.set) >= size:
		l.outgrown = append(l.outgrown, s)
	default:
		for _, other := range premises[0].label {
			l.combine(support{s.node, s.set.union(other)}, premises[1:])
		}
	}
}

// Subsets returns up to limit sets of a size, out of so many facts, that hold none of the known sets.
func Subsets(facts, size int, known []Assumptions, limit int) []Assumptions {
	var sets []Assumptions
	var extend func(set Assumptions, from int)
	extend = func(set Assumptions, from int) {
		if slices.ContainsFunc(known, func(k Assumptions) bool { return k.Within(set) }) {
			return
		}
		if len(set) == size {
			sets = append(sets, slices.Clone(set))
			return
		}
		for next := from; next <= facts-(size-len(set)) && len(sets) < limit; next++ {
			extend(append(set, int32(next)), next+1)
		}
	}
	extend(make(Assumptions, 0, size), 0)
	return sets
}
