package graph

import "strings"

// Kind tells apart terms that could have the same text.
type Kind uint8

const (
	// Name is an IRI without its angle brackets, a table's label, or a Datalog symbol.
	// They share one kind so that a table of bare IRIs joins with an ontology.
	Name Kind = iota
	// Blank is a blank node. Its text starts with "_:" and is unique in its dictionary.
	Blank
	// Literal is an RDF literal, with the text that [LiteralParts.Text] gives.
	Literal
)

// LiteralParts is a literal taken apart. A plain string has neither a language nor a datatype.
type LiteralParts struct {
	Lexical, Language, Datatype string
}

const xsdString = "http://www.w3.org/2001/XMLSchema#string"

// Text returns the literal as a dictionary stores it: "lexical", "lexical"@language or
// "lexical"^^<datatype>. Nothing is escaped, because the last quote always ends the lexical form.
// Literals that RDF counts as the same term get the same text.
func (l LiteralParts) Text() string {
	switch {
	case l.Language != "":
		return `"` + l.Lexical + `"@` + strings.ToLower(l.Language)
	case l.Datatype != "" && l.Datatype != xsdString:
		return `"` + l.Lexical + `"^^<` + l.Datatype + `>`
	}
	return `"` + l.Lexical + `"`
}

// SplitLiteral undoes [LiteralParts.Text].
func SplitLiteral(text string) LiteralParts {
	end := strings.LastIndexByte(text, '"')
	if end < 1 {
		return LiteralParts{Lexical: text}
	}
	parts := LiteralParts{Lexical: text[1:end]}
	if language, ok := strings.CutPrefix(text[end+1:], "@"); ok {
		parts.Language = language
	} else if datatype, ok := strings.CutPrefix(text[end+1:], "^^<"); ok {
		parts.Datatype = strings.TrimSuffix(datatype, ">")
	}
	return parts
}
