package embed

import (
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// worker turns blocks into gradients, for one goroutine.
type worker struct {
	embedding      *Embedding
	scorer         Scorer
	sampler        sampler
	objective      objective
	scores         Scores
	loops          *loops // may be nil
	relationScores Scores
	gradients      *Gradients
	step           int // the one that gradients belongs to
}

// outcome is what a block left behind.
type outcome struct {
	worker int
	loss   float64
	logged []span // for each table, in the worker's gradients
	err    error
	_      [8]byte // fills a cache line
}

func newWorker(e *Embedding, c *corruption) *worker {
	return &worker{
		embedding: e,
		scorer:    e.Model.NewScorer(e),
		sampler:   sampler{corruption: c},
		objective: objective{loss: c.Loss, margin: float32(c.Margin), temperature: float32(c.sharpness())},
		loops:     newLoops(e),
		gradients: newGradients(e),
	}
}

// differentiate logs the gradients of the sampler's triples and returns their loss.
func (w *worker) differentiate(random stream) (float64, error) {
	w.sampler.sample(random)
	block := &w.sampler.Block
	w.scores.Fit(block)
	if err := w.scorer.Score(block, &w.scores); err != nil {
		return 0, err
	}
	w.sampler.hideUnusable(&w.scores)
	if w.sampler.importance != nil {
		w.sampler.weigh(w.scores.Negatives)
	}
	if w.loops != nil {
		if err := w.loops.score(&w.sampler, &w.scores); err != nil {
			return 0, err
		}
	}
	loss := w.objective.differentiate(&w.scores)
	if w.loops != nil {
		if err := w.loops.backward(&w.sampler, &w.scores, w.gradients); err != nil {
			return 0, err
		}
	}
	if err := w.scorer.Backward(block, &w.scores, w.gradients); err != nil {
		return 0, err
	}
	if w.embedding.Config.RelationWeight > 0 {
		w.tellRelations(block)
	}
	if config := &w.embedding.Config; config.L2 > 0 || config.N3 > 0 {
		w.regularize(block)
	}
	return loss, nil
}

// tellRelations adds the gradients of a softmax over all relations for each triple's two ends, as
// proposed by Chen et al. 2021.
func (w *worker) tellRelations(block *Block) {
	scorer, scores, relations := w.scorer.(RelationScorer), &w.relationScores, w.embedding.count(PerRelation)
	scores.fitShared(block.Len(), relations)
	scorer.ScoreRelations(block, scores.Negatives)
	for i, relation := range block.Relations {
		row := scores.Negatives.Row(i)
		scores.Answers[i], row[relation] = row[relation], never()
		for padding := relations; padding < len(row); padding++ {
			row[padding] = never()
		}
	}
	w.objective.crossEntropy(scores)
	for i, relation := range block.Relations {
		scores.Negatives.Row(i)[relation] = scores.Answers[i]
	}
	kernel.Scale(scores.Negatives, scores.Negatives, []float32{float32(w.embedding.Config.RelationWeight)})
	scorer.BackwardRelations(scores.Negatives, w.gradients)
}

// regularize weighs the vectors of each true triple, so a row counts as often as it occurs.
func (w *worker) regularize(block *Block) {
	l2, n3 := float32(w.embedding.Config.L2), float32(w.embedding.Config.N3)
	for i, table := range w.embedding.Tables {
		if table.Direction || table.Height > 0 {
			continue
		}
		lists := [][]graph.ID{block.Anchors, block.Answers}
		if table.Domain == PerRelation {
			lists = [][]graph.ID{block.Relations}
		}
		for _, ids := range lists {
			gradients, rows := w.gradients.For(i, ids), table.Rows.Pick(ids)
			if l2 > 0 {
				kernel.Accumulate(gradients, rows, []float32{2 * l2})
			}
			if n3 > 0 {
				kernel.AddCubeSlope(gradients, rows, n3, table.Complex)
			}
		}
	}
}
