package kernel

// Metric scores a pair of vectors. Higher means closer, so distances are negated.
type Metric int

const (
	// Dot is Σ a×b.
	Dot Metric = iota
	// L1 is -Σ |a-b|.
	L1
	// SquaredL2 is -Σ (a-b)².
	SquaredL2
	// Modulus is L1 for rows of real and imaginary parts in turn.
	Modulus
)

// Pairs scores each row of a with the same row of b. A pair's score does not depend on its place.
func (m Metric) Pairs(scores []float32, a, b Rows) {
	if assembly(dotOp+rowOp(m), &a, scalars{}, scores[:a.Len], &a, &b) {
		return
	}
	for i := range a.Len {
		scores[i] = m.score(a.Row(i), b.Row(i))
	}
}

func (m Metric) score(a, b []float32) (sum float32) {
	b = b[:len(a)]
	switch m {
	case Dot:
		for k := range a {
			sum += a[k] * b[k]
		}
	case L1:
		for k := range a {
			sum -= abs(a[k] - b[k])
		}
	case SquaredL2:
		for k := range a {
			sum -= (a[k] - b[k]) * (a[k] - b[k])
		}
	case Modulus:
		for k := 0; k < len(a); k += 2 {
			re, im := a[k]-b[k], a[k+1]-b[k+1]
			sum -= sqrt(re*re + im*im)
		}
	}
	return sum
}

// TranslatedPairs scores anchor + sign × relation with the same row of a, and with that of b, and
// gives these two scores for each row in turn. They are those of [AddScaled] and [Metric.Pairs], but
// the rows stream from memory side by side and the sum is never stored. m is [L1] or [SquaredL2].
func (m Metric) TranslatedPairs(scores []float32, anchors, relations, a, b Rows, signs []float32) {
	in := scalars{signs, 1}
	if assembly(translatedL1Op+rowOp(m-L1), &a, in, scores[:2*a.Len], &anchors, &relations, &a, &b) {
		return
	}
	query := Repeat(make([]float32, a.Width), 1)
	for i := range a.Len {
		AddScaled(query, anchors.Slice(i, i+1), relations.Slice(i, i+1), in.of(i)[:1])
		scores[2*i], scores[2*i+1] = m.score(query.Data, a.Row(i)), m.score(query.Data, b.Row(i))
	}
}

// Slopes adds, for each pair of rows, the gradient of weight × score to da and db.
// Where a distance has a kink, its gradient counts as zero.
func (m Metric) Slopes(da, db, a, b Rows, weights []float32) {
	in := scalars{weights, 1}
	if assembly(dotSlopeOp+rowOp(m), &a, in, nil, &da, &db, &a, &b) {
		return
	}
	for i := range a.Len {
		m.slope(da.Row(i), db.Row(i), a.Row(i), b.Row(i), in.of(i)[0])
	}
}

func (m Metric) slope(da, db, a, b []float32, weight float32) {
	for k := range a {
		var g float32
		switch d := a[k] - b[k]; {
		case m == Dot:
			da[k] += weight * b[k]
			db[k] += weight * a[k]
		case m == SquaredL2:
			g = 2 * d * weight
		case m == Modulus:
			g = d * weight / safeModulus(d, a[k^1]-b[k^1])
		case d != 0:
			g = d / abs(d) * weight
		}
		da[k] -= g
		db[k] += g
	}
}

// NegatedRoot turns scores of [SquaredL2] into negated Euclidean distances.
func NegatedRoot(scores Rows) {
	if assembly(negatedRootOp, &scores, scalars{}, nil, &scores) {
		return
	}
	for i := range scores.Len {
		row := scores.Row(i)
		for k, score := range row {
			row[k] = -sqrt(abs(score))
		}
	}
}

// ThroughRoot turns slopes by the results of [NegatedRoot] into slopes by its arguments.
func ThroughRoot(slopes, roots Rows) {
	if assembly(throughRootOp, &slopes, scalars{}, nil, &slopes, &roots) {
		return
	}
	for i := range slopes.Len {
		slopes := slopes.Row(i)
		for k, root := range roots.Row(i) {
			if root == 0 {
				slopes[k] = 0
			} else {
				slopes[k] *= -0.5 / root
			}
		}
	}
}
