package hops

import (
	"context"
	"errors"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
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
	rows        *eval.Rows
	scores, row kernel.Buffer
}

func (a *Answerer) newGuesser() *guesser {
	return &guesser{Answerer: a, rows: eval.NewRows(a.Predictor.Model, a.Predictor.Candidates)}
}

// eachRow calls visit with the model's scores for each question. The row is padded to whole lanes
// with -Inf, which also stands for the aliases, and is visit's to change.
func (g *guesser) eachRow(ctx context.Context, questions []eval.Query, visit func(question int, row kernel.Rows)) error {
	const mostRows, mostFloats = 96, 1 << 23
	width := g.Predictor.Candidates
	atOnce, row := min(max(mostFloats/width, 1), mostRows), g.row.Rows(1, kernel.Pad(width))
	for first := 0; first < len(questions); first += atOnce {
		if err := ctx.Err(); err != nil {
			return err
		}
		part := questions[first:min(first+atOnce, len(questions))]
		scores := g.scores.Rows(len(part), width)
		if err := g.rows.Score(part, scores.Data); err != nil {
			return err
		}
		for i := range part {
			for at := copy(row.Data, scores.Row(i)); at < row.Width; at++ {
				row.Data[at] = negativeInfinity()
			}
			fill(row.Data[:width], g.aliases, negativeInfinity())
			visit(first+i, row)
		}
	}
	return nil
}

func negativeInfinity() float32 { return float32(math.Inf(-1)) }

// fill sets the places of a row that some sorted ids name, as far as it reaches.
func fill(row []float32, ids []graph.ID, value float32) {
	for _, id := range ids {
		if int(id) >= len(row) {
			break
		}
		row[id] = value
	}
}

// exponentiate sets dst to exp(sharpness × (score - highest)) for one row, and returns their sum and the highest score.
func exponentiate(dst, row kernel.Rows, sharpness float32) (sum, highest float32) {
	var parameters, sums [2]float32
	kernel.Max(parameters[:], row)
	parameters[1] = sharpness
	kernel.Exp(sums[:], dst, row, parameters[:])
	return sums[0], parameters[0]
}

// toOdds turns a row of scores into the odds of the links, to be multiplied by the result. A softmax
// shares out among the links that are not known as many as are expected to be missing.
func (g *guesser) toOdds(q eval.Query, row kernel.Rows) (factor float32) {
	known := g.known[q.Side].Answers(q.Anchor, q.Relation)
	fill(row.Data, known, negativeInfinity())
	sum, _ := exponentiate(row, row, g.Predictor.Sharpness)
	if !(sum > 0) {
		return 0
	}
	return expectedMissing(len(known)) / sum
}

// expectedMissing guesses how many answers a question lacks, from how many it has.
// The constants were chosen on validation queries of FB15k-237.
func expectedMissing(known int) float32 { return float32(0.02 * math.Pow(float64(known)+0.5, 1.25)) }

// mostLikely keeps a predicted link below a known one.
const mostLikely = 0.9999

func probability(odds float32) float32 { return mostLikely * odds / (1 + odds) }

// Calibrate sets the predictor's sharpness to that under which some true triples are likeliest, among
// the links that are not known. The model should not have been trained on them. It uses up to 64, evenly spread.
func (a *Answerer) Calibrate(ctx context.Context, heldOut []graph.Triple) error {
	const mostTriples, mostFloats = 64, 1 << 24
	p := &a.Predictor
	width := kernel.Pad(p.Candidates)
	count := min(len(heldOut), mostTriples, max(8, mostFloats/width/2))
	var questions []eval.Query
	for i := range count {
		t := a.same.Triple(heldOut[i*len(heldOut)/count])
		if int(max(t.Head, t.Tail)) < p.Candidates && int(t.Relation) < p.Relations {
			questions = append(questions, eval.Ask(graph.TailSide, t), eval.Ask(graph.HeadSide, t))
		}
	}
	// targets holds the score of each row's answer, moved a tenth of the way to the row's mean.
	// That keeps the sharpness finite for a model that ranks every answer first.
	rows, targets := kernel.NewRows(len(questions), width), make([]float32, 0, len(questions))
	err := a.newGuesser().eachRow(ctx, questions, func(i int, row kernel.Rows) {
		q := questions[i]
		if score := row.Data[q.Answer]; score > negativeInfinity() { // no sharpness makes the others any likelier
			fill(row.Data, a.known[q.Side].Answers(q.Anchor, q.Relation), negativeInfinity())
			row.Data[q.Answer] = score
			copy(rows.Row(len(targets)), row.Data)
			targets = append(targets, 0.9*score+0.1*finiteMean(row.Data))
		}
	})
	if err != nil {
		return err
	} else if len(targets) == 0 {
		return errors.New("the model scores none of the triples that it is to be calibrated on")
	}
	scratch := kernel.NewRows(1, width)
	p.Sharpness = minimize(func(sharpness float32) (loss float64) {
		for i, target := range targets {
			sum, highest := exponentiate(scratch, rows.Slice(i, i+1), sharpness)
			loss += math.Log(float64(sum)) + float64(sharpness*(highest-target))
		}
		return loss
	})
	return nil
}

func finiteMean(scores []float32) float32 {
	sum, count, lowest := 0.0, 0, negativeInfinity()
	for _, score := range scores {
		if score > lowest {
			sum, count = sum+float64(score), count+1
		}
	}
	return float32(sum / float64(count))
}

// minimize finds the lowest point of a convex function between e⁻⁸ and e⁸, to about 2%, by golden sections of the exponent.
func minimize(loss func(float32) float64) float32 {
	at := func(exponent float64) float32 { return float32(math.Exp(exponent)) }
	near, far := -8.0, 8.0
	best := far + (near-far)/math.Phi
	for lowest := loss(at(best)); math.Abs(far-near) > 0.04; {
		probe := best + (far-best)*(2-math.Phi)
		if value := loss(at(probe)); value < lowest {
			near, best, lowest = best, probe, value
		} else {
			near, far = probe, near
		}
	}
	return at(best)
}
