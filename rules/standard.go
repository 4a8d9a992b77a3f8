package rules

import (
	"iter"
	"slices"
	"strings"

	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
)

// standardTerms lists the local names in the namespaces of RDF, RDFS and OWL.
var standardTerms = [...]struct{ namespace, names string }{
	{rdf.RDF, `type Property Statement subject predicate object Bag Seq Alt value List first rest nil
		XMLLiteral HTML JSON langString PlainLiteral langRange CompoundLiteral language direction dirLangString reifies`},
	{rdf.RDFS, `Resource Class subClassOf subPropertyOf comment label domain range seeAlso isDefinedBy Literal Container
		ContainerMembershipProperty member Datatype`},
	{rdf.OWL, `AllDifferent AllDisjointClasses AllDisjointProperties Annotation AnnotationProperty AsymmetricProperty Axiom Class
		DataRange DatatypeProperty DeprecatedClass DeprecatedProperty FunctionalProperty InverseFunctionalProperty IrreflexiveProperty
		NamedIndividual NegativePropertyAssertion Nothing ObjectProperty Ontology OntologyProperty ReflexiveProperty Restriction
		SymmetricProperty Thing TransitiveProperty allValuesFrom annotatedProperty annotatedSource annotatedTarget assertionProperty
		backwardCompatibleWith bottomDataProperty bottomObjectProperty cardinality complementOf datatypeComplementOf deprecated
		differentFrom disjointUnionOf disjointWith distinctMembers equivalentClass equivalentProperty hasKey hasSelf hasValue imports
		incompatibleWith intersectionOf inverseOf maxCardinality maxQualifiedCardinality members minCardinality minQualifiedCardinality
		onClass onDataRange onDatatype onProperties onProperty oneOf priorVersion propertyChainAxiom propertyDisjointWith
		qualifiedCardinality rational real sameAs someValuesFrom sourceIndividual targetIndividual targetValue topDataProperty
		topObjectProperty unionOf versionIRI versionInfo withRestrictions`},
}

func standardNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, terms := range standardTerms {
			for name := range strings.FieldsSeq(terms.names) {
				if !yield(terms.namespace + name) {
					return
				}
			}
		}
	}
}

// isMadeUp reports whether a name is in the namespace of RDF, RDFS or OWL, but is none of its terms.
func isMadeUp(name string) bool {
	for _, terms := range standardTerms {
		if local, ok := strings.CutPrefix(name, terms.namespace); ok {
			return !strings.HasPrefix(name, rdf.RDF+"_") && !slices.Contains(strings.Fields(terms.names), local)
		}
	}
	return false
}

func isStandard(name string) bool { return engine.IsVocabulary(name) && !isMadeUp(name) }
