package datasets

import (
	"cmp"
	"slices"
	"sync"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// Stats describes a data set, with an eye to what would make results on it misleading.
type Stats struct {
	Name string `json:"name"`
	// Benchmark is what [Identify] says, if anything.
	Benchmark string `json:"benchmark,omitempty"`
	Digest    string `json:"digest"`
	// Triples counts the true triples of all kinds and all splits, with each of train's once.
	Triples   int `json:"triples"`
	Entities  int `json:"entities"`
	Relations int `json:"relations"`
	// Train counts the facts that are trained on, and Repeats the lines that train had besides.
	Train       int `json:"train"`
	Repeats     int `json:"repeats"`
	SelfLoops   int `json:"self_loops"`
	SchemaFacts int `json:"schema_facts,omitzero"`
	// Valid and Test are zero where there is no such split.
	Valid   HeldOut      `json:"valid,omitzero"`
	Test    HeldOut      `json:"test,omitzero"`
	LeftOut map[Kind]int `json:"left_out"`
	// Categories and ByRelation go by the facts of train. The largest relation comes first.
	Categories map[graph.Category]CategoryStats `json:"categories"`
	ByRelation []RelationStats                  `json:"by_relation,omitempty"`
}

// HeldOut counts triples of valid or test.
type HeldOut struct {
	Triples int `json:"triples"`
	False   int `json:"false"`
	Repeats int `json:"repeats"`
	// InTrain counts those that train states too. They are withheld from training.
	InTrain int `json:"in_train"`
	// InValid counts the test triples that valid has too.
	InValid int `json:"in_valid"`
	// ReverseInTrain counts those whose tail links to their head in train, by any relation.
	ReverseInTrain int `json:"reverse_in_train"`
	// PairInTrain counts those whose head links to their tail in train, by another relation.
	PairInTrain int `json:"pair_in_train"`
	// UnseenEntity and UnseenRelation count those with a part that no fact of train has.
	UnseenEntity   int `json:"unseen_entity"`
	UnseenRelation int `json:"unseen_relation"`
}

// CategoryStats counts the relations of a category, and their triples.
type CategoryStats struct {
	Relations int `json:"relations"`
	Train     int `json:"train"`
	Test      int `json:"test"`
}

// RelationStats describes one relation.
type RelationStats struct {
	Label        string         `json:"label"`
	Category     graph.Category `json:"category"`
	TailsPerHead float64        `json:"tails_per_head"`
	HeadsPerTail float64        `json:"heads_per_tail"`
	Train        int            `json:"train"`
	Test         int            `json:"test"`
	// ReverseInTrain counts test triples, as in [HeldOut].
	ReverseInTrain int `json:"reverse_in_train"`
}

// Describe works out the statistics of a data set.
func Describe(d *Dataset) Stats {
	s := Stats{
		Name: d.Name, Entities: d.Candidates, Relations: d.OwnRelations, LeftOut: d.LeftOut,
		Train: len(d.Train), Repeats: d.TrainRepeats, SchemaFacts: len(d.SchemaFacts),
		Triples: len(d.Train) + len(d.Valid) + len(d.Test) + len(d.SchemaFacts),
	}
	for _, n := range d.LeftOut {
		s.Triples += n
	}
	var digesting sync.WaitGroup
	digesting.Go(func() {
		s.Digest = Digest(&d.Splits)
		s.Benchmark, _ = Identify(&d.Splits)
	})
	fans, linked := fansOf(d), linkedPairs(d)
	var lastSeen graph.ID // train's entities have the first rows
	for _, t := range d.Train {
		if lastSeen = max(lastSeen, t.Head, t.Tail); t.Head == t.Tail {
			s.SelfLoops++
		}
	}
	digesting.Wait()

	isUnseen := func(entity graph.ID) bool { return entity > lastSeen || len(d.Train) == 0 }
	hasReverse := func(t graph.Triple) bool { return linked.has(pair(t.Tail, t.Head)) }
	describe := func(triples, falses []graph.Triple, inTrain int) HeldOut {
		return HeldOut{
			Triples: len(triples), False: len(falses), Repeats: len(triples) - len(setOf(triples).list), InTrain: inTrain,
			ReverseInTrain: countMatches(triples, hasReverse),
			PairInTrain:    countMatches(triples, func(t graph.Triple) bool { return linked.has(pair(t.Head, t.Tail)) }),
			UnseenEntity:   countMatches(triples, func(t graph.Triple) bool { return isUnseen(t.Head) || isUnseen(t.Tail) }),
			UnseenRelation: countMatches(triples, func(t graph.Triple) bool { return fans[t.Relation].Triples == 0 }),
		}
	}
	s.Valid, s.Test = describe(d.Valid, d.ValidFalse, d.ValidInTrain), describe(d.Test, d.TestFalse, d.TestInTrain)
	s.Test.InValid = countMatches(d.Test, setOf(d.Valid).has)
	s.describeRelations(d, fans, hasReverse)
	return s
}

func (s *Stats) describeRelations(d *Dataset, fans []graph.Fan, hasReverse func(graph.Triple) bool) {
	for r, fan := range fans {
		s.ByRelation = append(s.ByRelation, RelationStats{
			Label: d.Relation(graph.ID(r)), Category: fan.Category(), Train: fan.Triples,
			TailsPerHead: fan.TailsPerHead(), HeadsPerTail: fan.HeadsPerTail(),
		})
	}
	for _, t := range d.Test {
		if s.ByRelation[t.Relation].Test++; hasReverse(t) {
			s.ByRelation[t.Relation].ReverseInTrain++
		}
	}
	slices.SortFunc(s.ByRelation, func(a, b RelationStats) int { return cmp.Or(b.Train-a.Train, cmp.Compare(a.Label, b.Label)) })
	s.Categories = map[graph.Category]CategoryStats{}
	for _, r := range s.ByRelation {
		sum := s.Categories[r.Category]
		s.Categories[r.Category] = CategoryStats{sum.Relations + 1, sum.Train + r.Train, sum.Test + r.Test}
	}
}

// fansOf gives what [graph.Fans] gives for train, several times sooner than its indexes are built.
func fansOf(d *Dataset) []graph.Fan {
	fans := make([]graph.Fan, d.OwnRelations)
	for _, t := range d.Train {
		fans[t.Relation].Triples++
	}
	next := make([]int, len(fans)+1)
	for r, fan := range fans {
		next[r+1] = next[r] + fan.Triples
	}
	byRelation := grow.Make[[2]graph.ID](len(d.Train))
	for _, t := range d.Train {
		byRelation[next[t.Relation]] = [2]graph.ID{t.Head, t.Tail}
		next[t.Relation]++
	}
	// The last relation, plus one, that each entity was a head or a tail of.
	asHead, asTail := make([]graph.ID, d.Candidates), make([]graph.ID, d.Candidates)
	for r := range fans {
		fan, mark := &fans[r], graph.ID(r+1)
		for _, ends := range byRelation[next[r]-fan.Triples : next[r]] {
			fan.Heads += int(min(mark-asHead[ends[0]], 1))
			fan.Tails += int(min(mark-asTail[ends[1]], 1))
			asHead[ends[0]], asTail[ends[1]] = mark, mark
		}
	}
	return fans
}

// pair is a link by any relation.
func pair(head, tail graph.ID) graph.Triple { return graph.Triple{Head: head, Tail: tail} }

// linkedPairs returns the pairs that train links, of those that valid and test ask about in either direction.
func linkedPairs(d *Dataset) *tripleSet {
	var pairs, linked []graph.Triple
	for _, t := range slices.Concat(d.Valid, d.Test) {
		pairs = append(pairs, pair(t.Head, t.Tail), pair(t.Tail, t.Head))
	}
	if asked := setInPlace(pairs); len(pairs) > 0 {
		for _, t := range d.Train {
			if p := pair(t.Head, t.Tail); asked.has(p) {
				linked = append(linked, p)
			}
		}
	}
	return setInPlace(linked)
}
