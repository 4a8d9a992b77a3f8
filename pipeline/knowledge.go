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

// Knowledge says what counts as known when a run answers multi-hop goals.
// Its zero value means all that the run holds, in any split.
type Knowledge struct {
	// Triples, in the ids of the run's dictionary, and the binary facts of Options replace the run's
	// graph. Axioms alone are added to it.
	Triples []graph.Triple
	// Name is what messages call them.
	Name string
	// Program, if not nil, makes what follows known too.
	Program *rules.Program
	Options rules.Options
}

// knownFacts returns all that is known, in the rows of d. That is a copy of the run's data, and gets
// rows for what the run lacks.
func (r *Run) knownFacts(ctx context.Context, k Knowledge, d *run.Data) (facts [][]graph.Triple, notes []string, err error) {
	replaced, err := r.replacedBy(k)
	if err != nil {
		return nil, nil, err
	}
	// triples are in terms.
	facts, triples := append(r.knownTriples(Test), d.Closure), slices.Concat(d.Background, k.Triples)
	if replaced {
		facts, triples = nil, slices.Clone(k.Triples)
	}
	if k.Program == nil && len(k.Options.Facts) == 0 {
		facts = append(facts, numberTriples(&d.Splits, triples))
	} else {
		for _, t := range slices.Concat(facts...) {
			triples = append(triples, d.AsTerms(t))
		}
		if k.Options.NewRelations = true; k.Program == nil {
			k.Program = &rules.Program{}
		}
		closure, err := rules.Materialize(ctx, k.Program, &graph.Graph{Terms: d.Terms, Triples: triples}, k.Options)
		if err != nil {
			return nil, nil, err
		}
		facts, notes = [][]graph.Triple{numberWholeClosure(d, closure)}, closure.Notes
	}
	if d.Same != nil {
		d.Same = d.Same.Union(nil, len(d.Entities))
	}
	return facts, notes, nil
}

// replacedBy reports whether some knowledge has facts of its own. It refuses those of another graph:
// where less than half of the smaller one's facts are in both.
func (r *Run) replacedBy(k Knowledge) (bool, error) {
	d, given := r.Data, slices.Clone(k.Triples)
	for _, facts := range k.Options.Facts {
		for i := 0; facts.Arity == 2 && i+1 < len(facts.Tuples); i += 2 {
			given = append(given, graph.Triple{Head: facts.Tuples[i], Relation: d.Terms.Intern(graph.Name, facts.Predicate), Tail: facts.Tuples[i+1]})
		}
	}
	if len(given) == 0 {
		return false, nil
	}
	sieve := datasets.NewSieve(d.Terms, d.Background, given)
	given = slices.DeleteFunc(given, func(t graph.Triple) bool { return sieve.Kind(t) != datasets.Fact })
	numbering, shared := d.Splits, 0
	given = numberTriples(&numbering, given)
	own := graph.NewIndex(graph.TailSide, len(numbering.Entities), append(r.knownTriples(Test), d.Closure)...)
	for _, t := range given {
		if own.Has(t.Head, t.Relation, t.Tail) {
			shared++
		}
	}
	if 2*shared < min(len(given), len(d.Train)) {
		return false, fmt.Errorf("%s does not belong to %s: it was made from %s, which has %d of these %d facts; give that graph, or no data at all",
			r.Folder.Dir, k.Name, r.Manifest.Data.Name, shared, len(given))
	}
	return len(given) > 0, nil
}

// numberTriples changes triples from terms to rows, and gives s rows for the terms that have none.
func numberTriples(s *graph.Splits, triples []graph.Triple) []graph.Triple {
	numbering := func(terms *[]graph.ID) func(graph.ID) graph.ID {
		rows := make([]graph.ID, s.Terms.Len()) // plus one
		for row, term := range *terms {
			rows[term] = graph.ID(row) + 1
		}
		*terms = slices.Clip(*terms)
		return func(term graph.ID) graph.ID {
			if rows[term] == 0 {
				*terms = append(*terms, term)
				rows[term] = graph.ID(len(*terms))
			}
			return rows[term] - 1
		}
	}
	entity, relation := numbering(&s.Entities), numbering(&s.Relations)
	for i, t := range triples {
		triples[i] = graph.Triple{Head: entity(t.Head), Relation: relation(t.Relation), Tail: entity(t.Tail)}
	}
	return triples
}

// numberWholeClosure is [numberTriples] for a closure, whose equalities it adds to those of d.
func numberWholeClosure(d *run.Data, closure *rules.Closure) (facts []graph.Triple) {
	entities, relations := newRows(closure, d.Entities), newRows(closure, d.Relations)
	for t := range closure.Triples() {
		for _, relation := range relations.of(t.Relation) {
			facts = append(facts, graph.Triple{Head: entities.of(t.Head)[0], Relation: relation, Tail: entities.of(t.Tail)[0]})
		}
	}
	d.Entities, d.Relations, d.Same = entities.terms, relations.terms, d.Same.Union(entities.aliases(), len(entities.terms))
	return facts
}
