package classify

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// minLeaf is the weight that at least two branches of a split must have.
const minLeaf = 2

// Tree is a node of a C4.5 decision tree (Quinlan 1993).
type Tree struct {
	attribute int32
	branches  []*Tree // by value; none at a leaf
	classes   weights // of the training examples that get here
}

// TrainTree grows a tree by gain ratio, and prunes it at a confidence of 25%.
func TrainTree(attributes []Attribute, examples []Example) *Tree {
	t := grow(attributes, examples)
	t.collapse()
	t.prune(examples, !slices.ContainsFunc(examples, func(e Example) bool {
		return slices.ContainsFunc(e.Cells, func(c Cell) bool { return c.Value == Missing })
	}))
	return t
}

func grow(attributes []Attribute, examples []Example) *Tree {
	t := &Tree{classes: classWeights(examples)}
	if t.classes.sum() < 2*minLeaf || t.classes.errors() < tolerance {
		return t
	}
	if t.attribute = bestSplit(contingency(attributes, examples), t.classes.sum()); t.attribute >= 0 {
		for _, part := range split(examples, t.attribute, len(attributes[t.attribute].Values)) {
			t.branches = append(t.branches, grow(attributes, part))
		}
	}
	return t
}

// bestSplit returns, of the attributes with at least average gain, that of the best gain ratio, or -1.
func bestSplit(table [][]weights, weight float64) int32 {
	type option struct {
		attribute   int32
		gain, ratio float64
	}
	var options []option
	gains := 0.0
	for a, byValue := range table {
		large := 0
		for _, w := range byValue {
			if w.sum() >= minLeaf-tolerance {
				large++
			}
		}
		if large < 2 {
			continue
		}
		known := total(byValue)
		gain, splitInfo := known.information(), xLogX(weight)-xLogX(weight-known.sum())
		for _, w := range byValue {
			gain -= w.information()
			splitInfo -= xLogX(w.sum())
		}
		options = append(options, option{int32(a), gain / weight, gain / splitInfo})
		gains += gain / weight
	}
	best := option{attribute: -1}
	for _, o := range options {
		if o.gain >= gains/float64(len(options))-1e-3 && o.ratio > best.ratio+tolerance {
			best = o
		}
	}
	return best.attribute
}

func xLogX(x float64) float64 {
	if x < tolerance {
		return 0
	}
	return x * math.Log2(x)
}

// information is the entropy of the classes times their weight.
func (w weights) information() float64 { return xLogX(w.sum()) - xLogX(w[0]) - xLogX(w[1]) }

func (w weights) errors() float64 { return min(w[0], w[1]) }

// split sends each example down its branch, and one without a value down all, in shares.
func split(examples []Example, attribute int32, values int) [][]Example {
	parts, sizes, known := make([][]Example, values), make([]float64, values), 0.0
	var unknown []Example
	for _, e := range examples {
		if v := e.Value(attribute); v == Missing {
			unknown = append(unknown, e)
		} else {
			parts[v] = append(parts[v], e)
			sizes[v] += e.Weight
			known += e.Weight
		}
	}
	for _, e := range unknown {
		for v, size := range sizes {
			if size > 0 {
				parts[v] = append(parts[v], Example{e.Row, e.Weight * size / known})
			}
		}
	}
	return parts
}

// Classify returns the class of the leaf that the row reaches.
func (t *Tree) Classify(row *Row) int { return t.shares(row, t).majority() }

// shares returns the probability of each class. A leaf without examples answers as its parent.
func (t *Tree) shares(row *Row, parent *Tree) (shares weights) {
	weight := t.classes.sum()
	switch {
	case weight == 0 && t != parent:
		return weights{parent.classes[0] / parent.classes.sum(), parent.classes[1] / parent.classes.sum()}
	case t.branches == nil:
		return weights{t.classes[0] / weight, t.classes[1] / weight}
	}
	if v := row.Value(t.attribute); v != Missing {
		return t.branches[v].shares(row, t)
	}
	for _, b := range t.branches {
		s, share := b.shares(row, t), b.classes.sum()/weight
		shares = weights{shares[0] + share*s[0], shares[1] + share*s[1]}
	}
	return shares
}

// Format prints the tree a test a line, with each leaf's class and, in brackets, the number of the
// table's rows that reach it and of those that it gets wrong. The largest branch of a node is its
// "else" and is not indented, which keeps a tree over rare patterns flat.
func (t *Tree) Format(table *Table) string {
	var text strings.Builder
	var write func(t, parent *Tree, examples []Example, indent string)
	write = func(t, parent *Tree, examples []Example, indent string) {
		keyword := "if"
		for t.branches != nil {
			a, parts, rest := table.Attributes[t.attribute], split(examples, t.attribute, len(t.branches)), t.largestBranch()
			for v, part := range parts {
				if v != rest {
					fmt.Fprintf(&text, "\n%s%s %s = %s", indent, keyword, a.Name, a.Values[v])
					write(t.branches[v], t, part, indent+"|   ")
					keyword = "else if"
				}
			}
			if t, parent, examples = t.branches[rest], t, parts[rest]; t.branches == nil {
				fmt.Fprintf(&text, "\n%selse", indent)
			}
		}
		class, reached := t.shares(nil, parent).majority(), classWeights(examples)
		fmt.Fprintf(&text, ": %s (%.0f, %.0f wrong)", table.Class.Values[class], reached.sum(), reached[1-class])
	}
	write(t, t, Examples(table, nil, false), "")
	return strings.TrimLeft(text.String(), ": \n") + "\n"
}

func (t *Tree) largestBranch() (largest int) {
	for v, b := range t.branches {
		if b.classes.sum() >= t.branches[largest].classes.sum()-tolerance {
			largest = v
		}
	}
	return largest
}
