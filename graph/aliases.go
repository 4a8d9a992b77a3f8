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

// Union returns the aliases, of so many entities, under which two are the same if either says so.
func (a Aliases) Union(other Aliases, entities int) Aliases {
	if a == nil && other == nil {
		return nil
	}
	joined := make(Aliases, entities)
	for id := range joined {
		joined[id] = ID(id)
	}
	root := func(id ID) ID {
		for joined[id] != id {
			joined[id] = joined[joined[id]]
			id = joined[id]
		}
		return id
	}
	for _, aliases := range []Aliases{a, other} {
		for id, representative := range aliases {
			x, y := root(ID(id)), root(representative)
			joined[max(x, y)] = min(x, y)
		}
	}
	for id := range joined {
		joined[id] = root(ID(id))
	}
	return joined
}
