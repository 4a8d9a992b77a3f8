package pipeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/run"
)

// shapeKeys are the settings that give vectors their meaning.
var shapeKeys = []string{"model", "dim", "relation-dim", "norm", "reciprocal"}

// prepareFrom is [Run.prepare] for a job that goes on from another run.
func (r *Run) prepareFrom(ctx context.Context, job Job) error {
	earlier, err := openSource(job.From, job.Out)
	if err != nil {
		return err
	} else if kind := earlier.Manifest.Kind; kind != run.Embedding {
		return fmt.Errorf("%s was made by %s, and --from takes a run of kge train", job.From, makers[kind])
	}
	job.Choices = append([]Choice{earlier.Settings.bequest(job.Choices)}, job.Choices...)
	asked := Settings{}.with(job.Choices)
	if changed := earlier.Settings.differences(earlier.Settings.with([]Choice{asked.Choose(shapeKeys...)})); len(changed) > 0 {
		return embed.Refuse("the vectors of %s do not fit these settings (%s); leave that out, or train without --from", job.From, changed[0])
	}
	job.Cache, job.earlier = nil, earlier.asEarlier()
	if err := r.prepareChoices(ctx, job); err != nil {
		return err
	}
	r.Manifest.From = earlier.Manifest.Data.Digest
	// The full rate would shake trained vectors apart, so it falls with the share of triples that are
	// new. Adagrad does that by itself.
	if r.Settings.Optimizer != embed.Adagrad {
		isNew := 1 - float64(earlier.Manifest.Data.TrainedOn)/float64(r.Manifest.Data.TrainedOn)
		r.Manifest.FirstHalvings = int(math.Round(-math.Log2(max(isNew, 1.0/8))))
	}
	return r.startFrom(ctx, earlier, job)
}

// bequest returns the settings that a run hands on to one that makes some choices of its own.
func (s Settings) bequest(choices []Choice) Choice {
	own, keys := Settings{}.with(choices), Keys()
	without := func(dropped ...string) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(dropped, key) })
	}
	without("preset", "no-eval")
	if own.Preset != "" {
		keys = append([]string{"data", "schema", "rules"}, shapeKeys...)
	}
	if own.Data != "" && own.Data != s.Data {
		s.ReadOptions = datasets.ReadOptions{} // they describe the old files
	}
	if s.Schedule == embed.Plateau && !(Settings{ValidateEvery: 1}).with(choices).validates() {
		without("schedule", "patience")
	}
	return s.Choose(keys...)
}

// startFrom makes the run's Embedding of another's vectors.
func (r *Run) startFrom(ctx context.Context, earlier *Run, job Job) (err error) {
	if err := r.checkMemory(job.Threads); err != nil {
		return err
	}
	if r.Embedding, err = r.newEmbedding(earlier.Embedding.Model, r.Settings.Config); err != nil {
		return err
	}
	// What only valid and test named has a row there, but nothing was learned about it.
	trainedEntity, trainedRelation := make([]bool, len(earlier.Data.Entities)), make([]bool, len(earlier.Data.Relations))
	for _, t := range earlier.trainingData().Triples {
		trainedEntity[t.Head], trainedRelation[t.Relation], trainedEntity[t.Tail] = true, true, true
	}
	rowsOf := func(terms, earlierRows []graph.ID, trained func(graph.ID) bool) (rows []graph.ID, known int) {
		for _, term := range terms {
			if row := earlierRows[term]; row != datasets.NoRow && trained(row) {
				rows, known = append(rows, row), known+1
			} else {
				rows = append(rows, datasets.NoRow)
			}
		}
		return rows, known
	}
	byEntityTerm, byRelationTerm := earlier.asEarlier().Rows(r.Data.Terms)
	entities, knownEntities := rowsOf(r.Data.Entities, byEntityTerm, func(row graph.ID) bool { return trainedEntity[earlier.Data.Same.Entity(row)] })
	relations, knownRelations := rowsOf(r.Data.Relations, byRelationTerm, func(row graph.ID) bool { return trainedRelation[row] })
	kin := embed.Kinship{Entities: entities, Relations: relations}
	r.remember(earlier.Data, kin)
	r.Embedding.Initialize()
	placed, err := r.Embedding.StartFrom(ctx, earlier.Embedding, kin, r.trainingData(), job.Threads)
	if err != nil {
		return err
	}
	r.note(job.Observer, fmt.Sprintf("%d entities and %d relations keep their vectors; %d new entities start from their neighbours, and %d entities and %d relations at random",
		knownEntities, knownRelations, placed, len(entities)-knownEntities-placed, len(relations)-knownRelations))
	return nil
}

// remember lists the facts that have shaped the vectors which the run takes over, but that it does not
// train on. If they come back in a later graph, they must not be held out there.
func (r *Run) remember(earlier *run.Data, kin embed.Kinship) {
	d := r.Data
	rowsNow := func(earlierRows []graph.ID, count int, same graph.Aliases) []graph.ID {
		rows := slices.Repeat([]graph.ID{datasets.NoRow}, count)
		for row, was := range earlierRows {
			if was != datasets.NoRow {
				rows[same.Entity(was)] = graph.ID(row)
			}
		}
		return rows
	}
	entities, relations := rowsNow(kin.Entities, len(earlier.Entities), earlier.Same), rowsNow(kin.Relations, len(earlier.Relations), nil)
	trained := graph.NewIndex(graph.TailSide, len(d.Entities), d.TrainedOn()...)
	for _, list := range append(earlier.TrainedOn(), earlier.Remembered) {
		for _, t := range list {
			t = graph.Triple{Head: entities[t.Head], Relation: relations[t.Relation], Tail: entities[t.Tail]}
			if max(t.Head, t.Relation, t.Tail) == datasets.NoRow {
				continue
			}
			if t = d.Same.Triple(t); !trained.Has(t.Head, t.Relation, t.Tail) {
				d.Remembered = append(d.Remembered, t)
			}
		}
	}
}

// lacksStart reports whether a run was cut off before it had saved the vectors that it starts from.
func (r *Run) lacksStart() bool {
	m, err := r.Folder.Manifest()
	return err == nil && m.From != "" && !r.Folder.HasTraining()
}

// start gives a phase's new embedding its first values, unless it has inherited them.
func (f *fitting) start(inherited bool) error {
	if f.Manifest.From != "" {
		f.trainer.State.Halvings = f.Manifest.FirstHalvings
		return f.Folder.ReadTables(run.StartFile, f.Embedding.Tables, nil)
	}
	if !inherited {
		f.Embedding.Initialize()
	}
	return nil
}
