package engine

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

// View says which facts to read.
type View struct {
	// Expand repeats a fact for all terms that are the same as its own.
	Expand bool
	// OnlyNew leaves out the input.
	OnlyNew bool
}

// rows yields the current rows of a relation. A row is valid until the next.
func (e *Engine) rows(r *relation, v View) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		first := 0
		if v.OnlyNew && !(v.Expand && e.HasEqualities()) {
			first = r.given
		}
		for row := range r.Rows(first, r.Len()) {
			switch {
			case e.anyStale(row):
			case v.Expand && e.HasEqualities():
				for variant := range e.variants(row) {
					if !(v.OnlyNew && e.isGiven(r, variant)) && !yield(variant) {
						return
					}
				}
			case !yield(row):
				return
			}
		}
	}
}

// variants yields a tuple with every combination of terms that are the same as its own.
func (e *Engine) variants(tuple []graph.ID) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		variant := slices.Clone(tuple)
		for yield(variant) {
			i := len(tuple) - 1
			for ; i >= 0; i-- {
				if variant[i] = e.next(variant[i]); variant[i] != tuple[i] {
					break
				}
			}
			if i < 0 {
				return
			}
		}
	}
}

// groupSizes returns the number of terms that each representative stands for, beyond itself.
func (e *Engine) groupSizes() map[graph.ID]int {
	sizes := map[graph.ID]int{}
	for id := range graph.ID(len(e.representatives)) {
		if e.isStale(id) {
			sizes[e.Representative(id)]++
		}
	}
	return sizes
}

// Predicates returns the plain predicates that have facts or rules, with their arities, in order of appearance.
func (e *Engine) Predicates() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, r := range e.relations {
			arity := r.Arity()
			if r.nullary {
				arity = 0
			}
			if r.kind == plain && !yield(r.name, arity) {
				return
			}
		}
	}
}

// relationOf returns where the facts of a predicate are. An IRI is a class only if it is no property.
func (e *Engine) relationOf(predicate string) *relation {
	if r := e.byName[predicate]; r != nil {
		return cmp.Or(r.sameRows, r)
	}
	id, ok := e.Terms.Lookup(graph.Name, predicate)
	if !ok {
		return nil
	}
	id = e.Representative(id)
	if r := e.byProperty[id]; r != nil && r.Len() > 0 {
		return r
	}
	return e.byClass[id]
}

// Tuples yields the facts of a predicate. A tuple is valid until the next, and must not be changed.
func (e *Engine) Tuples(predicate string, v View) iter.Seq[[]graph.ID] {
	return func(yield func([]graph.ID) bool) {
		r := e.relationOf(predicate)
		switch {
		case r == nil:
		case !r.nullary:
			e.rows(r, v)(yield)
		case r.Len() > 0 && !(v.OnlyNew && r.given > 0):
			yield(nil)
		}
	}
}

// Count returns the number of tuples that [Engine.Tuples] yields.
func (e *Engine) Count(predicate string, v View) int {
	r := e.relationOf(predicate)
	if r == nil {
		return 0
	}
	count := r.Len()
	if e.HasEqualities() && !r.nullary {
		count = 0
		sizes := e.groupSizes()
		for row := range e.rows(r, View{OnlyNew: v.OnlyNew && !v.Expand}) {
			variants := 1
			for i := 0; v.Expand && i < len(row); i++ {
				variants *= 1 + sizes[row[i]]
			}
			count += variants
		}
		if !v.Expand {
			return count
		}
	}
	if v.OnlyNew {
		count -= r.given
	}
	return count
}

// Contains reports whether a fact holds.
func (e *Engine) Contains(predicate string, tuple []graph.ID) bool {
	r := e.relationOf(predicate)
	if r == nil || r.nullary || len(tuple) != r.Arity() {
		return r != nil && r.nullary && len(tuple) == 0 && r.Len() > 0
	}
	row := make([]graph.ID, len(tuple))
	for i, id := range tuple {
		row[i] = e.Representative(e.Values.Canonical(id))
	}
	return r.Contains(row)
}

// LocalName returns what follows the last # or / of an IRI.
func LocalName(name string) string {
	if !rdf.IsIRI(name) {
		return name
	}
	return name[strings.LastIndexAny(name, "#/")+1:]
}
