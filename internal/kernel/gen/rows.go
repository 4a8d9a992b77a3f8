package main

// tiny keeps a quotient by a modulus of zero at zero.
const tiny = 1e-30

// rowKernels mirror the functions of the same names in the parent package, whose plain Go loops
// say what each computes. Operands and scalars are numbered as those functions pass them.
var rowKernels = []rowKernel{
	{name: "copy", operands: 2, prefetch: []int{1}, body: func(l lanes) { l.set(0, l.get(1)) }},
	{name: "scale", operands: 2, ins: 1, body: func(l lanes) { l.set(0, l.mul(l.in[0], l.at(1))) }},
	{name: "addScaled", operands: 3, ins: 1, prefetch: []int{1, 2}, body: func(l lanes) {
		l.set(0, l.mulAdd(l.in[0], l.at(2), l.at(1)))
	}},
	{name: "accumulate", operands: 2, ins: 1, prefetch: []int{0, 1}, body: func(l lanes) {
		l.set(0, l.mulAdd(l.in[0], l.at(1), l.at(0)))
	}},
	{name: "addProduct", operands: 4, prefetch: []int{2}, body: func(l lanes) {
		l.set(0, l.mulAdd(l.get(2), l.at(3), l.at(1)))
	}},
	{name: "addComplexProduct", operands: 4, ins: 2, prefetch: []int{2}, body: func(l lanes) {
		conjugate := func(x, sign vector) vector { return l.xor(x, l.and(sign, pattern{0, signBit})) }
		a, b := conjugate(l.get(2), l.in[0]), conjugate(l.get(3), l.in[1])
		product := l.mul(l.swapPairs(a), apply(l, opOddTwice, b))
		product = l.mulAddSub(a, apply(l, opEvenTwice, b), product)
		l.set(0, l.add(product, l.at(1)))
	}},
	{name: "unitModuli", operands: 1, body: func(l lanes) {
		x := l.get(0)
		l.set(0, l.div(x, l.moduli(x)))
	}},

	{name: "dot", operands: 2, outs: 1, prefetch: []int{1}, body: func(l lanes) {
		l.emit(opAddProduct, l.out[0], l.get(0), l.at(1))
	}},
	{name: "l1", operands: 2, outs: 1, prefetch: []int{1}, body: func(l lanes) { l.takeL1(l.out[0], l.get(0), l.at(1)) }},
	{name: "squaredL2", operands: 2, outs: 1, prefetch: []int{1}, body: func(l lanes) { l.takeSquaredL2(l.out[0], l.get(0), l.at(1)) }},
	translated("translatedL1", lanes.takeL1),
	translated("translatedSquaredL2", lanes.takeSquaredL2),
	{name: "modulus", operands: 2, outs: 1, prefetch: []int{1}, body: func(l lanes) {
		// Both lanes of a pair hold its modulus.
		l.emit(opSubProduct, l.out[0], l.sqrt(l.squaredModuli(l.difference(0, 1))), constant(0.5))
	}},

	{name: "dotSlope", operands: 4, ins: 1, body: func(l lanes) {
		l.set(0, l.mulAdd(l.in[0], l.at(3), l.at(0)))
		l.set(1, l.mulAdd(l.in[0], l.at(2), l.at(1)))
	}},
	distanceSlope("l1Slope", func(l lanes, d vector) vector {
		return l.where(d, notEqual, constant(0), l.xor(l.in[0], l.and(d, pattern{signBit, signBit})))
	}),
	distanceSlope("squaredL2Slope", func(l lanes, d vector) vector { return l.mul(l.add(d, d), l.in[0]) }),
	distanceSlope("modulusSlope", func(l lanes, d vector) vector {
		return l.mul(l.mul(d, l.in[0]), l.roughInverseRoot(l.add(l.squaredModuli(d), constant(tiny))))
	}),
	{name: "cubeSlope", operands: 2, ins: 1, body: func(l lanes) {
		x := l.get(1)
		l.set(0, l.mulAdd(l.mul(l.abs(x), x), l.in[0], l.at(0)))
	}},
	{name: "complexCubeSlope", operands: 2, ins: 1, body: func(l lanes) {
		x := l.get(1)
		l.set(0, l.mulAdd(l.mul(l.moduli(x), x), l.in[0], l.at(0)))
	}},

	{name: "negatedRoot", operands: 1, body: func(l lanes) { l.set(0, l.negate(l.sqrt(l.abs(l.get(0))))) }},
	{name: "throughRoot", operands: 2, body: func(l lanes) {
		root := l.get(1)
		l.set(0, l.where(root, notEqual, constant(0), l.div(l.mul(l.get(0), constant(-0.5)), root)))
	}},
	{name: "max", operands: 1, outs: 1, maximum: true, body: func(l lanes) {
		l.emit(opMax, l.out[0], l.get(0), l.out[0])
	}},
	{name: "hinge", operands: 1, ins: 1, outs: 2, body: func(l lanes) {
		excess := l.add(l.in[0], l.at(0))
		violated := l.where(excess, greater, constant(0), constant(1))
		l.set(0, violated)
		l.sum(0, l.max(l.zero(), excess))
		l.sum(1, violated)
	}},
	{name: "exp", operands: 2, ins: 2, outs: 1, body: func(l lanes) {
		power := l.exp(l.mul(l.sub(l.get(1), l.in[0]), l.in[1]))
		l.set(0, power)
		l.sum(0, power)
	}},
	{name: "softplus", operands: 2, ins: 2, outs: 1, body: func(l lanes) {
		x, weight := l.add(l.in[0], l.at(0)), l.mul(l.in[1], l.at(1))
		small := l.exp(l.negate(l.abs(x)))
		l.emit(opAddProduct, l.out[0], weight, l.add(l.max(l.zero(), x), l.log1p(small)))
		numerator := l.max(small, l.where(x, greater, constant(0), constant(1)))
		l.set(0, l.mul(weight, l.div(numerator, l.add(small, constant(1)))))
	}},

	{name: "adagrad", operands: 3, ins: 2, prefetch: []int{0, 2}, body: func(l lanes) {
		g := l.get(1)
		squares := l.mulAdd(g, g, l.at(2))
		l.set(2, squares)
		l.descend(g, squares)
	}},
	{name: "adam", operands: 3, ins: 4, prefetch: []int{0, 2}, body: func(l lanes) {
		g, mean, second := l.get(1), l.get(2), l.secondHalf(2)
		square := l.load(second)
		mean = l.mulAdd(l.sub(g, mean), l.in[2], mean)
		square = l.mulAdd(l.sub(l.mul(g, g), square), l.in[3], square)
		l.set(2, mean)
		l.store(square, second)
		l.descend(mean, square)
	}},

	{name: "extend", operands: 3, prefetch: []int{2}, body: func(l lanes) {
		x := l.get(2)
		l.set(0, l.min(x, l.at(0)))
		l.set(1, l.max(x, l.at(1)))
	}},
	{name: "quantize", operands: 3, ins: 1, outs: 2, body: func(l lanes) {
		exact := l.mul(l.difference(1, 2), l.in[0])
		clamped := l.min(l.max(exact, constant(0)), constant(255))
		code := apply(l, opRound, clamped)
		l.setBytes(0, code)
		l.sum(0, l.absDifference(clamped, apply(l, opToFloat, code)))
		l.sum(1, l.absDifference(exact, clamped))
	}},
}

