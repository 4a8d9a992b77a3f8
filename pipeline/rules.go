package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// applyRules makes the run train on the closure of its training facts under its RuleSets. Without
// any, it only finds out which held-out triples the data's axioms give away.
func (r *Run) applyRules(ctx context.Context, options rules.Options, note func(...string)) error {
	d, summary, sets := r.Data, &r.Manifest.Data, r.Data.RuleSets
	asked := len(sets) > 0
	if !asked {
		sets = []rules.Set{{Name: "owl-rl"}}
	}
	program, err := rules.FromSets(sets...)
	if err != nil {
		return err
	}
	closure, err := materialize(ctx, program, d, nil, options)
	if err != nil && !asked && ctx.Err() == nil {
		note(fmt.Sprintf("could not tell which test triples follow from train: %v", err))
		return nil
	} else if err != nil {
		return err
	}
	valid, test := following(closure, d, d.Valid), following(closure, d, d.Test)
	d.Reasoned, d.Entailed = true, slices.Concat(valid, test)
	summary.ValidEntailed, summary.TestEntailed = new(len(valid)), new(len(test))
	share := fmt.Sprintf("%d test triples (%.1f%%) and %d validation triples follow from train", len(test), 100*float64(len(test))/float64(len(d.Test)), len(valid))
	if !asked {
		note(share + " by owl-rl")
		return nil
	}

	note(closure.Notes...)
	broken, err := closure.Inconsistencies(ctx, 0)
	if err != nil {
		return err
	}
	for _, constraint := range broken {
		note(fmt.Sprintf("train is inconsistent: it breaks %s %d times; kge materialize shows the triples", constraint.RuleName(), constraint.Count))
	}
	found := numberClosure(closure, d)
	if len(found.facts) == 0 {
		return fmt.Errorf("every training fact is the same as a validation or test triple, so nothing is left to train on")
	}
	note(fmt.Sprintf("with the rules, there are %d triples to train on, with %d further entities and %d further relations",
		len(found.facts), len(found.entities)-d.Candidates, len(found.relations)-d.OwnRelations))
	if len(d.Test) > 0 {
		note(share + ", and are withheld")
	}
	d.Entities, d.Relations, d.Same, d.Closure = found.entities, found.relations, found.same, found.facts
	d.Entailed = slices.Concat(d.Entailed, following(closure, d, d.ValidFalse), following(closure, d, d.TestFalse))
	return nil
}

// consequencesFor returns what a protocol's rules add to the filter.
func (r *Run) consequencesFor(ctx context.Context, p Protocol) (*consequences, error) {
	d := r.Data
	program, err := rules.Load(p.Rules...)
	if err != nil {
		return nil, err
	}
	schema := &graph.Graph{Terms: d.Terms}
	notes, err := datasets.Read(ctx, schema, p.Schema, datasets.ReadOptions{Threads: p.Threads})
	if err != nil {
		return nil, err
	}
	closure, err := materialize(ctx, program, d, schema.Triples, rules.Options{Threads: p.Threads, MaxFacts: p.MaxFacts})
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(notes, closure.Notes) {
		p.Observer.notef("%s", note)
	}
	found := numberClosure(closure, d)
	found.entailed = slices.Concat(following(closure, d, d.Valid), following(closure, d, d.Test))
	return found, nil
}

// heldOut lists the triples that neither rules nor the trainer may see as true.
func heldOut(d *run.Data) [][]graph.Triple {
	return [][]graph.Triple{d.Valid, d.Test, d.ValidFalse, d.TestFalse}
}

// materialize runs rules on the training facts, the background, and a further schema in the ids
// of the terms.
func materialize(ctx context.Context, program *rules.Program, d *run.Data, schema []graph.Triple, options rules.Options) (*rules.Closure, error) {
	if len(schema) > 0 {
		hidden := map[graph.Triple]bool{}
		for _, t := range slices.Concat(heldOut(d)...) {
			hidden[d.AsTerms(t)] = true
		}
		schema = slices.DeleteFunc(schema, func(t graph.Triple) bool { return hidden[t] })
	}
	g := &graph.Graph{Terms: d.Terms, Triples: slices.Concat(d.Background, schema)}
	for _, list := range [][]graph.Triple{d.Train, d.SchemaFacts} {
		for _, t := range list {
			g.Triples = append(g.Triples, d.AsTerms(t))
		}
	}
	options.NewRelations = true
	return rules.Materialize(ctx, program, g, options)
}

// following returns those of some triples that follow from train, or that it states.
func following(closure *rules.Closure, d *run.Data, triples []graph.Triple) []graph.Triple {
	stated := setOf(nil, d.Withheld)
	return slices.DeleteFunc(slices.Clone(triples), func(t graph.Triple) bool { return !stated[t] && !closure.Holds(d.AsTerms(t)) })
}
