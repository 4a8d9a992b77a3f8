package embed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/kge/embed"
	"example.com/kge/embed/complex"
	"example.com/kge/embed/distmult"
	"example.com/kge/embed/rotate"
	"example.com/kge/embed/transe"
	"example.com/kge/embed/transh"
	"example.com/kge/embed/transr"
	"example.com/kge/graph"
)

// variant is a model with the settings that change its mathematics.
type variant struct {
	model embed.Model
	embed.Config
	tolerance float64 // of a step, as a share of its largest change
}

func (v variant) String() string { return fmt.Sprint(v.model.Name(), v.Norm) }

func variants() []variant {
	// RotatE's gradient for heads differs from the paper's along the radius, which its constraint
	// removes only to the first order.
	all := []variant{{model: distmult.Model{}, tolerance: 1e-3}, {model: complex.Model{}, tolerance: 1e-3}, {model: rotate.Model{}, tolerance: 3e-2}}
	all = append(all, variant{rotate.Model{}, embed.Config{Norm: embed.L2}, 3e-2})
	for _, norm := range []embed.Norm{embed.L1, embed.L2, embed.SquaredL2} {
		all = append(all,
			variant{transe.Model{}, embed.Config{Norm: norm}, 1e-3},
			variant{transh.Model{}, embed.Config{Norm: norm}, 1e-3},
			variant{transr.Model{}, embed.Config{Norm: norm, RelationDim: 7}, 1e-3})
	}
	return all
}

var negativeChoices = []embed.Config{
	{NegativeMode: embed.OwnNegatives, Negatives: 1},
	{NegativeMode: embed.OwnNegatives, Negatives: 3},
	{NegativeMode: embed.OwnNegatives, Negatives: 16},
	{NegativeMode: embed.SharedNegatives, Negatives: 18},
	{NegativeMode: embed.AllEntities},
}

// withScorer is a model with another scorer, and no defaults of its own.
type withScorer struct {
	embed.Model
	newScorer func(*embed.Embedding) embed.Scorer
}

func (m withScorer) NewScorer(e *embed.Embedding) embed.Scorer { return m.newScorer(e) }

func (m withScorer) Projects() bool {
	p, ok := m.Model.(embed.Projector)
	return ok && p.Projects()
}

func (m withScorer) Constrain(e *embed.Embedding, relations []graph.ID) {
	if c, ok := m.Model.(embed.Constrainer); ok {
		c.Constrain(e, relations)
	}
}

// randomTriples returns distinct triples, none of them a loop.
func randomTriples(seed uint64, count, entities, relations int) (triples []graph.Triple) {
	random, seen := rand.New(rand.NewPCG(seed, 0)), map[graph.Triple]bool{}
	for len(triples) < count {
		t := graph.Triple{Head: random.Uint32N(uint32(entities)), Relation: random.Uint32N(uint32(relations)), Tail: random.Uint32N(uint32(entities))}
		if !seen[t] && t.Head != t.Tail {
			seen[t], triples = true, append(triples, t)
		}
	}
	return triples
}

const toyEntities, toyRelations = 11, 3

var toyTriples = randomTriples(1, 40, toyEntities, toyRelations)

// start returns an initialized embedding and its trainer. Settings that are zero take the trainer's
// defaults, not the model's.
func start(t testing.TB, model embed.Model, config embed.Config, entities, relations int, data embed.Data, threads int) (*embed.Embedding, *embed.Trainer) {
	t.Helper()
	limit := config.CrowdLimit
	config = embed.Suggest(withScorer{Model: model}, config, embed.GraphSize{Entities: entities, Relations: relations, Triples: len(data.Triples)})
	config.CrowdLimit = limit
	e, err := embed.New(model, config, entities, relations)
	if err != nil {
		t.Fatal(err)
	}
	e.Initialize()
	trainer, err := embed.NewTrainer(e, data, threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trainer.Close)
	return e, trainer
}

// startToy is start on the toy graph and one thread, with matrices that are not the identity.
func startToy(t testing.TB, model embed.Model, config embed.Config) (*embed.Embedding, *embed.Trainer) {
	t.Helper()
	e, trainer := start(t, model, config, toyEntities, toyRelations, embed.Data{Triples: toyTriples}, 1)
	if table := e.Table("projections"); table != nil {
		random, lines := rand.New(rand.NewPCG(2, 0)), table.Lines()
		for i := range lines.Len {
			for k := range lines.Row(i) {
				lines.Row(i)[k] += float32(random.NormFloat64() / 4)
			}
		}
	}
	return e, trainer
}

// parameters is a plain copy of an embedding: by table, by id, without padding.
type parameters [][][]float64

func snapshot(e *embed.Embedding) (p parameters) {
	for _, table := range e.Tables {
		rows, lines := make([][]float64, table.Rows.Len), table.Lines()
		for i := range lines.Len {
			for _, x := range lines.Row(i) {
				rows[i/max(table.Height, 1)] = append(rows[i/max(table.Height, 1)], float64(x))
			}
		}
		p = append(p, rows)
	}
	return p
}

func compareSteps(t *testing.T, before, got, want parameters, tolerance float64) {
	t.Helper()
	for table := range before {
		start, got, want := slices.Concat(before[table]...), slices.Concat(got[table]...), slices.Concat(want[table]...)
		largest := 0.0
		for i := range start {
			largest = max(largest, math.Abs(want[i]-start[i]))
		}
		if !(largest > 2e-5) {
			t.Fatalf("table %d moves by only %g, which shows nothing", table, largest)
		}
		for i := range start {
			if !(math.Abs(got[i]-want[i]) <= tolerance*largest+1e-6) {
				t.Fatalf("table %d, number %d: moved by %g, want %g", table, i, got[i]-start[i], want[i]-start[i])
			}
		}
	}
}
