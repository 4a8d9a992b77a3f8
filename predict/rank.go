package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/top"
	"example.com/kge/run"
)

// Want says which answers to list.
type Want struct {
	// Top is the most answers.
	Top int
	// All also lists those that are not [New].
	All bool
}

// Answers are predictions, the best first.
type Answers struct {
	Predictions []Prediction
	// LeftOut counts the triples of each status that would have stood among them.
	LeftOut map[Status]int
}

// mostInconsistent is the number of inconsistent answers in a row after which a list ends. Some
// questions have no consistent answer, and each takes a trial to refute.
const mostInconsistent = 1000

var errNoRow = errors.New("a question names an entity or a relation that the run has no row for")

func (p *Predictor) check(t graph.Triple) error {
	if int(max(t.Head, t.Tail)) >= len(p.data.Entities) || int(t.Relation) >= len(p.data.Relations) {
		return errNoRow
	}
	return nil
}

// Entities ranks the tails of (anchor, relation, ?), or on [graph.HeadSide] the heads of (?, relation, anchor).
func (p *Predictor) Entities(ctx context.Context, side graph.Side, anchor, relation graph.ID, w Want) (Answers, error) {
	if err := p.check(side.Triple(anchor, relation, anchor)); err != nil {
		return Answers{}, err
	}
	p.warnIfUntrained(anchor)
	scores := make([]float32, p.candidates(relation))
	if err := eval.NewRows(p.model, len(scores)).Score([]eval.Query{{Anchor: anchor, Relation: relation, Side: side}}, scores); err != nil {
		return Answers{}, err
	}
	return p.newJudge(p.known.around(side, anchor)).list(ctx, w, func(yield func(Prediction) bool) {
		for answer := range top.BestFirst(scores, p.floor()) {
			t := side.Triple(anchor, relation, answer)
			if p.data.Same.Entity(answer) == answer && p.known.offers(t) && !yield(Prediction{Triple: t, Score: scores[answer]}) {
				return
			}
		}
	})
}

// Relations ranks the relations of (head, ?, tail), by the scores of [Predictor.Score]. Training never
// sets an embedding's relations against each other, so there a score is counted from the mean of
// the relation's training facts.
func (p *Predictor) Relations(ctx context.Context, head, tail graph.ID, w Want) (Answers, error) {
	if err := p.check(graph.Triple{Head: head, Tail: tail}); err != nil {
		return Answers{}, err
	}
	p.warnIfUntrained(head, tail)
	var all []Prediction
	for relation := range graph.ID(len(p.data.Relations)) {
		all = append(all, Prediction{Triple: graph.Triple{Head: head, Relation: relation, Tail: tail}})
	}
	if err := p.score(ctx, all); err != nil {
		return Answers{}, err
	}
	if p.kind == run.Embedding {
		if err := p.findUsualScores(ctx); err != nil {
			return Answers{}, err
		}
		for i := range all {
			all[i].Score -= p.usual[i]
		}
	}
	all = slices.DeleteFunc(all, func(x Prediction) bool { return x.Score <= p.floor() })
	slices.SortFunc(all, byScore)
	return p.newJudge(p.known.around(graph.TailSide, head)).list(ctx, w, slices.Values(all))
}

// findUsualScores takes each relation's mean from a sample. One without training facts gets
// infinity, and so is never proposed.
func (p *Predictor) findUsualScores(ctx context.Context) error {
	const sampleSize = 128
	if p.usual != nil {
		return nil
	}
	lists := p.data.TrainedOn()
	counts, credits := make([]int, len(p.data.Relations)), make([]int, len(p.data.Relations))
	for _, list := range lists {
		for _, t := range list {
			counts[t.Relation]++
		}
	}
	var sample []Prediction
	for _, list := range lists {
		for _, t := range list {
			if credits[t.Relation] += min(sampleSize, counts[t.Relation]); credits[t.Relation] >= counts[t.Relation] {
				credits[t.Relation] -= counts[t.Relation]
				sample = append(sample, Prediction{Triple: t})
			}
		}
	}
	if err := p.score(ctx, sample); err != nil {
		return err
	}
	p.usual = make([]float32, len(counts))
	for _, x := range sample {
		p.usual[x.Relation] += x.Score / float32(min(sampleSize, counts[x.Relation]))
	}
	for relation, count := range counts {
		if count == 0 {
			p.usual[relation] = infinity
		}
	}
	return nil
}

// Score returns a prediction for each triple, in their order. Its score is the mean of those that the
// questions for its tail and for its head give it, which differ under reciprocal relations and rules.
func (p *Predictor) Score(ctx context.Context, triples []graph.Triple) ([]Prediction, error) {
	predictions := make([]Prediction, len(triples))
	for i, t := range triples {
		if err := p.check(t); err != nil {
			return nil, err
		}
		predictions[i].Triple = t
	}
	if err := p.score(ctx, predictions); err != nil {
		return nil, err
	}
	j := p.newJudge(p.known.among(triples))
	for i := range predictions {
		if err := j.decide(ctx, &predictions[i]); err != nil {
			return nil, err
		}
	}
	j.close()
	return predictions, nil
}

// score sets the Score of each prediction.
func (p *Predictor) score(ctx context.Context, predictions []Prediction) error {
	triples := make([]graph.Triple, len(predictions))
	for i, x := range predictions {
		triples[i], predictions[i].Score = x.Triple, 0
	}
	for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
		scores, err := eval.SideScores(ctx, p.model, triples, side, eval.Options{Threads: p.options.Threads})
		if err != nil {
			return err
		}
		for i, score := range scores {
			predictions[i].Score += score / 2
		}
	}
	return nil
}

// list judges ranked predictions until it has those that are wanted, and closes the judge.
func (j *judge) list(ctx context.Context, w Want, ranked iter.Seq[Prediction]) (Answers, error) {
	a, inARow := Answers{LeftOut: map[Status]int{}}, 0
	for x := range ranked {
		if len(a.Predictions) >= w.Top {
			break
		}
		if err := cmp.Or(ctx.Err(), j.decide(ctx, &x)); err != nil {
			return Answers{}, err
		}
		if x.Status == New || w.All {
			a.Predictions, inARow = append(a.Predictions, x), 0
			continue
		}
		if a.LeftOut[x.Status]++; x.Status == Inconsistent {
			inARow++
		}
		if inARow == mostInconsistent {
			j.note(fmt.Sprintf("stopped after %d inconsistent answers in a row, the last of which breaks %s", inARow, x.Breaks))
			break
		}
	}
	j.close()
	return a, nil
}

func (p *Predictor) warnIfUntrained(entities ...graph.ID) {
	for _, entity := range entities {
		if p.options.Note != nil && !p.known.trainedOn(entity) {
			p.note(fmt.Sprintf("no training fact names %q, so the model knows nothing of it; kge train --refit also trains on valid and test", p.Labels.Entities.Label(entity)))
		}
	}
}
