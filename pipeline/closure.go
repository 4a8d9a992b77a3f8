package pipeline

import (
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/run"
)

// consequences is a closure in the numbering of a run.
type consequences struct {
	// entities and relations are the run's, followed by those that only the closure has.
	entities, relations []graph.ID
	same                graph.Aliases
	// facts are between representatives, sorted, and none of them is held out.
	facts []graph.Triple
	// entailed lists the held-out triples that follow.
	entailed []graph.Triple
}

// numberClosure keeps the facts of a closure that a model can embed.
func numberClosure(closure *rules.Closure, d *run.Data) *consequences {
	entities, relations := newRows(closure, d.Entities), newRows(closure, d.Relations)
	triples := slices.Collect(closure.Triples())
	sieve := datasets.NewSieve(d.Terms, d.Background, triples)
	denied := map[graph.Triple]bool{}
	for _, t := range d.Denied {
		denied[graph.Triple{Head: closure.Representative(t.Head), Relation: closure.Representative(t.Relation), Tail: closure.Representative(t.Tail)}] = true
	}
	var facts []graph.Triple
	for _, t := range triples {
		if sieve.Kind(t) != datasets.Fact || denied[t] {
			continue
		}
		head, tail := entities.of(t.Head)[0], entities.of(t.Tail)[0]
		for _, relation := range relations.of(t.Relation) { // each name of a relation has its own vector
			facts = append(facts, graph.Triple{Head: head, Relation: relation, Tail: tail})
		}
	}
	c := &consequences{entities: entities.terms, relations: relations.terms, same: entities.aliases()}
	// Whatever the sieve makes of them in the closure, the facts that were given stay facts.
	for _, t := range slices.Concat(d.Train, d.SchemaFacts) {
		facts = append(facts, c.same.Triple(t))
	}
	hidden := setOf(c.same, heldOut(d)...)
	slices.SortFunc(facts, graph.Compare)
	c.facts = slices.DeleteFunc(slices.Compact(facts), func(t graph.Triple) bool { return hidden[t] })
	return c
}

// rows numbers entities or relations, and finds them by the representative of their term.
type rows struct {
	terms            []graph.ID
	byRepresentative map[graph.ID][]graph.ID // ascending
}

func newRows(closure *rules.Closure, terms []graph.ID) *rows {
	r := &rows{slices.Clone(terms), make(map[graph.ID][]graph.ID, len(terms))}
	for row, term := range terms {
		representative := closure.Representative(term)
		r.byRepresentative[representative] = append(r.byRepresentative[representative], graph.ID(row))
	}
	return r
}

// of returns the rows of a representative, and adds one if there is none.
func (r *rows) of(representative graph.ID) []graph.ID {
	found, ok := r.byRepresentative[representative]
	if !ok {
		found = []graph.ID{graph.ID(len(r.terms))}
		r.byRepresentative[representative], r.terms = found, append(r.terms, representative)
	}
	return found
}

func (r *rows) aliases() graph.Aliases {
	if len(r.byRepresentative) == len(r.terms) {
		return nil
	}
	same := make(graph.Aliases, len(r.terms))
	for _, group := range r.byRepresentative {
		for _, row := range group {
			same[row] = group[0]
		}
	}
	return same
}
