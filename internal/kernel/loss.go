package kernel

import "math"

// In this file, a row holds the scores of one query's negatives. A score of -Inf counts for nothing.

// Max finds the highest score of each row, or the lowest finite float if there is none.
func Max(highest []float32, scores Rows) {
	if assembly(maxOp, &scores, scalars{}, highest[:scores.Len], &scores) {
		return
	}
	for i := range scores.Len {
		highest[i] = -math.MaxFloat32
		for _, score := range scores.Row(i) {
			highest[i] = max(highest[i], score)
		}
	}
}

// Hinge replaces each score by the slope of max(0, score + its row's shift). For each row it gives
// two totals: that of the hinges, and that of the slopes.
func Hinge(totals []float32, scores Rows, shifts []float32) {
	if assembly(hingeOp, &scores, scalars{shifts, 1}, totals[:2*scores.Len], &scores) {
		return
	}
	if scores.Width == 1 && scores.Stride == 1 && scores.Index == nil { // one negative, as in the papers
		column, totals := scores.Data[:scores.Len], totals[:2*scores.Len]
		for i, shift := range shifts[:len(column)] {
			totals[2*i], column[i] = hinge(column[i] + shift)
			totals[2*i+1] = column[i]
		}
		return
	}
	for i, shift := range shifts[:scores.Len] {
		var hinges, slopes float32
		row := scores.Row(i)
		for k, score := range row {
			value, slope := hinge(score + shift)
			row[k], hinges, slopes = slope, hinges+value, slopes+slope
		}
		totals[2*i], totals[2*i+1] = hinges, slopes
	}
}

// hinge returns max(0, x) and its slope, without a branch, which would be hard to predict.
func hinge(x float32) (value, slope float32) {
	var positive uint32
	if !(x <= 0) {
		positive = math.MaxUint32
	}
	const one = 0x3f800000
	return math.Float32frombits(math.Float32bits(x) & positive), math.Float32frombits(one & positive)
}

// expFloor is where exponentials become 0, well before their products turn denormal and slow.
const expFloor = -30

func exp(x float32) float32 {
	if x < expFloor {
		return 0
	}
	return float32(math.Exp(float64(x)))
}

// Exp sets dst to exp((score - highest) × sharpness), and sums each row.
// Each row has two parameters: highest, which no score of the row exceeds, and sharpness.
func Exp(sums []float32, dst, scores Rows, parameters []float32) {
	in := scalars{parameters, 2}
	if assembly(expOp, &dst, in, sums[:dst.Len], &dst, &scores) {
		return
	}
	for i := range dst.Len {
		dst, highest, sharpness := dst.Row(i), in.of(i)[0], in.of(i)[1]
		sums[i] = 0
		for k, score := range scores.Row(i) {
			dst[k] = exp((score - highest) * sharpness)
			sums[i] += dst[k]
		}
	}
}

// Softplus sums factor × weight × log(1 + exp(score + shift)) over each row, and replaces each
// score by its term's slope. Each row has two parameters: shift and factor.
func Softplus(sums []float32, scores, weights Rows, parameters []float32) {
	in := scalars{parameters, 2}
	if assembly(softplusOp, &scores, in, sums[:scores.Len], &scores, &weights) {
		return
	}
	for i := range scores.Len {
		scores, shift, factor := scores.Row(i), in.of(i)[0], in.of(i)[1]
		sums[i] = 0
		for k, weight := range weights.Row(i) {
			x := scores[k] + shift
			small := exp(-abs(x))
			sums[i] += factor * weight * (max(0, x) + float32(math.Log1p(float64(small))))
			if x > 0 {
				scores[k] = factor * weight / (1 + small)
			} else {
				scores[k] = factor * weight * small / (1 + small)
			}
		}
	}
}
