package syntax

import (
	"strings"
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

func (p *parser) startsName() bool {
	return p.kind == wordToken && p.text[0] != '?' || p.kind == prefixedToken || p.kind == nameToken || p.kind == stringToken
}

// wholeName reads a name, and expands its prefix.
func (p *parser) wholeName(what string) string {
	if !p.startsName() {
		p.expected(what)
	}
	prefix, local, _ := strings.Cut(p.text, ":")
	if p.kind != prefixedToken || prefix == "_" {
		return p.advance().text
	}
	namespace, declared := p.prefixes[prefix]
	if !declared {
		p.failf("the prefix %s: is not declared; add @prefix %[1]s: <…>, or quote a label as '%s'", prefix, p.text)
	}
	p.advance()
	return namespace + local
}

func (p *parser) atom() Atom {
	a := Atom{Predicate: p.wholeName("a predicate")}
	if p.accept("(") && !p.accept(")") {
		if a.Args = p.terms(false); !p.accept(")") {
			p.expected(`a comma or ")"`)
		}
	}
	return a
}

func (p *parser) terms(beforeColon bool) []Term {
	var terms []Term
	for len(terms) == 0 || p.accept(",") {
		if beforeColon {
			p.splitAtColon()
		}
		if n, _ := scanNumber(strings.TrimPrefix(p.source[p.end:], "-")); n > 0 && isDigit(p.source[p.start]) {
			p.failf("%s would be computed; put it in 'quotes', or put spaces around the minus", p.source[p.start:p.end+1+n])
		}
		if terms = append(terms, p.expression(0)); len(terms) > maxLiterals {
			p.failf("an atom has at most %d arguments", maxLiterals)
		}
	}
	return terms
}

func operatorOf(t token) string {
	if t.is(t.text) && precedence(t.text) > 0 {
		return t.text
	}
	return ""
}

func precedence(operator string) int {
	switch operator {
	case "+", "-":
		return 1
	case "*", "/", "div", "mod":
		return 2
	}
	return 0
}

// expression reads operands joined by operators that bind tighter than above.
func (p *parser) expression(above int) Term {
	defer func(nesting int) { p.nesting = nesting }(p.nesting)
	left := p.operand()
	for precedence(operatorOf(p.token)) > above {
		p.nest(1)
		op := p.advance().text
		left = Term{Kind: OperationTerm, Text: op, Args: []Term{left, p.expression(precedence(op))}}
	}
	p.refuseRemainder()
	return left
}

// refuseRemainder catches X % 2, which would lose its second half as a comment. The % must be followed by a number or
// a variable of one letter, and that by nothing or by what could go on a rule.
func (p *parser) refuseRemainder() {
	comment, isComment := strings.CutPrefix(strings.TrimLeft(p.source[p.previous.end:p.start], " \t"), "%")
	if !isComment {
		return
	}
	comment = strings.TrimLeft(comment, " \t")
	n, _ := scanNumber(comment)
	if word := comment[:scanWord(comment)]; len(strings.TrimRight(word, "0123456789")) == 1 && startsVariable(rune(word[0])) {
		n = len(word)
	}
	rest, _, _ := strings.Cut(comment[n:], "\n")
	if rest = strings.TrimSpace(rest); n > 0 && (rest == "" || rest == "." || strings.ContainsAny(rest[:1], ",;)}=<>!+*/")) {
		p.token = p.previous
		p.failf("%% starts a comment; write mod for a remainder, or end the clause with a full stop before this comment")
	}
}

func (p *parser) operand() Term {
	first, _ := utf8.DecodeRuneInString(p.text)
	switch {
	case p.kind == numberToken:
		number, _ := Number(p.advance().text)
		return number
	case p.accept("-"):
		if p.kind == numberToken {
			number, _ := Number("-" + p.advance().text)
			return number
		}
		p.nest(1)
		return Term{Kind: OperationTerm, Text: "-", Args: []Term{Typed("0", rdf.XSD+"integer"), p.operand()}}
	case p.accept("("):
		p.nest(1)
		inner := p.expression(0)
		p.expect(")")
		return inner
	case p.kind == stringToken:
		parts := graph.LiteralParts{Lexical: p.advance().text}
		if p.kind == atToken && p.start == p.previous.end {
			parts.Language = p.advance().text
		} else if p.accept("^^") {
			parts.Datatype = p.wholeName("a datatype")
		}
		return Term{Kind: LiteralTerm, Text: parts.Text()}
	case p.kind == wordToken && startsVariable(first):
		return Variable(p.advance().text)
	}
	name := Name(p.wholeName("a variable or a constant"))
	if p.is("(") && !p.onNewLine() {
		p.failf("Datalog has no nested terms such as %s(…); give the inner part a predicate of its own", name)
	}
	return name
}
