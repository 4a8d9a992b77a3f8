package kernel

import "math"

// In this file, a list of factors holds one for each row, or a single one for all rows.
// A destination may be the same view as a source.

// Copy sets dst to a.
func Copy(dst, a Rows) {
	if assembly(copyOp, &dst, scalars{}, nil, &dst, &a) {
		return
	}
	for i := range dst.Len {
		copy(dst.Row(i), a.Row(i))
	}
}

// Scale sets dst to factor × a.
func Scale(dst, a Rows, factors []float32) {
	in := scalars{factors, 1}
	if assembly(scaleOp, &dst, in, nil, &dst, &a) {
		return
	}
	for i := range dst.Len {
		dst, factor := dst.Row(i), in.of(i)[0]
		for k, a := range a.Row(i) {
			dst[k] = factor * a
		}
	}
}

// AddScaled sets dst to a + factor × b.
func AddScaled(dst, a, b Rows, factors []float32) {
	in := scalars{factors, 1}
	if assembly(addScaledOp, &dst, in, nil, &dst, &a, &b) {
		return
	}
	for i := range dst.Len {
		dst, a, factor := dst.Row(i), a.Row(i), in.of(i)[0]
		for k, b := range b.Row(i) {
			dst[k] = a[k] + factor*b
		}
	}
}

// Accumulate adds factor × a to dst.
func Accumulate(dst, a Rows, factors []float32) {
	if !assembly(accumulateOp, &dst, scalars{factors, 1}, nil, &dst, &a) {
		AddScaled(dst, dst, a, factors)
	}
}

// Add adds a to dst.
func Add(dst, a Rows) { Accumulate(dst, a, []float32{1}) }

// AddProduct sets dst to base + a × b, element by element.
func AddProduct(dst, base, a, b Rows) {
	if assembly(addProductOp, &dst, scalars{}, nil, &dst, &base, &a, &b) {
		return
	}
	for i := range dst.Len {
		dst, base, a := dst.Row(i), base.Row(i), a.Row(i)
		for k, b := range b.Row(i) {
			dst[k] = base[k] + a[k]*b
		}
	}
}

// AddComplexProduct is [AddProduct] for rows of real and imaginary parts in turn. Each row has two
// signs, for a and for b: 1 takes that side as it is, and -1 takes its conjugate.
func AddComplexProduct(dst, base, a, b Rows, signs []float32) {
	in := scalars{signs, 2}
	if assembly(addComplexProductOp, &dst, in, nil, &dst, &base, &a, &b) {
		return
	}
	for i := range dst.Len {
		dst, base, a, b, sign := dst.Row(i), base.Row(i), a.Row(i), b.Row(i), in.of(i)
		for k := 0; k < len(dst); k += 2 {
			aRe, aIm, bRe, bIm := a[k], sign[0]*a[k+1], b[k], sign[1]*b[k+1]
			dst[k], dst[k+1] = base[k]+(aRe*bRe-aIm*bIm), base[k+1]+(aIm*bRe+aRe*bIm)
		}
	}
}

// UnitModuli divides each complex number by its modulus. Zero stays zero.
func UnitModuli(rows Rows) {
	if assembly(unitModuliOp, &rows, scalars{}, nil, &rows) {
		return
	}
	for i := range rows.Len {
		row := rows.Row(i)
		for k := 0; k < len(row); k += 2 {
			length := safeModulus(row[k], row[k+1])
			row[k], row[k+1] = row[k]/length, row[k+1]/length
		}
	}
}

// Normalize scales rows, which must be distinct, to unit length. Zero stays zero.
func Normalize(rows Rows) { divideByLength(rows, tiny) }

// Clip scales those of the rows that are longer than 1 to unit length. They must be distinct.
func Clip(rows Rows) { divideByLength(rows, 1) }

func divideByLength(rows Rows, leastSquare float32) {
	var buffer [32]float32 // so few that the rows are still in the nearest cache when scaled
	for from := 0; from < rows.Len; from += len(buffer) {
		part := rows.Slice(from, min(from+len(buffer), rows.Len))
		factors := buffer[:part.Len]
		Dot.Pairs(factors, part, part)
		for i, square := range factors {
			factors[i] = 1/sqrt(max(square, leastSquare)) + 0*square // a length that overflows gives NaN, not a row of zeros
		}
		Scale(part, part, factors)
	}
}

// tiny keeps a quotient by a length of zero at zero.
const tiny = 1e-30

func safeModulus(re, im float32) float32 { return sqrt(re*re + im*im + tiny) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Reject sets dst to a less its part along a unit vector: a + factor × unit, for the factor
// -(unit·a), which it leaves in factors.
func Reject(dst, a, unit Rows, factors []float32) {
	const atOnce = 64 // so few that the rows are still in the nearest cache for the second pass
	for from := 0; from < a.Len; from += atOnce {
		to := min(from+atOnce, a.Len)
		a, unit, factors := a.Slice(from, to), unit.Slice(from, to), factors[from:to]
		Dot.Pairs(factors, unit, a)
		for i := range factors {
			factors[i] = -factors[i]
		}
		AddScaled(dst.Slice(from, to), a, unit, factors)
	}
}
