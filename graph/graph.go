// Package graph holds dictionary-encoded triples, their indexes, and the splits of a graph.
//
// Loaders intern every label once in a [Dict]; all other code works on [ID] values in flat slices.
package graph

import "cmp"

// ID numbers a term of a [Dict], or an entity or a relation of [Splits].
type ID = uint32

// Triple is one edge. In RDF's words, its parts are subject, predicate and object.
type Triple struct {
	Head, Relation, Tail ID
}

// Compare orders triples by head, then relation, then tail.
func Compare(a, b Triple) int {
	switch {
	case a.Head != b.Head:
		return cmp.Compare(a.Head, b.Head)
	case a.Relation != b.Relation:
		return cmp.Compare(a.Relation, b.Relation)
	}
	return cmp.Compare(a.Tail, b.Tail)
}

// Graph is a list of triples whose three parts are all ids in Terms. It may hold repeats.
type Graph struct {
	Terms   *Dict
	Triples []Triple
}

// New returns an empty graph with a dictionary of its own.
func New() *Graph { return &Graph{Terms: NewDict()} }
