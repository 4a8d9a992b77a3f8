package rdf

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"example.com/kge/internal/ingest"
)

// turtleParser reads the statements of Turtle and TriG by recursive descent. Only white space and
// long strings cross lines, so only they move on to the next block.
type turtleParser struct {
	scanner
	builder
	blocks *ingest.Blocks
	block  ingest.Block
	// ended is io.EOF after the last block, or the error that came in its place.
	ended error
	// lost is set by a fault that skipping a statement cannot get past.
	lost bool

	base     string
	prefixes map[string]string
	recent   [256]prefix // a cache of prefixes
	iriText  []byte      // room for the IRI being expanded

	trig, inGraph, inNamedGraph bool
}

func parseTurtle(job *ingest.Job, feed *ingest.Feed, in io.Reader, base string, trig bool) error {
	p := &turtleParser{
		builder: builder{Feed: feed, blanks: job.Blanks},
		blocks:  ingest.NewBlocks(in), base: base, prefixes: map[string]string{}, trig: trig,
	}
	for p.peek() != endOfText || p.inGraph {
		mark := p.Mark()
		if fault := p.statement(); fault != nil {
			if p.ended != nil && p.ended != io.EOF {
				break
			}
			p.locate(fault)
			if !job.SkipBad || p.lost || p.ended != nil || p.depth > MaxDepth {
				return fault
			}
			p.Skip(mark, fault)
			p.skipStatement(fault)
		}
		if err := p.Pause(); err != nil {
			return err
		}
	}
	if p.ended != io.EOF {
		return p.ended
	}
	return nil
}

// locate gives a fault the present place, unless it has one.
func (p *turtleParser) locate(fault *SyntaxError) {
	switch {
	case fault.Line != 0:
	case p.ended == io.EOF:
		fault.Line, _ = p.block.Position(len(bytes.TrimRight(p.text, " \t\r\n")))
		fault.Message = strings.Replace(fault.Message, "the line ends", "the file ends; is it cut short?", 1)
	default:
		fault.Line, fault.Column = p.block.Position(p.at)
	}
}

// skipStatement moves past the next line that ends with a '.', and adds to the fault how far that is.
func (p *turtleParser) skipStatement(fault *SyntaxError) {
	p.depth = 0
	for start := bytes.LastIndexAny(p.text[:p.at], "\r\n") + 1; ; start = p.at {
		p.at = p.lineEnd()
		last, _ := p.block.Position(start)
		if line := bytes.TrimRight(p.text[start:p.at], " \t"); bytes.HasSuffix(line, []byte(".")) || p.peek() == endOfText {
			if last > fault.Line {
				fault.Message += fmt.Sprintf(" (the statement was taken to end on line %d)", last)
			}
			return
		}
	}
}

// advance moves to the next block, if there is one.
func (p *turtleParser) advance() bool {
	if p.ended == nil {
		p.ended = p.blocks.Next(&p.block)
	}
	if p.ended != nil {
		return false
	}
	p.scanner = scanner{text: p.block.Text}
	return true
}

// peek skips white space and comments, and returns the next byte.
func (p *turtleParser) peek() int {
	for {
		switch c := p.next(); c {
		case ' ', '\t', '\n', '\r':
			p.at++
		case '#':
			p.at = p.lineEnd()
		case endOfText:
			if !p.advance() {
				return c
			}
		default:
			return c
		}
	}
}

// accept moves past a punctuation mark if it comes next.
func (p *turtleParser) accept(mark int) bool {
	if p.peek() != mark {
		return false
	}
	p.at++
	return true
}

// keyword moves past a word if it comes next and is not the start of a longer name.
func (p *turtleParser) keyword(word string, anyCase bool) bool {
	start := p.at
	if p.next()|0x20 != int(word[0]) {
		return false
	}
	p.skipName()
	if found := string(p.text[start:p.at]); p.next() != ':' && (found == word || anyCase && strings.EqualFold(found, word)) {
		return true
	}
	p.at = start
	return false
}

