package engine

import (
	"iter"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
)

// stored returns the relation, if there is one, and the row of a triple as it stands.
func (e *Engine) stored(t graph.Triple) (*relation, []graph.ID) {
	if t.Relation == e.rdfType {
		return e.byClass[t.Tail], []graph.ID{t.Head}
	}
	return e.byProperty[t.Relation], []graph.ID{t.Head, t.Tail}
}

// Holds reports whether a triple is input or derived.
func (e *Engine) Holds(t graph.Triple) bool {
	if !e.ExactLiterals {
		t = e.canonical(t)
	}
	r, row := e.stored(graph.Triple{Head: e.Representative(t.Head), Relation: e.Representative(t.Relation), Tail: e.Representative(t.Tail)})
	return r != nil && r.Contains(row)
}

// isInput reports whether the input has a triple, up to the spelling of literals.
func (e *Engine) isInput(t graph.Triple) bool {
	r, row := e.stored(t)
	return r != nil && e.isGiven(r, row)
}

// tripleReader turns rows into the triples of a view.
type tripleReader struct {
	*Engine
	View
	// hideAxioms leaves out derived triples that have only standard terms.
	hideAxioms bool
	// spellings maps the stored form of an input triple to the ways in which the input spells it, if one is different.
	spellings map[graph.Triple][]graph.Triple
}

func (e *Engine) newTripleReader(v View, hideAxioms bool) *tripleReader {
	reader := &tripleReader{Engine: e, View: v, hideAxioms: hideAxioms}
	if !e.Values.Respelled || e.ExactLiterals {
		return reader
	}
	reader.spellings = map[graph.Triple][]graph.Triple{}
	seen := store.NewSet(3)
	for _, respelled := range []bool{true, false} {
		for _, t := range e.input {
			stored := e.canonical(t)
			if stored != t == respelled && (respelled || reader.spellings[stored] != nil) && seen.Add([]graph.ID{t.Head, t.Relation, t.Tail}) {
				reader.spellings[stored] = append(reader.spellings[stored], t)
			}
		}
	}
	return reader
}

func (t *tripleReader) isStandard(id graph.ID) bool { return IsVocabulary(t.Terms.Text(id)) }

// shows reports whether a derived triple is legal RDF and no noise.
func (t *tripleReader) shows(derived graph.Triple) bool {
	return t.Terms.Kind(derived.Head) != graph.Literal && t.Terms.Kind(derived.Relation) == graph.Name &&
		!(t.Equality && derived.Relation == t.sameAs.selector && derived.Head == derived.Tail) &&
		!(t.hideAxioms && t.isStandard(derived.Relation) && t.isStandard(derived.Tail) && t.isStandard(derived.Head))
}

// emit yields what the view shows of one triple.
func (t *tripleReader) emit(triple graph.Triple, input bool, yield func(graph.Triple) bool) bool {
	switch {
	case !input:
		return !t.shows(triple) || yield(triple)
	case t.OnlyNew:
		return true
	case len(t.spellings) == 0 || t.spellings[triple] == nil:
		return yield(triple)
	}
	for _, spelling := range t.spellings[triple] {
		if !yield(spelling) {
			return false
		}
	}
	return true
}

func (t *tripleReader) expands(triple graph.Triple) bool {
	return t.Expand && t.HasEqualities() &&
		(t.next(triple.Head) != triple.Head || t.next(triple.Relation) != triple.Relation || t.next(triple.Tail) != triple.Tail)
}

// read yields the triples of a relation's rows, but hands those that stand for several to expand.
func (t *tripleReader) read(r *relation, first int, yield, expand func(graph.Triple) bool) bool {
	for i := first; i < r.Len() && !t.isStale(r.selector); i++ {
		row := r.Row(i)
		switch triple := t.triple(r, row); {
		case t.anyStale(row):
		case t.expands(triple):
			if !expand(triple) {
				return false
			}
		case !t.emit(triple, i < r.given, yield):
			return false
		}
	}
	return true
}

// expansion returns a function that yields all the triples that one stands for.
func (t *tripleReader) expansion(yield func(graph.Triple) bool) func(graph.Triple) bool {
	return func(triple graph.Triple) bool {
		for parts := range t.variants([]graph.ID{triple.Head, triple.Relation, triple.Tail}) {
			if variant := (graph.Triple{Head: parts[0], Relation: parts[1], Tail: parts[2]}); !t.emit(variant, t.isInput(variant), yield) {
				return false
			}
		}
		return true
	}
}

// links yields, for each term that has given way to a representative, the triple that says so.
func (t *tripleReader) links(yield func(graph.Triple) bool) {
	for id := range graph.ID(len(t.representatives)) {
		link := graph.Triple{Head: id, Relation: t.sameAs.selector, Tail: t.Representative(id)}
		if link.Tail != id && !(t.OnlyNew && t.isInput(link)) && !yield(link) {
			return
		}
	}
}

// Triples yields the graph, relation by relation, and then the links to representatives if asked.
func (e *Engine) Triples(v View, links, hideAxioms bool) iter.Seq[graph.Triple] {
	return func(yield func(graph.Triple) bool) {
		t := e.newTripleReader(v, hideAxioms)
		for _, r := range e.graphRelations() {
			if !t.read(r, 0, yield, t.expansion(yield)) {
				return
			}
		}
		if links {
			t.links(yield)
		}
	}
}

// CountTriples returns the number of triples that [Engine.Triples] yields. It multiplies instead of
// expanding, so a large group of equal terms costs no square.
func (e *Engine) CountTriples(v View, links, hideAxioms bool) int {
	t, count := e.newTripleReader(v, hideAxioms), 0
	one := func(graph.Triple) bool { count++; return true }
	sizes := e.groupSizes()
	// isPlain says that all variants of a derived triple show, or all but the reflexive ones.
	isPlain := func(triple graph.Triple) bool {
		return !t.isStandard(triple.Head) && e.Terms.Kind(triple.Head) != graph.Literal && sizes[triple.Relation] == 0 &&
			e.Terms.Kind(triple.Relation) == graph.Name
	}
	isReflexive := func(triple graph.Triple) bool {
		return triple.Relation == e.sameAs.selector && triple.Head == triple.Tail
	}
	multiply := func(triple graph.Triple) bool {
		if !isPlain(triple) {
			return t.expansion(one)(triple)
		}
		if count += (1 + sizes[triple.Head]) * (1 + sizes[triple.Tail]); isReflexive(triple) {
			count -= 1 + sizes[triple.Head]
		}
		return true
	}
	for _, r := range e.graphRelations() {
		first := 0
		if !e.HasEqualities() && len(t.spellings) == 0 {
			if first = r.given; !v.OnlyNew {
				count += r.given
			}
		}
		t.read(r, first, one, multiply)
		// The input triples among those multiplied were counted as derived ones.
		for row := range r.Rows(first, r.given) {
			input := e.triple(r, row)
			current := graph.Triple{Head: e.Representative(input.Head), Relation: e.Representative(input.Relation), Tail: e.Representative(input.Tail)}
			if t.expands(current) && isPlain(current) {
				if t.emit(input, true, one); !isReflexive(input) {
					count--
				}
			}
		}
	}
	if links {
		t.links(one)
	}
	return count
}
