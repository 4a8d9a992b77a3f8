package embed_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/kge/embed"
	cx "example.com/kge/embed/complex"
	"example.com/kge/embed/distmult"
	"example.com/kge/embed/transe"
	"example.com/kge/embed/transr"
	"example.com/kge/graph"
)

// twin is the trainer in plain float64, from the formulas alone: its gradients are finite
// differences of the loss. It trains on the blocks that the real trainer drew.
type twin struct {
	embed.Config
	model         string
	specs         []embed.TableSpec
	p             parameters
	first, second parameters // the optimizer's moments
	steps         int
	blocks        []embed.Block
}

func dot(a, b []float64) (sum float64) {
	for k := range a {
		sum += a[k] * b[k]
	}
	return sum
}

func (w *twin) project(entity, relation graph.ID) []float64 {
	e := w.p[0][entity]
	projected := slices.Clone(e)
	switch w.model {
	case "transh":
		for k, normal := range w.p[2][relation] {
			projected[k] -= dot(w.p[2][relation], e) * normal
		}
	case "transr":
		projected = make([]float64, len(w.p[1][relation]))
		for i, m := range w.p[2][relation] {
			projected[i%len(projected)] += e[i/len(projected)] * m
		}
	}
	return projected
}

func (w *twin) score(t graph.Triple) (score float64) {
	h, r, tail := w.project(t.Head, t.Relation), w.p[1][t.Relation], w.project(t.Tail, t.Relation)
	for k := range r {
		switch gap := h[k] + r[k] - tail[k]; {
		case w.model == "distmult":
			score += h[k] * r[k] * tail[k]
		case w.Norm == embed.L1:
			score -= math.Abs(gap)
		case w.Norm != "" && w.model != "rotate":
			score -= gap * gap
		case k%2 == 0:
			turned := complex(h[k], h[k+1]) * complex(r[k], r[k+1])
			if w.model == "complex" {
				score += real(turned * complex(tail[k], -tail[k+1]))
			} else if modulus := math.Hypot(real(turned)-tail[k], imag(turned)-tail[k+1]); w.Norm == "" {
				score -= modulus
			} else {
				score -= modulus * modulus
			}
		}
	}
	if w.Norm == embed.L2 {
		return -math.Sqrt(-score)
	}
	return score
}

// example is a true triple with its corruptions, and what counts as constant during a step.
type example struct {
	truth       graph.Triple
	corruptions []graph.Triple
	weights     []float64      // of the self-adversarial loss, or of weighted negatives
	penalized   []graph.Triple // each as entity, relation
}

func (w *twin) examples() (all []example) {
	isFact := func(t graph.Triple) bool {
		if t.Relation >= toyRelations {
			t = graph.Triple{Head: t.Tail, Relation: t.Relation - toyRelations, Tail: t.Head}
		}
		return slices.Contains(toyTriples, t)
	}
	for _, b := range w.blocks {
		if w.NegativeMode == embed.WeightedNegatives {
			all = append(all, weightedExamples(b, cmp.Or(w.LoopWeight, 1))...)
			continue
		}
		if w.LoopWeight > 0 && !b.Shared {
			continue // the anchors again
		}
		for i, side := range b.Sides {
			negatives := slices.Clone(b.NegativesOf(i))
			if w.LoopWeight > 0 { // only 1 is tested here
				negatives[len(negatives)-1] = b.Anchors[i]
			}
			x, sum := example{truth: side.Triple(b.Anchors[i], b.Relations[i], b.Answers[i])}, 0.0
			for _, negative := range negatives {
				if t := side.Triple(b.Anchors[i], b.Relations[i], negative); !isFact(t) {
					weight := math.Exp(w.Temperature * w.score(t))
					x.corruptions, x.weights, sum = append(x.corruptions, t), append(x.weights, weight), sum+weight
					if w.Margin-w.score(x.truth)+w.score(t) > 0 {
						x.penalized = append(x.penalized, graph.Triple{Head: negative, Relation: t.Relation})
					}
				}
			}
			for j := range x.weights {
				x.weights[j] /= sum
			}
			if len(x.penalized) > 0 {
				x.penalized = append(x.penalized, x.truth, graph.Triple{Head: x.truth.Tail, Relation: x.truth.Relation})
			}
			all = append(all, x)
		}
	}
	return all
}

