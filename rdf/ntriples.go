package rdf

import (
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// lineParser reads a line of N-Triples or N-Quads.
type lineParser struct {
	scanner
	batch *ingest.Batch
}

func parseLine(b *ingest.Batch, line []byte, quads bool) *SyntaxError {
	p := lineParser{scanner{text: line}, b}
	for {
		switch p.peek() {
		case endOfText:
			return nil
		case '\r':
			p.at++
		case '#':
			p.at = p.lineEnd()
		default:
			if fault := p.statement(quads); fault != nil {
				fault.Column = utf8.RuneCount(line[:p.at]) + 1
				return fault
			}
		}
	}
}

// peek skips spaces and returns the next byte.
func (p *lineParser) peek() int {
	for {
		if c := p.next(); c != ' ' && c != '\t' {
			return c
		}
		p.at++
	}
}

func (p *lineParser) statement(quads bool) (fault *SyntaxError) {
	var t graph.Triple
	if t.Head, fault = p.resource("a subject (<IRI> or _:label)"); fault != nil {
		return fault
	}
	if p.peek() != '<' {
		return p.expected("a predicate (<IRI>)")
	}
	if t.Relation, fault = p.resource(""); fault != nil {
		return fault
	}
	if p.peek() == '"' {
		t.Tail, fault = p.literal()
	} else {
		t.Tail, fault = p.resource(`an object (<IRI>, _:label or "literal")`)
	}
	if fault != nil {
		return fault
	}
	named := quads && p.peek() != '.'
	if named {
		mark := p.batch.Mark()
		if _, fault = p.resource("'.' or the name of a graph"); fault != nil {
			return fault
		}
		p.batch.Undo(mark)
	}
	if p.peek() != '.' {
		return p.expected("the '.' that ends a triple")
	}
	p.at++
	if c := p.peek(); c != endOfText && c != '\r' && c != '#' {
		return p.expected("the end of the line")
	}
	if named {
		p.batch.Named++
	}
	p.batch.Triples = append(p.batch.Triples, t)
	return nil
}

func (p *lineParser) resource(role string) (uint32, *SyntaxError) {
	var kind graph.Kind
	var text []byte
	var fault *SyntaxError
	switch p.peek() {
	case '<':
		kind = graph.Name
		text, fault = p.absoluteIRI()
	case '_':
		kind = graph.Blank
		text, fault = p.blankLabel()
	default:
		fault = p.expected(role)
	}
	if fault != nil {
		return 0, fault
	}
	return p.batch.Add(kind, text), nil
}

func (p *lineParser) absoluteIRI() ([]byte, *SyntaxError) {
	start := p.at
	iri, fault := p.iri()
	if fault == nil && schemeLength(iri) == 0 {
		p.at = start
		return nil, ingest.Faultf("the IRI %s is relative, which only Turtle allows; use --input-format turtle", ingest.Excerpt(iri))
	}
	return iri, fault
}

func (p *lineParser) literal() (uint32, *SyntaxError) {
	text, fault := p.shortString(p.batch.Scratch[:0])
	switch {
	case fault != nil:
	case p.peek() == '@':
		text, fault = p.language(text)
	case p.take("^^"):
		if p.peek() != '<' {
			return 0, p.expected("a datatype (<IRI>)")
		}
		var datatype []byte
		datatype, fault = p.absoluteIRI()
		text = appendDatatype(text, datatype)
	}
	if fault != nil {
		return 0, fault
	}
	p.batch.Scratch = text
	return p.batch.Add(graph.Literal, text), nil
}
