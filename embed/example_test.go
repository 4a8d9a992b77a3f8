package embed_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kge/embed"
	"example.com/kge/embed/transe"
	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Package pipeline does this from files, with validation and a run folder.
func ExampleTrainer() {
	const entities, relations = 4, 1
	triples := []graph.Triple{{Head: 0, Tail: 1}, {Head: 2, Tail: 3}}
	model, size := transe.Model{}, embed.GraphSize{Entities: entities, Relations: relations, Triples: len(triples)}
	e, err := embed.New(model, embed.Suggest(model, embed.Config{Dim: 16}, size), entities, relations)
	if err != nil {
		log.Fatal(err)
	}
	e.Initialize()
	trainer, err := embed.NewTrainer(e, embed.Data{Triples: triples}, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer trainer.Close()
	for range 200 {
		if _, err := trainer.Epoch(context.Background(), nil); err != nil {
			log.Fatal(err)
		}
	}
	ranks, err := eval.Ranks(context.Background(), e, triples, entities, eval.NewKnown(entities, nil, triples), eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("mean rank:", eval.Summarize(ranks, eval.MeanTies).Filtered.MR)
	// Output: mean rank: 1
}
