package subtree

import (
	"cmp"
	"math"
	"slices"
)

// An unordered tree has many preorders. The canonical one is the greatest under compareNodes, and
// each of its prefixes is canonical too, so growing only canonical patterns finds each tree once.

// compareNodes ranks the deeper node higher and, at one depth, the smaller label.
func compareNodes(a, b Node) int {
	return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(b.Label, a.Label))
}

// ceiling returns the greatest node that can follow a canonical pattern: a subtree that has so far
// repeated its previous sibling may not overtake it.
func ceiling(pattern Tree) Node {
	limit := Node{Depth: math.MaxInt32}
	open := len(pattern) - 1 // the ancestor of the last node whose previous sibling is sought
	compared := false
	for i := open - 1; i > 0; i-- {
		switch {
		case pattern[i].Depth < pattern[open].Depth:
			open, compared = i, false
		case pattern[i].Depth == pattern[open].Depth && !compared:
			compared = true
			if size := len(pattern) - open; slices.Equal(pattern[i:i+size], pattern[open:]) &&
				compareNodes(pattern[i+size], limit) < 0 {
				limit = pattern[i+size]
			}
		}
	}
	return limit
}
