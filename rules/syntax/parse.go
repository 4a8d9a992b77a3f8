package syntax

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Limits on one rule, far above what people write.
const (
	maxNesting  = 200    // of brackets and operations
	maxLiterals = 1000   // in a body, and arguments of an atom
	maxRules    = 10_000 // that one clause with several heads and alternatives stands for
)

// Parse reads a program. The name stands in error messages.
func Parse(name, text string) (*File, error) {
	file := &File{Prefixes: Prefixes{}}
	err := parse(name, text, nil, func(p *parser) {
		for p.kind != endToken {
			if p.kind == atToken || p.kind == wordToken && p.text == "PREFIX" {
				prefix, namespace := p.prefixDeclaration()
				file.Prefixes[prefix], p.prefixes[prefix] = namespace, namespace
			} else {
				file.Rules = p.clause(file.Rules)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ParseGoal reads a body, or several that are separated by semicolons, which mean "or".
func ParseGoal(text string, prefixes Prefixes) (alternatives [][]Literal, err error) {
	err = parse("goal", text, prefixes, func(p *parser) {
		p.accept("?-")
		alternatives = p.alternatives()
		if p.accept("."); p.kind != endToken {
			p.expected("a comma or the end of the goal")
		}
	})
	return alternatives, err
}

type parser struct {
	lexer
	name     string
	prefixes Prefixes
	previous token
	nesting  int
}

func parse(name, text string, prefixes Prefixes, read func(*parser)) (err error) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case syntaxError:
			err = fmt.Errorf("%s:%d:%d: %s", name, e.line, e.column, e.message)
		default:
			panic(e)
		}
	}()
	p := &parser{lexer: lexer{source: text, line: 1}, name: name, prefixes: StandardPrefixes()}
	maps.Copy(p.prefixes, prefixes)
	p.next()
	read(p)
	return nil
}

func (p *parser) advance() token {
	p.previous = p.token
	p.next()
	return p.previous
}

func (p *parser) peek() token {
	ahead := p.lexer
	ahead.next()
	return ahead.token
}

// is reports whether the token is this sign or bare word.
func (t token) is(text string) bool {
	return t.text == text && (t.kind == signToken || t.kind == wordToken)
}

func (p *parser) accept(spellings ...string) bool {
	found := slices.ContainsFunc(spellings, p.is)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(sign string) {
	if !p.accept(sign) {
		p.expected(`"` + sign + `"`)
	}
}

func (p *parser) expected(what string) {
	if p.kind == endToken {
		p.token.line, p.column = max(1, p.previous.line), p.previous.column+p.previous.end-p.previous.start
		p.failf("expected %s, but the text ends", what)
	}
	p.failf("expected %s, but found %.40q", what, p.source[p.start:p.end])
}

func (p *parser) onNewLine() bool { return p.kind == endToken || p.token.line > p.previous.line }

// upTo returns the raw text from the token up to a mark on the same line, and moves past the mark.
func (p *parser) upTo(mark, what string) string {
	text, _, found := strings.Cut(p.source[p.start:], mark)
	if !found || strings.Contains(text, "\n") {
		p.expected(what)
	}
	p.at = p.start + len(text) + len(mark)
	p.advance()
	return text
}

func (p *parser) prefixDeclaration() (prefix, namespace string) {
	if !strings.EqualFold(p.text, "prefix") {
		p.expected("@prefix")
	}
	const form = "a declaration such as @prefix ex: <http://example.org/>"
	p.advance()
	if prefix = p.upTo(":", form); scanWord(prefix) < len(prefix) || p.kind != nameToken {
		p.expected(form)
	}
	namespace = p.advance().text
	p.accept(".")
	return prefix, namespace
}

// clause appends one rule for each head and each alternative of the body.
func (p *parser) clause(rules []Rule) []Rule {
	first := p.token
	rule := Rule{Position: Position{p.name, first.line}}
	if p.is("?-") {
		p.failf("a rule file holds no goals; give this one to kge query --goal")
	}
	if p.is("[") {
		rule.Name = p.upTo("]", "a label such as [name]")[1:]
	}
	heads := []*Atom{nil}
	if !p.is(":-") {
		for heads = heads[:0]; len(heads) == 0 || p.accept(","); {
			heads = append(heads, new(p.atom()))
		}
	}
	bodies := [][]Literal{nil}
	if p.acceptNeck(first, heads[0]) && (heads[0] == nil || p.hasBody(first, heads[0])) {
		bodies = p.alternatives()
		if p.kind != endToken && p.onNewLine() && p.column > first.column && !p.is(".") {
			p.expected("a comma or a full stop before this indented line")
		}
	}
	if !p.accept(".") && !p.onNewLine() {
		p.expected("a comma, a full stop or a new line")
	}
	if len(heads)*len(bodies) > maxRules {
		p.token = first
		p.failf("the heads times the alternatives of a clause come to at most %d; split it", maxRules)
	}
	for _, rule.Head = range heads {
		for _, rule.Body = range bodies {
			rules = append(rules, rule)
		}
	}
	return rules
}

// acceptNeck moves past the ":-" of this clause. One that starts the line after a fact opens a constraint.
func (p *parser) acceptNeck(first token, head *Atom) bool {
	if head != nil && p.onNewLine() && p.column <= first.column && head.IsGround() {
		return false
	}
	if p.is("<") && strings.HasPrefix(p.source[p.start:], "<-") {
		p.advance()
		return p.accept("-")
	}
	return p.accept(":-")
}

// hasBody tells a rule from a fact that ends in ":-", as some textbooks write facts.
func (p *parser) hasBody(first token, head *Atom) bool {
	if p.kind == endToken || p.is(".") {
		return false
	}
	if !p.onNewLine() || p.column > first.column {
		return true
	}
	ahead := *p
	ahead.literal()
	switch {
	case ahead.is(":-") && !ahead.onNewLine():
		return false
	case head.IsGround() && ahead.onNewLine():
		p.failf(`this could be a fact, or the body of the clause above; end that one with "." or indent this line`)
	}
	return true
}

func (p *parser) alternatives() [][]Literal {
	bodies := [][]Literal{p.body()}
	for p.accept(";") {
		bodies = append(bodies, p.body())
	}
	return bodies
}

func (p *parser) body() []Literal {
	body := []Literal{p.literal()}
	for p.accept(",", "AND") {
		if body = append(body, p.literal()); len(body) > maxLiterals {
			p.failf("a body has at most %d conditions; split the rule", maxLiterals)
		}
	}
	return body
}

func (p *parser) literal() Literal {
	if p.accept("not", "NOT") {
		bracketed := p.accept("(")
		negation := Negation{p.atom()}
		if bracketed {
			p.expect(")")
		}
		return negation
	}
	after := p.peek()
	if p.is("each") && after.is("{") {
		return p.each()
	}
	if p.startsName() && after.is("(") {
		return p.atom()
	}
	if p.startsName() && comparisonOf(after) == "" && operatorOf(after) == "" && after.kind != atToken && !after.is("^^") {
		a := p.atom()
		if startsVariable(rune(p.source[p.previous.start])) {
			p.refuseRemainder()
		}
		return a
	}
	left := p.expression(0)
	op := comparisonOf(p.token)
	if op == "" {
		p.expected("a comparison such as = or <")
	}
	p.advance()
	if p.kind == wordToken && p.peek().is("{") {
		return p.aggregate(left, op)
	}
	return Comparison{op, left, p.expression(0)}
}

func comparisonOf(t token) string {
	if t.is("is") {
		return "="
	}
	if slices.ContainsFunc([]string{"=", "!=", "<", "<=", ">", ">="}, t.is) {
		return t.text
	}
	return ""
}

func (p *parser) aggregate(result Term, op string) Aggregate {
	if !slices.Contains([]string{"count", "sum", "min", "max"}, p.text) {
		p.expected("count, sum, min or max")
	}
	if op != "=" {
		p.failf("an aggregate follows =, so write V = %s{…}, %s %s V", p.text, result, op)
	}
	a := Aggregate{Result: result, Function: p.advance().text}
	p.advance()
	a.Terms = p.terms(true)
	a.Body = p.braced()
	return a
}

func (p *parser) each() Each {
	p.advance()
	p.advance()
	e := Each{Member: p.operand()}
	p.expect("in")
	p.splitAtColon()
	e.List = p.operand()
	e.Body = p.braced()
	return e
}

// braced reads the ": body}" that ends an aggregate or an each.
func (p *parser) braced() []Literal {
	p.splitAtColon()
	p.expect(":")
	p.nest(1)
	defer p.nest(-1)
	body := p.body()
	p.expect("}")
	return body
}

// splitAtColon reads X:p as three tokens, unless X is a prefix.
func (p *parser) splitAtColon() {
	prefix, _, _ := strings.Cut(p.text, ":")
	if _, declared := p.prefixes[prefix]; p.kind != prefixedToken || declared && prefix != "" {
		return
	}
	if p.kind, p.text = wordToken, prefix; prefix == "" {
		p.kind, p.text = signToken, ":"
	}
	p.at = p.start + len(p.text)
	p.end = p.at
}

func (p *parser) nest(by int) {
	if p.nesting += by; p.nesting > maxNesting {
		p.failf("brackets and operations nest at most %d deep", maxNesting)
	}
}
