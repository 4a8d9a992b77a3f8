package datasets

import (
	"fmt"

	"example.com/kge/graph"
)

// Earlier is a former state of a graph, on which a model has been trained. What that model has seen
// must not be held out now, or the model that starts from it would be tested on what it remembers.
type Earlier struct {
	// Name is what messages call it.
	Name string
	*graph.Splits
	// Derived lists what was trained on besides Train and SchemaFacts, between the representatives of Same.
	Derived []graph.Triple
	Same    graph.Aliases
}

// NoRow marks a term that was no entity, or no relation.
const NoRow = ^graph.ID(0)

// Rows returns, for each term of another dictionary, its earlier row as an entity and as a relation.
// Blank nodes have none, since their labels do not last.
func (e *Earlier) Rows(terms *graph.Dict) (entities, relations []graph.ID) {
	rowsOf := func(earlier []graph.ID) []graph.ID {
		rows := make([]graph.ID, terms.Len())
		for term := range rows {
			rows[term] = NoRow
		}
		for row, term := range earlier {
			if now, ok := terms.Lookup(graph.Name, e.Terms.Text(term)); ok && e.Terms.Kind(term) == graph.Name {
				rows[now] = graph.ID(row)
			}
		}
		return rows
	}
	return rowsOf(e.Entities), rowsOf(e.Relations)
}

// in returns a test of whether a triple of the terms is in one of some earlier lists.
func (e *Earlier) in(entities, relations []graph.ID, lists ...[]graph.Triple) func(graph.Triple) bool {
	var all []graph.Triple
	for _, list := range lists {
		for _, t := range list {
			all = append(all, e.Same.Triple(t))
		}
	}
	set := setInPlace(all)
	return func(t graph.Triple) bool {
		t = graph.Triple{Head: entities[t.Head], Relation: relations[t.Relation], Tail: entities[t.Tail]}
		return max(t.Head, t.Relation, t.Tail) != NoRow && set.has(e.Same.Triple(t))
	}
}

// keepSides takes what the earlier model was trained on out of the splits that the source has. For
// those that it lacks, it moves the facts that were there before from train to kept, and returns a
// test for the facts that must stay in train.
func (l *loader) keepSides() (kept [splits][]graph.Triple, stays func(graph.Triple) bool, err error) {
	e := l.options.Earlier
	if e == nil {
		return kept, nil, nil
	}
	entities, relations := e.Rows(l.terms)
	trained, facts := e.in(entities, relations, e.Train, e.SchemaFacts, e.Derived), &l.parts[train].triples
	if common := countMatches(*facts, trained); 10*common < min(len(*facts), len(e.Train)) {
		return kept, nil, fmt.Errorf("%s does not belong to %s: it was trained on %s, and only %d of them are training facts there; train without --from",
			e.Name, l.name, count(len(e.Train), "fact"), common)
	}
	for s, before := range [splits][]graph.Triple{valid: e.Valid, test: e.Test} {
		s := split(s)
		if s == train {
			continue
		} else if l.origins[s] == "" {
			kept[s] = extract(facts, e.in(entities, relations, before))
			continue
		}
		seen := extract(&l.parts[s].triples, trained)
		if len(seen) == 0 {
			continue
		} else if len(l.parts[s].triples) == 0 {
			return kept, nil, fmt.Errorf("%s was trained on every triple of %s; give new triples to hold out, or train without --from", e.Name, l.origins[s])
		}
		l.notef("%s was trained on %s of %s, so they count as train, and the metrics do not compare with those of the whole split", e.Name, count(len(seen), "triple"), s)
		*facts, l.benchmark = setOf(*facts, seen).list, nil
	}
	return kept, func(t graph.Triple) bool {
		return trained(t) || l.terms.Kind(t.Head) == graph.Blank || l.terms.Kind(t.Tail) == graph.Blank
	}, nil
}
