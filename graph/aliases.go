package graph

// Aliases gives the representative of each entity under owl:sameAs, which is the lowest id among
// the names of one thing. It is nil when no two entities are the same.
type Aliases []ID

// Entity returns the representative of an entity.
func (a Aliases) Entity(id ID) ID {
	if a == nil {
		return id
	}
	return a[id]
}

// Triple replaces both ends of a triple by their representatives.
func (a Aliases) Triple(t Triple) Triple {
	return Triple{a.Entity(t.Head), t.Relation, a.Entity(t.Tail)}
}
