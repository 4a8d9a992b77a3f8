// Package autodiff makes a model from a score function that is written as a Gorgonia expression.
// Gorgonia finds the gradients; the trainer, the evaluator and the run folders are the usual ones.
//
// Such a model is much slower than a built-in one, above all to rank, since every candidate goes
// through the whole expression. The program examples/transd shows how to register one.
package autodiff

import (
	"fmt"

	"gorgonia.org/tensor"

	"example.com/kge/embed"
)

// Definition is a model as its author writes it.
type Definition struct {
	// Name is what --model calls it, in lower case.
	Name string
	// Tables declares the parameters.
	Tables func(embed.Config) []embed.TableSpec
	// Score returns a vector with the score of each triple; higher is likelier. A triple's score
	// must not depend on the other triples. Score may panic on an error, as gorgonia.Must does.
	Score func(*Triples) *Node
	// Defaults, if set, fills settings that are zero: see [embed.Suggester].
	Defaults func(*embed.Config, embed.GraphSize)
}

// New returns the model of a definition, for pipeline.Register or [embed.New].
func New(d Definition) embed.Model { return model{d} }

type model struct{ Definition Definition }

func (m model) Name() string { return m.Definition.Name }

// Tables also builds the expression once, so that a mistake in it is found before any training.
func (m model) Tables(c embed.Config) ([]embed.TableSpec, error) {
	if m.Definition.Tables == nil || m.Definition.Score == nil {
		return nil, fmt.Errorf("%s: a definition needs both Tables and Score", m.Name())
	}
	specs := m.Definition.Tables(c)
	if _, err := compile(m.Definition, c, specs, true); err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name(), err)
	}
	return specs, nil
}

func (m model) NewScorer(e *embed.Embedding) embed.Scorer {
	return &scorer{definition: m.Definition, embedding: e}
}

func (m model) Suggest(c *embed.Config, size embed.GraphSize) {
	if m.Definition.Defaults != nil {
		m.Definition.Defaults(c, size)
	}
}

// Dense returns a table as a tensor of the table's [embed.Table.Shape] that shares its memory.
// Unless the width is a multiple of 16 it is a view that skips the padding, so operations that need
// contiguous data need its Materialize.
func Dense(t *embed.Table) *tensor.Dense {
	shape := t.Shape()
	last := len(shape) - 1
	shape[last] = t.Lines().Stride
	whole := tensor.New(tensor.WithShape(shape...), tensor.WithBacking(t.Rows.Data))
	if shape[last] == t.Width {
		return whole
	}
	slices := make([]tensor.Slice, len(shape))
	slices[last] = tensor.S(0, t.Width)
	view, err := whole.Slice(slices...)
	if err != nil {
		panic(err) // the slice lies within the shape
	}
	return view.(*tensor.Dense)
}
