package focl

import (
	"math"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// intern returns the constant for a term. As in the rule engine, the integer or decimal 7 and the
// name '7' are one constant; a task keeps it as the name.
func (t *Task) intern(term syntax.Term) constant {
	if term.Kind != syntax.LiteralTerm {
		return t.internName(term.Text)
	}
	parts := graph.SplitLiteral(term.Text)
	datatype, _ := strings.CutPrefix(parts.Datatype, rdf.XSD)
	if datatype == "double" || datatype == "float" {
		if number, err := strconv.ParseFloat(parts.Lexical, 64); err == nil {
			return t.record(t.constants.Intern(graph.Literal, term.Text), number)
		}
	}
	if numeral, ok := shortestNumeral(parts.Lexical); ok && isExactNumberType(datatype) {
		return t.internName(numeral)
	}
	return t.record(t.constants.Intern(graph.Literal, term.Text), math.NaN())
}

func isExactNumberType(datatype string) bool {
	switch strings.TrimPrefix(strings.ToLower(datatype), "unsigned") {
	case "decimal", "long", "int", "short", "byte":
		return true
	}
	return strings.HasSuffix(strings.ToLower(datatype), "integer")
}

func (t *Task) internName(text string) constant {
	c := t.constants.Intern(graph.Name, text)
	if int(c) < len(t.numbers) {
		return c
	}
	number := math.NaN()
	if _, ok := syntax.Number(text); ok {
		number, _ = strconv.ParseFloat(text, 64)
	}
	return t.record(c, number)
}

func (t *Task) record(c constant, number float64) constant {
	if int(c) == len(t.numbers) {
		t.numbers = append(t.numbers, number)
	}
	return c
}

// shortestNumeral returns a decimal numeral without its needless zeros and signs, if text is one.
func shortestNumeral(text string) (string, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	if whole+fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return "", false
	}
	numeral := strings.TrimLeft(whole, "0")
	if numeral == "" {
		numeral = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		numeral += "." + fraction
	}
	if negative && numeral != "0" {
		numeral = "-" + numeral
	}
	return numeral, true
}

// spell returns a constant as Datalog writes it. A label such as '7.50' compares as a number, but
// is not the constant 7.5.
func (t *Task) spell(c constant) syntax.Term {
	text := t.constants.Text(c)
	if numeral, _ := shortestNumeral(text); t.constants.Kind(c) == graph.Name && numeral == text {
		if number, ok := syntax.Number(text); ok {
			return number
		}
	}
	return syntax.Constant(t.constants, c)
}

// compare applies a built-in test.
func (t *Task) compare(op operator, a, b constant) bool {
	x, y := t.numbers[a], t.numbers[b]
	switch {
	case a == absent || b == absent:
		return false
	case op == equal || op == unequal:
		return (a == b) == (op == equal)
	case math.IsNaN(x) && math.IsNaN(y):
		order, ordered := t.compareTexts(a, b)
		return ordered && (order < 0 || order == 0 && op == atMost)
	}
	return x < y || x == y && op == atMost
}

// compareTexts orders names and strings as the rule engine does, and so dates and times too, as
// long as they are of one datatype and zone.
func (t *Task) compareTexts(a, b constant) (order int, ordered bool) {
	parts := func(c constant) graph.LiteralParts {
		if t.constants.Kind(c) == graph.Literal {
			return graph.SplitLiteral(t.constants.Text(c))
		}
		return graph.LiteralParts{Lexical: t.constants.Text(c)}
	}
	x, y := parts(a), parts(b)
	return strings.Compare(x.Lexical, y.Lexical), x.Datatype == y.Datatype
}
