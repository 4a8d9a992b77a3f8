package classify

import "math"

// neighbours lets the examples that differ from a row in the fewest attributes vote.
// A missing value differs from every value.
type neighbours struct {
	examples []Example
	holders  [][]holder // by attribute: the examples that have a cell for it
}

type holder struct{ example, value int32 }

func trainNeighbours(attributes []Attribute, examples []Example) Classifier {
	n := &neighbours{examples, make([][]holder, len(attributes))}
	for i, e := range examples {
		for _, c := range e.Cells {
			n.holders[c.Attribute] = append(n.holders[c.Attribute], holder{int32(i), c.Value})
		}
	}
	return n
}

func (n *neighbours) Classify(row *Row) int {
	// Two rows differ in all their cells, less what is counted twice or is equal.
	overlap := make([]int, len(n.examples))
	for _, c := range row.Cells {
		for _, h := range n.holders[c.Attribute] {
			overlap[h.example]++
			if h.value == c.Value && c.Value != Missing {
				overlap[h.example]++
			}
		}
	}
	var votes weights
	nearest := math.MaxInt
	for i, e := range n.examples {
		distance := len(row.Cells) + len(e.Cells) - overlap[i]
		if distance < nearest {
			nearest, votes = distance, weights{}
		}
		if distance == nearest {
			votes[e.Class] += e.Weight
		}
	}
	return votes.majority()
}
