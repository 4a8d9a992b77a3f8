package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

// Node is anything that prints as Datalog: a [Rule], a [Literal] or a [Term].
type Node interface{ format(*printer) }

// Format returns the text of a node, with IRIs shortened by these prefixes and the standard ones.
// The String methods shorten only by the standard ones, so their text parses back as it is.
func (p Prefixes) Format(n Node) string {
	out := printer{prefixes: p}
	n.format(&out)
	return string(out.text)
}

func (r Rule) String() string       { return Prefixes(nil).Format(r) }
func (a Atom) String() string       { return Prefixes(nil).Format(a) }
func (n Negation) String() string   { return Prefixes(nil).Format(n) }
func (c Comparison) String() string { return Prefixes(nil).Format(c) }
func (a Aggregate) String() string  { return Prefixes(nil).Format(a) }
func (e Each) String() string       { return Prefixes(nil).Format(e) }
func (t Term) String() string       { return Prefixes(nil).Format(t) }

// AppendFact appends the text of a fact, with its full stop.
func AppendFact(to []byte, predicate string, terms *graph.Dict, tuple []graph.ID) []byte {
	p := printer{text: to}
	p.predicate(predicate, len(tuple))
	before := "("
	for _, id := range tuple {
		p.write(before)
		p.constant(Constant(terms, id))
		before = ", "
	}
	if len(tuple) > 0 {
		p.write(")")
	}
	return append(p.text, '.')
}

type printer struct {
	text     []byte
	prefixes Prefixes
}

func (p *printer) write(text string) { p.text = append(p.text, text...) }

func printList[N Node](p *printer, before string, nodes []N, after string) {
	p.write(before)
	for i, n := range nodes {
		if i > 0 {
			p.write(", ")
		}
		n.format(p)
	}
	p.write(after)
}

func (r Rule) format(p *printer) {
	if r.Name != "" {
		p.write("[" + r.Name + "] ")
	}
	switch {
	case r.Head == nil:
		printList(p, ":- ", r.Body, ".")
	case len(r.Body) == 0:
		r.Head.format(p)
		p.write(".")
	default:
		r.Head.format(p)
		printList(p, " :- ", r.Body, ".")
	}
}

func (a Atom) format(p *printer) {
	if p.predicate(a.Predicate, len(a.Args)); len(a.Args) > 0 {
		printList(p, "(", a.Args, ")")
	}
}

func (n Negation) format(p *printer) {
	p.write("not ")
	n.Atom.format(p)
}

func (c Comparison) format(p *printer) {
	c.Left.format(p)
	p.write(" " + c.Op + " ")
	c.Right.format(p)
}

func (a Aggregate) format(p *printer) {
	a.Result.format(p)
	printList(p, " = "+a.Function+"{", a.Terms, "")
	printList(p, " : ", a.Body, "}")
}

func (e Each) format(p *printer) {
	p.write("each{" + e.Member.Text + " in ")
	e.List.format(p)
	printList(p, " : ", e.Body, "}")
}

func (t Term) format(p *printer) {
	switch t.Kind {
	case VariableTerm:
		if first, _ := utf8.DecodeRuneInString(t.Text); first != '?' && !startsVariable(first) {
			p.write("?")
		}
		p.write(t.Text)
	case NameTerm, LiteralTerm:
		p.constant(t)
	case OperationTerm:
		for i, operand := range t.Args {
			if i > 0 {
				p.write(" " + t.Text + " ")
			}
			if operand.Kind == OperationTerm && precedence(operand.Text) < precedence(t.Text)+i {
				printList(p, "(", t.Args[i:i+1], ")")
			} else {
				operand.format(p)
			}
		}
	}
}

func (p *printer) constant(t Term) {
	if t.Kind == NameTerm {
		p.name(t.Text)
		return
	}
	if numeral, ok := Numeral(t.Text); ok {
		p.write(numeral)
		return
	}
	parts := graph.SplitLiteral(t.Text)
	p.quoted(parts.Lexical, '"')
	if parts.Language != "" {
		p.write("@" + parts.Language)
	} else if parts.Datatype != "" {
		p.write("^^")
		p.name(parts.Datatype)
	}
}

// predicate writes a name that, before its arguments, cannot be taken for a variable.
func (p *printer) predicate(name string, arity int) {
	if arity > 0 && isWord(name) {
		p.write(name)
	} else {
		p.name(name)
	}
}

func isWord(text string) bool { return text != "" && scanWord(text) == len(text) && !isKeyword(text) }

func (p *printer) name(text string) {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case isWord(text) && !startsVariable(first):
		p.write(text)
	case strings.HasPrefix(text, "_:") && len(text) > 2 && scanLocal(text[2:]) == len(text)-2:
		p.write(text)
	case !rdf.IsIRI(text):
		p.quoted(text, '\'')
	default:
		best := "<" + text + ">"
		for _, prefixes := range []Prefixes{standardPrefixes, p.prefixes} {
			for prefix, namespace := range prefixes {
				local, ok := strings.CutPrefix(text, namespace)
				if !ok || local == "" || scanLocal(local) != len(local) {
					continue
				}
				if short := prefix + ":" + local; len(short) < len(best) || len(short) == len(best) && short < best {
					best = short
				}
			}
		}
		p.write(best)
	}
}

var standardPrefixes = StandardPrefixes()

func (p *printer) quoted(text string, quote byte) {
	p.text = append(p.text, quote)
	for i := range len(text) {
		switch c := text[i]; {
		case c == quote || c == '\\':
			p.text = append(p.text, '\\', c)
		case c < ' ' || c == 0x7f:
			p.write(strings.Trim(strconv.QuoteRune(rune(c)), "'"))
		default:
			p.text = append(p.text, c)
		}
	}
	p.text = append(p.text, quote)
}
