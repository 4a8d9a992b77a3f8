package pipeline

import (
	"context"
	"fmt"

	"example.com/kge/graph"
	"example.com/kge/predict/hops"
	"example.com/kge/rules/syntax"
	"example.com/kge/run"
)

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
	d := *r.Data
	facts, notes, err := r.knownFacts(ctx, k, &d)
	if err != nil {
		return nil, err
	}
	h := &Hops{Graph: &d.Splits, Notes: notes, labels: run.NewLabels(&d), folder: r.Folder.Dir}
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
