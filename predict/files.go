package predict

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/run"
)

// Unknown is the status of a triple with a part that the run lacks, or whose name is ambiguous.
const Unknown Status = "unknown"

// ScoreGraph is [Predictor.Score] for triples in another dictionary, whose terms are labels or names.
// Those that are [Unknown] have nothing but that status. If all are, the error is a [ForeignError].
func (p *Predictor) ScoreGraph(ctx context.Context, g *graph.Graph) ([]Prediction, error) {
	entity, relation := rowFinder(g.Terms, p.Labels.Entities), rowFinder(g.Terms, p.Labels.Relations)
	var (
		triples []graph.Triple
		places  []int
		fault   error // of the first unknown triple
	)
	for i, t := range g.Triples {
		rows := graph.Triple{Head: entity(t.Head), Relation: relation(t.Relation), Tail: entity(t.Tail)}
		switch {
		case max(rows.Head, rows.Relation, rows.Tail) != datasets.NoRow:
			triples, places = append(triples, rows), append(places, i)
		case fault != nil:
		case rows.Head == datasets.NoRow:
			_, fault = p.Labels.Entities.Find(g.Terms.Text(t.Head))
		case rows.Relation == datasets.NoRow:
			_, fault = p.Labels.Relations.Find(g.Terms.Text(t.Relation))
		default:
			_, fault = p.Labels.Entities.Find(g.Terms.Text(t.Tail))
		}
	}
	if fault != nil && len(triples) == 0 {
		return nil, ForeignError(fmt.Sprintf("it can score none of the triples; in the first, %v", fault))
	} else if fault != nil {
		p.note(fmt.Sprintf("%d of the %d triples have no score; in the first, %v", len(g.Triples)-len(triples), len(g.Triples), fault))
	}
	scored, err := p.Score(ctx, triples)
	if err != nil {
		return nil, err
	}
	predictions := slices.Repeat([]Prediction{{Status: Unknown}}, len(g.Triples))
	for i, place := range places {
		predictions[place] = scored[i]
	}
	return predictions, nil
}

// rowFinder returns a function from terms to rows, which looks each up once.
func rowFinder(terms *graph.Dict, lexicon *run.Lexicon) func(graph.ID) graph.ID {
	rows, found := make([]graph.ID, terms.Len()), make([]bool, terms.Len())
	return func(term graph.ID) graph.ID {
		if !found[term] {
			rows[term], found[term] = datasets.NoRow, true
			// A blank node's label means nothing outside its file.
			if matches := lexicon.Matches(terms.Text(term)); len(matches) == 1 && terms.Kind(term) == graph.Name {
				rows[term] = matches[0]
			}
		}
		return rows[term]
	}
}

// Graph returns the [New] ones of some predictions, in their order, over the run's terms. It leaves
// out those with a blank node, which would name another node in any other file.
func (p *Predictor) Graph(predictions []Prediction) *graph.Graph {
	g, blank := &graph.Graph{Terms: p.data.Terms}, 0
	for _, x := range predictions {
		if x.Status != New {
			continue
		}
		if t := p.data.AsTerms(x.Triple); g.Terms.Kind(t.Head) == graph.Blank || g.Terms.Kind(t.Tail) == graph.Blank {
			blank++
		} else {
			g.Triples = append(g.Triples, t)
		}
	}
	if blank > 0 {
		p.note(fmt.Sprintf("not written: %d with a blank node, which no other file can name", blank))
	}
	return g
}
