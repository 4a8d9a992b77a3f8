package blend

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type (
	point  = [featureCount]float64
	matrix = [featureCount * featureCount]float64 // symmetric; only the upper half is filled
)

// expansion is a loss at some weights, with its first and second derivatives.
type expansion struct {
	loss      float64
	slope     point
	curvature matrix
}

func (e *expansion) add(other *expansion) {
	e.loss += other.loss
	floats.Add(e.slope[:], other.slope[:])
	floats.Add(e.curvature[:], other.curvature[:])
}

// bend adds a multiple of a direction's outer product to the curvature.
func (e *expansion) bend(factor float64, direction *point) {
	size := featureCount
	blas64.Syr(factor, blas64.Vector{N: size, Inc: 1, Data: direction[:]}, blas64.Symmetric{N: size, Stride: size, Uplo: blas.Upper, Data: e.curvature[:]})
}

func (x *Vector) score(weights *point) float64 {
	var a, b, c, d float64 // apart, so that no addition waits for the last
	for i := 0; i < featureCount; i += 4 {
		a, b = a+weights[i]*float64(x[i]), b+weights[i+1]*float64(x[i+1])
		c, d = c+weights[i+2]*float64(x[i+2]), d+weights[i+3]*float64(x[i+3])
	}
	return a + b + c + d
}

func (x *Vector) minus(origin *point) (difference point) {
	for i := range difference {
		difference[i] = float64(x[i]) - origin[i]
	}
	return difference
}

// expand sums, over the answers of some contests, minus the logarithm of the answer's share in a
// softmax with the rivals.
func expand(contests []contest, weights *point) *expansion {
	var (
		e      expansion
		shares []float64
	)
	for _, c := range contests {
		if len(c.rivals) == 0 {
			continue
		}
		shares = shares[:0]
		for i := range c.rivals {
			shares = append(shares, c.rivals[i].score(weights)+float64(c.logStands[i]))
		}
		highest, total := floats.Max(shares), 0.0
		for i, score := range shares {
			shares[i] = math.Exp(score - highest)
			total += shares[i]
		}
		var mean point
		for i := range shares {
			shares[i] /= total
			for j, x := range &c.rivals[i] {
				mean[j] += shares[i] * float64(x)
			}
		}
		pull := 0.0
		for i := range c.answers {
			behind, lead := math.Log(total)+highest-c.answers[i].score(weights), c.answers[i].minus(&mean)
			p := 1 / (1 + math.Exp(behind))
			force := 1 - p
			e.loss += max(behind, 0) + math.Log1p(math.Exp(-math.Abs(behind)))
			floats.AddScaled(e.slope[:], -force, lead[:])
			e.bend(force*p, &lead)
			pull += force
		}
		for i, share := range shares {
			if share > 1e-3 { // the others would change the steps little, and the minimum not at all
				spread := c.rivals[i].minus(&mean)
				e.bend(pull*share, &spread)
			}
		}
	}
	return &e
}

// prior draws weights towards a centre.
type prior struct {
	centre    point
	curvature matrix
}

func (p *prior) expand(weights *point) *expansion {
	e, offset := expansion{curvature: p.curvature}, *weights
	floats.Sub(offset[:], p.centre[:])
	mat.NewVecDense(featureCount, e.slope[:]).MulVec(mat.NewSymDense(featureCount, e.curvature[:]), mat.NewVecDense(featureCount, offset[:]))
	e.loss = floats.Dot(offset[:], e.slope[:]) / 2
	return &e
}

// minimize lowers the sum of a loss and a prior by Newton's method, until a step promises to gain
// less than the tolerance.
func minimize(loss func(*point) *expansion, p *prior, weights point, tolerance float64) point {
	total := func(at *point) *expansion {
		e := loss(at)
		e.add(p.expand(at))
		return e
	}
	const mostTries = 40
	here, length := total(&weights), 1.0
	for range mostTries {
		var (
			factors mat.Cholesky
			step    point
		)
		if !factors.Factorize(mat.NewSymDense(featureCount, here.curvature[:])) {
			break
		}
		// Its error only warns of a poor condition, and a poor step is not taken.
		_ = factors.SolveVecTo(mat.NewVecDense(featureCount, step[:]), mat.NewVecDense(featureCount, here.slope[:]))
		if !(length*floats.Dot(step[:], here.slope[:]) > tolerance) {
			break
		}
		next := weights
		floats.AddScaled(next[:], -length, step[:])
		if there := total(&next); there.loss < here.loss {
			weights, here, length = next, there, min(1, 2*length)
		} else {
			length /= 4
		}
	}
	return weights
}
