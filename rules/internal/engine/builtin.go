package engine

import (
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/value"
	"example.com/kge/rules/syntax"
)

// BuiltInArity returns the number of arguments of a built-in predicate, or 0 for any other.
func BuiltInArity(predicate string) int {
	name, ok := strings.CutPrefix(predicate, syntax.KGE)
	if !ok {
		return 0
	}
	switch name {
	case "literal", "blank", "illTyped", "membershipProperty", "property", "class", "resource", "knownValue", "unknownValue":
		return 1
	case "distinct", "differentValues", "inDatatype", "outsideDatatype":
		return 2
	case "item", "path":
		return 3
	}
	return 0
}

// builtInTests are the conditions on one or two terms that rule sets find under the kge: prefix.
var builtInTests = map[string]func(t *value.Table, a, b graph.ID) bool{
	"differentValues": (*value.Table).Differ,
	"distinct":        func(_ *value.Table, a, b graph.ID) bool { return a != b },
	"resource":        func(t *value.Table, a, _ graph.ID) bool { return !t.IsLiteral(a) },
	"knownValue":      func(t *value.Table, a, _ graph.ID) bool { return t.HasValue(a) },
	"unknownValue":    func(t *value.Table, a, _ graph.ID) bool { return !t.HasValue(a) },
	"inDatatype": func(t *value.Table, a, b graph.ID) bool {
		in, _ := t.InDatatype(a, b)
		return in
	},
	"outsideDatatype": func(t *value.Table, a, b graph.ID) bool {
		in, known := t.InDatatype(a, b)
		return known && !in
	},
}

// fillBuiltIn gives a built-in relation about terms its rows, when a rule first names it.
func (e *Engine) fillBuiltIn(r *relation, name string) {
	addTerms := func(kind graph.Kind, prefix string) {
		for id := range graph.ID(e.inputTerms) {
			if e.Terms.Kind(id) == kind && strings.HasPrefix(e.Terms.Text(id), prefix) {
				e.insert(r, e.Values.Canonical(id))
			}
		}
	}
	switch name {
	case "literal":
		addTerms(graph.Literal, "")
	case "blank":
		addTerms(graph.Blank, "")
	case "membershipProperty":
		addTerms(graph.Name, rdf.RDF+"_")
	case "illTyped":
		for _, id := range e.Values.IllTyped {
			e.insert(r, id)
		}
	default:
		return
	}
	r.ofTerms = true
}
