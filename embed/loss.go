package embed

import (
	"math"

	"example.com/kge/internal/kernel"
)

// objective computes losses, for one goroutine.
type objective struct {
	loss                Loss
	margin, temperature float32

	parameters, totals, weights kernel.Buffer
}

// differentiate returns the summed loss of a block, and replaces each score by its slope.
func (o *objective) differentiate(s *Scores) float64 {
	switch o.loss {
	case SelfAdversarial:
		return o.selfAdversarial(s)
	case CrossEntropy:
		return o.crossEntropy(s)
	}
	return o.hinges(s)
}

// hinges sums max(0, margin - answer + negative) over the negatives.
func (o *objective) hinges(s *Scores) float64 {
	totals := o.totals.Floats(2 * len(s.Answers))
	for i, answer := range s.Answers {
		s.Answers[i] = o.margin - answer
	}
	kernel.Hinge(totals, s.Negatives, s.Answers)
	var loss float32
	for i := range s.Answers {
		loss += totals[2*i]
		s.Answers[i] = -totals[2*i+1]
	}
	return float64(loss)
}

// crossEntropy is -log of the answer's share of a softmax over it and its negatives.
func (o *objective) crossEntropy(s *Scores) (loss float64) {
	parameters, totals := o.parameters.Floats(2*len(s.Answers)), o.totals.Floats(len(s.Answers))
	kernel.Max(totals, s.Negatives)
	for i, answer := range s.Answers {
		parameters[2*i], parameters[2*i+1] = max(answer, totals[i]), o.temperature
	}
	kernel.Exp(totals, s.Negatives, s.Negatives, parameters)
	for i, negatives := range totals {
		answer := float64((s.Answers[i] - parameters[2*i]) * o.temperature)
		all := math.Exp(answer) + float64(negatives)
		loss += math.Log(all) - answer
		s.Answers[i], totals[i] = -o.temperature*negatives/float32(all), o.temperature/float32(all)
	}
	kernel.Scale(s.Negatives, s.Negatives, totals)
	return loss
}

// selfAdversarial is the loss of Sun et al. 2019: softplus(-margin - answer), plus the mean of
// softplus(margin + negative) under a softmax of the negatives that counts as a constant.
func (o *objective) selfAdversarial(s *Scores) (loss float64) {
	parameters, totals := o.parameters.Floats(2*len(s.Answers)), o.totals.Floats(len(s.Answers))
	weights := o.weights.Rows(s.Negatives.Len, s.Negatives.Width)
	kernel.Max(totals, s.Negatives)
	for i, highest := range totals {
		parameters[2*i], parameters[2*i+1] = highest, o.temperature
	}
	kernel.Exp(totals, weights, s.Negatives, parameters)
	for i, sum := range totals {
		parameters[2*i], parameters[2*i+1] = o.margin, 1/max(sum, 1) // below 1 only with no usable negative
	}
	kernel.Softplus(totals, s.Negatives, weights, parameters)
	for i, answer := range s.Answers {
		x := float64(o.margin + answer)
		loss += float64(totals[i]) + max(0, -x) + math.Log1p(math.Exp(-math.Abs(x)))
		const least = 1e-20 // a slope of 0 would say that the negatives have none
		s.Answers[i] = -float32(max(1/(1+math.Exp(x)), least))
	}
	return loss
}