// weightedExamples weighs each negative by the inverse of how often it is expected among the draws.
func weightedExamples(b embed.Block, loopWeight float64) (all []example) {
	if !b.Shared {
		return nil // the anchors again
	}
	drawn := b.Negatives[:len(b.Negatives)-1]
	for i, side := range b.Sides {
		x := example{truth: side.Triple(b.Anchors[i], b.Relations[i], b.Answers[i]), weights: []float64{loopWeight}}
		x.corruptions = []graph.Triple{side.Triple(b.Anchors[i], b.Relations[i], b.Anchors[i])}
		for _, negative := range drawn {
			if negative == b.Anchors[i] || negative == b.Answers[i] {
				continue
			}
			expected := float64(len(drawn)-len(drawn)/2) / toyEntities
			for _, t := range toyTriples {
				if t.Head == negative || t.Tail == negative {
					expected += float64(len(drawn)/2) / float64(2*len(toyTriples))
				}
			}
			x.corruptions, x.weights = append(x.corruptions, side.Triple(b.Anchors[i], b.Relations[i], negative)), append(x.weights, 1/expected)
		}
		all = append(all, x)
	}
	return all
}

func (w *twin) loss(examples []example) (loss, regularizers float64) {
	softplus := func(x float64) float64 { return math.Log(1 + math.Exp(x)) }
	for _, x := range examples {
		truth := w.score(x.truth)
		sharpness := cmp.Or(w.Temperature, 1)
		all := math.Exp(sharpness * truth)
		for j, t := range x.corruptions {
			switch score := w.score(t); w.Loss {
			case embed.MarginLoss:
				loss += max(0, w.Margin-truth+score)
			case embed.SelfAdversarial:
				loss += x.weights[j] * softplus(w.Margin+score)
			case embed.CrossEntropy:
				if w.NegativeMode == embed.WeightedNegatives {
					all += x.weights[j] * math.Exp(sharpness*score)
				} else {
					all += math.Exp(sharpness * score)
				}
			}
		}
		switch w.Loss {
		case embed.SelfAdversarial:
			loss += softplus(-w.Margin - truth)
		case embed.CrossEntropy:
			loss += math.Log(all) - sharpness*truth
		}
		if w.RelationWeight > 0 {
			var all float64
			for relation := range graph.ID(len(w.p[1])) {
				all += math.Exp(sharpness * w.score(graph.Triple{Head: x.truth.Head, Relation: relation, Tail: x.truth.Tail}))
			}
			regularizers += w.RelationWeight * (math.Log(all) - sharpness*truth)
		}
		for _, vector := range [][]float64{w.p[0][x.truth.Head], w.p[1][x.truth.Relation], w.p[0][x.truth.Tail]} {
			regularizers += w.L2 * dot(vector, vector)
			for k := 0; k < len(vector) && w.N3 > 0; k++ {
				if !w.specs[0].Complex {
					regularizers += w.N3 * math.Pow(math.Abs(vector[k]), 3)
				} else if k%2 == 0 {
					regularizers += w.N3 * math.Pow(math.Hypot(vector[k], vector[k+1]), 3)
				}
			}
		}
		for i := 0; i < len(x.penalized) && w.Penalty > 0; i++ {
			projected := w.project(x.penalized[i].Head, x.penalized[i].Relation)
			regularizers += w.Penalty * max(0, dot(projected, projected)-1)
		}
	}
	return loss, regularizers
}

