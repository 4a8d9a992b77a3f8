package classify

import (
	"math"
	"slices"
)

// collapse makes a leaf of each subtree that errs no less on the training examples than a leaf would.
func (t *Tree) collapse() {
	if t.sumOverLeaves(weights.errors) >= t.classes.errors()-1e-3 {
		t.branches = nil
	}
	for _, b := range t.branches {
		b.collapse()
	}
}

func (t *Tree) sumOverLeaves(measure func(weights) float64) (sum float64) {
	if t.branches == nil {
		return measure(t.classes)
	}
	for _, b := range t.branches {
		sum += b.sumOverLeaves(measure)
	}
	return sum
}

// prune replaces a subtree, from the bottom up, by a leaf or by its largest branch if that is
// expected to err no more. complete says that no value is missing.
func (t *Tree) prune(examples []Example, complete bool) {
	t.classes = classWeights(examples)
	if t.branches == nil {
		return
	}
	parts := split(examples, t.attribute, len(t.branches))
	for v, part := range parts {
		t.branches[v].prune(part, complete)
	}
	v, newcomers := t.largestBranch(), examples
	if complete { // the branch's own examples would stay where they are
		newcomers = slices.Concat(slices.Delete(parts, v, v+1)...)
	}
	const margin = 0.1 + tolerance // in favour of the smaller tree
	asIs, asLeaf := t.sumOverLeaves(weights.expectedErrors), t.classes.expectedErrors()
	switch asBranch := t.branches[v].expectedErrors(newcomers, complete); {
	case asLeaf <= asIs+margin && asLeaf <= asBranch+margin:
		t.branches = nil
	case asBranch <= asIs+margin:
		*t = *t.branches[v]
		t.prune(examples, complete)
	}
}

// expectedErrors is what the subtree would be expected to get wrong had it been given these
// examples, besides or instead of its own.
func (t *Tree) expectedErrors(examples []Example, besides bool) (sum float64) {
	if t.branches == nil {
		classes := classWeights(examples)
		if besides {
			classes = total([]weights{classes, t.classes})
		}
		return classes.expectedErrors()
	}
	for v, part := range split(examples, t.attribute, len(t.branches)) {
		sum += t.branches[v].expectedErrors(part, besides)
	}
	return sum
}

// expectedErrors is the upper limit of a leaf's errors, at a confidence of 25%.
func (w weights) expectedErrors() float64 {
	const confidence, z = 0.25, 0.6744897501960817 // the normal distribution has 25% above z
	n, errors := w.sum(), w.errors()
	if n < tolerance {
		return 0
	}
	// Wilson's limit, with a correction for continuity, holds from one error on.
	wilson := func(errors float64) float64 {
		if errors+0.5 >= n {
			return max(n, errors)
		}
		f := (errors + 0.5) / n
		return n * (f + z*z/(2*n) + z*math.Sqrt(f*(1-f)/n+z*z/(4*n*n))) / (1 + z*z/n)
	}
	if errors >= 1 {
		return wilson(errors)
	}
	none := n * (1 - math.Pow(confidence, 1/n))
	return none + errors*(wilson(1)-none)
}
