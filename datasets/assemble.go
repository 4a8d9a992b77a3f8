package datasets

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/kge/graph"
)

// The steps of this file run in their order here, and take a loader's parts to a data set.

// sift leaves only facts in the parts, and each training fact once. Whatever else valid and test
// hold must not reach the rules.
func (l *loader) sift(d *Dataset) {
	sieve := NewSieve(l.terms, l.parts[train].triples, l.schema.triples, l.parts[valid].triples, l.parts[test].triples)
	others := func(p *part) []graph.Triple {
		if sieve.plain {
			return nil
		}
		isOther := func(t graph.Triple) bool { return sieve.Kind(t) != Fact }
		extract(&p.falses, isOther)
		return extract(&p.triples, isOther)
	}
	background := append(others(&l.parts[train]), others(&l.schema)...)
	heldOut := setOf(others(&l.parts[valid]), others(&l.parts[test])).list
	var counting sync.WaitGroup
	counting.Go(func() {
		d.Background = setInPlace(background).list
		background, held := sieve.count(d.Background), sieve.count(heldOut)
		d.HasAxioms = background[Axiom]+background[SameAs] > 0
		for _, kind := range Kinds {
			if n := background[kind] + held[kind]; n > 0 {
				d.LeftOut[kind] = n
			}
		}
	})
	given := len(l.parts[train].triples) + len(background)
	facts := setInPlace(l.parts[train].triples)
	extract(&l.schema.triples, facts.has)
	l.parts[train].triples, l.schema.triples = facts.list, setInPlace(l.schema.triples).list
	counting.Wait()

	d.TrainRepeats = given - len(facts.list) - len(d.Background)
	if len(d.LeftOut) > 0 {
		l.notef("not embedded: %s", describeKinds(d.LeftOut))
	}
	if len(heldOut) > 0 {
		l.notef("valid and test hold %d of those, which rules do not see either", len(heldOut))
	}
}

func describeKinds(counts map[Kind]int) string {
	nouns := [...]string{Axiom: "axiom", List: "list triple", SameAs: "sameAs link", Literal: "literal", TrivialType: "trivial type", SchemaBlank: "triple"}
	var items []string
	for _, kind := range Kinds {
		if n := counts[kind]; n > 0 && kind == SchemaBlank {
			items = append(items, count(n, nouns[kind])+" about the schema's blank nodes")
		} else if n > 0 {
			items = append(items, count(n, nouns[kind]))
		}
	}
	return strings.Join(items, ", ")
}

// dropFalses leaves no triple as true that is labelled false.
func (l *loader) dropFalses(d *Dataset) {
	d.Denied = setOf(l.parts[train].falses, l.schema.falses).list
	heldOut := setOf(l.parts[valid].falses, l.parts[test].falses)
	all := setOf(heldOut.list, d.Denied)
	if len(all.list) == 0 {
		return
	}
	if n := len(extract(&l.parts[train].triples, all.has)) + len(extract(&l.schema.triples, all.has)); n > 0 {
		l.notef("not trained on: %s also labelled false", count(n, "training triple"))
	}
	if n := len(extract(&l.parts[valid].triples, heldOut.has)) + len(extract(&l.parts[test].triples, heldOut.has)); n > 0 {
		l.notef("not ranked: %s of valid or test labelled both true and false", count(n, "triple"))
	}
}

