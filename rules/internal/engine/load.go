package engine

import (
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
	"example.com/kge/rules/syntax"
)

// load sorts triples into their relations.
func (e *Engine) load(triples []graph.Triple) {
	if e.Values.Respelled && !e.ExactLiterals {
		canonical := make([]graph.Triple, len(triples))
		for i, t := range triples {
			canonical[i] = e.canonical(t)
		}
		triples = canonical
	}
	// bins[2*id] and bins[2*id+1] are places in batches, plus one, for the property and the class of that id.
	bins := make([]int32, 2*e.Terms.Len())
	binOf := func(t graph.Triple) *int32 {
		if t.Relation == e.rdfType {
			return &bins[2*int(t.Tail)+1]
		}
		return &bins[2*int(t.Relation)]
	}
	var relations []*relation
	var sizes []int
	for _, t := range triples {
		bin := binOf(t)
		if *bin == 0 {
			r, _ := e.place(t)
			relations, sizes = append(relations, r), append(sizes, 0)
			*bin = int32(len(relations))
		}
		sizes[*bin-1]++
	}
	batches := make([][]graph.ID, len(relations))
	for i, r := range relations {
		batches[i] = make([]graph.ID, 0, sizes[i]*r.Arity())
	}
	for _, t := range triples {
		if batch := &batches[*binOf(t)-1]; t.Relation == e.rdfType {
			*batch = append(*batch, t.Head)
		} else {
			*batch = append(*batch, t.Head, t.Tail)
		}
	}
	store.Parallel(e.Threads, len(relations), func(_, i int) {
		relations[i].Reserve(sizes[i])
		relations[i].AddAll(batches[i:i+1], 1)
		relations[i].NoteBounds()
		batches[i] = nil
	})
	for _, r := range relations {
		r.given = r.Len()
		e.touch(r)
	}
}

func (e *Engine) canonical(t graph.Triple) graph.Triple {
	return graph.Triple{Head: e.Values.Canonical(t.Head), Relation: t.Relation, Tail: e.Values.Canonical(t.Tail)}
}

// AddFact adds an input fact, before the first run.
func (e *Engine) AddFact(predicate string, tuple []graph.ID) {
	args := make([]term, len(tuple))
	for i, id := range tuple {
		args[i] = term(e.Values.Canonical(id))
	}
	e.give(e.atomOf(predicate, args))
}

// AddFacts adds input facts of one predicate, at least unary, whose tuples lie back to back.
func (e *Engine) AddFacts(predicate string, arity int, tuples []graph.ID) {
	if len(tuples) == 0 {
		return
	}
	pattern := make([]term, arity)
	for i := range pattern {
		pattern[i] = variable(i)
	}
	r := e.atomOf(predicate, pattern).relation
	if r == nil {
		for ; len(tuples) > 0; tuples = tuples[arity:] {
			e.AddFact(predicate, tuples[:arity])
		}
		return
	}
	r.Reserve(len(tuples) / arity)
	var batch []graph.ID
	for chunk := range slices.Chunk(tuples, arity<<17) {
		batch = append(batch[:0], chunk...)
		for i := 0; e.Values.Respelled && i < len(batch); i++ {
			batch[i] = e.Values.Canonical(batch[i])
		}
		r.AddAll([][]graph.ID{batch}, e.Threads)
	}
	r.given = r.Len()
	e.touch(r)
}

func (e *Engine) give(a atom) {
	e.insert(a.relation, constants(a.args)...)
	a.relation.given = a.relation.Len()
}

// addIfFact stores a user's rule that only states a fact. The axioms of a rule set stay rules, as they are no input.
func (e *Engine) addIfFact(s Source) bool {
	if len(s.Body) > 0 || s.BuiltIn || s.Goal {
		return false
	}
	args := make([]term, len(s.Head.Args))
	for i, t := range s.Head.Args {
		if t.Kind == syntax.VariableTerm || t.Kind == syntax.OperationTerm {
			return false
		}
		args[i] = term(e.Constant(t))
	}
	e.give(e.atomOf(s.Head.Predicate, args))
	return true
}

// Constant returns the id of a constant. A string or number that the input has only as a table's label means that label.
func (e *Engine) Constant(t syntax.Term) graph.ID {
	if t.Kind == syntax.NameTerm {
		if id, ok := e.Terms.Lookup(graph.Blank, t.Text); ok {
			return id
		}
		return e.name(t.Text)
	}
	if _, known := e.Terms.Lookup(graph.Literal, t.Text); !known {
		label, isNumber := syntax.Numeral(t.Text)
		isLabel := isNumber || strings.HasSuffix(t.Text, `"`) && !strings.Contains(label, "://")
		if id, ok := e.Terms.Lookup(graph.Name, label); ok && isLabel && int(id) < e.inputTerms {
			return e.Values.Canonical(id)
		}
	}
	return e.Values.Intern(graph.Literal, t.Text)
}
