package datasets

import (
	"fmt"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

// Kind says whether a triple is a fact to embed, or why it is not.
type Kind uint8

// The kinds of triple.
const (
	// Fact is a link between two resources.
	Fact Kind = iota
	// Axiom is a statement in the vocabulary of RDFS or OWL, or an annotation of a class, property or ontology.
	Axiom
	// List is a part of an RDF list, or points to one.
	List
	// SameAs says that two names mean one thing.
	SameAs
	// Literal has a literal in it.
	Literal
	// TrivialType gives a type that everything has, such as owl:Thing.
	TrivialType
	// SchemaBlank names a blank node of the schema, such as an anonymous class.
	SchemaBlank
)

// Kinds lists the kinds that are not embedded, in the order in which reports show them.
var Kinds = []Kind{Axiom, List, SameAs, Literal, TrivialType, SchemaBlank}

func (k Kind) String() string {
	return [...]string{"fact", "axiom", "list", "sameAs", "literal", "trivial type", "schema blank node"}[k]
}

// MarshalText names the kind in JSON.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText undoes [Kind.MarshalText].
func (k *Kind) UnmarshalText(text []byte) error {
	for *k = range SchemaBlank + 1 {
		if k.String() == string(text) {
			return nil
		}
	}
	return fmt.Errorf("unknown kind of triple %q", text)
}

// traits are what a term says about the triples that it is in.
type traits uint16

const (
	isLiteral traits = 1 << iota
	isBlank
	isType            // rdf:type
	isSameAs          // owl:sameAs
	isListPart        // rdf:first, rdf:rest, rdf:List, rdf:nil, and the cells of lists
	isSchemaWord      // as a predicate or a type, makes an axiom
	isAboutIndividual // a schema word whose subject or object is an individual
	isTrivialClass
	isAnnotation // a predicate that makes an axiom where its subject is part of the schema
	isInSchema   // a class or property, named or not
	isOntology
)

const w3 = "http://www.w3.org/"

func traitsOf(terms *graph.Dict, id graph.ID) traits {
	switch terms.Kind(id) {
	case graph.Literal:
		return isLiteral
	case graph.Blank:
		return isBlank
	}
	iri := terms.Text(id)
	if !strings.HasPrefix(iri, w3) {
		return 0
	}
	switch iri {
	case rdf.RDF + "type":
		return isType
	case rdf.OWL + "sameAs":
		return isSameAs
	case rdf.RDF + "first", rdf.RDF + "rest", rdf.RDF + "List", rdf.RDF + "nil":
		return isListPart
	case rdf.OWL + "Thing", rdf.OWL + "NamedIndividual", rdf.RDFS + "Resource":
		return isTrivialClass
	case rdf.RDFS + "seeAlso", rdf.RDFS + "isDefinedBy", rdf.RDFS + "label", rdf.RDFS + "comment":
		return isAnnotation
	case rdf.RDFS + "member":
		return 0
	case rdf.OWL + "differentFrom", rdf.OWL + "hasValue", rdf.OWL + "sourceIndividual", rdf.OWL + "targetIndividual":
		return isSchemaWord | isAboutIndividual
	case rdf.RDF + "Property":
		return isSchemaWord
	}
	if strings.HasPrefix(iri, rdf.RDFS) || strings.HasPrefix(iri, rdf.OWL) || strings.HasPrefix(iri, w3+"2003/11/swrl#") {
		return isSchemaWord
	}
	return 0
}

// Sieve tells the facts of a graph, which a model embeds, from the triples that only rules can use.
// Any number of goroutines may use it.
type Sieve struct {
	terms  *graph.Dict
	traits []traits // of the terms that there were at the start
	plain  bool     // none of those has any
}

// NewSieve learns from some triples which terms belong to the schema. Their ids are those of terms.
func NewSieve(terms *graph.Dict, triples ...[]graph.Triple) *Sieve {
	s := &Sieve{terms, make([]traits, terms.Len()), true}
	for id := range s.traits {
		s.traits[id] = traitsOf(terms, graph.ID(id))
		s.plain = s.plain && s.traits[id] == 0
	}
	if !s.plain {
		for _, list := range triples {
			for _, t := range list {
				s.learn(t)
			}
		}
	}
	return s
}

func (s *Sieve) learn(t graph.Triple) {
	switch relation := s.traits[t.Relation]; {
	case relation&isListPart != 0:
		s.traits[t.Head] |= isListPart
	case relation&(isSchemaWord|isAboutIndividual) == isSchemaWord:
		s.traits[t.Head] |= isInSchema
		s.traits[t.Tail] |= isInSchema
	case relation&isType != 0 && s.traits[t.Tail]&isSchemaWord != 0:
		s.traits[t.Head] |= isInSchema
		switch s.terms.Text(t.Tail) {
		case rdf.OWL + "AnnotationProperty":
			s.traits[t.Head] |= isAnnotation
		case rdf.OWL + "Ontology":
			s.traits[t.Head] |= isOntology
		}
	}
}

func (s *Sieve) of(id graph.ID) traits {
	if int(id) < len(s.traits) {
		return s.traits[id]
	}
	return traitsOf(s.terms, id)
}

// Kind returns the kind of a triple, which may hold terms that were interned after [NewSieve].
func (s *Sieve) Kind(t graph.Triple) Kind {
	head, relation, tail := s.of(t.Head), s.of(t.Relation), s.of(t.Tail)
	const schemaBlank = isBlank | isInSchema
	switch {
	case head|relation|tail == 0:
		return Fact
	case relation&isSameAs != 0:
		return SameAs
	case relation&isSchemaWord != 0 && tail&isLiteral == 0:
		return Axiom
	case (head|tail)&isLiteral != 0 && relation&isListPart == 0:
		return Literal
	case (head|relation|tail)&isListPart != 0:
		return List
	case relation&isType != 0 && tail&isTrivialClass != 0:
		return TrivialType
	case relation&isType != 0 && tail&isSchemaWord != 0, head&isOntology != 0, relation&isAnnotation != 0 && head&isInSchema != 0:
		return Axiom
	case head&schemaBlank == schemaBlank, tail&schemaBlank == schemaBlank, relation&(isBlank|isLiteral) != 0:
		return SchemaBlank
	}
	return Fact
}

func (s *Sieve) count(triples []graph.Triple) (byKind [SchemaBlank + 1]int) {
	for _, t := range triples {
		byKind[s.Kind(t)]++
	}
	return byKind
}
