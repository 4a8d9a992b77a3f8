package classify

import (
	"math"
)

// svm is a linear support vector machine with C = 1. An attribute of two values is one coordinate
// of 0 or 1, any other has one for each value, and a missing value is the attribute's commonest.
type svm struct {
	attributes []Attribute
	offsets    []int32 // of each attribute's coordinates
	commonest  []int32
	wide       []int32 // the attributes of more than two values
	normal     []float64
	bias       float64
}

func trainSVM(attributes []Attribute, examples []Example) Classifier {
	if classes := classWeights(examples); classes[0] == 0 || classes[1] == 0 {
		return constant(classes.majority())
	}
	m := &svm{attributes: attributes}
	coordinates := 0
	for a, byValue := range contingency(attributes, examples) {
		commonest := 0
		for v, w := range byValue {
			if w.sum() > byValue[commonest].sum() {
				commonest = v
			}
		}
		if len(byValue) > 2 {
			m.wide = append(m.wide, int32(a))
		}
		m.offsets, m.commonest = append(m.offsets, int32(coordinates)), append(m.commonest, int32(commonest))
		coordinates += len(byValue)
	}
	m.normal = make([]float64, coordinates)
	points := make([]point, len(examples))
	for i, e := range examples {
		points[i] = point{ones: m.ones(e.Row), sign: float64(2*e.Class - 1), bound: e.Weight}
	}
	m.optimize(points)
	return m
}

// ones returns the coordinates in which a row is 1.
func (m *svm) ones(row *Row) []int32 {
	var ones []int32
	for _, c := range row.Cells {
		if c.Value == Missing {
			c.Value = m.commonest[c.Attribute]
		}
		if c.Value > 0 || len(m.attributes[c.Attribute].Values) > 2 {
			ones = append(ones, m.offsets[c.Attribute]+c.Value)
		}
	}
	for _, a := range m.wide {
		if row.Value(a) == 0 {
			ones = append(ones, m.offsets[a])
		}
	}
	return ones
}

func (m *svm) Classify(row *Row) int {
	score := m.bias
	for _, k := range m.ones(row) {
		score += m.normal[k]
	}
	return weights{0, score}.majority()
}

// point is a training example and its Lagrange multiplier, which lies between 0 and bound.
type point struct {
	ones               []int32
	sign, bound, alpha float64
	residual           float64 // sign less the point's score without the bias
}

// room returns how far sign × alpha can move up (direction 1) or down (-1).
func (p *point) room(direction float64) float64 {
	if p.sign == direction {
		return p.bound - p.alpha
	}
	return p.alpha
}

// optimize is Platt's sequential minimal optimization. Each round takes the point that violates the
// optimality conditions most, and the partner with which a step gains most (Fan, Chen and Lin 2005).
func (m *svm) optimize(points []point) {
	const gap, tiny = 1e-3, 1e-12
	holders := make([][]int32, len(m.normal))
	for i := range points {
		points[i].residual = points[i].sign
		for _, k := range points[i].ones {
			holders[k] = append(holders[k], int32(i))
		}
	}
	kernel := make([][]float32, len(points)) // rows are computed when first needed
	cached := 0
	products := func(i int) []float32 {
		if kernel[i] == nil {
			if cached += len(points); cached > 1<<26 {
				clear(kernel)
				cached = 0
			}
			kernel[i] = make([]float32, len(points))
			for _, k := range points[i].ones {
				for _, j := range holders[k] {
					kernel[i][j]++
				}
			}
		}
		return kernel[i]
	}
	for {
		i, highest, lowest := -1, math.Inf(-1), math.Inf(1)
		for k := range points {
			p := &points[k]
			if p.residual > highest && p.room(1) > tiny {
				i, highest = k, p.residual
			}
			if p.residual < lowest && p.room(-1) > tiny {
				lowest = p.residual
			}
		}
		if highest-lowest < gap {
			m.bias = (highest + lowest) / 2
			break
		}
		up, withUp := &points[i], products(i)
		j, bestGain, step := -1, 0.0, 0.0
		for k := range points {
			if p := &points[k]; p.residual < highest && p.room(-1) > tiny {
				slope := highest - p.residual
				curvature := max(float64(len(up.ones)+len(p.ones))-2*float64(withUp[k]), tiny)
				if slope*slope > bestGain*curvature {
					j, bestGain, step = k, slope*slope/curvature, slope/curvature
				}
			}
		}
		down, withDown := &points[j], products(j)
		step = min(step, up.room(1), down.room(-1))
		up.alpha += up.sign * step
		down.alpha -= down.sign * step
		for k := range points {
			points[k].residual -= step * float64(withUp[k]-withDown[k])
		}
	}
	for _, p := range points {
		for _, k := range p.ones {
			m.normal[k] += p.sign * p.alpha
		}
	}
}
