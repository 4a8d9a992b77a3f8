package proof

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	negationSigns = "¬~-!−–∼￢"
	emptySigns    = "□⊥∅◻☐▢"
)

// ParseClause reads a clause as students type it: {A, ¬B} is a set and [A, ¬B] an ordered list.
// Negation is ¬, ~, -, ! or not, and the empty clause is □, {}, [] or ⊥. Atoms may have arguments.
// A malformed clause is [Unallowed], with an error that says why.
func (t *Terms) ParseClause(text string) (Clause, Notation, error) {
	p := clauseParser{terms: t, rest: text}
	clause, notation, err := p.clause()
	if err == nil && p.more() {
		err = fmt.Errorf("%q follows the end of the clause", abridge(p.rest))
	}
	if err != nil {
		return nil, Unallowed, err
	}
	return clause, notation, nil
}

// ParseClauses reads the premises of a question, such as "{A, B}; {¬A}" or "{{A, B}, {¬A}}".
// The notation is [List] unless one of them is a set.
func (t *Terms) ParseClauses(text string) ([]Clause, Notation, error) {
	p := clauseParser{terms: t, rest: text}
	if inner := p; inner.take("{[") != 0 && strings.IndexAny(strings.TrimSpace(inner.rest), "{[") == 0 { // a set of clauses
		p.rest = strings.TrimSpace(inner.rest)
		if !strings.HasSuffix(p.rest, "}") && !strings.HasSuffix(p.rest, "]") {
			return nil, Unallowed, errors.New("the closing bracket is missing")
		}
		p.rest = p.rest[:len(p.rest)-1]
	}
	var clauses []Clause
	all := List
	for p.more() {
		clause, notation, err := p.clause()
		if err != nil {
			return nil, Unallowed, err
		}
		if notation == Set {
			all = Set
		}
		clauses = append(clauses, clause)
		p.take(",;|∧&.")
	}
	return clauses, all, nil
}

type clauseParser struct {
	terms *Terms
	rest  string
}

// more skips white space and reports whether anything is left.
func (p *clauseParser) more() bool {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	return p.rest != ""
}

// take consumes and returns the next character if it is one of these, and otherwise returns 0.
func (p *clauseParser) take(characters string) rune {
	if !p.more() {
		return 0
	}
	r, size := utf8.DecodeRuneInString(p.rest)
	if !strings.ContainsRune(characters, r) {
		return 0
	}
	p.rest = p.rest[size:]
	return r
}

func (p *clauseParser) expected(what string) error {
	if !p.more() {
		return fmt.Errorf("%s is missing at the end", what)
	}
	return fmt.Errorf("%s is missing before %q", what, abridge(p.rest))
}

func (p *clauseParser) clause() (Clause, Notation, error) {
	notation, closing := Set, "}"
	switch p.take("{[" + emptySigns) {
	case 0:
		return nil, 0, errors.New("a clause is written as {A, ¬B} or [A, ¬B], and the empty one as □")
	case '{':
	case '[':
		notation, closing = List, "]"
	default:
		return nil, Plain, nil
	}
	if p.take(closing) != 0 {
		return nil, Plain, nil
	}
	var clause Clause
	for {
		l, err := p.literal()
		if err != nil {
			return nil, 0, err
		}
		clause = append(clause, l)
		if p.take(closing) != 0 {
			return clause, notation, nil
		}
		if p.take(",;") == 0 {
			return nil, 0, p.expected("a comma or the closing " + closing)
		}
	}
}

func (p *clauseParser) literal() (Literal, error) {
	negated := p.take(negationSigns) != 0 || p.takeNot()
	parenthesized := negated && p.take("(") != 0
	name := p.name()
	if name == "" {
		return 0, p.expected("a letter")
	}
	first, _ := utf8.DecodeRuneInString(name)
	atom, err := p.arguments(name, unicode.IsLower(first), 1)
	if err != nil {
		return 0, err
	}
	if parenthesized && p.take(")") == 0 {
		return 0, p.expected("the closing )")
	}
	if negated {
		return Positive(atom).Complement(), nil
	}
	return Positive(atom), nil
}

// takeNot consumes the word "not", also from "notA", but not from "note".
func (p *clauseParser) takeNot() bool {
	ahead := *p
	word := ahead.name()
	if len(word) < 3 || !strings.EqualFold(word[:3], "not") {
		return false
	}
	if glued := strings.TrimRight(word[3:], "0123456789"); len(word) > 3 &&
		(word[:3] != "not" || len(glued) != 1 || !unicode.IsUpper(rune(glued[0]))) {
		return false
	}
	p.rest = p.rest[3:]
	return true
}

func (p *clauseParser) name() string {
	p.more()
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune("_'′’", r)
	})
	name := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return name
}

// arguments finishes the term that starts with name. Under a predicate in lower case, Prolog's
// convention for variables holds as well.
func (p *clauseParser) arguments(name string, prolog bool, depth int) (Term, error) {
	if p.take("(") == 0 {
		if depth > 1 && isVariable(name, prolog) {
			return p.terms.Variable(name), nil
		}
		return p.terms.Apply(name), nil
	}
	if depth > MaxNesting {
		return 0, fmt.Errorf("a term is nested more than %d deep", MaxNesting)
	}
	var args []Term
	for {
		inner := p.name()
		if inner == "" {
			return 0, p.expected("an argument")
		}
		arg, err := p.arguments(inner, prolog, depth+1)
		if err != nil {
			return 0, err
		}
		args = append(args, arg)
		if p.take(")") != 0 {
			return p.terms.Apply(name, args...), nil
		}
		if p.take(",") == 0 {
			return 0, p.expected("a comma or the closing )")
		}
	}
}

func isVariable(name string, prolog bool) bool {
	first, size := utf8.DecodeRuneInString(name)
	if prolog && (first == '_' || unicode.IsUpper(first)) {
		return true
	}
	return strings.ContainsRune("uvwxyzUVWXYZ", first) && !strings.ContainsFunc(name[size:], unicode.IsLetter)
}

// abridge shortens text for a message.
func abridge(text string) string {
	const most = 120
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}
