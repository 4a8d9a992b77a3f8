package hops

import (
	"context"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/softmax"
)

// Predictor is a model, with the ids that it knows. Any others take part in known links only.
type Predictor struct {
	Model eval.Model
	// Entities and Relations count those that the model can be asked about, and Candidates the
	// entities that it can give as answers.
	Entities, Relations, Candidates int
	// Sharpness multiplies scores before a softmax. [Answerer.Calibrate] finds it.
	Sharpness float32
}

// guesser scores the links that are not known, for one goroutine.
type guesser struct {
	*Answerer
	rows *eval.Rows
	row  kernel.Buffer
}

func (a *Answerer) newGuesser() *guesser {
	return &guesser{Answerer: a, rows: eval.NewRows(a.Predictor.Model, a.Predictor.Candidates)}
}

// eachRow calls visit with the model's scores for each question, as a [softmax.Row] without the
// aliases. It is visit's to change.
func (g *guesser) eachRow(ctx context.Context, questions []eval.Query, visit func(question int, row kernel.Rows)) error {
	return g.rows.Each(questions, func(i int, scores []float32) error {
		row := softmax.Row(&g.row, scores)
		softmax.LeaveOut(row, g.aliases...)
		visit(i, row)
		return ctx.Err()
	})
}

// toOdds turns a row of scores into the odds of the links, to be multiplied by the result. A softmax
// shares out among the links that are not known as many as are expected to be missing.
// The constants were chosen on validation queries of FB15k-237.
func (g *guesser) toOdds(q eval.Query, row kernel.Rows) (factor float32) {
	known, relation := g.known[q.Side].Answers(q.Anchor, q.Relation), g.usageOf(q.Relation)
	missing := 0.02 * math.Pow(float64(len(known))+0.5, 1.25)
	if len(known) > 0 {
		missing *= relation.furtherShare(q.Side)
	}
	handicap := float32(math.Log(relation.furtherShare(opposite(q.Side)))) / g.Predictor.Sharpness
	for _, entity := range relation.anchors[opposite(q.Side)] {
		if int(entity) < row.Width {
			row.Data[entity] += handicap
		}
	}
	softmax.LeaveOut(row, known...)
	if !relation.reflexive {
		softmax.LeaveOut(row, q.Anchor)
	}
	sum, _ := softmax.Exponentiate(row, row, g.Predictor.Sharpness)
	if !(sum > 0) {
		return 0
	}
	return float32(missing) / sum
}

// mostLikely keeps a predicted link below a known one.
const mostLikely = 0.9999

func probability(odds float32) float32 { return mostLikely * odds / (1 + odds) }

// usage says how the known links use a relation.
type usage struct {
	links     int
	anchors   [2][]graph.ID // the entities with an answer, by side
	reflexive bool          // some entity is linked to itself
}

// furtherShare is about the share of the links that are not their anchor's first. It is near 0 where one
// is all that an anchor has, as with a place of birth, so that a second one is unlikely.
func (u *usage) furtherShare(side graph.Side) float64 {
	return float64(u.links-len(u.anchors[side])+1) / float64(u.links+1)
}

// usageOf counts a relation's links when it is first asked about.
func (a *Answerer) usageOf(relation graph.ID) *usage {
	if u, ok := a.usages.Load(relation); ok {
		return u.(*usage)
	}
	u := &usage{}
	for side, index := range a.known {
		u.links = 0 // both sides count the same links
		for anchor := range graph.ID(a.entities) {
			if count := len(index.Answers(anchor, relation)); count > 0 {
				u.links, u.anchors[side] = u.links+count, append(u.anchors[side], anchor)
				u.reflexive = u.reflexive || index.Has(anchor, relation, anchor)
			}
		}
	}
	a.usages.Store(relation, u)
	return u
}
