package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pbnjay/memory"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// prepare loads the data, applies the rules, and settles the settings.
func (r *Run) prepare(ctx context.Context, job Job) error {
	// Whatever is wrong with the settings on any graph is said before a long load.
	early, _, err := resolve(job.Choices, graphTraits{GraphSize: embed.GraphSize{Entities: 1, Relations: 1, Triples: 1}})
	if err != nil {
		return err
	}
	program, err := loadRules(early.Rules)
	if err != nil {
		return err
	}
	options := early.dataOptions()
	options.Threads, options.Progress = job.Threads, job.Observer.Download
	loaded, err := datasets.Load(ctx, early.Data, options)
	if err != nil {
		return err
	}
	note := func(notes ...string) {
		for _, note := range notes {
			r.Manifest.Notes = append(r.Manifest.Notes, note)
			job.Observer.notef("%s", note)
		}
	}
	r.Data = &run.Data{Splits: loaded.Splits, Withheld: loaded.Withheld}
	r.Manifest = run.Manifest{Format: run.Format, Kind: run.Embedding, Data: summarize(loaded)}
	summary := &r.Manifest.Data
	note(fmt.Sprintf("%s: %d entities, %d relations; %d triples to train, %d to validate, %d to test",
		summary.Name, summary.Entities, summary.Relations, summary.Train, summary.Valid, summary.Test))
	note(loaded.Notes...)
	if program != nil || loaded.HasAxioms && !early.NoEval {
		if err := r.applyRules(ctx, program, rules.Options{Threads: job.Threads, MaxFacts: job.MaxFacts}, note); err != nil {
			return err
		}
	}
	summary.TrainedOn = len(r.trainingData().Triples)

	settings, notes, err := resolve(job.Choices, graphTraits{r.size(), summary.Benchmark})
	if err != nil {
		return err
	}
	note(notes...)
	r.Settings = settings
	if settings.validates() && settings.StopOn == ByAccuracy && len(r.Data.ValidFalse) == 0 {
		return embed.Refuse("stop-on accuracy needs false triples in the validation split, and %s has none; choose mrr", summary.Name)
	}
	return r.checkMemory(job.Threads)
}

func summarize(d *datasets.Dataset) run.Summary {
	benchmark, _ := datasets.Identify(&d.Splits)
	return run.Summary{
		Name: d.Name, Benchmark: benchmark, Digest: datasets.Digest(&d.Splits),
		Entities: d.Candidates, Relations: d.OwnRelations, Train: len(d.Train), Valid: len(d.Valid), Test: len(d.Test),
		ValidInTrain: d.ValidInTrain, TestInTrain: d.TestInTrain, LeftOut: d.LeftOut,
	}
}

func (r *Run) size() embed.GraphSize {
	return embed.GraphSize{Entities: len(r.Data.Entities), Relations: len(r.Data.Relations), Triples: r.Manifest.Data.TrainedOn}
}

// trainingData never holds a validation or test triple among those to train on.
func (r *Run) trainingData() embed.Data {
	d := r.Data
	data := embed.Data{Triples: d.Train, AlsoTrue: d.Withheld, Candidates: d.Candidates, OwnRelations: d.OwnRelations, Same: d.Same}
	if d.Closure != nil {
		data.Triples, data.AlsoTrue = d.Closure, slices.Concat(d.Withheld, d.Entailed)
		for i, t := range data.AlsoTrue {
			data.AlsoTrue[i] = d.Same.Triple(t)
		}
	} else if len(d.SchemaFacts) > 0 {
		data.Triples = slices.Concat(d.Train, d.SchemaFacts)
	}
	return data
}

func (r *Run) checkMemory(threads int) error {
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return err
	}
	specs, err := embed.Check(model, r.Settings.Config)
	if err != nil {
		return err
	}
	needed := embed.MemoryNeeded(model, specs, r.Settings.Config, r.size(), cmp.Or(threads, runtime.GOMAXPROCS(0)))
	if total := float64(memory.TotalMemory()); total > 0 && needed > total {
		return embed.Refuse("these settings need about %.1f GB of memory, and this machine has %.1f GB; lower dim, batch-size or negatives", needed/1e9, total/1e9)
	}
	return nil
}
