package sparql

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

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
	if bodies > maxBodies || literals > maxBody {
		p.peek().failf("a query has at most %d alternatives of UNION and ||, each with %d patterns", maxBodies, maxBody)
	}
}

func (p *parser) startsVerb() bool {
	t := p.peek()
	return t.kind == variableToken || t.kind == iriToken || t.kind == prefixedToken || t.text == "a" || t.is("^") || t.is("!") || t.is("(")
}

// properties reads the predicates and objects of a subject.
func (p *parser) properties(subject syntax.Term, patterns *[]syntax.Literal) {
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
		} else if p.peek().kind == variableToken {
			p.filtered = append(p.filtered, p.peek())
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
