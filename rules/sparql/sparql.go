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

	"example.com/kge/graph"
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
	for _, column := range q.Columns {
		if !slices.Contains(p.variables, column) {
			p.peek().failf("?%s is selected, but stands in no pattern", column)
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

// group reads {…}. Its filters apply to all of it, wherever they stand.
func (p *parser) group() []rules.Branch {
	defer p.nest()()
	p.expect("{")
	branches := []rules.Branch{{nil}}
	filter := rules.Branch{nil}
	for !p.accept("}") {
		switch {
		case p.accept("FILTER"):
			if !p.peek().is("(") {
				p.term(`"("`)
				p.refuse("a function in FILTER")
			}
			filter = p.both(filter, p.condition())
		case p.peek().is("{"):
			union := p.group()
			for p.accept("UNION") {
				union = append(union, p.group()...)
			}
			branches = p.join(branches, union)
		default:
			var patterns []syntax.Literal
			if subject := p.node(&patterns); len(patterns) == 0 || p.startsVerb() {
				p.properties(subject, &patterns)
			}
			branches = p.join(branches, []rules.Branch{{patterns}})
			if t := p.peek(); !t.is(".") && !t.is("}") && !t.is("{") && !t.is("FILTER") {
				p.expected(`"." or "}"`)
			}
		}
		p.accept(".")
	}
	for i, branch := range branches {
		// A comparison with a variable that the branch leaves unbound is false.
		bound := syntax.Variables(branch[0])
		possible := slices.DeleteFunc(slices.Clone(filter), func(body []syntax.Literal) bool {
			return slices.ContainsFunc(syntax.Variables(body), func(name string) bool { return !slices.Contains(bound, name) })
		})
		branches[i] = p.both(branch, possible)
	}
	return slices.DeleteFunc(branches, func(b rules.Branch) bool { return len(b) == 0 })
}

func (p *parser) join(left, right []rules.Branch) []rules.Branch {
	var joined []rules.Branch
	bodies := 0
	for _, l := range left {
		for _, r := range right {
			joined = append(joined, p.both(l, r))
			bodies += len(l) * len(r)
			p.checkSize(bodies, 0)
		}
	}
	return joined
}

// both returns the bodies that hold when one of left and one of right do.
func (p *parser) both(left, right rules.Branch) rules.Branch {
	var bodies rules.Branch
	for _, l := range left {
		for _, r := range right {
			bodies = append(bodies, slices.Concat(l, r))
			p.checkSize(len(bodies), len(l)+len(r))
		}
	}
	return bodies
}

func (p *parser) checkSize(bodies, literals int) {
	if bodies > maxBodies || literals > 2*maxBody {
		p.peek().failf("a query has at most %d alternatives of UNION and ||, each with %d patterns", maxBodies, maxBody)
	}
}

func (p *parser) startsVerb() bool {
	t := p.peek()
	return t.kind == variableToken || t.kind == iriToken || t.kind == prefixedToken || t.text == "a" || t.is("^") || t.is("!") || t.is("(")
}

// properties reads the predicates and objects of a subject.
func (p *parser) properties(subject syntax.Term, patterns *[]syntax.Literal) {
	if subject.Kind == syntax.VariableTerm { // the rules also derive facts about literals, which RDF cannot state
		*patterns = append(*patterns, syntax.Atom{Predicate: syntax.KGE + "resource", Args: []syntax.Term{subject}})
	}
	for more := true; more; more = more && p.startsVerb() {
		p.refusePath("^!(")
		verb := syntax.Name(rdf.RDF + "type")
		if !p.startsVerb() {
			p.expected("a predicate")
		} else if !p.accept("a") {
			verb = p.node(patterns)
		}
		p.refusePath("/|*+?")
		for first := true; first || p.accept(","); first = false {
			object := p.node(patterns)
			*patterns = append(*patterns, syntax.Atom{Predicate: "triple", Args: []syntax.Term{subject, verb, object}})
		}
		for more = false; p.accept(";"); {
			more = true
		}
	}
}

func (p *parser) refusePath(signs string) {
	if t := p.peek(); t.kind == signToken && strings.Contains(signs, t.text) {
		p.refuse("a property path (" + t.text + ")")
	}
}

// node reads a subject or an object. A blank node is a variable that cannot be selected.
func (p *parser) node(patterns *[]syntax.Literal) syntax.Term {
	switch t := p.peek(); {
	case t.is("("):
		p.refuse("a collection")
	case t.is("<") && p.tokens[1].text != "" && p.tokens[1].text[0] == '<':
		p.refuse("a quoted triple")
	case t.kind == prefixedToken && strings.HasPrefix(t.text, "_:"):
		return syntax.Variable(p.take().text)
	case p.accept("["):
		defer p.nest()()
		p.blanks++
		blank := syntax.Variable("_::" + strconv.Itoa(p.blanks))
		if !p.accept("]") {
			p.properties(blank, patterns)
			p.expect("]")
		}
		return blank
	}
	term := p.term("a variable, an IRI or a literal")
	if term.Kind == syntax.VariableTerm && !slices.Contains(p.variables, term.Text) {
		p.variables = append(p.variables, term.Text)
	}
	return term
}

func (p *parser) term(what string) syntax.Term {
	switch t := p.peek(); {
	case t.kind == variableToken && t.text[1:] == "_":
		t.failf("give ?_ another name")
	case t.kind == variableToken:
		return syntax.Variable(p.take().text[1:])
	case t.kind == iriToken || t.kind == prefixedToken:
		return syntax.Name(p.iri())
	case t.is("true") || t.is("false"):
		return syntax.Typed(strings.ToLower(p.take().text), rdf.XSD+"boolean")
	case t.kind == numberToken && strings.ContainsAny(t.text, "eE"):
		return syntax.Typed(p.take().text, rdf.XSD+"double")
	case t.kind == numberToken && strings.Contains(t.text, "."):
		return syntax.Typed(p.take().text, rdf.XSD+"decimal")
	case t.kind == numberToken:
		return syntax.Typed(p.take().text, rdf.XSD+"integer")
	case t.kind == stringToken:
		parts := graph.LiteralParts{Lexical: p.take().unquote()}
		if p.peek().kind == languageToken {
			parts.Language = p.take().text[1:]
		} else if p.accept("^^") {
			parts.Datatype = p.iri()
		}
		return syntax.Term{Kind: syntax.LiteralTerm, Text: parts.Text()}
	}
	p.expected(what)
	return syntax.Term{}
}

// condition reads a comparison, or several in brackets that are joined by && and ||.
func (p *parser) condition() rules.Branch {
	if !p.accept("(") {
		return rules.Branch{{p.comparison()}}
	}
	defer p.nest()()
	var either rules.Branch
	for len(either) == 0 || p.accept("||") {
		all := p.condition()
		for p.accept("&&") {
			all = p.both(all, p.condition())
		}
		either = append(either, all...)
	}
	p.expect(")")
	return either
}

func (p *parser) comparison() syntax.Comparison {
	operand := func() syntax.Term {
		if p.peek().is("!") {
			p.refuse("! in FILTER")
		}
		term := p.term("a variable or a constant")
		if t := p.peek(); t.is("(") {
			p.refuse("the function " + term.String())
		} else if t.kind == numberToken || t.kind == signToken && strings.Contains("+-*/", t.text) {
			p.refuse("arithmetic in FILTER")
		}
		return term
	}
	left := operand()
	if !slices.ContainsFunc([]string{"=", "!=", "<", "<=", ">", ">="}, p.peek().is) {
		p.expected("a comparison such as = or <")
	}
	op := p.take().text
	return syntax.Comparison{Op: op, Left: left, Right: operand()}
}
