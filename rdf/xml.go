package rdf

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
	"example.com/kge/internal/xmlname"
)

// xmlParser follows section 7 of the RDF/XML grammar, in which node elements and property elements alternate.
type xmlParser struct {
	*xmlTokens
	builder
	usedIDs map[string]bool
	// descriptions has one for each depth, which lasts as long as its element.
	descriptions []*description
}

// xmlScope is what an element inherits.
type xmlScope struct{ base, language string }

// description is a start tag with its attributes sorted by meaning.
type description struct {
	xmlScope
	name *xmlName
	// The attributes that are syntax, or nil.
	about, id, nodeID, resource, datatype, parseType *string
	properties                                       []xmlAttribute
}

func parseXML(job *ingest.Job, feed *ingest.Feed, in *bufio.Reader, base string) error {
	text, err := decodeXML(in)
	if err != nil {
		return err
	}
	p := &xmlParser{xmlTokens: newXMLTokens(text), builder: builder{Feed: feed, blanks: job.Blanks}, usedIDs: map[string]bool{}}
	root, err := p.child(xmlScope{base: base})
	switch {
	case err == io.EOF:
		return p.faultf("the file has no XML element")
	case err != nil:
		return err
	case root.name.is("RDF"):
		err = p.eachChild(root.xmlScope, func(d *description) error {
			_, err := p.node(d)
			return cmp.Or(err, p.Pause())
		})
	default:
		_, err = p.node(root)
	}
	if err != nil {
		return err
	}
	if _, err = p.child(xmlScope{base: base}); err == io.EOF {
		return nil
	}
	return cmp.Or(err, p.faultf("a second root element follows the first; read the documents as separate files"))
}

// child returns the next element where no text may stand, or nil at the end of its parent.
func (p *xmlParser) child(scope xmlScope) (*description, error) {
	text, element, err := p.textAndChild(scope)
	if text = bytes.TrimSpace(text); len(text) > 0 {
		return nil, p.faultf("expected an element, found the text %s", ingest.Excerpt(text))
	}
	return element, err
}

// textAndChild reads up to the next tag. The text lasts until the next term is made.
func (p *xmlParser) textAndChild(scope xmlScope) ([]byte, *description, error) {
	for p.Scratch = p.Scratch[:0]; len(p.Scratch) <= MaxToken; {
		token, err := p.next()
		if err != nil {
			return p.Scratch, nil, err
		}
		switch token {
		case textToken:
			p.Scratch = append(p.Scratch, p.text...)
		case endToken:
			return p.Scratch, nil, nil
		case startToken:
			d, err := p.describe(p.innermost(), scope)
			return p.Scratch, d, err
		}
	}
	return nil, nil, p.faultf("%s", ingest.TooLong("the literal"))
}

func (p *xmlParser) eachChild(scope xmlScope, visit func(*description) error) error {
	for {
		child, err := p.child(scope)
		if child == nil || err != nil {
			return err
		}
		if err := visit(child); err != nil {
			return err
		}
	}
}

// isSyntax reports whether a name belongs to the syntax of RDF/XML, now or in the past, and so can
// be neither a class nor a property.
func isSyntax(n *xmlName) bool {
	switch n.local {
	case "RDF", "ID", "about", "parseType", "resource", "nodeID", "datatype", "aboutEach", "aboutEachPrefix", "bagID":
		return n.space == RDF
	}
	return false
}

func (p *xmlParser) describe(e *xmlElement, scope xmlScope) (*description, error) {
	for len(p.descriptions) < len(p.open) {
		p.descriptions = append(p.descriptions, new(description))
	}
	d := p.descriptions[len(p.open)-1]
	*d = description{xmlScope: scope, name: e.xmlName, properties: d.properties[:0]}
	if e.space == OWL && (e.local == "Prefix" || e.local == "Declaration") {
		return nil, p.notRDF()
	}
	if e.iri == "" {
		return nil, p.faultf("the element %s is in no absolute namespace; is this RDF/XML?", ingest.Excerpt(e.String()))
	}
	for i := range e.attributes {
		if err := p.sortAttribute(d, &e.attributes[i]); err != nil {
			return nil, err
		}
	}
	for _, name := range []*string{d.id, d.nodeID} {
		if name != nil && !xmlname.IsLocal(*name) {
			return nil, p.faultf("%s is not an XML name, as rdf:ID and rdf:nodeID need", ingest.Excerpt(*name))
		}
	}
	return d, nil
}

