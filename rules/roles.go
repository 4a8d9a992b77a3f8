package rules

import (
	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// roles is a set of the ways in which the input uses an IRI. The bit of a role is the arity of its atoms.
type roles uint8

const (
	asClass    roles = 1
	asProperty roles = 2
)

// rolesInAxioms gives the roles of the subject and the object of some properties, and of the members of some classes.
var rolesInAxioms = [...]struct {
	predicate string
	roles     [2]roles
}{
	{rdf.RDFS + "subClassOf", [2]roles{asClass, asClass}},
	{rdf.OWL + "equivalentClass", [2]roles{asClass, asClass}},
	{rdf.RDFS + "domain", [2]roles{asProperty, asClass}},
	{rdf.RDFS + "range", [2]roles{asProperty, asClass}},
	{rdf.RDFS + "subPropertyOf", [2]roles{asProperty, asProperty}},
	{rdf.OWL + "equivalentProperty", [2]roles{asProperty, asProperty}},
	{rdf.OWL + "inverseOf", [2]roles{asProperty, asProperty}},
	{rdf.OWL + "onProperty", [2]roles{asClass, asProperty}},
	{rdf.OWL + "propertyChainAxiom", [2]roles{asProperty}},
	{rdf.OWL + "sameAs", [2]roles{asClass | asProperty, asClass | asProperty}},
	{rdf.OWL + "Class", [2]roles{asClass}},
	{rdf.RDFS + "Class", [2]roles{asClass}},
	{rdf.RDF + "Property", [2]roles{asProperty}},
	{rdf.OWL + "ObjectProperty", [2]roles{asProperty}},
	{rdf.OWL + "DatatypeProperty", [2]roles{asProperty}},
}

// checkRole refuses an atom that takes a property of the input for a class, or a class for a property.
func (v *vocabulary) checkRole(r engine.Source, a syntax.Atom) error {
	id, known := v.Terms.Lookup(graph.Name, a.Predicate)
	if !known || v.addsAxioms || engine.IsVocabulary(a.Predicate) {
		return nil
	}
	var used roles
	if v.IsLabel(a.Predicate) {
		used |= asProperty
	}
	if v.HasMembers(a.Predicate) {
		used |= asClass
	}
	wanted := roles(len(a.Args))
	if used&wanted == 0 {
		used |= v.declaredRoles()[id]
	}
	if used == 0 || used&wanted != 0 {
		return nil
	}
	return r.Errorf("%s has %s here, but the input has it as a %s, with %d", v.prefixes.Format(syntax.Name(a.Predicate)),
		arguments(len(a.Args)), [...]string{asClass: "class", asProperty: "property"}[used], used)
}

func (v *vocabulary) declaredRoles() []roles {
	if v.declared == nil {
		v.declared = make([]roles, v.Terms.Len())
		for _, axiom := range rolesInAxioms {
			for row := range v.Tuples(axiom.predicate, engine.View{}) {
				for column, id := range row {
					v.declared[id] |= axiom.roles[column]
				}
			}
		}
	}
	return v.declared
}
