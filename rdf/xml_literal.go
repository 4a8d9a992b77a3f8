package rdf

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/kge/internal/ingest"
)

// canonicalXML writes the content of an rdf:parseType="Literal" element as Exclusive XML Canonicalization does.
type canonicalXML struct {
	strings.Builder
	tokens              *xmlTokens
	declared            map[string]string // the namespaces that the output has in force
	inText, inAttribute *strings.Replacer
}

// literalContent reads up to the end of the present element.
func (x *xmlTokens) literalContent() (string, error) {
	c := canonicalXML{
		tokens: x, declared: map[string]string{"xml": xmlNamespace},
		inText:      strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#xD;"),
		inAttribute: strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;"),
	}
	err := c.content()
	return c.String(), err
}

func (c *canonicalXML) content() error {
	for c.Len() <= MaxToken {
		token, err := c.tokens.next()
		if err != nil {
			return err
		}
		switch token {
		case endToken:
			return nil
		case textToken:
			c.WriteString(c.inText.Replace(string(c.tokens.text)))
		case asideToken:
			c.Write(c.tokens.text)
		case startToken:
			if err := c.element(c.tokens.innermost()); err != nil {
				return err
			}
		}
	}
	return c.tokens.faultf("%s", ingest.TooLong("the literal"))
}

func (c *canonicalXML) element(e *xmlElement) error {
	outer := map[string]string{} // what the prefixes that this element declares stood for before
	use := func(n *xmlName) {
		if c.declared[n.prefix] != n.space {
			outer[n.prefix], c.declared[n.prefix] = c.declared[n.prefix], n.space
		}
	}
	use(e.xmlName)
	for _, a := range e.attributes {
		if a.prefix != "" {
			use(a.xmlName)
		}
	}
	c.WriteString("<" + e.String())
	for _, prefix := range slices.Sorted(maps.Keys(outer)) {
		c.attribute(strings.TrimSuffix("xmlns:"+prefix, ":"), c.declared[prefix])
	}
	slices.SortFunc(e.attributes, func(a, b xmlAttribute) int {
		return cmp.Or(cmp.Compare(a.space, b.space), cmp.Compare(a.local, b.local))
	})
	for _, a := range e.attributes {
		c.attribute(a.String(), a.value)
	}
	c.WriteString(">")
	err := c.content()
	c.WriteString("</" + e.String() + ">")
	maps.Copy(c.declared, outer)
	return err
}

func (c *canonicalXML) attribute(name, value string) {
	c.WriteString(" " + name + `="` + c.inAttribute.Replace(value) + `"`)
}
