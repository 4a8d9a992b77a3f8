package embed

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Config holds the settings of a model and of its training. Its tags make each a flag and a key of
// a config file. [Suggest] fills in the defaults.
type Config struct {
	Dim            int     `toml:"dim" group:"Model" placeholder:"N" help:"Numbers in an entity's vector; complex ones for complex and rotate."`
	RelationDim    int     `toml:"relation-dim,omitempty" group:"Model" placeholder:"N" help:"Numbers in a relation's vector, for transr (default: as --dim)."`
	Norm           Norm    `toml:"norm,omitempty" group:"Model" placeholder:"l1|l2|l2-squared" help:"Distance of transe, transh, transr and rotate."`
	Reciprocal     bool    `toml:"reciprocal" group:"Model" negatable:"" help:"Give each relation an inverse with parameters of its own, which answers the queries for heads."`
	Unconstrained  bool    `toml:"unconstrained" group:"Model" negatable:"" help:"Do not hold vectors to unit length."`
	BoundRelations bool    `toml:"bound-relations" group:"Model" negatable:"" help:"Hold translations to unit length at most, as the paper on transr does."`
	InitLength     float64 `toml:"init-length" group:"Model" placeholder:"X" help:"Length of each vector at the start."`

	Epochs     int       `toml:"epochs" group:"Training" placeholder:"N" help:"Most passes over the training triples."`
	BatchSize  int       `toml:"batch-size" group:"Training" placeholder:"N" help:"Most triples in a step. Their losses are summed, not averaged."`
	Optimizer  Optimizer `toml:"optimizer" group:"Training" placeholder:"sgd|adagrad|adam" help:"How gradients move the rows that a batch touched."`
	LR         float64   `toml:"lr" name:"lr" group:"Training" placeholder:"X" help:"Learning rate at the start."`
	Schedule   Schedule  `toml:"schedule" group:"Training" placeholder:"plateau|linear|cosine|constant" help:"How the learning rate falls: by half when validation stalls, to 0 over --epochs, or not at all."`
	CrowdLimit float64   `toml:"crowd-limit" group:"Training" placeholder:"X" help:"Under SGD, a row that a batch holds more often than this takes a step as if it held it just so often; 0 for the plain sum."`
	Seed       uint64    `toml:"seed" group:"Training" placeholder:"N" help:"Seed of all random choices, a split of the data included (default: 1)."`

	Loss           Loss    `toml:"loss" group:"Loss" placeholder:"margin|self-adversarial|cross-entropy" help:"What training minimizes."`
	Margin         float64 `toml:"margin" group:"Loss" placeholder:"X" help:"Margin of the margin and self-adversarial losses."`
	Temperature    float64 `toml:"temperature,omitempty" group:"Loss" placeholder:"X" help:"How strongly the loss favours hard negatives: scores are multiplied by it inside the softmax (default: 1)."`
	RelationWeight float64 `toml:"relation-weight,omitempty" group:"Loss" placeholder:"X" help:"Weight of a second loss, on telling each triple's relation from its ends."`
	L2             float64 `toml:"l2" name:"l2" group:"Loss" placeholder:"X" help:"Weight of the squared lengths of each triple's vectors."`
	N3             float64 `toml:"n3" name:"n3" group:"Loss" placeholder:"X" help:"Weight of the cubed magnitudes in each triple's vectors."`
	Penalty        float64 `toml:"penalty" group:"Loss" placeholder:"X" help:"Weight that holds transr's projected entities to unit length."`

	Negatives    int          `toml:"negatives,omitempty" group:"Negatives" placeholder:"N" help:"Corruptions of each triple."`
	NegativeMode NegativeMode `toml:"negative-mode" group:"Negatives" placeholder:"own|shared|weighted|all" help:"Draw negatives for each triple, share them within a batch, share them and weigh them to stand for all entities, or score all entities."`
	LoopWeight   float64      `toml:"loop-weight,omitempty" group:"Negatives" placeholder:"X" help:"Also corrupt each triple into a link from one of its ends to itself, which counts as so many negatives (default: 1 for weighted negatives, and none for shared ones)."`
	Sampling     Sampling     `toml:"sampling" group:"Negatives" placeholder:"unif|bern" help:"Corrupt either end equally often, or more often the end with fewer true answers."`
}

type (
	// Norm is the distance of a translation model.
	Norm string
	// Optimizer is the rule by which gradients move parameters.
	Optimizer string
	// Schedule is how the learning rate falls.
	Schedule string
	// Loss is what training minimizes.
	Loss string
	// NegativeMode says which queries are scored against the same negatives.
	NegativeMode string
	// Sampling is how the end to corrupt is chosen.
	Sampling string
)

// The values of the settings that are words.
const (
	L1        Norm = "l1"
	L2        Norm = "l2"
	SquaredL2 Norm = "l2-squared"

	SGD     Optimizer = "sgd"
	Adagrad Optimizer = "adagrad"
	Adam    Optimizer = "adam"

	// Plateau leaves the rate to the caller, who validates: see [State.Halvings].
	Plateau  Schedule = "plateau"
	Linear   Schedule = "linear"
	Cosine   Schedule = "cosine"
	Constant Schedule = "constant"

	MarginLoss      Loss = "margin"
	SelfAdversarial Loss = "self-adversarial"
	CrossEntropy    Loss = "cross-entropy"

	OwnNegatives      NegativeMode = "own"
	SharedNegatives   NegativeMode = "shared"
	WeightedNegatives NegativeMode = "weighted"
	AllEntities       NegativeMode = "all"

	Uniform   Sampling = "unif"
	Bernoulli Sampling = "bern"
)

