package embed

import "cmp"

// GraphSize is what defaults may depend on.
type GraphSize struct{ Entities, Relations, Triples int }

// Suggest returns the settings with a default in place of each zero.
func Suggest(model Model, c Config, size GraphSize) Config {
	if suggester, ok := model.(Suggester); ok {
		suggester.Suggest(&c, size)
	}
	c.Dim = cmp.Or(c.Dim, 100)
	c.InitLength = cmp.Or(c.InitLength, 1)
	c.Epochs = cmp.Or(c.Epochs, 1000)
	c.BatchSize = cmp.Or(c.BatchSize, 1024)
	c.Optimizer = cmp.Or(c.Optimizer, SGD)
	c.LR = cmp.Or(c.LR, 0.002)
	c.Schedule = cmp.Or(c.Schedule, Plateau)
	c.Seed = cmp.Or(c.Seed, 1)
	c.Loss = cmp.Or(c.Loss, MarginLoss)
	if c.Loss != CrossEntropy {
		c.Margin = cmp.Or(c.Margin, 3)
	}
	if c.Loss == SelfAdversarial {
		c.Temperature = cmp.Or(c.Temperature, 1)
	}
	c.NegativeMode = cmp.Or(c.NegativeMode, OwnNegatives)
	if c.NegativeMode != AllEntities {
		c.Negatives = cmp.Or(c.Negatives, 1)
	}
	c.Sampling = cmp.Or(c.Sampling, Uniform)
	return c
}

// SuggestValidation returns the epochs after which training has moved on enough to validate again.
func SuggestValidation(c Config, size GraphSize) int {
	return min(100, 1+1_000_000/max(size.Triples, 1))
}
