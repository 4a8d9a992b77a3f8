package embed

import (
	"cmp"
	"math"
)

// GraphSize is what defaults may depend on.
type GraphSize struct{ Entities, Relations, Triples int }

// Sparse tells graphs like WordNet, with few triples an entity, from those like Freebase.
func (s GraphSize) Sparse() bool { return s.Triples <= 10*s.Entities }

// Suggest returns the settings with a default in place of each zero: the model's own, or else one
// that suits a distance between vectors of unit length. Defaults follow the settings that are given.
// docs/training.md says how they were chosen.
func Suggest(model Model, c Config, size GraphSize) Config {
	if suggester, ok := model.(Suggester); ok {
		suggester.Suggest(&c, size)
	}
	c.Dim = cmp.Or(c.Dim, 128)
	c.InitLength = cmp.Or(c.InitLength, 1)
	c.Epochs = cmp.Or(c.Epochs, 2000)
	c.BatchSize = cmp.Or(c.BatchSize, min(max(size.Entities/256*64, 128), 1024))
	c.Schedule = cmp.Or(c.Schedule, Plateau)
	c.Seed = cmp.Or(c.Seed, 1)
	c.Sampling = cmp.Or(c.Sampling, Uniform)
	c.Optimizer = cmp.Or(c.Optimizer, SGD)
	if c.NegativeMode == WeightedNegatives {
		c.Loss = cmp.Or(c.Loss, CrossEntropy)
	}
	c.Loss = cmp.Or(c.Loss, MarginLoss)
	c.NegativeMode = cmp.Or(c.NegativeMode, OwnNegatives)
	c.Negatives = cmp.Or(c.Negatives, map[NegativeMode]int{OwnNegatives: 8, SharedNegatives: 128, WeightedNegatives: 1024}[c.NegativeMode])

	// An L1 distance, and the length of its gradient, are about √dim times those of L2.
	spread := 1.0
	if c.Norm == L1 || c.Norm == "" {
		spread = math.Sqrt(float64(max(c.Dim, 1)))
	} else if c.Norm == SquaredL2 {
		spread = 2
	}
	switch c.Loss {
	case MarginLoss:
		c.Margin = cmp.Or(c.Margin, Round(0.38*spread))
	case SelfAdversarial:
		c.Margin, c.Temperature = cmp.Or(c.Margin, Round(3+0.4*spread)), cmp.Or(c.Temperature, 1)
	}
	switch terms := c.Terms(size); c.Optimizer {
	case SGD:
		c.LR = cmp.Or(c.LR, Round(0.15/spread/math.Sqrt(terms)))
		if c.LR > 0 {
			c.CrowdLimit = cmp.Or(c.CrowdLimit, max(1, Round(0.5/spread/terms/c.LR)))
		}
	case Adagrad:
		c.LR = cmp.Or(c.LR, 0.1)
	case Adam:
		c.LR = cmp.Or(c.LR, 0.003)
	}
	return c
}

// Terms returns how many gradients of a full step's size a triple's loss may sum. The margin loss
// has one for each negative; the others share one among them.
func (c Config) Terms(size GraphSize) float64 {
	if c.Loss != MarginLoss {
		return 1
	}
	return float64(c.negativesEach(size))
}

func (c Config) negativesEach(size GraphSize) int {
	if c.NegativeMode == AllEntities {
		return max(size.Entities, 1)
	}
	return max(c.Negatives, 1)
}

// Round keeps two significant digits, which is all that a default means.
func Round(x float64) float64 {
	scale := math.Pow(10, 1-math.Floor(math.Log10(x)))
	return math.Round(x*scale) / scale
}

// SuggestValidation returns the epochs after which training has moved on enough to validate again.
func SuggestValidation(c Config, size GraphSize) int {
	const ownPairs = 32e6 // or as many shared ones as take the same time
	pairs := float64(max(size.Triples, 1)) * float64(c.negativesEach(size)+1)
	if c.NegativeMode != OwnNegatives {
		pairs /= 12
	}
	return int(min(math.Ceil(ownPairs/pairs), 100, math.Ceil(float64(max(c.Epochs, 1))/10)))
}
