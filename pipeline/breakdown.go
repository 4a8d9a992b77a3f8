package pipeline

import (
	"cmp"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// breakdown summarizes parts of some ranked triples.
type breakdown struct {
	triples []graph.Triple
	ranks   []eval.TripleRanks
	ties    eval.Ties
}

func (b breakdown) by(groups int, groupOf func(graph.Triple) int) []eval.Summary {
	return eval.SummarizeBy(b.ranks, b.ties, groups, func(i int) int { return groupOf(b.triples[i]) })
}

func (b breakdown) byCategory(fans []graph.Fan) map[graph.Category]eval.Summary {
	categories := map[graph.Category]eval.Summary{}
	for i, summary := range b.by(len(graph.Categories), func(t graph.Triple) int {
		return slices.Index(graph.Categories, fans[t.Relation].Category())
	}) {
		if summary.Triples > 0 {
			categories[graph.Categories[i]] = summary
		}
	}
	return categories
}

func (b breakdown) byRelation(splits *graph.Splits, fans []graph.Fan) (relations []RelationReport) {
	for id, summary := range b.by(len(fans), func(t graph.Triple) int { return int(t.Relation) }) {
		if summary.Triples > 0 {
			relations = append(relations, RelationReport{splits.Relation(graph.ID(id)), fans[id].Category(), summary})
		}
	}
	slices.SortFunc(relations, func(a, b RelationReport) int {
		return cmp.Or(cmp.Compare(b.Triples, a.Triples), cmp.Compare(a.Label, b.Label))
	})
	return relations
}

// divide summarizes the triples that pass a test and those that fail it. An empty part is nil.
func (b breakdown) divide(test func(graph.Triple) bool) (passing, failing *eval.Summary) {
	parts := b.by(2, func(t graph.Triple) int {
		if test(t) {
			return 0
		}
		return 1
	})
	if parts[0].Triples > 0 {
		passing = &parts[0]
	}
	if parts[1].Triples > 0 {
		failing = &parts[1]
	}
	return passing, failing
}

// withoutTypes is nil if there are no rdf:type triples to leave out.
func (b breakdown) withoutTypes(splits *graph.Splits) *eval.Summary {
	types, others := b.divide(func(t graph.Triple) bool {
		label := splits.Relation(t.Relation)
		return label == "http://www.w3.org/1999/02/22-rdf-syntax-ns#type" || label == "rdf:type"
	})
	if types == nil {
		return nil
	}
	return others
}
