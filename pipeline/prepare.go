package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// Check reports what is wrong with some settings on any graph, without loading one.
func Check(choices ...Choice) error {
	_, err := resolveEarly(choices)
	return err
}

func resolveEarly(choices []Choice) (Settings, error) {
	s, _, err := resolve(choices, graphTraits{GraphSize: embed.GraphSize{Entities: 1, Relations: 1, Triples: 1}})
	return s, err
}

// Prepare loads a job's data and settles its settings, as [Train] would, and writes nothing.
// The run that it returns has no folder, and is not trained.
func Prepare(ctx context.Context, job Job) (*Run, error) {
	r := &Run{}
	if err := r.prepare(ctx, job); err != nil {
		return nil, err
	}
	return r, nil
}

// prepare loads the data, applies the rules, and settles the settings. If the job starts from
// another run's vectors, it leaves them in the run's Embedding.
func (r *Run) prepare(ctx context.Context, job Job) error {
	switch {
	case job.From != "" && job.Refit != "":
		return embed.Refuse("--from goes on with new data, and --refit repeats a run on its own; choose one")
	case job.From != "":
		return r.prepareFrom(ctx, job)
	case job.Refit != "":
		return r.prepareRefit(ctx, job)
	}
	return r.prepareChoices(ctx, job)
}

func (r *Run) prepareChoices(ctx context.Context, job Job) error {
	early, err := resolveEarly(job.Choices)
	if err != nil {
		return err
	}
	if r.Data, r.Manifest, err = job.Cache.load(ctx, early, job); err != nil {
		return err
	}
	summary := &r.Manifest.Data
	settings, notes, err := resolve(job.Choices, graphTraits{r.size(), summary.Benchmark})
	if err != nil {
		return err
	}
	r.Settings = settings
	r.note(job.Observer, notes...)
	if settings.validates() && settings.StopOn == ByAccuracy && len(r.Data.ValidFalse) == 0 {
		return embed.Refuse("stop-on accuracy needs false triples in the validation split, and %s has none; choose mrr", summary.Name)
	}
	return r.affordValidation(job)
}

// note tells the user, and keeps the sentences for the manifest.
func (r *Run) note(o Observer, notes ...string) {
	for _, note := range notes {
		r.Manifest.Notes = append(slices.Clip(r.Manifest.Notes), note) // a cache shares the old ones
		o.notef("%s", note)
	}
}

// loadData reads the graph that the settings name, and applies their rules.
func loadData(ctx context.Context, s Settings, job Job) (*run.Data, run.Manifest, error) {
	sets, err := rules.ReadSets(s.Rules...)
	if err == nil && len(sets) > 0 {
		_, err = rules.FromSets(sets...) // their mistakes should show before the data is read
	}
	if err != nil {
		return nil, run.Manifest{}, err
	}
	options := s.dataOptions()
	options.Threads, options.Progress, options.Names = job.Threads, job.Observer.Download, true
	options.Earlier = job.earlier
	loaded, err := datasets.Load(ctx, s.Data, options)
	if err != nil {
		return nil, run.Manifest{}, err
	}
	r := Run{
		Data:     &run.Data{Splits: loaded.Splits, Withheld: loaded.Withheld, Names: loaded.Names, RuleSets: sets},
		Manifest: run.Manifest{Format: run.Format, Kind: run.Embedding, Data: summarize(loaded)},
	}
	summary, note := &r.Manifest.Data, func(notes ...string) { r.note(job.Observer, notes...) }
	if loaded.SplitBySeed {
		summary.SplitSeed = &s.Seed
	}
	note(fmt.Sprintf("%s: %d entities, %d relations; %d triples to train, %d to validate, %d to test",
		summary.Name, summary.Entities, summary.Relations, summary.Train, summary.Valid, summary.Test))
	note(loaded.Notes...)
	if len(sets) > 0 || loaded.HasAxioms && !s.NoEval {
		if err := r.applyRules(ctx, rules.Options{Threads: job.Threads, MaxFacts: job.MaxFacts}, note); err != nil {
			return nil, run.Manifest{}, err
		}
	}
	summary.TrainedOn = len(r.trainingData().Triples)
	return r.Data, r.Manifest, nil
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
