package rdf

import (
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
	"example.com/kge/internal/xmlname"
)

func (p *turtleParser) predicate() (node, *SyntaxError) {
	if p.peek() == 'a' && p.keyword("a", false) {
		return p.name(RDF + "type"), nil
	}
	return p.named("a predicate")
}

func (p *turtleParser) object() (node, *SyntaxError) {
	switch c := p.peek(); {
	case c == '"' || c == '\'':
		return p.literal()
	case '0' <= c && c <= '9' || c == '+' || c == '-' || c == '.':
		return p.number()
	case c == 't' && p.keyword("true", false):
		return p.term(graph.Literal, `"true"^^<`+XSD+`boolean>`), nil
	case c == 'f' && p.keyword("false", false):
		return p.term(graph.Literal, `"false"^^<`+XSD+`boolean>`), nil
	}
	return p.resource("an object")
}

func (p *turtleParser) resource(role string) (node, *SyntaxError) {
	switch p.peek() {
	case '[':
		p.at++
		return p.brackets()
	case '(':
		p.at++
		return p.collection()
	case '_':
		label, fault := p.blankLabel()
		if fault != nil {
			return 0, fault
		}
		return p.Add(graph.Blank, label), nil
	}
	return p.named(role)
}

func (p *turtleParser) named(role string) (node, *SyntaxError) {
	iri, fault := p.anyIRI(role)
	if fault != nil {
		return 0, fault
	}
	return p.Add(graph.Name, iri), nil
}

// anyIRI reads an IRI in brackets or a prefixed name. The result lasts until the next token.
func (p *turtleParser) anyIRI(role string) ([]byte, *SyntaxError) {
	if p.peek() == '<' {
		return p.resolvedIRI()
	}
	if p.plainName() {
		return p.iriText, nil
	}
	start := p.at
	label, ok := p.prefixLabel()
	if !ok {
		return nil, p.expected(role)
	}
	namespace, ok := p.prefixes[string(label)]
	if !ok {
		p.at = start
		return nil, ingest.Faultf("the prefix %s is not declared; add an @prefix line for it", ingest.Excerpt(label))
	}
	if known := p.recentPrefix(label); known.label != string(label) {
		*known = prefix{string(label), namespace}
	}
	p.iriText = append(p.iriText[:0], namespace...)
	fault := p.localName()
	return p.iriText, fault
}

// plainName is the fast path of anyIRI: a prefix that was used lately, and ASCII up to white space.
func (p *turtleParser) plainName() bool {
	text, colon := p.text[p.at:], 0
	for colon < len(text) && classes[text[colon]]&inName != 0 {
		colon++
	}
	end := colon + 1
	for end < len(text) && classes[text[end]]&inName != 0 {
		end++
	}
	if end >= len(text) || text[colon] != ':' || text[colon+1] == '-' || text[end] > ' ' && text[end] != ',' && text[end] != ';' {
		return false
	}
	known := p.recentPrefix(text[:colon])
	if known.namespace == "" || known.label != string(text[:colon]) {
		return false
	}
	p.iriText = append(append(p.iriText[:0], known.namespace...), text[colon+1:end]...)
	p.at += end
	return true
}

type prefix struct{ label, namespace string }

func (p *turtleParser) recentPrefix(label []byte) *prefix {
	var hash byte
	for _, c := range label {
		hash = 31*hash + c
	}
	return &p.recent[hash]
}

func (p *turtleParser) resolvedIRI() ([]byte, *SyntaxError) {
	iri, fault := p.iri()
	if fault != nil || schemeLength(iri) > 0 {
		return iri, fault
	}
	p.iriText = append(p.iriText[:0], resolve(p.base, string(iri))...)
	return p.iriText, nil
}

// prefixLabel reads a prefix and its colon, if they come next.
func (p *turtleParser) prefixLabel() (label []byte, ok bool) {
	start := p.at
	if r, _ := p.nextRune(); xmlname.IsLetter(r) {
		p.skipName()
	}
	if p.next() != ':' {
		p.at = start
		return nil, false
	}
	p.at++
	return p.text[start : p.at-1], true
}

