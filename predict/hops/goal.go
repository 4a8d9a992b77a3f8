// Package hops answers multi-hop goals over an incomplete graph.
//
// A [Goal] is a tree of links that leads from constants to one variable. A known link scores 1, and
// any other the probability that a model gives it. An answer scores the product of the links in its
// best chain. [Compile] makes a goal from Datalog, and an [Answerer] answers it. A [Benchmark]
// draws goals of the standard shapes from a split, and measures the answers to them.
//
// The method is described in docs/multi-hop.md.
package hops

import (
	"iter"
	"slices"

	"example.com/kge/graph"
)

// Goal holds of an entity if any of its alternatives does.
type Goal []*Node

// Node is a constant, or a variable with the conditions on it.
type Node struct {
	// Variable is empty for a constant.
	Variable string
	Constant graph.ID
	// Links must all lead to the variable's value.
	Links []Link
	// Not lists nodes that must not hold of that value.
	Not []*Node
}

// Link leads from the values of a node along a relation, to their tails or to their heads.
type Link struct {
	From     *Node
	Relation graph.ID
	Side     graph.Side
}

// anchored reports whether some chain leads to the node from a constant. Otherwise any entity
// could be its value, and nothing says which to ask the model about.
func (n *Node) anchored() bool {
	return n.Variable == "" || slices.ContainsFunc(n.Links, func(l Link) bool { return l.From.anchored() })
}

// Nodes yields every node of the goal, negated ones too.
func (g Goal) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for queue := slices.Clone(g); len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, link := range queue[0].Links {
				queue = append(queue, link.From)
			}
			queue = append(queue, queue[0].Not...)
		}
	}
}
