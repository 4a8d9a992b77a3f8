package classify

import "math"

// bayes is naive Bayes with Laplace's correction. Its terms are log odds of the second class.
type bayes struct {
	base  float64     // for a row whose attributes all have their first value
	terms [][]float64 // by attribute and value
}

func trainBayes(attributes []Attribute, examples []Example) Classifier {
	classes := classWeights(examples)
	b := &bayes{base: math.Log((classes[1] + 1) / (classes[0] + 1)), terms: make([][]float64, len(attributes))}
	for a, byValue := range contingency(attributes, examples) {
		known, values := total(byValue), float64(len(byValue))
		for _, w := range byValue {
			b.terms[a] = append(b.terms[a], math.Log((w[1]+1)/(known[1]+values))-math.Log((w[0]+1)/(known[0]+values)))
		}
		b.base += b.terms[a][0]
	}
	return b
}

func (b *bayes) Classify(row *Row) int {
	odds := b.base
	for _, c := range row.Cells {
		odds -= b.terms[c.Attribute][0]
		if c.Value != Missing {
			odds += b.terms[c.Attribute][c.Value]
		}
	}
	return weights{0, odds}.majority()
}