// step returns the parameters after one step from w.p, and the loss before it.
func (w *twin) step(rate float64) (next parameters, loss float64) {
	examples := w.examples()
	total := func(x *float64, shift float64) float64 {
		defer func(was float64) { *x = was }(*x)
		*x += shift
		loss, regularizers := w.loss(examples)
		return loss + regularizers
	}
	w.steps++
	for table, rows := range w.p {
		next = append(next, nil)
		for id, row := range rows {
			gradient, moved := make([]float64, len(row)), slices.Clone(row)
			for k := range row {
				gradient[k] = (total(&row[k], 1e-7) - total(&row[k], -1e-7)) / 2e-7
			}
			for k := 0; k < len(row) && dot(gradient, gradient) > 0; k++ { // untouched rows stay as they are
				moved[k] -= rate * w.direction(gradient[k], &w.first[table][id][k], &w.second[table][id][k])
			}
			length, limit := math.Sqrt(dot(moved, moved)), w.specs[table].Limit
			if !w.Unconstrained && (limit == embed.UnitLength || limit == embed.AtMostUnitLength && length > 1) {
				for k := range moved {
					moved[k] /= length
				}
			}
			next[table] = append(next[table], moved)
		}
	}
	loss, _ = w.loss(examples)
	return next, loss
}

func (w *twin) direction(g float64, first, second *float64) float64 {
	switch w.Optimizer {
	case embed.Adagrad:
		*second += g * g
		return g / (math.Sqrt(*second) + 1e-10)
	case embed.Adam:
		*first, *second = 0.9**first+0.1*g, 0.999**second+0.001*g*g
		t := float64(w.steps)
		return *first / (1 - math.Pow(0.9, t)) / (math.Sqrt(*second/(1-math.Pow(0.999, t))) + 1e-8)
	}
	return g
}

// recorder passes blocks on to a scorer, and keeps a copy of each.
type recorder struct {
	embed.Scorer
	embed.RelationScorer
	blocks *[]embed.Block
}

func (r recorder) Score(b *embed.Block, scores *embed.Scores) error {
	*r.blocks = append(*r.blocks, embed.Block{
		Anchors: slices.Clone(b.Anchors), Relations: slices.Clone(b.Relations), Answers: slices.Clone(b.Answers),
		Sides: slices.Clone(b.Sides), Negatives: slices.Clone(b.Negatives), Shared: b.Shared,
	})
	return r.Scorer.Score(b, scores)
}

func recording(model embed.Model, blocks *[]embed.Block) embed.Model {
	return withScorer{model, func(e *embed.Embedding) embed.Scorer {
		scorer := model.NewScorer(e)
		return recorder{scorer, scorer.(embed.RelationScorer), blocks}
	}}
}

