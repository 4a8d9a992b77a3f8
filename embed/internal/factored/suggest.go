package factored

import (
	"cmp"

	"example.com/kge/embed"
)

// SuggestTranslation gives the defaults that TransE, TransH and TransR share.
func SuggestTranslation(c *embed.Config) {
	c.Norm = cmp.Or(c.Norm, embed.L1)
	if c.NegativeMode == embed.WeightedNegatives {
		c.Loss = cmp.Or(c.Loss, embed.CrossEntropy)
	}
	sharpened := c.Loss == embed.CrossEntropy && c.Temperature > 1
	if c.Loss != "" && c.Loss != embed.MarginLoss && c.Penalty == 0 && !c.BoundRelations && !sharpened {
		c.Unconstrained = true // a softmax wants distances that unit vectors cannot reach
	}
}

// SuggestSharing shares negatives, unless so few are asked for that each triple may have its own.
func SuggestSharing(c *embed.Config, negatives int, size embed.GraphSize) {
	switch {
	case c.NegativeMode != "":
	case c.Negatives == 0 && size.Entities <= negatives:
		c.NegativeMode = embed.AllEntities
	case c.Negatives == 0 || c.Negatives >= 32:
		c.NegativeMode = embed.SharedNegatives
	}
	if c.NegativeMode == embed.OwnNegatives {
		c.Negatives = cmp.Or(c.Negatives, 16)
	} else if c.NegativeMode != embed.AllEntities {
		c.Negatives = cmp.Or(c.Negatives, negatives)
	}
}

// SuggestBilinear gives the defaults that DistMult and ComplEx share, after Lacroix et al. 2018.
func SuggestBilinear(c *embed.Config, size embed.GraphSize) {
	SuggestSharing(c, 1024, size)
	c.Loss, c.Optimizer = cmp.Or(c.Loss, embed.CrossEntropy), cmp.Or(c.Optimizer, embed.Adagrad)
	if c.Optimizer == embed.SGD {
		// A product's gradient shrinks with its factors, and nothing bounds them.
		c.InitLength, c.CrowdLimit = cmp.Or(c.InitLength, 1), cmp.Or(c.CrowdLimit, 1)
		c.LR = cmp.Or(c.LR, embed.Round(0.1/c.Terms(size)))
	}
	c.Reciprocal, c.InitLength = true, cmp.Or(c.InitLength, 0.05)
	if c.L2 == 0 && c.Loss != embed.SelfAdversarial { // whose gradients are too weak to stand up to it
		c.N3 = cmp.Or(c.N3, 0.06)
	}
	if c.Optimizer == embed.Adagrad && size.Sparse() {
		c.LR = cmp.Or(c.LR, 0.3) // each entity gets few steps
	}
	if c.Loss != embed.CrossEntropy {
		c.Margin = cmp.Or(c.Margin, 1)
	}
}