func (p *xmlParser) notRDF() error {
	return p.faultf("this is OWL/XML, which is not RDF; save the ontology as RDF/XML or Turtle")
}

func (p *xmlParser) sortAttribute(d *description, a *xmlAttribute) error {
	if a.space == "" {
		switch a.local {
		case "ID", "about", "resource", "parseType", "type": // as in the first edition of RDF
			a.xmlName = a.in(RDF)
		case "ontologyIRI":
			return p.notRDF()
		}
	}
	var slot **string
	switch {
	case a.space == xmlNamespace && a.local == "base":
		d.base = d.resolve(a.value)
		return p.located(checkAbbreviation("xml:base", d.base))
	case a.space == xmlNamespace && a.local == "lang":
		if d.language = a.value; languageLength([]byte(a.value)) != len(a.value) || len(a.value) > 256 {
			return p.faultf("%s is not a language tag, such as en or en-US", ingest.Excerpt(a.value))
		}
		return nil
	case len(a.written) >= 3 && strings.EqualFold(a.written[:3], "xml"):
		return nil
	case a.is("about"):
		slot = &d.about
	case a.is("ID"):
		slot = &d.id
	case a.is("nodeID"):
		slot = &d.nodeID
	case a.is("resource"):
		slot = &d.resource
	case a.is("datatype"):
		slot = &d.datatype
	case a.is("parseType"):
		slot = &d.parseType
	case a.iri == "" || isSyntax(a.xmlName) || a.is("li") || a.is("Description"):
		return p.faultf("RDF/XML allows no attribute %s", ingest.Excerpt(a.String()))
	default:
		d.properties = append(d.properties, *a)
		return nil
	}
	if *slot != nil {
		return p.faultf("the attribute %s is given twice", a)
	}
	*slot = &a.value
	return nil
}

func (s xmlScope) resolve(reference string) string { return legalIRI(resolve(s.base, reference)) }

// legalIRI encodes spaces and the like, which XML allows in an IRI and other syntaxes do not.
func legalIRI(iri string) string {
	if IsIRI(iri) {
		return iri
	}
	return string(appendPercentEncoded(nil, iri, ""))
}

func given(attributes ...*string) (count int) {
	for _, a := range attributes {
		if a != nil {
			count++
		}
	}
	return count
}

// identified returns the resource that rdf:ID names.
func (p *xmlParser) identified(d *description) (node, error) {
	iri := d.resolve("#" + *d.id)
	if p.usedIDs[iri] {
		return 0, p.faultf("rdf:ID=%s is used twice; use rdf:about to say more of a resource", ingest.Excerpt(*d.id))
	}
	p.usedIDs[iri] = true
	return p.name(iri), nil
}

// resourceOf returns the resource that an IRI or rdf:nodeID names, or else a new blank node, and
// emits the properties that the element has as attributes.
func (p *xmlParser) resourceOf(d *description, iri *string) (resource node) {
	switch {
	case iri != nil:
		resource = p.name(d.resolve(*iri))
	case d.nodeID == nil:
		resource = p.anonymous()
	case strings.HasSuffix(*d.nodeID, "."): // no label in other syntaxes, so it must not be kept
		resource = p.term(graph.Blank, *d.nodeID)
	default:
		resource = p.term(graph.Blank, "_:"+*d.nodeID)
	}
	for _, a := range d.properties {
		if a.is("type") {
			p.emit(resource, p.name(RDF+"type"), p.name(d.resolve(a.value)))
		} else {
			p.emit(resource, p.name(a.iri), p.literal(graph.LiteralParts{Lexical: a.value, Language: d.language}))
		}
	}
	return resource
}

func (p *xmlParser) literal(parts graph.LiteralParts) node {
	return p.term(graph.Literal, parts.Text())
}

