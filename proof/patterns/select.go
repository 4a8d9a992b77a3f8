// Package patterns finds what recurs in checked proofs: generalized steps and frequent subtrees.
package patterns

import "example.com/kge/proof"

// Selection is the result of preprocessing, with the number of proofs left after each stage.
type Selection struct {
	Proofs    int             `json:"proofs"`
	Whole     int             `json:"whole"`     // without defects of the input
	Connected int             `json:"connected"` // in one weakly connected component
	Trees     int             `json:"binary_trees"`
	Kept      []*proof.Report `json:"-"`
}

// Select keeps the proofs that are binary trees: connected, with at most two parents a node, and
// with no node used twice. With anyShape it keeps every proof without defects.
func Select(reports []*proof.Report, anyShape bool) Selection {
	s := Selection{Proofs: len(reports)}
	for _, r := range reports {
		if r.Verdict == proof.Broken {
			continue
		}
		s.Whole++
		tree := false
		if isConnected(r.Proof) {
			s.Connected++
			if tree = isBinaryTree(r.Proof); tree {
				s.Trees++
			}
		}
		if tree || anyShape {
			s.Kept = append(s.Kept, r)
		}
	}
	return s
}

func isConnected(p *proof.Proof) bool {
	leaders := make([]int32, len(p.Nodes))
	components := len(p.Nodes)
	for i := range leaders {
		leaders[i] = int32(i)
		for _, other := range p.Nodes[i].Parents {
			for leaders[other] != other {
				leaders[other] = leaders[leaders[other]]
				other = leaders[other]
			}
			if other != int32(i) {
				leaders[other] = int32(i)
				components--
			}
		}
	}
	return components == 1
}

func isBinaryTree(p *proof.Proof) bool {
	roots := 0
	for i, uses := range p.Uses() {
		if uses > 1 || len(p.Nodes[i].Parents) > 2 {
			return false
		}
		roots += 1 - int(uses)
	}
	return roots == 1
}
