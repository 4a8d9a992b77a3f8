package rdf

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"example.com/kge/internal/ingest"
)

const xmlNamespace = "http://www.w3.org/XML/1998/namespace"

// xmlTokens adds to encoding/xml what RDF/XML needs of it: entities, limits, and names that keep
// their prefixes, which XML literals repeat.
type xmlTokens struct {
	decoder *xml.Decoder
	meter   *xmlMeter
	open    []openElement
	spaces  map[string][]string // the namespaces of each prefix, the innermost last
}

type openElement struct {
	name     xml.Name
	declares []string // prefixes
}

// xmlName is the name of an element or attribute.
type xmlName struct{ prefix, space, local string }

func (n xmlName) iri() string { return n.space + n.local }

func (n xmlName) String() string {
	if n.prefix == "" {
		return n.local
	}
	return n.prefix + ":" + n.local
}

type xmlAttribute struct {
	xmlName
	value string
}

// xmlElement is a start tag, without its namespace declarations.
type xmlElement struct {
	xmlName
	attributes []xmlAttribute
}

func newXMLTokens(in *bufio.Reader) *xmlTokens {
	meter := &xmlMeter{in: in}
	decoder := xml.NewDecoder(meter)
	decoder.CharsetReader = func(label string, _ io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return meter, nil // decoded already, or this declaration could not have been read
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		meter.in = bufio.NewReader(encoding.NewDecoder().Reader(meter.in))
		return meter, nil
	}
	return &xmlTokens{decoder: decoder, meter: meter, spaces: map[string][]string{"": {""}, "xml": {xmlNamespace}}}
}

// located gives a fault the present place.
func (x *xmlTokens) located(fault *SyntaxError) error {
	if fault == nil {
		return nil
	}
	fault.Line, fault.Column = x.decoder.InputPos()
	return fault
}

func (x *xmlTokens) faultf(format string, args ...any) error {
	return x.located(ingest.Faultf(format, args...))
}

// next returns an [*xmlElement], or an end tag, text, a comment or an instruction as encoding/xml
// has them. It returns [io.EOF] only outside the root.
func (x *xmlTokens) next() (xml.Token, error) {
	x.meter.tokenStart = x.meter.read
	token, err := x.decoder.RawToken()
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		return nil, x.located(fault)
	} else if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, x.faultf("%s", strings.Replace(fault.Msg, "unexpected EOF", "the file ends too soon; is it cut short?", 1))
	} else if err == io.EOF && len(x.open) > 0 {
		return nil, x.faultf("the file ends inside <%s>; is it cut short?", x.open[len(x.open)-1].name.Local)
	}
	switch token := token.(type) {
	case xml.StartElement:
		return x.start(token)
	case xml.EndElement:
		return token, x.end(token)
	case xml.Directive:
		if len(x.open) > 0 || x.meter.entities != nil {
			return nil, x.faultf("a DOCTYPE may stand only once, before the root element")
		}
		entities, fault := parseEntities(string(token))
		x.decoder.Entity, x.meter.entities = entities, entities
		return xml.Comment(nil), x.located(fault)
	}
	return token, err
}

func (x *xmlTokens) start(tag xml.StartElement) (*xmlElement, error) {
	if len(x.open) >= MaxDepth {
		return nil, x.faultf("the nesting is deeper than the limit of %d", MaxDepth)
	}
	open, element := openElement{name: tag.Name}, &xmlElement{xmlName: xmlName{prefix: tag.Name.Space, local: tag.Name.Local}}
	for _, a := range tag.Attr {
		prefix := a.Name.Local
		if a.Name == (xml.Name{Local: "xmlns"}) {
			prefix = ""
		} else if a.Name.Space != "xmlns" {
			element.attributes = append(element.attributes, xmlAttribute{xmlName{prefix: a.Name.Space, local: a.Name.Local}, a.Value})
			continue
		}
		if fault := checkAbbreviation("the namespace", a.Value); fault != nil {
			return nil, x.located(fault)
		}
		open.declares = append(open.declares, prefix)
		x.spaces[prefix] = append(x.spaces[prefix], a.Value)
	}
	x.open = append(x.open, open)
	for i := range element.attributes {
		if a := &element.attributes[i]; a.prefix != "" {
			if err := x.qualify(&a.xmlName); err != nil {
				return nil, err
			}
		}
	}
	return element, x.qualify(&element.xmlName)
}

func (x *xmlTokens) qualify(name *xmlName) error {
	spaces := x.spaces[name.prefix]
	if len(spaces) == 0 {
		return x.faultf("the prefix of %s has no xmlns declaration", ingest.Excerpt(name.String()))
	}
	name.space = spaces[len(spaces)-1]
	return nil
}

func (x *xmlTokens) end(tag xml.EndElement) error {
	if len(x.open) == 0 {
		return x.faultf("</%s> closes nothing", tag.Name.Local)
	}
	open := x.open[len(x.open)-1]
	if open.name != tag.Name {
		return x.faultf("<%s> is closed by </%s>", open.name.Local, tag.Name.Local)
	}
	for _, prefix := range open.declares {
		x.spaces[prefix] = x.spaces[prefix][:len(x.spaces[prefix])-1]
	}
	x.open = x.open[:len(x.open)-1]
	return nil
}

// xmlMeter hands bytes to the decoder, and stops it before a token or the entities outgrow their limits.
type xmlMeter struct {
	in                         *bufio.Reader
	entities                   map[string]string
	read, tokenStart, expanded int
	reference                  []byte // from '&' on, while one is being read
}

func (m *xmlMeter) ReadByte() (byte, error) {
	c, err := m.in.ReadByte()
	if m.read++; m.read-m.tokenStart > MaxToken {
		return 0, ingest.Faultf("%s", ingest.TooLong("a tag or text"))
	}
	switch {
	case c == '&':
		m.reference = append(m.reference[:0], c)
	case len(m.reference) == 0:
	case c != ';':
		m.reference = append(m.reference, c)
	default:
		size := len(m.entities[string(m.reference[1:])])
		m.reference = m.reference[:0]
		m.tokenStart -= size
		if m.expanded += size; m.expanded > 1<<20+MaxExpansion*m.read {
			return 0, ingest.Faultf("entities expand the document past the limit of %d times its size", MaxExpansion)
		}
	}
	return c, err
}

// Read completes the interface that the decoder asks for, though it calls only ReadByte.
func (m *xmlMeter) Read([]byte) (int, error) {
	return 0, fmt.Errorf("xmlMeter: %w", errors.ErrUnsupported)
}
