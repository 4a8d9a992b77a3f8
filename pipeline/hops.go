package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/predict/hops"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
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

// Hops answers multi-hop goals in the names of a run. It is a [hops.Vocabulary], and as that serves one goroutine.
type Hops struct {
	*hops.Answerer
	// Graph numbers the run's entities and relations, and then those that only known facts have.
	Graph *graph.Splits
	// Notes are sentences for the user.
	Notes []string

	labels run.Labels
	folder string
}

// Hops prepares the run for multi-hop goals. It may add terms to the run's dictionary.
func (r *Run) Hops(ctx context.Context, k Knowledge) (*Hops, error) {
	d, h := *r.Data, &Hops{folder: r.Folder.Dir}
	replaced, err := r.replacedBy(k)
	if err != nil {
		return nil, err
	}
	// facts are in rows, and triples in terms.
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
			return nil, err
		}
		facts, h.Notes = [][]graph.Triple{numberWholeClosure(&d, closure)}, closure.Notes
	}
	if d.Same != nil {
		d.Same = d.Same.Union(nil, len(d.Entities))
	}
	h.Graph, h.labels = &d.Splits, run.NewLabels(&d)
	h.Answerer = hops.NewAnswerer(len(d.Entities), d.Same, facts...)
	return h, r.calibrate(ctx, h.Answerer)
}

// blendSharpness is about what calibration finds for a blend, whose scores are logarithms of shares
// already, and slow to get.
const blendSharpness = 0.7

// calibrate gives an answerer the run's model.
func (r *Run) calibrate(ctx context.Context, a *hops.Answerer) error {
	d := r.Data
	a.Predictor = hops.Predictor{Model: r.Model(), Entities: len(d.Entities), Relations: len(d.Relations), Candidates: d.Candidates}
	if r.Blend != nil {
		a.Predictor.Sharpness = blendSharpness
		return nil
	} else if len(d.Valid) == 0 {
		return a.Calibrate(ctx, d.Train)
	}
	return a.Calibrate(ctx, d.Valid)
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

// Entity finds a constant as a term of the graph, or else as a readable name.
func (h *Hops) Entity(constant syntax.Term) (graph.ID, error) {
	if constant.Kind != syntax.LiteralTerm {
		return h.labels.Entities.Find(constant.Text)
	}
	if term, ok := h.Graph.Terms.Lookup(graph.Literal, constant.Text); ok {
		if row, ok := h.labels.Entities.Row(term); ok {
			return row, nil
		}
	}
	return h.labels.Entities.Find(graph.SplitLiteral(constant.Text).Lexical)
}

// Relation finds a predicate by its label or its readable name.
func (h *Hops) Relation(predicate string) (graph.ID, error) {
	return h.labels.Relations.Find(predicate)
}

// Readable returns the spelling that gives entities their readable names.
func (h *Hops) Readable() hops.Spelling {
	labels := hops.Labels(h.Graph)
	return hops.Spelling{Relation: labels.Relation, Entity: func(id graph.ID) syntax.Term {
		if name := h.labels.Entities.Name(id); name != "" {
			return syntax.Name(name)
		}
		return labels.Entity(id)
	}}
}

// Compile is [hops.Compile] with the run's names. It notes the links for which the model has no
// predictions, and refuses a goal that has no others.
func (h *Hops) Compile(bodies [][]syntax.Literal, answer string, prefixes syntax.Prefixes) (goal hops.Goal, notes []string, err error) {
	if goal, err = hops.Compile(bodies, answer, h, prefixes); err != nil {
		return nil, nil, err
	}
	predicts := false
	for node := range goal.Nodes() {
		for _, link := range node.Links {
			reason := "no chain leads there from a constant"
			switch {
			case h.Predicts(link):
				predicts = true
				continue
			case int(link.Relation) >= h.Predictor.Relations:
				reason = "the model lacks that relation"
			case link.From.Variable == "":
				reason = "the model lacks that constant"
			}
			notes = append(notes, fmt.Sprintf("%s holds only where it is known, as %s", prefixes.Format(h.Readable().Link(link, node.Variable)), reason))
		}
	}
	if !predicts {
		return nil, nil, fmt.Errorf("%s can predict no link of this goal: %s", h.folder, notes[0])
	}
	return goal, notes, nil
}