// node reads a node element and returns its resource.
func (p *xmlParser) node(d *description) (node, error) {
	switch {
	case isSyntax(d.name) || d.name.is("li"):
		return 0, p.faultf("<%s> cannot describe a resource", d.name)
	case given(d.about, d.id, d.nodeID) > 1:
		return 0, p.faultf("<%s> may have only one of rdf:about, rdf:ID and rdf:nodeID", d.name)
	case given(d.resource, d.datatype, d.parseType) > 0:
		return 0, p.faultf("<%s> stands for a resource, so it cannot have rdf:resource, rdf:datatype or rdf:parseType", d.name)
	}
	if d.id != nil {
		if _, err := p.identified(d); err != nil {
			return 0, err
		}
		d.about = new("#" + *d.id)
	}
	subject := p.resourceOf(d, d.about)
	if !d.name.is("Description") {
		p.emit(subject, p.name(RDF+"type"), p.name(d.name.iri))
	}
	return subject, p.properties(subject, d.xmlScope)
}

// properties reads the property elements inside the present element.
func (p *xmlParser) properties(subject node, scope xmlScope) error {
	members := 0
	return p.eachChild(scope, func(d *description) error {
		if isSyntax(d.name) || d.name.is("Description") || d.about != nil {
			return p.faultf("expected a property, found <%s> describing a resource", d.name)
		}
		if d.name.is("li") {
			members++
			d.name = xmlName{written: d.name.written, local: "_" + strconv.Itoa(members)}.in(RDF)
		}
		predicate := p.name(d.name.iri)
		object, err := p.object(d)
		if err != nil {
			return err
		}
		p.emit(subject, predicate, object)
		if d.id == nil {
			return nil
		}
		statement, err := p.identified(d)
		if err == nil {
			p.emit(statement, p.name(RDF+"type"), p.name(RDF+"Statement"))
			p.emit(statement, p.name(RDF+"subject"), subject)
			p.emit(statement, p.name(RDF+"predicate"), predicate)
			p.emit(statement, p.name(RDF+"object"), object)
		}
		return err
	})
}

// object reads the content of a property element.
func (p *xmlParser) object(d *description) (node, error) {
	refers := given(d.resource, d.nodeID)+len(d.properties) > 0
	if given(d.resource, d.nodeID, d.parseType, d.datatype) > 1 || refers && given(d.parseType, d.datatype) > 0 {
		return 0, p.faultf("the attributes of <%s> give it more than one value", d.name)
	}
	if d.parseType != nil {
		return p.parsedObject(d)
	}
	text, child, err := p.textAndChild(d.xmlScope)
	hasText := len(bytes.TrimSpace(text)) > 0
	switch {
	case err != nil:
		return 0, err
	case refers && (hasText || child != nil), child != nil && (hasText || d.datatype != nil):
		return 0, p.faultf(`<%s> has more than one value; markup in a literal needs rdf:parseType="Literal"`, d.name)
	case refers:
		return p.resourceOf(d, d.resource), nil
	case d.datatype != nil:
		return p.literal(graph.LiteralParts{Lexical: string(text), Datatype: d.resolve(*d.datatype)}), nil
	case child == nil:
		return p.literal(graph.LiteralParts{Lexical: string(text), Language: d.language}), nil
	}
	object, err := p.node(child)
	if err != nil {
		return 0, err
	}
	if second, err := p.child(d.xmlScope); second == nil {
		return object, err
	}
	return 0, p.faultf("<%s> holds more than one resource; repeat the property for each", d.name)
}

func (p *xmlParser) parsedObject(d *description) (node, error) {
	switch *d.parseType {
	case "Resource":
		object := p.anonymous()
		return object, p.properties(object, d.xmlScope)
	case "Collection":
		var items list
		err := p.eachChild(d.xmlScope, func(child *description) error {
			item, err := p.node(child)
			p.extend(&items, item)
			return err
		})
		return p.finish(&items), err
	}
	text, err := p.literalContent()
	return p.literal(graph.LiteralParts{Lexical: text, Datatype: RDF + "XMLLiteral"}), err
}