// holdOut takes from train the splits that the source does not have.
func (l *loader) holdOut(d *Dataset) error {
	facts := &l.parts[train].triples
	kept, stays, err := l.keepSides()
	if err != nil {
		return err
	}
	total := len(*facts) + len(kept[valid]) + len(kept[test])
	var want [splits]int
	for s, share := range [splits]float64{valid: l.options.ValidShare, test: l.options.TestShare} {
		if s := split(s); s != train && l.origins[s] == "" {
			if want[s] = sizeOfShare(share, total); stays != nil {
				want[s] = max(0, min(want[s]-len(kept[s]), sizeOfShare(share, len(*facts)-countMatches(*facts, stays))))
			}
		} else if len(l.parts[s].triples) == 0 {
			return l.emptySplit(s, d)
		}
	}
	if d.SplitBySeed = l.origins[valid] == "" || l.origins[test] == ""; !d.SplitBySeed {
		if l.options.ValidShare+l.options.TestShare > 0 {
			l.notef("%s has its own splits, so the shares of valid and test have no effect", l.name)
		}
		return nil
	}
	if given := setOf(l.parts[valid].triples, l.parts[test].triples); len(given.list) > 0 {
		// These are withheld later. They must not be drawn, nor count as what keeps an entity in train.
		leaked := extract(facts, given.has)
		defer func() { *facts = append(*facts, leaked...) }()
	}
	given, splitter := len(*facts), newSplitter(l.terms, *facts, l.options.Seed)
	mayLeave := func(t graph.Triple) bool { return (stays == nil || !stays(t)) && splitter.release(t) }
	var drawn [splits]part
	drawn[valid].triples, drawn[test].triples = deal(splitter.take(facts, want[valid]+want[test], mayLeave), want[valid], want[test])
	falses := setInPlace(l.parts[train].falses).list
	drawn[valid].falses, drawn[test].falses = deal(splitter.take(&falses, len(falses)*(want[valid]+want[test])/max(given, 1), splitter.inTrain), want[valid], want[test])
	l.parts[train].falses = falses
	var sizes []string
	for s := valid; s < splits; s++ {
		if l.origins[s] != "" {
			continue
		}
		l.parts[s] = part{append(kept[s], drawn[s].triples...), drawn[s].falses}
		if len(l.parts[s].triples) == 0 && stays != nil {
			return fmt.Errorf("%s: no fact can be held out for %s, since %s was trained on nearly all of them; add facts, or train without --from", l.origins[train], s, l.options.Earlier.Name)
		} else if len(l.parts[s].triples) == 0 {
			return fmt.Errorf("%s: none of its %s can be held out for %s without taking an entity or relation out of train; give a larger graph, or a folder with train, valid and test files",
				l.origins[train], count(given, "fact"), s)
		}
		sizes = append(sizes, fmt.Sprint(len(drawn[s].triples), " for ", s))
	}
	note := fmt.Sprintf("of %s, seed %d holds out %s", count(given, "fact"), l.options.Seed, strings.Join(sizes, " and "))
	if stays != nil {
		note = fmt.Sprintf("the facts that the earlier run had stay in their splits; of the new ones, seed %d holds out %s", l.options.Seed, strings.Join(sizes, " and "))
	}
	if given-len(*facts) < want[valid]+want[test] {
		note += "; more would take an entity or relation out of train"
	}
	l.notef("%s", note)
	return nil
}

func (l *loader) emptySplit(s split, d *Dataset) error {
	problem := "has no triples"
	if len(l.parts[s].falses) > 0 {
		problem = "has no true triples"
	} else if len(d.LeftOut) > 0 {
		problem = "has no facts between resources, and only those are embedded"
	}
	if s == train {
		return fmt.Errorf("%s %s; give a graph to train on", l.origins[s], problem)
	}
	return fmt.Errorf("%s %s; fill it, or remove it so that kge takes a %s split from train", l.origins[s], problem, s)
}

// withhold takes what valid and test ask about out of training.
func (l *loader) withhold(d *Dataset) {
	if n := len(l.parts[train].falses) + len(l.schema.falses); n > 0 {
		l.notef("not used: %s labelled false outside valid and test", count(n, "triple"))
	}
	asked := setOf(l.parts[valid].triples, l.parts[test].triples)
	if len(asked.list) == 0 {
		return
	}
	d.Withheld = append(extract(&l.parts[train].triples, asked.has), extract(&l.schema.triples, asked.has)...)
	if len(d.Withheld) > 0 {
		withheld := setOf(d.Withheld)
		d.ValidInTrain, d.TestInTrain = countMatches(l.parts[valid].triples, withheld.has), countMatches(l.parts[test].triples, withheld.has)
		l.notef("withheld from training: %d valid and %s that train or the schema also states", d.ValidInTrain, count(d.TestInTrain, "test triple"))
	}
}

func countMatches(triples []graph.Triple, matches func(graph.Triple) bool) (n int) {
	for _, t := range triples {
		if matches(t) {
			n++
		}
	}
	return n
}

// number gives entities and relations their rows, in order of first appearance.
func (l *loader) number(d *Dataset) {
	// Each holds a term's row plus one.
	entityRows, relationRows := make([]graph.ID, l.terms.Len()), make([]graph.ID, l.terms.Len())
	row := func(rows []graph.ID, terms *[]graph.ID, term graph.ID) graph.ID {
		if rows[term] == 0 {
			*terms = append(*terms, term)
			rows[term] = graph.ID(len(*terms))
		}
		return rows[term] - 1
	}
	renumber := func(triples []graph.Triple) []graph.Triple {
		for i, t := range triples {
			triples[i] = graph.Triple{
				Head:     row(entityRows, &d.Entities, t.Head),
				Relation: row(relationRows, &d.Relations, t.Relation),
				Tail:     row(entityRows, &d.Entities, t.Tail),
			}
		}
		return slices.Clip(triples)
	}
	d.Train, d.Valid, d.Test = renumber(l.parts[train].triples), renumber(l.parts[valid].triples), renumber(l.parts[test].triples)
	d.ValidFalse, d.TestFalse = renumber(l.parts[valid].falses), renumber(l.parts[test].falses)
	d.Candidates, d.OwnRelations = len(d.Entities), len(d.Relations)
	d.SchemaFacts, d.Withheld = renumber(l.schema.triples), renumber(d.Withheld)
}
