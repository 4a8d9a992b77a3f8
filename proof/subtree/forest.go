package subtree

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// forest holds all trees back to back in preorder, with frequent labels numbered in their order.
type forest struct {
	nodes  []forestNode
	starts []int32 // tree i is nodes[starts[i]:starts[i+1]]
	labels []int32 // the original of each frequent label
}

type forestNode struct {
	label int32 // or infrequent
	end   int32 // the descendants of node i are i+1 … end-1
	twin  int32 // the previous sibling that has the same subtree, or -1
}

const infrequent = -1

func newForest(trees []Tree, minSupport int) (*forest, error) {
	size := 0
	for _, tree := range trees {
		size += len(tree)
	}
	f := &forest{nodes: make([]forestNode, 0, size), starts: make([]int32, 1, len(trees)+1)}
	type labelCount struct {
		label, support int32
		lastTree       int // plus one
	}
	var counts []labelCount // in the order in which the labels appear
	var path []int32
	places := map[int32]int32{}
	for i, tree := range trees {
		repeats := false
		for k, n := range tree {
			if n.Depth < int32(min(k, 1)) || int(n.Depth) > len(path) {
				return nil, fmt.Errorf("tree %d is not in preorder at node %d", i, k)
			}
			place, known := places[n.Label]
			if !known {
				place = int32(len(counts))
				places[n.Label], counts = place, append(counts, labelCount{label: n.Label})
			}
			if c := &counts[place]; c.lastTree == i+1 {
				repeats = true
			} else {
				c.support, c.lastTree = c.support+1, i+1
			}
			path = append(f.closePath(path, n.Depth), int32(len(f.nodes)))
			f.nodes = append(f.nodes, forestNode{label: place, twin: -1})
		}
		if path = f.closePath(path, 0); repeats {
			f.findTwins(f.starts[i])
		}
		f.starts = append(f.starts, int32(len(f.nodes)))
	}

	for _, c := range counts {
		if int(c.support) >= minSupport {
			f.labels = append(f.labels, c.label)
		}
	}
	slices.Sort(f.labels)
	numbers := slices.Repeat([]int32{infrequent}, len(counts))
	for number, label := range f.labels {
		numbers[places[label]] = int32(number)
	}
	for i := range f.nodes {
		f.nodes[i].label = numbers[f.nodes[i].label]
	}
	return f, nil
}

// closePath ends the subtrees of the open nodes from a depth on.
func (f *forest) closePath(path []int32, depth int32) []int32 {
	for _, open := range path[depth:] {
		f.nodes[open].end = int32(len(f.nodes))
	}
	return path[:depth]
}

// findTwins numbers the shapes of one tree's subtrees from the leaves up, and links equal siblings.
func (f *forest) findTwins(root int32) {
	shapes := make([]uint32, f.nodes[root].end-root)
	numbers := map[string]uint32{}
	type sibling struct {
		parent int32
		shape  uint32
	}
	previous := map[sibling]int32{}
	for i := f.nodes[root].end - 1; i >= root; i-- {
		var children []uint32
		for child := i + 1; child < f.nodes[i].end; child = f.nodes[child].end {
			s := sibling{i, shapes[child-root]}
			if twin, ok := previous[s]; ok {
				f.nodes[child].twin = twin
			}
			previous[s] = child
			children = append(children, s.shape)
		}
		slices.Sort(children)
		key := binary.LittleEndian.AppendUint32(nil, uint32(f.nodes[i].label))
		for _, shape := range children {
			key = binary.LittleEndian.AppendUint32(key, shape)
		}
		if _, ok := numbers[string(key)]; !ok {
			numbers[string(key)] = uint32(len(numbers))
		}
		shapes[i-root] = numbers[string(key)]
	}
}
