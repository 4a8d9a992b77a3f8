package why

import (
	"context"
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
		if err := s.deepen(ctx); err != nil {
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
	type news struct {
		node *Node
		set  Assumptions
	}
	// Sets are settled smallest first, so one that holds no settled set of its node is minimal.
	queues := make([][]news, size+1)
	root := s.nodes[0]
	covered := func(n *Node, set Assumptions) bool {
		s.effort -= 8 + len(n.label)
		return slices.ContainsFunc(n.label, func(known Assumptions) bool { return known.Within(set) })
	}
	var tooLarge []news
	var combine func(to *Node, premises []*Node, skip *Node, set Assumptions)
	combine = func(to *Node, premises []*Node, skip *Node, set Assumptions) {
		switch {
		case s.effort <= 0 || covered(to, set):
		case len(premises) == 0 && len(set) <= size:
			queues[len(set)] = append(queues[len(set)], news{to, set})
		case len(set) > size:
			if !slices.ContainsFunc(premises, func(n *Node) bool { return len(n.label) == 0 }) {
				tooLarge = append(tooLarge, news{to, set})
			}
		case premises[0] == skip:
			combine(to, premises[1:], skip, set)
		default:
			for _, other := range premises[0].label {
				combine(to, premises[1:], skip, set.union(other))
			}
		}
	}
	number := int32(0)
	for _, n := range s.nodes {
		n.label = nil
		if n.Input || slices.ContainsFunc(n.steps, func(step *Step) bool { return len(step.From) == 0 }) {
			combine(n, nil, nil, nil)
		}
		if n.assumable {
			combine(n, nil, nil, Assumptions{number})
			number++
		}
	}
	for at := range queues {
		for i := 0; i < len(queues[at]) && s.effort > 0; i++ {
			if err := ctx.Err(); err != nil {
				return nil, false, err
			}
			if n, set := queues[at][i].node, queues[at][i].set; !covered(n, set) && !covered(root, set) {
				n.label = append(n.label, set)
				for _, step := range n.uses {
					combine(step.to, step.From, n, set)
				}
			}
		}
	}
	s.Cut = s.Cut || s.effort <= 0
	larger = slices.ContainsFunc(tooLarge, func(t news) bool { return !covered(t.node, t.set) && !covered(root, t.set) })
	return root.label, larger, nil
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
