// Package factored builds a model's scorer from three small parts: a projection of entities into
// the relation's space, a query vector made of the projected anchor and the relation, and a metric
// between that vector and each projected candidate. The split is what lets all built-in models
// share the fast kernels, for training and for ranking.
package factored

import (
	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// The places of the two tables that every factored model has.
const Entities, Relations = 0, 1

// Parts is a model's mathematics. Its values serve one goroutine, so they may hold scratch memory.
type Parts struct {
	// Projection is nil for the identity. With another, the model must be an [embed.Projector].
	Projection Projection
	Query      Query
	Metric     Metric
}

// Projection maps entities into the space of one relation.
type Projection interface {
	// Forward gives each row the same result wherever it stands.
	Forward(projected, entities kernel.Rows, relation graph.ID)
	// Backward fills dEntities, which is zero, and adds to the gradients of its own tables.
	// It may overwrite dProjected.
	Backward(gradients *embed.Gradients, dEntities, dProjected, entities, projected kernel.Rows, relation graph.ID)
}

// Query makes the vector that candidates are compared with. A row's sign is 1 if it asks for a
// tail, and -1 if it asks for a head.
type Query interface {
	Forward(queries, anchors, relations kernel.Rows, signs []float32)
	// Backward adds to dAnchors and dRelations.
	Backward(dAnchors, dRelations, dQueries, anchors, relations kernel.Rows, signs []float32)
}

// Metric is a kernel's metric, or with Root, the negated square root of its magnitude.
type Metric struct {
	kernel.Metric
	Root bool
}

// Distance returns the metric of a norm.
func Distance(norm embed.Norm) Metric {
	if norm == embed.L1 {
		return Metric{Metric: kernel.L1}
	}
	return Metric{kernel.SquaredL2, norm == embed.L2}
}

// pairs scores each row of a with the same row of b. This defines the score, rounding included.
func (m Metric) pairs(scores []float32, a, b kernel.Rows) {
	m.Pairs(scores, a, b)
	if m.Root {
		kernel.NegatedRoot(kernel.Repeat(scores[:a.Len], 1))
	}
}

func (m Metric) allPairs(multiplier *kernel.Multiplier, scores, a, b kernel.Rows) {
	multiplier.AllPairs(m.Metric, scores, a, b)
	if m.Root {
		kernel.NegatedRoot(scores)
	}
}

// Scorer is an [embed.Scorer] and an [eval.Scorer].
type Scorer struct {
	Parts
	entities, relations kernel.Rows
	dimensions          int // of a query vector, without padding
	multiplier          kernel.Multiplier
	forward
	backward
	ranking
	relationQuery relationQuery
}

// NewScorer returns the scorer of an embedding whose first tables are [Entities] and [Relations].
func NewScorer(e *embed.Embedding, parts Parts) *Scorer {
	relations := e.Tables[Relations]
	return &Scorer{Parts: parts, entities: e.Tables[Entities].Rows, relations: relations.Rows, dimensions: relations.Width}
}

// project returns entities in a relation's space, in the buffer unless that space is their own.
func (s *Scorer) project(buffer *kernel.Buffer, entities kernel.Rows, relation graph.ID) kernel.Rows {
	if s.Projection == nil {
		return entities
	}
	projected := buffer.Rows(entities.Len, s.relations.Width)
	s.Projection.Forward(projected, entities, relation)
	return projected
}
