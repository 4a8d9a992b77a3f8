package rdf

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/kge/internal/ingest"
	"example.com/kge/internal/xmlname"
)

// scanner reads the tokens that the Turtle family shares, from text that ends with a whole line.
// After a fault, at is where it lies.
type scanner struct {
	text []byte
	at   int
}

// endOfText is what next and nextRune return past the last byte; notUTF8 is nextRune's for a bad one.
const (
	endOfText = -1 - iota
	notUTF8
)

func (s *scanner) next() int {
	if s.at < len(s.text) {
		return int(s.text[s.at])
	}
	return endOfText
}

func (s *scanner) nextRune() (r rune, size int) {
	switch r, size = utf8.DecodeRune(s.text[s.at:]); {
	case size == 0:
		return endOfText, 0
	case r == utf8.RuneError && size == 1:
		return notUTF8, 1
	}
	return r, size
}

func (s *scanner) sees(token string) bool {
	return len(s.text)-s.at >= len(token) && string(s.text[s.at:s.at+len(token)]) == token
}

// take moves past a token if it comes next.
func (s *scanner) take(token string) bool {
	if !s.sees(token) {
		return false
	}
	s.at += len(token)
	return true
}

// lineEnd returns the offset of the end of the present line.
func (s *scanner) lineEnd() int {
	if n := bytes.IndexAny(s.text[s.at:], "\r\n"); n >= 0 {
		return s.at + n
	}
	return len(s.text)
}

// expected describes what stands where something else should.
func (s *scanner) expected(what string) *SyntaxError {
	switch r, _ := s.nextRune(); {
	case r == notUTF8:
		return ingest.Faultf("the byte 0x%X is not UTF-8; save the file as UTF-8", s.text[s.at])
	case r == endOfText || r == '\n' || r == '\r':
		return ingest.Faultf("expected %s, but the line ends", what)
	case s.sees("<<"):
		return ingest.Faultf("expected %s, found a quoted triple; RDF-star is not supported", what)
	}
	return ingest.Faultf("expected %s, found %s", what, ingest.Excerpt(s.text[s.at:s.lineEnd()]))
}

// iri reads <…> and returns what is between the brackets, which may be a part of the text.
func (s *scanner) iri() ([]byte, *SyntaxError) {
	start := s.at + 1
	s.at = skipClass(s.text, start, inIRI)
	if s.next() == '>' {
		s.at++
		return s.text[start : s.at-1], nil
	}
	if s.at == start && s.next() == '<' {
		s.at--
		return nil, s.expected("an IRI")
	}
	iri := append(make([]byte, 0, s.at-start+32), s.text[start:s.at]...)
	for !s.take(">") {
		r, size := s.nextRune()
		if r < 0 || r == '\n' || r == '\r' {
			return nil, s.expected("the '>' that ends an IRI")
		}
		if r == '\\' {
			var fault *SyntaxError
			if r, size, fault = s.unicodeEscape(); fault != nil {
				return nil, fault
			}
		}
		if r < utf8.RuneSelf && classes[r]&inIRI == 0 {
			return nil, ingest.Faultf("an IRI cannot hold %q; write it as %%%02X", r, r)
		}
		iri = utf8.AppendRune(iri, r)
		s.at += size
	}
	return iri, nil
}

// unicodeEscape decodes \uXXXX or \UXXXXXXXX, without moving past it.
func (s *scanner) unicodeEscape() (r rune, size int, fault *SyntaxError) {
	switch {
	case s.sees(`\u`):
		size = 6
	case s.sees(`\U`):
		size = 10
	}
	if size > 0 && s.at+size <= len(s.text) {
		if code, err := strconv.ParseUint(string(s.text[s.at+2:s.at+size]), 16, 31); err == nil && utf8.ValidRune(rune(code)) {
			return rune(code), size, nil
		}
	}
	return 0, 0, ingest.Faultf("%s is not a valid escape", ingest.Excerpt(s.text[s.at:min(s.at+max(size, 2), len(s.text))]))
}

// stringPart appends a string's content up to the next quote of its kind, line break or end of text.
func (s *scanner) stringPart(to []byte, quote byte) ([]byte, *SyntaxError) {
	for {
		start := s.at
		s.at = skipClass(s.text, start, inString)
		to = append(to, s.text[start:s.at]...)
		r, size := s.nextRune()
		switch r {
		case rune(quote), '\n', '\r', endOfText:
			return to, nil
		case notUTF8:
			return to, s.expected("text")
		case '\\':
			var fault *SyntaxError
			if r, size, fault = s.escape(); fault != nil {
				return to, fault
			}
		}
		to = utf8.AppendRune(to, r)
		s.at += size
	}
}

func (s *scanner) escape() (r rune, size int, fault *SyntaxError) {
	if s.at+1 < len(s.text) {
		if i := strings.IndexByte(`tbnrf"'\`, s.text[s.at+1]); i >= 0 {
			return rune("\t\b\n\r\f\"'\\"[i]), 2, nil
		}
	}
	return s.unicodeEscape()
}

// shortString reads a string of one line, and appends it in double quotes as a dictionary stores it.
func (s *scanner) shortString(to []byte) ([]byte, *SyntaxError) {
	quote := s.text[s.at]
	s.at++
	to, fault := s.stringPart(append(to, '"'), quote)
	if fault != nil {
		return to, fault
	}
	if s.next() != int(quote) {
		return to, s.expected("the quote that ends a string")
	}
	s.at++
	return append(to, '"'), nil
}

// language reads @tag and appends it in lower case.
func (s *scanner) language(to []byte) ([]byte, *SyntaxError) {
	s.at++
	n := languageLength(s.text[s.at:])
	if n == 0 {
		return to, s.expected("a language tag")
	}
	to = append(to, '@')
	for _, c := range s.text[s.at : s.at+n] {
		to = append(to, c|0x20) // digits and '-' have that bit already
	}
	s.at += n
	return to, nil
}

// appendDatatype completes a literal as [graph.LiteralParts.Text] does.
func appendDatatype(literal, datatype []byte) []byte {
	if string(datatype) == XSD+"string" {
		return literal
	}
	return append(append(append(literal, "^^<"...), datatype...), '>')
}

// blankLabel reads _:label and returns all of it.
func (s *scanner) blankLabel() ([]byte, *SyntaxError) {
	start := s.at
	if !s.take("_:") {
		return nil, s.expected("a blank node, as in _:b1")
	}
	if r, _ := s.nextRune(); !startsLabel(r) {
		return nil, s.expected("the label of a blank node")
	}
	s.skipName()
	return s.text[start:s.at], nil
}

// skipName moves past name characters and the dots between them.
func (s *scanner) skipName() {
	for end := s.at; ; {
		after := s.at // names are too short for skipClass
		for after < len(s.text) && classes[s.text[after]]&inName != 0 {
			after++
		}
		if after > s.at {
			s.at, end = after, after
		}
		if c := s.next(); c == '.' {
			s.at++
			continue
		} else if c >= utf8.RuneSelf {
			if r, size := s.nextRune(); xmlname.Continues(r) {
				s.at += size
				end = s.at
				continue
			}
		}
		s.at = end
		return
	}
}
