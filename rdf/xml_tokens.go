package rdf

import (
	"bytes"
	"io"
	"strings"

	"example.com/kge/internal/ingest"
	"example.com/kge/internal/xmlname"
)

const (
	xmlNamespace = "http://www.w3.org/XML/1998/namespace"
	xmlSpace     = " \t\r\n"
)

// xmlTokens reads well-formed XML with namespaces and internal entities.
type xmlTokens struct {
	xmlScanner
	entities
	// open lists the elements from the root down. Past its length lie earlier ones, to be reused.
	open    []*xmlElement
	isEmpty bool                   // the innermost was written <so/>, and its end comes next
	spaces  map[string]*[]string   // the namespaces of each prefix, the innermost last
	names   map[string]*cachedName // by how they are written
	text    []byte                 // of the last token
}

type xmlToken uint8

const (
	startToken xmlToken = iota // see [xmlTokens.innermost]
	endToken
	textToken
	asideToken // a comment or a processing instruction, as it is written
)

// xmlName is the name of an element or attribute.
type xmlName struct {
	written, prefix, local string
	space, iri             string // the iri is "" if the name is in no absolute namespace
}

func (n *xmlName) String() string { return n.written }

func (n *xmlName) is(local string) bool { return n.local == local && n.space == RDF }

// cachedName is a name as it was last qualified, and where to look whether that still holds.
type cachedName struct {
	*xmlName
	spaces *[]string
}

type xmlAttribute struct {
	*xmlName
	value string
}

// xmlElement is a start tag. It lasts until its next sibling starts.
type xmlElement struct {
	*xmlName
	attributes []xmlAttribute // without the namespace declarations
	declares   []*[]string
}

func newXMLTokens(in io.Reader) *xmlTokens {
	return &xmlTokens{
		xmlScanner: xmlScanner{in: in},
		spaces:     map[string]*[]string{"": {""}, "xml": {xmlNamespace}},
		names:      map[string]*cachedName{},
	}
}

func (x *xmlTokens) innermost() *xmlElement { return x.open[len(x.open)-1] }