func (p *turtleParser) statement() *SyntaxError {
	switch {
	case p.inGraph && p.accept('}'):
		p.inGraph, p.inNamedGraph = false, false
		return nil
	case p.inGraph:
	case p.take("@prefix"):
		return p.directive(p.setPrefix, true)
	case p.take("@base"):
		return p.directive(p.setBase, true)
	case p.keyword("prefix", true):
		return p.directive(p.setPrefix, false)
	case p.keyword("base", true):
		return p.directive(p.setBase, false)
	case !p.trig:
	case p.accept('{'):
		p.inGraph = true
		return nil
	case p.keyword("graph", true):
		return p.triples(true)
	}
	return p.triples(false)
}

func (p *turtleParser) directive(body func() *SyntaxError, endsWithDot bool) *SyntaxError {
	if fault := body(); fault != nil {
		return fault
	}
	if endsWithDot && !p.accept('.') {
		return p.expected("the '.' that ends a directive")
	}
	return nil
}

func (p *turtleParser) setPrefix() *SyntaxError {
	p.peek()
	label, ok := p.prefixLabel()
	if !ok {
		return p.expected("a prefix, as in ex:")
	}
	name := string(label)
	iri, fault := p.abbreviation("the prefix's IRI")
	if fault == nil {
		p.prefixes[name], *p.recentPrefix([]byte(name)) = iri, prefix{name, iri}
	}
	return fault
}

func (p *turtleParser) setBase() *SyntaxError {
	iri, fault := p.abbreviation("the base")
	if fault == nil {
		p.base = iri
	}
	return fault
}

func (p *turtleParser) abbreviation(what string) (string, *SyntaxError) {
	if p.peek() != '<' {
		return "", p.expected(what + " in angle brackets")
	}
	iri, fault := p.resolvedIRI()
	if fault != nil {
		return "", fault
	}
	fault = checkAbbreviation(what, string(iri))
	p.lost = fault != nil
	return string(iri), fault
}

// triples reads a subject and all that is said of it. In TriG, what looks like a subject may turn
// out to name a graph, and after the word GRAPH it must.
func (p *turtleParser) triples(mustNameGraph bool) *SyntaxError {
	mark, before, first := p.Mark(), len(p.Triples), p.peek()
	subject, fault := p.resource("a subject")
	if fault != nil {
		return fault
	}
	described := len(p.Triples) > before
	if p.trig && !p.inGraph && first != '(' && !described && p.accept('{') {
		p.Undo(mark)
		p.inGraph, p.inNamedGraph = true, true
		return nil
	}
	if mustNameGraph {
		return p.expected("'{' after the name of a graph")
	}
	if c := p.peek(); first != '[' || !described || c != '.' && c != '}' {
		if fault := p.predicates(subject); fault != nil {
			return fault
		}
	}
	if !p.accept('.') && !(p.inGraph && p.peek() == '}') {
		return p.expected("'.', ';' or ',' after an object")
	}
	if p.inNamedGraph {
		p.Named += len(p.Triples) - before
	}
	return nil
}

func (p *turtleParser) predicates(subject node) *SyntaxError {
	for {
		predicate, fault := p.predicate()
		if fault != nil {
			return fault
		}
		for more := true; more; more = p.accept(',') {
			object, fault := p.object()
			if fault != nil {
				return fault
			}
			p.emit(subject, predicate, object)
		}
		if !p.accept(';') {
			return nil
		}
		for p.accept(';') {
		}
		if c := p.peek(); c == '.' || c == ']' || c == '}' {
			return nil
		}
	}
}

// brackets reads what follows '['.
func (p *turtleParser) brackets() (node, *SyntaxError) {
	subject := p.anonymous()
	if p.accept(']') {
		return subject, nil
	}
	if fault := p.descend(); fault != nil {
		return 0, fault
	}
	if fault := p.predicates(subject); fault != nil {
		return 0, fault
	}
	if !p.accept(']') {
		return 0, p.expected("']', ';' or ',' after an object")
	}
	p.depth--
	return subject, nil
}

// collection reads what follows '('.
func (p *turtleParser) collection() (node, *SyntaxError) {
	if fault := p.descend(); fault != nil {
		return 0, fault
	}
	var items list
	for !p.accept(')') {
		item, fault := p.object()
		if fault != nil {
			return 0, fault
		}
		p.extend(&items, item)
	}
	p.depth--
	return p.finish(&items), nil
}
