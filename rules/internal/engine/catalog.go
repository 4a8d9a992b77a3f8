package engine

import (
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/store"
	"example.com/kge/rules/syntax"
)

type relationKind uint8

const (
	plain    relationKind = iota // a predicate of the program
	property                     // the subjects and objects of the triples with one predicate
	class                        // the subjects of the rdf:type triples with one object
	helper                       // made by the engine or a built-in rule set, and never shown
)

// relation is stored facts, with what the engine knows about them.
type relation struct {
	*store.Relation
	kind     relationKind
	name     string   // of a plain or helper relation
	selector graph.ID // the property or class
	// nullary says that the predicate has no arguments. Its one column then holds rdf:type.
	nullary bool
	// ofTerms says that the relation is a built-in list of terms, such as the literals.
	ofTerms bool

	given   int       // rows below this number are input
	input   *relation // a copy of them, if one was needed
	settled int       // rows below this number have been announced to the readers
	moved   int       // rows below this number have been copied, as the selector is stale
	changed bool
	listed  bool // among the properties or classes
	readers []*instance
	// onRow, if set, is called once with each row, between rounds.
	onRow func(row []graph.ID)
	// edges, if a rule makes the relation transitive, holds the rows that came from elsewhere.
	edges      *relation
	edgesTaken int
	edgesOf    *relation // the other way
	// sameRows, for the answers to a goal that only names a relation, is that relation.
	sameRows *relation
	// sealedBy is a rule that has relied on the absence of rows.
	sealedBy  *rule
	recursive bool
	// scanned holds, for sets of columns, the cost of the scans that an index would have saved.
	scanned map[uint64]float64
	wishes
}

func (r *relation) inGraph() bool { return r.kind == property || r.kind == class }

// catalog finds relations. The graph is stored by property, and rdf:type by class.
type catalog struct {
	relations           []*relation
	byName              map[string]*relation
	byProperty, byClass map[graph.ID]*relation
	// properties and classes list those that have triples, or may get some.
	properties, classes *relation
	rdfType             graph.ID
	// foresee lists a property or class as soon as a rule derives it, rather than with its first triple.
	foresee bool
}

func (e *Engine) openCatalog() {
	e.byName = map[string]*relation{}
	e.byProperty, e.byClass = map[graph.ID]*relation{}, map[graph.ID]*relation{}
	e.rdfType = e.name(rdf.RDF + "type")
	e.properties, e.classes = e.named(syntax.KGE+"property", 1), e.named(syntax.KGE+"class", 1)
	e.sameAs = e.property(e.name(rdf.OWL + "sameAs"))
	if e.Equality {
		e.sameAs.onRow = func(row []graph.ID) { e.merge(row[0], row[1]) }
	}
}

func (e *Engine) name(text string) graph.ID { return e.Values.Intern(graph.Name, text) }

func (e *Engine) newRelation(kind relationKind, name string, arity int) *relation {
	r := &relation{Relation: store.NewRelation(max(1, arity)), kind: kind, name: name, nullary: arity == 0}
	e.relations = append(e.relations, r)
	return r
}

func (e *Engine) named(name string, arity int) *relation {
	r := e.byName[name]
	if r == nil {
		r = e.newRelation(plain, name, arity)
		e.byName[name] = r
		if local, ok := strings.CutPrefix(name, syntax.KGE); ok {
			r.kind = helper
			e.fillBuiltIn(r, local)
		}
	}
	return r
}

func (e *Engine) selected(by map[graph.ID]*relation, kind relationKind, id graph.ID, arity int) *relation {
	r := by[id]
	if r == nil {
		r = e.newRelation(kind, "", arity)
		r.selector, by[id] = id, r
	}
	return r
}

func (e *Engine) property(id graph.ID) *relation { return e.selected(e.byProperty, property, id, 2) }
func (e *Engine) class(id graph.ID) *relation    { return e.selected(e.byClass, class, id, 1) }

// list makes a property or class known to the rules that range over them.
func (e *Engine) list(r *relation) {
	if r.listed || !r.inGraph() {
		return
	}
	r.listed = true
	if r.kind == class {
		e.insert(e.classes, r.selector)
		e.insert(e.properties, e.rdfType)
	} else {
		e.insert(e.properties, r.selector)
	}
}