// next returns [io.EOF] only outside the root.
func (x *xmlTokens) next() (xmlToken, error) {
	if x.isEmpty {
		x.isEmpty = false
		return endToken, x.close(nil)
	}
	piece, err := x.piece()
	var fault *SyntaxError
	switch {
	case err == io.EOF && len(x.open) > 0:
		return 0, x.faultf("the file ends inside <%s>; is it cut short?", x.innermost())
	case err != nil:
		return 0, err
	case piece[0] != '<':
		x.text, fault = x.appendDecoded(x.text[:0], piece, false, x.dropped+x.end)
		return textToken, x.located(fault)
	case piece[1] == '/':
		return endToken, x.close(trimEnd(piece[2 : len(piece)-1]))
	case piece[1] != '!' && piece[1] != '?':
		return startToken, x.start(piece[1 : len(piece)-1])
	}
	x.text = bytes.ReplaceAll(bytes.ReplaceAll(piece, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	switch {
	case bytes.HasPrefix(piece, []byte("<![CDATA[")):
		x.text = x.text[len("<![CDATA[") : len(x.text)-len("]]>")]
		return textToken, nil
	case piece[1] == '?' || bytes.HasPrefix(piece, []byte("<!--")):
		return asideToken, nil
	case len(x.open) > 0 || x.declared != nil || !bytes.HasPrefix(piece, []byte("<!DOCTYPE")):
		return 0, x.faultf("%s cannot stand here; only one DOCTYPE may, before the root element", ingest.Excerpt(piece))
	}
	x.declare(x.text)
	return asideToken, nil
}

func isXMLSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func trimStart(text []byte) []byte {
	for len(text) > 0 && isXMLSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func trimEnd(text []byte) []byte {
	for len(text) > 0 && isXMLSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// start opens the element of a tag, given without its angle brackets.
func (x *xmlTokens) start(tag []byte) error {
	depth := len(x.open)
	if depth >= MaxDepth {
		return x.faultf("the nesting is deeper than the limit of %d", MaxDepth)
	}
	if depth == cap(x.open) || x.open[:depth+1][depth] == nil {
		x.open = append(x.open, new(xmlElement))
	}
	x.open = x.open[:depth+1]
	e := x.innermost()
	e.attributes, e.declares = e.attributes[:0], e.declares[:0]
	tag, x.isEmpty = bytes.CutSuffix(tag, []byte("/"))
	nameLength := 0
	for nameLength < len(tag) && !isXMLSpace(tag[nameLength]) {
		nameLength++
	}
	// A declaration holds for the whole tag, so names are qualified only after all are read.
	var room [8][]byte
	written := room[:0]
	for rest := trimStart(tag[nameLength:]); len(rest) > 0; rest = trimStart(rest) {
		name, value, err := x.attribute(&rest)
		if err != nil {
			return err
		}
		if prefix, ok := bytes.CutPrefix(name, []byte("xmlns")); !ok || len(prefix) > 0 && prefix[0] != ':' {
			written, e.attributes = append(written, name), append(e.attributes, xmlAttribute{value: value})
		} else if fault := checkAbbreviation("the namespace", value); fault != nil {
			return x.located(fault)
		} else {
			spaces := x.spacesOf(strings.TrimPrefix(string(prefix), ":"))
			*spaces, e.declares = append(*spaces, value), append(e.declares, spaces)
		}
	}
	var err error
	for i, name := range written {
		if e.attributes[i].xmlName, err = x.qualify(name, true); err != nil {
			return err
		}
	}
	e.xmlName, err = x.qualify(tag[:nameLength], false)
	return err
}

// attribute takes name="value" off the start of text.
func (x *xmlTokens) attribute(text *[]byte) (name []byte, value string, err error) {
	name, rest, _ := bytes.Cut(*text, []byte("="))
	end := -1
	if rest = trimStart(rest); len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
		end = bytes.IndexByte(rest[1:], rest[0])
	}
	if end < 0 || bytes.IndexByte(rest[1:end+1], '<') >= 0 {
		return nil, "", x.faultf(`expected name="value" without '<' in it, found %s`, ingest.Excerpt(*text))
	}
	var fault *SyntaxError
	x.text, fault = x.appendDecoded(x.text[:0], rest[1:end+1], true, x.dropped+x.end)
	*text = rest[end+2:]
	return trimEnd(name), string(x.text), x.located(fault)
}

func (x *xmlTokens) spacesOf(prefix string) *[]string {
	if x.spaces[prefix] == nil {
		x.spaces[prefix] = new([]string)
	}
	return x.spaces[prefix]
}

func (x *xmlTokens) qualify(written []byte, ofAttribute bool) (*xmlName, error) {
	cached := x.names[string(written)]
	if cached == nil {
		n := &xmlName{written: string(written)}
		var prefixed bool
		if n.prefix, n.local, prefixed = strings.Cut(n.written, ":"); !prefixed {
			n.prefix, n.local = "", n.written
		}
		if !xmlname.IsLocal(n.local) || prefixed && !xmlname.IsLocal(n.prefix) {
			return nil, x.faultf("%s is not an XML name; in text, write '<' as &lt;", ingest.Excerpt(written))
		}
		if len(x.names) > 1<<14 {
			clear(x.names)
		}
		cached = &cachedName{n, x.spacesOf(n.prefix)}
		x.names[n.written] = cached
	}
	if len(*cached.spaces) == 0 {
		return nil, x.faultf("the prefix of %s has no xmlns declaration", ingest.Excerpt(written))
	}
	space := (*cached.spaces)[len(*cached.spaces)-1]
	if ofAttribute && cached.prefix == "" { // the default namespace is for elements only
		space = ""
	}
	if cached.space != space {
		cached.xmlName = cached.in(space)
	}
	return cached.xmlName, nil
}

// in returns the name in another namespace.
func (n xmlName) in(space string) *xmlName {
	if n.space, n.iri = space, ""; schemeLength(space) > 0 {
		n.iri = legalIRI(space + n.local)
	}
	return &n
}

// close ends the innermost element, whose name must be the given one unless that is nil.
func (x *xmlTokens) close(name []byte) error {
	if len(x.open) == 0 {
		return x.faultf("the end tag %s closes nothing", ingest.Excerpt(name))
	}
	e := x.innermost()
	if name != nil && string(name) != e.written {
		return x.faultf("<%s> is closed by the end tag %s", e, ingest.Excerpt(name))
	}
	for _, spaces := range e.declares {
		*spaces = (*spaces)[:len(*spaces)-1]
	}
	x.open = x.open[:len(x.open)-1]
	return nil
}