func translated(name string, distance func(l lanes, total, a vector, b value)) rowKernel {
	return rowKernel{name: name, operands: 4, ins: 1, outs: 2, prefetch: []int{0, 2, 3}, body: func(l lanes) {
		query := l.mulAdd(l.in[0], l.at(1), l.at(0))
		distance(l, l.out[0], query, l.at(2))
		distance(l, l.out[1], query, l.at(3))
	}}
}

// distanceSlope makes a kernel from the weighted derivative of a distance by the difference d.
func distanceSlope(name string, derivative func(l lanes, d vector) vector) rowKernel {
	return rowKernel{name: name, operands: 4, ins: 1, body: func(l lanes) {
		g := derivative(l, l.difference(2, 3))
		l.set(0, l.sub(l.get(0), g))
		l.increase(1, g)
	}}
}

func (l lanes) difference(a, b int) vector { return l.sub(l.get(a), l.at(b)) }

func (l lanes) moduli(x vector) vector { return l.sqrt(l.add(l.squaredModuli(x), constant(tiny))) }

// descend moves operand 0 against direction, by the rate in[0] over the root of square plus in[1].
func (l lanes) descend(direction, square vector) {
	x := l.get(0)
	l.emit(opSubProduct, x, l.in[0], l.div(direction, l.add(l.sqrt(square), l.in[1])))
	l.set(0, x)
}
