package pipeline

import (
	"testing"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/run"
)

func TestOnlySlowValidationsAreThinnedOut(t *testing.T) {
	wikidata5M, yago := embed.GraphSize{Entities: 4_600_000, Relations: 800, Triples: 20_000_000}, embed.GraphSize{Entities: 123_182, Relations: 37, Triples: 1_079_040}
	for _, c := range []struct {
		size          embed.GraphSize
		config        string
		sample, every int
	}{
		{yago, `model = "transr"`, 5000, 4},
		{wikidata5M, `model = "transe"`, 1000, 1},
		{wikidata5M, `model = "transh"`, 1000, 8},
		{wikidata5M, "valid-sample = 5000", 5000, 2},
		{wikidata5M, "model = 'transh'\nvalidate-every = 1", 1000, 1},
	} {
		choice, err := ParseConfig("test", []byte(c.config))
		if err != nil {
			t.Fatal(err)
		}
		job := Job{Choices: []Choice{choice}}
		r := Run{Data: &run.Data{Splits: graph.Splits{Candidates: c.size.Entities, OwnRelations: c.size.Relations, Valid: make([]graph.Triple, 5000)}}}
		r.Manifest.Data.TrainedOn = c.size.Triples
		if r.Settings, _, err = resolve(job.Choices, graphTraits{GraphSize: c.size}); err != nil {
			t.Fatal(err)
		}
		if err := r.affordValidation(job); err != nil || r.Settings.ValidSample != c.sample || r.Settings.ValidateEvery != c.every {
			t.Errorf("%s: %d triples every %d epochs (error %v), want %d every %d", c.config, r.Settings.ValidSample, r.Settings.ValidateEvery, err, c.sample, c.every)
		}
	}
}
