package subtree

import (
	"encoding/binary"
	"fmt"
	"maps"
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
	type seen struct{ support, lastTree int }
	counts := map[int32]seen{}
	size := 0
	for i, tree := range trees {
		for k, n := range tree {
			if k == 0 && n.Depth != 0 || k > 0 && (n.Depth < 1 || n.Depth > tree[k-1].Depth+1) {
				return nil, fmt.Errorf("tree %d is not in preorder at node %d", i, k)
			}
			if s := counts[n.Label]; s.lastTree != i+1 {
				counts[n.Label] = seen{s.support + 1, i + 1}
			}
		}
		size += len(tree)
	}
	maps.DeleteFunc(counts, func(_ int32, s seen) bool { return s.support < minSupport })
	f := &forest{labels: slices.Sorted(maps.Keys(counts)), nodes: make([]forestNode, 0, size), starts: []int32{0}}
	numbers := make(map[int32]int32, len(f.labels))
	for i, label := range f.labels {
		numbers[label] = int32(i) + 1
	}
	var path []int32
	lastTree := make([]int, len(f.labels))
	for i, tree := range trees {
		repeats := false
		for _, n := range tree {
			path = f.closePath(path, n.Depth)
			path = append(path, int32(len(f.nodes)))
			label := numbers[n.Label] - 1
			f.nodes = append(f.nodes, forestNode{label: label, twin: -1})
			if label != infrequent {
				repeats = repeats || lastTree[label] == i+1
				lastTree[label] = i + 1
			}
		}
		path = f.closePath(path, 0)
		if repeats {
			f.findTwins(f.starts[i])
		}
		f.starts = append(f.starts, int32(len(f.nodes)))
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