// insert adds a row between rounds.
func (e *Engine) insert(r *relation, row ...graph.ID) {
	if r.Add(row) {
		e.touch(r)
	}
}

// place returns where a triple is stored.
func (e *Engine) place(t graph.Triple) (*relation, []graph.ID) {
	if t.Relation == e.rdfType {
		return e.class(t.Tail), []graph.ID{t.Head}
	}
	return e.property(t.Relation), []graph.ID{t.Head, t.Tail}
}

// triple undoes [Engine.place].
func (e *Engine) triple(r *relation, row []graph.ID) graph.Triple {
	if r.kind == class {
		return graph.Triple{Head: row[0], Relation: e.rdfType, Tail: r.selector}
	}
	return graph.Triple{Head: row[0], Relation: r.selector, Tail: row[1]}
}

// IsLabel reports whether a name is the relation of some input triple.
func (e *Engine) IsLabel(name string) bool {
	id, ok := e.Terms.Lookup(graph.Name, name)
	return ok && e.byProperty[id] != nil && e.byProperty[id].given > 0
}

// HasMembers reports whether a name is the class in some rdf:type triple of the input.
func (e *Engine) HasMembers(name string) bool {
	id, ok := e.Terms.Lookup(graph.Name, name)
	return ok && e.byClass[id] != nil && e.byClass[id].given > 0
}

// atomOf returns the atom that a predicate makes of its arguments.
func (e *Engine) atomOf(predicate string, args []term) atom {
	iri := rdf.IsIRI(predicate)
	switch {
	case strings.HasPrefix(predicate, syntax.KGE):
	case predicate == "triple" && len(args) == 3:
		return e.close(atom{args: args})
	case iri && len(args) == 1:
		return e.close(atom{args: []term{args[0], term(e.rdfType), term(e.name(predicate))}})
	case len(args) == 2 && (iri || e.NewRelations || e.IsLabel(predicate)):
		return e.close(atom{args: []term{args[0], term(e.name(predicate)), args[1]}})
	}
	return e.over(e.named(predicate, len(args)), args)
}

// over returns an atom of a relation that may be nullary.
func (e *Engine) over(r *relation, args []term) atom {
	if r.nullary {
		args = []term{term(e.rdfType)}
	}
	return atom{r, args}
}

// newHelper returns an atom of a new helper relation.
func (e *Engine) newHelper(name string, args []term) atom {
	return e.over(e.newRelation(helper, name, len(args)), args)
}

// close gives an open atom its relation, if its constants say which that is.
func (e *Engine) close(a atom) atom {
	switch {
	case a.relation != nil || !e.selectorOf(a).isConstant():
		return a
	case a.args[1] == term(e.rdfType):
		return atom{e.class(a.args[2].id()), a.args[:1]}
	}
	return atom{e.property(a.args[1].id()), []term{a.args[0], a.args[2]}}
}

// open undoes [Engine.close].
func (e *Engine) open(a atom) atom {
	switch {
	case a.relation == nil || !a.relation.inGraph():
		return a
	case a.relation.kind == class:
		return atom{args: []term{a.args[0], term(e.rdfType), term(a.relation.selector)}}
	}
	return atom{args: []term{a.args[0], term(a.relation.selector), a.args[1]}}
}

// selectorOf returns the argument of an open atom that decides its relation.
func (e *Engine) selectorOf(a atom) term {
	if a.args[1] == term(e.rdfType) {
		return a.args[2]
	}
	return a.args[1]
}

// inputOf returns a relation with just the input rows of another.
func (e *Engine) inputOf(r *relation) *relation {
	if r.input == nil {
		r.input = &relation{Relation: store.NewRelation(r.Arity()), kind: helper, name: "given_" + LocalName(e.predicateOf(r))}
		for row := range r.Rows(0, r.given) {
			r.input.Add(row)
		}
	}
	return r.input
}

// isGiven reports whether a row is input.
func (e *Engine) isGiven(r *relation, row []graph.ID) bool {
	if r.given == r.Len() {
		return r.Contains(row)
	}
	return r.given > 0 && e.inputOf(r).Contains(row)
}

// graphRelations returns the properties and classes that exist now.
func (e *Engine) graphRelations() []*relation {
	return slices.DeleteFunc(slices.Clone(e.relations), func(r *relation) bool { return !r.inGraph() })
}
