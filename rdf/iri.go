package rdf

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// IsIRI reports whether text is an absolute IRI that can stand between angle brackets.
func IsIRI(text string) bool {
	all := uint8(inIRI)
	for i := range len(text) {
		all &= classes[text[i]]
	}
	if all == 0 && (!utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && classes[r]&inIRI == 0 })) {
		return false
	}
	return schemeLength(text) > 0
}

// schemeLength returns the length of an IRI's scheme with its colon, or 0 for a relative IRI.
func schemeLength[T string | []byte](iri T) int {
	for i := range len(iri) {
		switch c := iri[i]; {
		case classes[c]&letter != 0:
		case i == 0:
			return 0
		case c == ':':
			return i + 1
		case classes[c]&digit == 0 && c != '+' && c != '-' && c != '.':
			return 0
		}
	}
	return 0
}

// appendPercentEncoded appends text, with %XX for what no IRI may hold and for the bytes in also.
func appendPercentEncoded(to []byte, text, also string) []byte {
	const hex = "0123456789ABCDEF"
	valid := utf8.ValidString(text)
	for _, c := range []byte(text) {
		if (classes[c]&inIRI != 0 || c >= utf8.RuneSelf && valid) && strings.IndexByte(also, c) < 0 {
			to = append(to, c)
		} else {
			to = append(to, '%', hex[c>>4], hex[c&15])
		}
	}
	return to
}

// iriParts are the five parts of RFC 3986, each with its delimiter, so that absent differs from empty.
type iriParts struct{ scheme, authority, path, query, fragment string }

func splitIRI(iri string) (p iriParts) {
	cutFrom := func(delimiter byte) (tail string) {
		if i := strings.IndexByte(iri, delimiter); i >= 0 {
			iri, tail = iri[:i], iri[i:]
		}
		return tail
	}
	p.fragment, p.query = cutFrom('#'), cutFrom('?')
	p.scheme = iri[:schemeLength(iri)]
	p.path = iri[len(p.scheme):]
	if rest, ok := strings.CutPrefix(p.path, "//"); ok {
		host, _, _ := strings.Cut(rest, "/")
		p.authority, p.path = p.path[:2+len(host)], rest[len(host):]
	}
	return p
}

// resolve follows RFC 3986, section 5.2. Package net/url would also re-encode the text, which RDF forbids.
func resolve(base, reference string) string {
	if schemeLength(reference) > 0 {
		return reference
	}
	b, r := splitIRI(base), splitIRI(reference)
	switch {
	case r.authority != "":
		b.authority, b.path = r.authority, removeDots(r.path)
	case r.path == "":
		if r.query == "" {
			r.query = b.query
		}
	case r.path[0] == '/':
		b.path = removeDots(r.path)
	case b.authority != "" && b.path == "":
		b.path = removeDots("/" + r.path)
	default:
		b.path = removeDots(b.path[:strings.LastIndexByte(b.path, '/')+1] + r.path)
	}
	return b.scheme + b.authority + b.path + r.query + r.fragment
}

func removeDots(path string) string {
	if !strings.HasPrefix(path, "/") { // as in urn:a/b
		return removeDots("/" + path)[1:]
	}
	first := strings.Index(path, "/.")
	if first < 0 {
		return path
	}
	kept, endsInDots := []byte(path[:first]), false
	for segment := range strings.SplitSeq(path[first+1:], "/") {
		if endsInDots = segment == "." || segment == ".."; !endsInDots {
			kept = append(append(kept, '/'), segment...)
		} else if segment == ".." {
			kept = kept[:max(bytes.LastIndexByte(kept, '/'), 0)]
		}
	}
	if endsInDots {
		kept = append(kept, '/')
	}
	return string(kept)
}
