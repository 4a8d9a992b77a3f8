package hops

import (
	"context"
	"errors"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/softmax"
)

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
		if score := row.Data[q.Answer]; score > softmax.Nothing() { // no sharpness makes the others any likelier
			softmax.LeaveOut(row, a.known[q.Side].Answers(q.Anchor, q.Relation)...)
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
			sum, highest := softmax.Exponentiate(scratch, rows.Slice(i, i+1), sharpness)
			loss += math.Log(float64(sum)) + float64(sharpness*(highest-target))
		}
		return loss
	})
	return nil
}

func finiteMean(scores []float32) float32 {
	sum, count, lowest := 0.0, 0, softmax.Nothing()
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
