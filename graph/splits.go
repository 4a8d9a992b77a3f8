package graph

// Splits is a graph made ready for link prediction.
//
// Its facts are numbered densely, so that an id is a row of an embedding table: heads and tails
// index Entities, and relations index Relations. Only Background and Denied use the ids of Terms.
type Splits struct {
	Terms *Dict
	// Entities and Relations give the term of each row. What the three splits name comes first;
	// what only a schema or rules bring follows.
	Entities, Relations []ID
	// Candidates and OwnRelations count the entities and relations that the three splits name.
	// Only those entities are ranked.
	Candidates, OwnRelations int

	// Train has no repeats. Valid and Test are as given. All three hold true triples only.
	Train, Valid, Test []Triple
	// ValidFalse and TestFalse are labelled false, for triple classification.
	ValidFalse, TestFalse []Triple
	// SchemaFacts are the facts of schema files that Train lacks. They count as training facts.
	SchemaFacts []Triple

	// Background is what rules see and no model embeds: axioms, lists, sameAs, literals.
	Background []Triple
	// Denied lists what train or a schema labels false. Rules must not bring it back as true.
	Denied []Triple
}

// Entity returns the label of an entity.
func (s *Splits) Entity(id ID) string { return s.Terms.Text(s.Entities[id]) }

// Relation returns the label of a relation.
func (s *Splits) Relation(id ID) string { return s.Terms.Text(s.Relations[id]) }

// AsTerms renumbers a fact with the ids of Terms.
func (s *Splits) AsTerms(t Triple) Triple {
	return Triple{s.Entities[t.Head], s.Relations[t.Relation], s.Entities[t.Tail]}
}
