// Package sparql turns SPARQL into queries for the rule engine.
//
// It takes SELECT and ASK over basic graph patterns, with PREFIX, BASE, DISTINCT, UNION, LIMIT, and in FILTER
// comparisons joined by && and ||. It refuses the rest of the language by name.
package sparql

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// Limits on a query, far above what people write.
const (
	maxLength = 1 << 20 // bytes
	maxDepth  = 100     // of braces and brackets
	maxBodies = 4096    // once UNION and || are multiplied out
	maxBody   = 1000    // patterns and comparisons in one of them
)

// unsupported lists the keywords that are refused.
var unsupported = strings.Fields(`CONSTRUCT DESCRIBE FROM OPTIONAL MINUS GRAPH SERVICE BIND VALUES SELECT EXISTS NOT IN
	GROUP HAVING ORDER OFFSET REDUCED AS INSERT DELETE LOAD CLEAR DROP CREATE ADD MOVE COPY WITH`)

// Parse reads a query, which may use the given prefixes without declaring them. The name stands in error messages.
func Parse(name, text string, prefixes syntax.Prefixes) (query *rules.Query, err error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("%s: a query has at most %d bytes", name, maxLength)
	}
	defer func() {
		switch f := recover().(type) {
		case nil:
		case failure:
			query, err = nil, fmt.Errorf("%s:%d: %s", name, f.line, f.message)
		default:
			panic(f)
		}
	}()
	p := parser{tokens: tokenize(text), prefixes: syntax.StandardPrefixes()}
	maps.Copy(p.prefixes, prefixes)
	query = p.query()
	query.File = name
	return query, nil
}

type parser struct {
	tokens    []token // what is left, ending in an endToken
	prefixes  syntax.Prefixes
	base      *url.URL
	variables []string // of the patterns, in order of appearance
	filtered  []token  // the variables in filters
	blanks    int
	depth     int
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	t := p.peek()
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().is(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(`"` + text + `"`)
	}
}

func (p *parser) refuse(what string) {
	p.peek().failf("%s is not supported; kge takes SELECT and ASK over triple patterns, with DISTINCT, UNION, comparisons in FILTER, and LIMIT", what)
}

// expected fails, and names the part of SPARQL that the next token starts if it is one that is refused.
func (p *parser) expected(what string) {
	t := p.peek()
	switch keyword := strings.ToUpper(t.text); {
	case t.kind == endToken:
		t.failf("expected %s, but the query ends", what)
	case t.is("ORDER") || t.is("GROUP"):
		p.refuse(keyword + " BY")
	case t.is("NOT"):
		p.refuse("NOT " + strings.ToUpper(p.tokens[1].text))
	case t.is("SELECT"):
		p.refuse("a nested SELECT")
	case t.kind == wordToken && slices.Contains(unsupported, keyword):
		p.refuse(keyword)
	case t.kind == wordToken && p.tokens[1].is("("):
		p.refuse("the function " + keyword)
	}
	t.failf("expected %s, but found %.40q", what, t.text)
}

func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > maxDepth {
		p.peek().failf("braces and brackets nest at most %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) query() *rules.Query {
	p.prologue()
	q, all := &rules.Query{}, false
	if !p.accept("ASK") {
		if !p.accept("SELECT") {
			p.expected("SELECT or ASK")
		}
		q.Repeats = !p.accept("DISTINCT")
		for all = p.accept("*"); !all && (p.peek().kind == variableToken || len(q.Columns) == 0 || p.peek().is("(")); {
			if p.accept("(") && !p.tokens[min(1, len(p.tokens)-1)].is("(") {
				p.refuse("an expression in SELECT")
			} else if p.peek().kind != variableToken {
				p.expected("a variable or *")
			}
			q.Columns = append(q.Columns, p.take().text[1:])
		}
	}
	p.accept("WHERE")
	if q.Branches = p.group(); all {
		q.Columns = p.variables
	}
	for _, branch := range q.Branches {
		for i, body := range branch {
			branch[i] = withoutLiteralSubjects(body)
		}
	}
	for _, column := range q.Columns {
		if !slices.Contains(p.variables, column) {
			p.peek().failf("?%s is selected, but stands in no pattern", column)
		}
	}
	for _, t := range p.filtered {
		if !slices.Contains(p.variables, t.text[1:]) {
			t.failf("%s is in a FILTER, but stands in no pattern", t.text)
		}
	}
	if p.accept("LIMIT") {
		limit, err := strconv.Atoi(p.peek().text)
		if err != nil || limit < 0 {
			p.expected("a whole number")
		}
		p.take()
		q.Limit = &limit
	}
	if p.peek().kind != endToken {
		p.expected("the end of the query")
	}
	return q
}

// withoutLiteralSubjects keeps a body from matching what rules derive about literals, which RDF cannot state.
func withoutLiteralSubjects(body []syntax.Literal) []syntax.Literal {
	var subjects []syntax.Literal
	for pattern := range syntax.Atoms(body) {
		subjects = append(subjects, syntax.Atom{Args: pattern.Args[:1]})
	}
	for _, name := range syntax.Variables(subjects) {
		body = append(body, syntax.Atom{Predicate: syntax.KGE + "resource", Args: []syntax.Term{syntax.Variable(name)}})
	}
	return body
}

func (p *parser) prologue() {
	for {
		switch {
		case p.accept("BASE"):
			p.base, _ = url.Parse(p.iriReference()) // without a base, a relative IRI stays as it is
		case p.accept("PREFIX"):
			prefix, ok := strings.CutSuffix(p.peek().text, ":")
			if !ok {
				p.expected("a prefix such as ex:")
			}
			p.take()
			p.prefixes[prefix] = p.iriReference()
		default:
			return
		}
	}
}

// iriReference reads <…>. A relative IRI without a base is a table's label.
func (p *parser) iriReference() string {
	if p.peek().kind != iriToken {
		p.expected("an IRI in angle brackets")
	}
	iri := strings.Trim(p.take().text, "<>")
	if p.base != nil && !rdf.IsIRI(iri) {
		if resolved, err := p.base.Parse(iri); err == nil && strings.HasSuffix(iri, "#") {
			return resolved.String() + "#"
		} else if err == nil {
			return resolved.String()
		}
	}
	return iri
}

func (p *parser) iri() string {
	if p.peek().kind != prefixedToken {
		return p.iriReference()
	}
	t := p.take()
	prefix, local, _ := strings.Cut(t.text, ":")
	namespace, declared := p.prefixes[prefix]
	if !declared {
		t.failf("the prefix %s: is not declared", prefix)
	}
	return namespace + strings.ReplaceAll(local, `\`, "")
}