// Limits on settings, far above what is used in practice.
const (
	MaxDim       = 1 << 16
	MaxNegatives = 1 << 20
)

// SettingError says that settings are impossible, and what to do about it.
type SettingError string

func (e SettingError) Error() string { return string(e) }

// Refuse formats a [SettingError].
func Refuse(format string, args ...any) error { return SettingError(fmt.Sprintf(format, args...)) }

func (c Config) validate() error {
	return cmp.Or(
		oneOf("norm", cmp.Or(c.Norm, L1), L1, L2, SquaredL2),
		oneOf("optimizer", c.Optimizer, SGD, Adagrad, Adam),
		oneOf("schedule", c.Schedule, Plateau, Linear, Cosine, Constant),
		oneOf("loss", c.Loss, MarginLoss, SelfAdversarial, CrossEntropy),
		oneOf("negative-mode", c.NegativeMode, OwnNegatives, SharedNegatives, WeightedNegatives, AllEntities),
		oneOf("sampling", c.Sampling, Uniform, Bernoulli),
		between("dim", c.Dim, 1, MaxDim),
		between("relation-dim", c.RelationDim, 0, MaxDim),
		between("epochs", c.Epochs, 0, math.MaxInt32),
		between("batch-size", c.BatchSize, 1, math.MaxInt32),
		positive("lr", c.LR),
		positive("init-length", c.InitLength),
		notNegative("margin", c.Margin),
		notNegative("crowd-limit", c.CrowdLimit),
		notNegative("temperature", c.Temperature),
		notNegative("relation-weight", c.RelationWeight),
		notNegative("loop-weight", c.LoopWeight),
		notNegative("l2", c.L2),
		notNegative("n3", c.N3),
		notNegative("penalty", c.Penalty),
		c.validateCombination(),
	)
}

func (c Config) validateCombination() error {
	switch {
	case c.Seed > math.MaxInt64:
		return Refuse("seed must be at most %d", math.MaxInt64)
	case c.Loss == CrossEntropy && c.Margin != 0:
		return Refuse("the cross-entropy loss has no margin; leave margin out, or choose another loss")
	case c.Loss == MarginLoss && c.Margin == 0:
		return Refuse("with a margin of 0, the margin loss is content when all scores are equal; choose a margin above 0")
	case c.Loss == MarginLoss && c.Temperature != 0:
		return Refuse("the margin loss has no temperature; leave it out, or choose another loss")
	case c.NegativeMode == WeightedNegatives && (c.Loss != CrossEntropy || c.Negatives == 1):
		return Refuse("weighted negatives estimate a softmax; choose the cross-entropy loss, and 2 negatives or more")
	case c.LoopWeight != 0 && (c.NegativeMode == OwnNegatives || c.Negatives < 2 || c.Loss == MarginLoss):
		return Refuse("loop-weight needs 2 or more shared or weighted negatives, and a loss with a softmax; leave it out, or choose those")
	case c.Loss == SelfAdversarial && c.Negatives == 1:
		return Refuse("the self-adversarial loss weighs negatives against each other; choose 2 negatives or more")
	case c.NegativeMode == AllEntities && c.Negatives != 0:
		return Refuse("negative-mode all scores every entity; leave negatives out, or choose negative-mode shared")
	case c.Optimizer != SGD && c.CrowdLimit != 0:
		return Refuse("%s scales each step by itself; leave crowd-limit out, or choose sgd", c.Optimizer)
	case c.Unconstrained && (c.Penalty != 0 || c.BoundRelations):
		return Refuse("penalty and bound-relations hold lengths to 1, which unconstrained gives up; leave them out, or it")
	case c.Loss == SelfAdversarial && positive("temperature", c.Temperature) != nil:
		return positive("temperature", c.Temperature)
	case c.NegativeMode != AllEntities:
		return between("negatives", c.Negatives, 1, MaxNegatives)
	}
	return nil
}

// sharpness is what a softmax multiplies scores by.
func (c Config) sharpness() float64 { return cmp.Or(c.Temperature, 1) }

func oneOf[Word ~string](key string, value Word, choices ...Word) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return Refuse("%s cannot be %q; choose one of %q", key, value, choices)
}

func between(key string, value, least, most int) error {
	if least <= value && value <= most {
		return nil
	}
	return Refuse("%s cannot be %d; choose a number from %d to %d", key, value, least, most)
}

func positive(key string, value float64) error {
	if value > 0 && value <= math.MaxFloat32 {
		return nil
	}
	return Refuse("%s cannot be %v; choose a finite number above 0", key, value)
}

func notNegative(key string, value float64) error {
	if value == 0 || positive(key, value) == nil {
		return nil
	}
	return Refuse("%s cannot be %v; choose 0 or a finite number above it", key, value)
}
