// Package embed trains embedding models. There is one trainer: sampling, losses, optimizers,
// threads and reciprocal relations are here, and a model's own package holds its mathematics.
//
// A run is a function of its inputs. Each batch is cut into blocks whose size does not depend on
// the threads. Workers score and differentiate blocks while the tables are only read. Then each row's
// one owner applies that row's gradients, in the order of the blocks.
package embed

import (
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Model is a score function with the tables that it needs.
//
// It may also implement [Suggester], [Constrainer], [Projector] and [Refiner].
type Model interface {
	// Name is what users call the model, in lower case.
	Name() string
	// Tables declares the parameters, or says why the settings do not suit the model.
	Tables(Config) ([]TableSpec, error)
	// NewScorer returns a scorer for one goroutine. If it also implements [eval.Scorer], it is
	// ranked through that.
	NewScorer(*Embedding) Scorer
}

// Scorer scores and differentiates blocks of triples. It only reads the tables.
type Scorer interface {
	// Score fills scores; higher is likelier.
	Score(block *Block, scores *Scores) error
	// Backward follows Score on the same block. slopes holds the derivative of the loss by each
	// score, and may be overwritten. No negative's slope is below 0, and where an answer's slope
	// is 0, so are those of its negatives.
	Backward(block *Block, slopes *Scores, gradients *Gradients) error
}

// RelationScorer is a [Scorer] that supports [Config.RelationWeight].
type RelationScorer interface {
	// ScoreRelations scores each of the block's triples with every relation in place of its own.
	ScoreRelations(block *Block, scores Matrix)
	// BackwardRelations follows it, with the derivative of the loss by each score.
	BackwardRelations(slopes Matrix, gradients *Gradients)
}

// Block is some queries with their true answers and their negatives.
type Block struct {
	Anchors, Relations, Answers []graph.ID
	Sides                       []graph.Side
	// Negatives holds those of each query in turn or, if Shared is set, those of all queries.
	Negatives []graph.ID
	Shared    bool
}

// Len returns the number of queries.
func (b *Block) Len() int { return len(b.Anchors) }

// Reset removes the queries, and keeps the negatives.
func (b *Block) Reset() {
	b.Anchors, b.Relations, b.Answers, b.Sides = b.Anchors[:0], b.Relations[:0], b.Answers[:0], b.Sides[:0]
}

// Ask adds a query.
func (b *Block) Ask(q eval.Query) {
	b.Anchors, b.Relations = append(b.Anchors, q.Anchor), append(b.Relations, q.Relation)
	b.Answers, b.Sides = append(b.Answers, q.Answer), append(b.Sides, q.Side)
}

// NegativesOf returns the negatives of one query.
func (b *Block) NegativesOf(query int) []graph.ID {
	if b.Shared {
		return b.Negatives
	}
	count := len(b.Negatives) / b.Len()
	return b.Negatives[query*count:][:count]
}

// Matrix is a view of rows of floats: Len says how many, and Row(i) returns one.
// A row may be wider than what it holds; that padding stays zero.
type Matrix = kernel.Rows

// Scores holds a number for each triple of a block.
type Scores struct {
	Answers []float32
	// Negatives has a row for each query. Unless negatives are shared, Data has no gaps.
	Negatives Matrix

	answers, negatives kernel.Buffer
}

// Fit makes room for the triples of a block.
func (s *Scores) Fit(block *Block) {
	if block.Shared {
		s.fitShared(block.Len(), len(block.Negatives))
		return
	}
	s.Answers, s.Negatives = s.answers.Floats(block.Len()), s.negatives.Rows(block.Len(), len(block.Negatives)/block.Len())
}

func (s *Scores) fitShared(queries, negatives int) {
	// An odd number of cache lines between rows keeps a column from crowding one set of the cache.
	width := kernel.Pad(negatives)
	s.Answers, s.Negatives = s.answers.Floats(queries), s.negatives.Rows(queries, width|kernel.Lanes)
	s.Negatives.Width = width
}

// Suggester is a model with defaults of its own.
type Suggester interface {
	// Suggest fills those of the settings that are zero and that it has an opinion on.
	Suggest(c *Config, size GraphSize)
}

// Constrainer is a model whose relations must keep a form, whatever the settings.
type Constrainer interface {
	// Constrain restores the form of some distinct relations. It touches no other rows.
	Constrain(e *Embedding, relations []graph.ID)
}

// Projector is a model that has work to do on each entity for each relation.
type Projector interface {
	// Projects reports whether every block, and every call to rank, must hold one relation.
	Projects() bool
}

// Refiner is a model that starts from a simpler one.
type Refiner interface {
	// Base returns the simpler model. Once trained, its tables replace those of the same name.
	Base() Model
}

func projects(m Model) bool {
	p, ok := m.(Projector)
	return ok && p.Projects()
}
