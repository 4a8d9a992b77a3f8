package factored

import (
	"cmp"

	"example.com/kge/embed"
)

func SuggestTranslation(c *embed.Config, size embed.GraphSize) { c.Norm = cmp.Or(c.Norm, embed.L1) }

func SuggestBilinear(c *embed.Config, size embed.GraphSize, floats int) {}
