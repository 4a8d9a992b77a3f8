// Package why searches the derivations of a fact: for a shallowest one, and for the assumptions that they rest on.
package why

import (
	"context"
	"errors"
	"math"

	"example.com/kge/rules/internal/engine"
)

// ErrTooLarge says that a search ran out of its budget before it found a derivation.
var ErrTooLarge = errors.New("too many derivations to search")

// Node is a fact, with the ways to derive it that the search has found.
type Node struct {
	engine.Fact
	Input bool
	// Best is the last step of a shallowest derivation, and Depth is its number of levels. Input facts have neither.
	Best  *Step
	Depth int

	steps, uses []*Step
	assumable   bool
	label       []Assumptions
}

// Step is a way to derive a node from others.
type Step struct {
	engine.Way
	From    []*Node
	to      *Node
	missing int
}

const unknown = math.MaxInt

// search grows the graph of derivations backward from a root, a level at a time.
type search struct {
	engine   *engine.Engine
	byFact   map[engine.Fact]*Node
	nodes    []*Node // the root first
	frontier []*Node
	budget   int // premises that may still be added
	pruning  *engine.Pruning
}

func newSearch(e *engine.Engine, root engine.Fact, budget int) *search {
	s := &search{engine: e, byFact: map[engine.Fact]*Node{}, budget: budget}
	s.node(root)
	return s
}

func (s *search) node(f engine.Fact) *Node {
	n := s.byFact[f]
	if n == nil {
		n = &Node{Fact: f, Input: s.engine.IsInput(f)}
		s.byFact[f], s.nodes = n, append(s.nodes, n)
		if !n.Input {
			s.frontier = append(s.frontier, n)
		}
	}
	return n
}

// deepen finds the steps of the frontier, unless it has enough before. Helpers are no level of their own,
// so it goes on through them.
func (s *search) deepen(ctx context.Context, enough func() bool) error {
	level := s.frontier
	var next []*Node
	for i := 0; i < len(level) && s.budget > 0 && !enough(); i++ {
		s.frontier = nil
		for way := range s.engine.Ways(ctx, level[i].Fact, s.pruning) {
			step := &Step{Way: way, to: level[i]}
			for _, f := range way.Premises {
				premise := s.node(f)
				step.From, premise.uses = append(step.From, premise), append(premise.uses, step)
			}
			step.Premises, level[i].steps = nil, append(level[i].steps, step)
			if s.budget -= 1 + len(step.From); s.budget <= 0 || enough() {
				break
			}
		}
		for _, n := range s.frontier {
			if n.IsHelper() {
				level = append(level, n)
			} else {
				next = append(next, n)
			}
		}
	}
	s.frontier = next
	return ctx.Err()
}

// measure gives each node its least depth in the graph so far, by Knuth's generalisation of Dijkstra's algorithm.
func (s *search) measure() {
	var queues [2][]*Node // of the nodes whose depth is the current one, and the next
	depth := 0
	offer := func(step *Step) {
		n, cost := step.to, 1
		if n.IsHelper() {
			cost = 0
		}
		if depth+cost < n.Depth {
			n.Depth, n.Best, queues[cost] = depth+cost, step, append(queues[cost], n)
		}
	}
	for _, n := range s.nodes {
		if n.Depth, n.Best = unknown, nil; n.Input {
			n.Depth, queues[0] = 0, append(queues[0], n)
		}
		for _, step := range n.steps {
			if step.missing = len(step.From); step.missing == 0 {
				offer(step)
			}
		}
	}
	for ; len(queues[0])+len(queues[1]) > 0; depth, queues = depth+1, [2][]*Node{queues[1]} {
		for i := 0; i < len(queues[0]); i++ {
			for _, step := range queues[0][i].uses {
				if step.missing--; step.missing == 0 {
					offer(step)
				}
			}
		}
	}
}

// Shallowest returns a fact that holds, with a derivation of the least depth. If the budget runs out
// first, it returns the best that it has found, and proven is false.
func Shallowest(ctx context.Context, e *engine.Engine, f engine.Fact, budget int) (root *Node, proven bool, err error) {
	// A chain of n links can be derived in n³ ways, and a wide body can hold in more. So if a tenth of the budget
	// is not enough for all ways, the rest goes into finding any derivation.
	best, proven, err := shallowest(ctx, e, f, budget/10, nil)
	if proven || err != nil && err != ErrTooLarge {
		return best, proven, err
	}
	var pruning engine.Pruning
	switch root, proven, err = shallowest(ctx, e, f, budget, &pruning); {
	case err == ErrTooLarge && best == nil && pruning.Skipped:
		return shallowest(ctx, e, f, budget, nil)
	case best != nil && (err == ErrTooLarge || err == nil && best.Depth < root.Depth):
		return best, false, nil
	}
	return root, proven && !pruning.Skipped, err
}

// shallowest is one search, among the ways that a pruning leaves.
func shallowest(ctx context.Context, e *engine.Engine, f engine.Fact, budget int, pruning *engine.Pruning) (root *Node, proven bool, err error) {
	s := newSearch(e, f, budget)
	s.pruning, root = pruning, s.nodes[0]
	// A derivation of depth d has its steps within d levels, so none beats one that is at most a level deeper than those searched.
	levels, measuredAt := 0, -1
	if f.IsHelper() {
		levels = -1
	}
	enough := func() bool {
		if spent := budget - s.budget; spent > measuredAt+measuredAt/2 {
			s.measure()
			measuredAt = spent
		}
		return root.Depth <= levels+1
	}
	for len(s.frontier) > 0 && s.budget > 0 && !enough() {
		if err := s.deepen(ctx, enough); err != nil {
			return nil, false, err
		}
		if s.budget > 0 {
			levels++
		}
	}
	if s.measure(); root.Depth == unknown {
		return nil, false, ErrTooLarge
	}
	return root, s.budget > 0 || root.Depth <= levels+1, nil
}
