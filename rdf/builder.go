package rdf

import (
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// node is the position of a term in the present batch.
type node = uint32

// builder makes the triples of the syntaxes that nest.
type builder struct {
	*ingest.Feed
	blanks *ingest.Blanks
	depth  int
}

func (b *builder) emit(subject, predicate, object node) {
	b.Triples = append(b.Triples, graph.Triple{Head: subject, Relation: predicate, Tail: object})
}

func (b *builder) term(kind graph.Kind, text string) node {
	b.Scratch = append(b.Scratch[:0], text...)
	return b.Add(kind, b.Scratch)
}

func (b *builder) name(iri string) node { return b.term(graph.Name, iri) }

// anonymous returns a new blank node, under a label that no document can use.
func (b *builder) anonymous() node {
	b.Scratch = strconv.AppendInt(b.Scratch[:0], int64(b.blanks.NextAnonymous()), 10)
	return b.Add(graph.Blank, b.Scratch)
}

// descend enters a level of nesting, which the caller leaves by lowering depth.
func (b *builder) descend() *SyntaxError {
	if b.depth++; b.depth > MaxDepth {
		return ingest.Faultf("the nesting is deeper than the limit of %d", MaxDepth)
	}
	return nil
}

// list is an RDF list under construction.
type list struct {
	first, last node
	started     bool
}

func (b *builder) extend(l *list, item node) {
	cell := b.anonymous()
	b.link(l, cell)
	b.emit(cell, b.name(RDF+"first"), item)
}

// finish ends a list and returns it.
func (b *builder) finish(l *list) node {
	b.link(l, b.name(RDF+"nil"))
	return l.first
}

func (b *builder) link(l *list, next node) {
	if l.started {
		b.emit(l.last, b.name(RDF+"rest"), next)
	} else {
		l.first, l.started = next, true
	}
	l.last = next
}

// checkAbbreviation refuses a prefix or a base that could make a small file huge.
func checkAbbreviation(what, text string) *SyntaxError {
	if len(text) > MaxAbbreviation {
		return ingest.Faultf("%s is longer than the limit of %d KB", what, MaxAbbreviation>>10)
	}
	return nil
}
