package source

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/internal/ingest"
	"golang.org/x/text/encoding/htmlindex"
)

// graphMLReader reads each top-level graph as a proof. Its keys are named as a table's columns are.
type graphMLReader struct {
	*loader
	decoder  *xml.Decoder
	path     string
	keys     map[string]graphMLKey // by id
	defaults map[string]record     // by the element that a key is for
}

type graphMLKey struct {
	field
	match
}

func (l *loader) readGraphML(r io.Reader, path string) error {
	g := graphMLReader{loader: l, decoder: xml.NewDecoder(r), path: path, keys: map[string]graphMLKey{}, defaults: map[string]record{}}
	g.decoder.CharsetReader = func(charset string, in io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(charset)
		if err != nil || strings.HasPrefix(strings.ToLower(charset), "utf") { // UTF-16 is decoded already
			return in, nil
		}
		return encoding.NewDecoder().Reader(in), nil
	}
	first := len(l.proofs)
	err := g.children(func(root xml.StartElement) error {
		return g.children(func(e xml.StartElement) error {
			switch e.Name.Local {
			case "key":
				return g.key(e)
			case "graph":
				return g.graph(e, len(l.proofs)-first+1)
			}
			return g.decoder.Skip()
		})
	})
	if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return &ingest.SyntaxError{Line: fault.Line, Message: fault.Msg}
	}
	if err == nil && len(l.proofs) == first {
		return errors.New("there is no <graph> inside <graphml>")
	}
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(g.keys)), func(k graphMLKey) bool { return k.field == clauseField }) {
		return errors.New("no <key> is called clause or label; name the one that holds the clauses, as in --column clause=text")
	}
	// Editors give every file's one graph the same id.
	if len(l.proofs) == first+1 && (l.proofs[first].ID == "G" || l.proofs[first].ID == stem(path)+"#1") {
		l.proofs[first].ID = stem(path)
	}
	return err
}

// children calls visit at each child element, which it must read to its end.
func (g *graphMLReader) children(visit func(xml.StartElement) error) error {
	for g.ctx.Err() == nil {
		token, err := g.decoder.Token()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch e := token.(type) {
		case xml.StartElement:
			if err := visit(e); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
	return g.ctx.Err()
}

// text returns all the text inside the current element, which takes in the labels that yEd nests.
func (g *graphMLReader) text() (string, error) {
	var text []byte
	for depth := 1; depth > 0; {
		token, err := g.decoder.Token()
		if err != nil {
			return "", err
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			text = append(text, t...)
		}
	}
	return strings.TrimSpace(string(text)), nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (g *graphMLReader) key(e xml.StartElement) error {
	id, scope := attribute(e, "id"), cmp.Or(attribute(e, "for"), "all")
	f, match := g.columns.field(cmp.Or(attribute(e, "attr.name"), id))
	if attribute(e, "yfiles.type") == "nodegraphics" {
		f, match = clauseField, otherName
	}
	if match == noMatch {
		return g.decoder.Skip()
	}
	g.keys[id] = graphMLKey{f, match}
	return g.children(func(child xml.StartElement) error {
		text, err := g.text()
		for _, element := range []string{"graph", "node", "edge"} {
			if r := g.defaults[element]; child.Name.Local == "default" && (scope == element || scope == "all") {
				r.values[f] = text
				g.defaults[element] = r
			}
		}
		return err
	})
}

// element reads the data of a graph, node or edge, and passes its other children on.
func (g *graphMLReader) element(e xml.StartElement, other func(xml.StartElement) error) (record, error) {
	r := g.defaults[e.Name.Local]
	line, _ := g.decoder.InputPos()
	r.line = int32(line)
	var given [fieldCount]match
	err := g.children(func(child xml.StartElement) error {
		if child.Name.Local != "data" {
			return other(child)
		}
		text, err := g.text()
		if key := g.keys[attribute(child, "key")]; text != "" && key.match > given[key.field] {
			r.values[key.field], given[key.field] = text, key.match
		}
		return err
	})
	return r, err
}

func (g *graphMLReader) graph(e xml.StartElement, number int) error {
	d := newDraft("", g.path, g.terms)
	skip := func(child xml.StartElement) error {
		if child.Name.Local == "graph" {
			line, _ := g.decoder.InputPos()
			d.defect(g.path, int32(line), "a graph inside a node is not read; ungroup its nodes")
		}
		return g.decoder.Skip()
	}
	var about about
	whole, err := g.element(e, func(child xml.StartElement) error {
		r, err := g.element(child, skip)
		switch child.Name.Local {
		case "node":
			r.values[nodeField] = attribute(child, "id")
			about.merge(d, &r)
			d.addNodeRecord(&r)
		case "edge":
			r.values[parentField], r.values[childField] = attribute(child, "source"), attribute(child, "target")
			d.addEdgeRecord(&r)
		}
		return err
	})
	if err != nil {
		return err
	}
	about.merge(d, &whole)
	d.ID = cmp.Or(whole.values[proofField], attribute(e, "id"), stem(g.path)+"#"+strconv.Itoa(number))
	g.addDrawn(d, &about)
	return nil
}