// localName appends what follows a prefix to iriText.
func (p *turtleParser) localName() *SyntaxError {
	if r, _ := p.nextRune(); !startsLabel(r) && r != ':' && r != '%' && r != '\\' {
		return nil
	}
	for {
		start := p.at
		p.skipName()
		end := p.at
		for p.next() == '.' { // dots count only if more of the name follows
			p.at++
		}
		rest := p.text[p.at:]
		switch p.next() {
		case ':':
			p.at++
			p.iriText = append(p.iriText, p.text[start:p.at]...)
		case '%':
			if len(rest) < 3 || !isHex(rest[1]) || !isHex(rest[2]) {
				return p.expected("two hexadecimal digits after '%'")
			}
			p.at += 3
			p.iriText = append(p.iriText, p.text[start:p.at]...)
		case '\\':
			if len(rest) < 2 || strings.IndexByte("_~.-!$&'()*+,;=/?#@%", rest[1]) < 0 {
				return p.expected(`punctuation after '\' in a name`)
			}
			p.iriText = append(append(p.iriText, p.text[start:p.at]...), rest[1])
			p.at += 2
		default:
			p.at = end
			p.iriText = append(p.iriText, p.text[start:end]...)
			return nil
		}
	}
}

func isHex(c byte) bool { return classes[c]&digit != 0 || 'a' <= c|0x20 && c|0x20 <= 'f' }

func (p *turtleParser) literal() (node, *SyntaxError) {
	var text []byte
	var fault *SyntaxError
	if p.sees(`"""`) || p.sees(`'''`) {
		text, fault = p.longString(p.Scratch[:0])
	} else {
		text, fault = p.shortString(p.Scratch[:0])
	}
	switch {
	case fault != nil:
	case p.peek() == '@':
		text, fault = p.language(text)
	case p.take("^^"):
		var datatype []byte
		datatype, fault = p.anyIRI("a datatype")
		text = appendDatatype(text, datatype)
	}
	if fault != nil {
		return 0, fault
	}
	p.Scratch = text
	return p.Add(graph.Literal, text), nil
}

// longString is shortString for three quotes.
func (p *turtleParser) longString(to []byte) ([]byte, *SyntaxError) {
	quotes, start := string(p.text[p.at:p.at+3]), p.at
	var unclosed, firstFault *SyntaxError
	p.at += 3
	for to = append(to, '"'); !p.take(quotes); {
		var fault *SyntaxError
		switch c := p.next(); c {
		case endOfText:
			if unclosed == nil {
				unclosed = ingest.Faultf("the string that starts here has no closing %s", quotes)
				unclosed.Line, unclosed.Column = p.block.Position(start)
			}
			if len(to) > MaxToken {
				unclosed.Message = ingest.TooLong("the string that starts here")
			}
			if p.lost = len(to) > MaxToken || !p.advance(); p.lost {
				return to, unclosed
			}
		case int(quotes[0]), '\n', '\r':
			to = append(to, byte(c))
			p.at++
		default:
			// Read on after a fault, so that skipping does not take the string's lines for statements.
			if to, fault = p.stringPart(to, quotes[0]); fault != nil {
				if firstFault == nil {
					firstFault = fault
					fault.Line, fault.Column = p.block.Position(p.at)
				}
				p.at++
			}
		}
	}
	return append(to, '"'), firstFault
}

func (p *turtleParser) number() (node, *SyntaxError) {
	start, datatype := p.at, "integer"
	digits := p.signedDigits()
	if whole := p.at; p.take(".") {
		p.at = skipClass(p.text, p.at, digit)
		if fraction := p.at - whole - 1; fraction > 0 {
			digits, datatype = digits+fraction, "decimal"
		} else if digits > 0 && p.exponent() {
			datatype = "double"
		} else {
			p.at = whole // that dot ends the statement
		}
	}
	if digits == 0 {
		p.at = start
		return 0, p.expected("an object")
	}
	if datatype != "double" && p.exponent() {
		datatype = "double"
	}
	text := append(append(p.Scratch[:0], '"'), p.text[start:p.at]...)
	p.Scratch = append(append(append(text, `"^^<`+XSD...), datatype...), '>')
	return p.Add(graph.Literal, p.Scratch), nil
}

// signedDigits moves past a sign and digits, and counts the digits.
func (p *turtleParser) signedDigits() int {
	_ = p.take("+") || p.take("-")
	start := p.at
	p.at = skipClass(p.text, start, digit)
	return p.at - start
}

// exponent moves past an exponent if one comes next.
func (p *turtleParser) exponent() bool {
	start := p.at
	if (p.take("e") || p.take("E")) && p.signedDigits() > 0 {
		return true
	}
	p.at = start
	return false
}