func TestStepsAgreeWithPlainTwin(t *testing.T) {
	type combination struct {
		model embed.Model
		embed.Config
	}
	var all []combination
	for _, loss := range []embed.Loss{embed.MarginLoss, embed.SelfAdversarial, embed.CrossEntropy} {
		for i, c := range negativeChoices {
			if loss == embed.SelfAdversarial && c.Negatives == 1 {
				continue
			}
			c.Loss, c.Optimizer, c.Reciprocal, c.N3 = loss, embed.SGD, i%2 == 0, 0.05
			all = append(all, combination{cx.Model{}, c})
			c.Norm, c.Reciprocal, c.L2, c.Unconstrained = []embed.Norm{embed.L1, embed.L2}[i%2], i%2 == 1, 0.1, i == 2
			all = append(all, combination{transe.Model{}, c})
		}
	}
	for _, optimizer := range []embed.Optimizer{embed.Adagrad, embed.Adam} {
		for _, c := range []embed.Config{negativeChoices[1], negativeChoices[4]} {
			c.Loss, c.Optimizer = embed.CrossEntropy, optimizer
			all = append(all, combination{cx.Model{}, c})
		}
	}
	for _, reciprocal := range []bool{false, true} {
		c := negativeChoices[1]
		c.Loss, c.Optimizer, c.Norm, c.RelationDim, c.Penalty, c.Reciprocal = embed.MarginLoss, embed.SGD, embed.L1, 3, 0.7, reciprocal
		all = append(all, combination{transr.Model{}, c})
	}
	for i, model := range []embed.Model{cx.Model{}, distmult.Model{}, transe.Model{}, cx.Model{}, transe.Model{}, transe.Model{}} {
		c := embed.Config{Loss: embed.CrossEntropy, Optimizer: embed.SGD, NegativeMode: embed.WeightedNegatives, Negatives: 16 + i, Reciprocal: i < 3}
		if c.Temperature, c.RelationWeight, c.LoopWeight = float64(i%3), 0.7, float64(i); model == (transe.Model{}) {
			c.Norm = []embed.Norm{embed.L2, embed.SquaredL2}[i%2]
		}
		all = append(all, combination{model, c})
	}
	all = append(all, combination{transe.Model{}, embed.Config{
		Loss: embed.SelfAdversarial, Optimizer: embed.SGD, Norm: embed.L1, NegativeMode: embed.SharedNegatives, Negatives: 18, LoopWeight: 1,
	}})
	for i, c := range all {
		c.Dim, c.LR, c.BatchSize, c.Epochs = 4, 0.01, 18, 1
		c.Schedule = []embed.Schedule{embed.Constant, embed.Linear, embed.Cosine}[i%3]
		t.Run(fmt.Sprint(c.model.Name(), " ", c.Loss, " ", c.Optimizer, " ", c.NegativeMode, c.Negatives), func(t *testing.T) {
			w := &twin{model: c.model.Name()}
			e, trainer := startToy(t, recording(c.model, &w.blocks), c.Config)
			blank, _ := embed.New(c.model, e.Config, toyEntities, toyRelations)
			w.Config, w.p, w.first, w.second = e.Config, snapshot(e), snapshot(blank), snapshot(blank)
			w.specs, _ = c.model.Tables(e.Config)
			var wantLoss, steps float64
			_, counter := startToy(t, c.model, c.Config)
			if _, err := counter.Epoch(t.Context(), func() { steps++ }); err != nil {
				t.Fatal(err)
			}
			loss, err := trainer.Epoch(t.Context(), func() {
				done := float64(w.steps) / steps
				share := map[embed.Schedule]float64{embed.Constant: 1, embed.Linear: 1 - done, embed.Cosine: (1 + math.Cos(math.Pi*done)) / 2}
				want, loss := w.step(c.LR * share[c.Schedule])
				compareSteps(t, w.p, snapshot(e), want, 2e-3)
				w.p, w.blocks, wantLoss = snapshot(e), nil, wantLoss+loss/float64(len(toyTriples))
			})
			if err != nil || w.steps < 3 || math.Abs(loss-wantLoss) > 1e-5*wantLoss {
				t.Fatalf("%d steps, loss %g, error %v; want 3 steps or more and loss %g", w.steps, loss, err, wantLoss)
			}
		})
	}
}

func TestWeightedNegativesEstimateTheWholeSoftmax(t *testing.T) {
	w := &twin{model: "complex"}
	e, trainer := startToy(t, recording(cx.Model{}, &w.blocks), embed.Config{
		Dim: 4, InitLength: 2, LR: 1e-9, NegativeMode: embed.WeightedNegatives, Negatives: 50_000,
	})
	w.p = snapshot(e)
	got, err := trainer.Epoch(t.Context(), nil)
	var want float64
	for _, b := range w.blocks {
		for i := 0; i < b.Len() && b.Shared; i++ {
			score := func(answer graph.ID) float64 { return w.score(b.Sides[i].Triple(b.Anchors[i], b.Relations[i], answer)) }
			var all float64
			for entity := range graph.ID(toyEntities) {
				all += math.Exp(score(entity))
			}
			want += (math.Log(all) - score(b.Answers[i])) / float64(len(toyTriples))
		}
	}
	if err != nil || math.Abs(got-want) > 0.005*want {
		t.Errorf("got the loss %g and error %v, want about %g", got, err, want)
	}
}
