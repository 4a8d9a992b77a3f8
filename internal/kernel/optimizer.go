package kernel

// Adagrad takes one step. squares holds each parameter's sum of squared gradients.
func Adagrad(parameters, gradients, squares Rows, rate, epsilon float32) {
	in := scalars{[]float32{rate, epsilon}, 2}
	if assembly(adagradOp, &parameters, in, nil, &parameters, &gradients, &squares) {
		return
	}
	for i := range parameters.Len {
		x, square := parameters.Row(i), squares.Row(i)
		for k, g := range gradients.Row(i) {
			square[k] += g * g
			x[k] -= rate * (g / (sqrt(square[k]) + epsilon))
		}
	}
}

// Adam takes one step, at a rate that includes the correction of bias. A row of moments is twice
// as wide as the others: the running means of the gradient, then those of its square.
func Adam(parameters, gradients, moments Rows, rate, epsilon, beta1, beta2 float32) {
	in := scalars{[]float32{rate, epsilon, 1 - beta1, 1 - beta2}, 4}
	if assembly(adamOp, &parameters, in, nil, &parameters, &gradients, &moments) {
		return
	}
	for i := range parameters.Len {
		x, mean, square := parameters.Row(i), moments.Row(i), moments.Row(i)[parameters.Width:]
		for k, g := range gradients.Row(i) {
			mean[k] += (g - mean[k]) * (1 - beta1)
			square[k] += (g*g - square[k]) * (1 - beta2)
			x[k] -= rate * (mean[k] / (sqrt(square[k]) + epsilon))
		}
	}
}

// AddCubeSlope adds the gradient of weight × Σ|x|³ to dst. With complex set, the x are complex
// numbers, as real and imaginary parts in turn.
func AddCubeSlope(dst, x Rows, weight float32, complex bool) {
	op := cubeSlopeOp
	if complex {
		op = complexCubeSlopeOp
	}
	if assembly(op, &dst, scalars{[]float32{3 * weight}, 1}, nil, &dst, &x) {
		return
	}
	for i := range dst.Len {
		dst, x := dst.Row(i), x.Row(i)
		for k := range x {
			size := abs(x[k])
			if complex {
				size = safeModulus(x[k], x[k^1])
			}
			dst[k] += 3 * weight * (size * x[k])
		}
	}
}
