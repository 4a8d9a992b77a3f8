// Package syntax reads Datalog text into a tree, and prints the tree back as text.
//
// The language is described in docs/rules.md.
package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

// KGE is the namespace of the engine's built-in predicates and of the helpers in its rule sets.
const KGE = "urn:kge-rules:"

// Prefixes maps a prefix, without its colon, to a namespace.
type Prefixes map[string]string

// StandardPrefixes returns the prefixes that need no declaration.
func StandardPrefixes() Prefixes {
	return Prefixes{"rdf": rdf.RDF, "rdfs": rdf.RDFS, "owl": rdf.OWL, "xsd": rdf.XSD, "kge": KGE}
}

// File is a parsed text.
type File struct {
	Prefixes Prefixes // those that the text declares
	Rules    []Rule   // facts and constraints too
}

// Rule says that its head holds whenever its body does. A fact has no body. A constraint has no head,
// and says that its body must not hold.
type Rule struct {
	Name string // from a label such as [cax-sco], if there is one
	Head *Atom
	Body []Literal
	Position
}

// Position is where a rule starts.
type Position struct {
	File string
	Line int
}

// Where returns "file:line", or as much of it as is known.
func (p Position) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Errorf returns an error that names the rule and its line.
func (r *Rule) Errorf(format string, args ...any) error {
	text := []rune(r.String())
	if len(text) > 200 {
		text = append(text[:200], '…')
	}
	return fmt.Errorf("%s: %w\n  in: %s", r.Where(), fmt.Errorf(format, args...), string(text))
}

// Literal is one condition of a body: an [Atom], [Negation], [Comparison], [Aggregate] or [Each].
type Literal interface {
	fmt.Stringer
	format(*printer)
}

// Atom applies a predicate to terms. The predicate is a plain name, a table's label or a whole IRI.
type Atom struct {
	Predicate string
	Args      []Term
}

// Negation holds if its atom does not, whatever stands for the atom's wildcards.
type Negation struct{ Atom Atom }

// Comparison compares two terms with =, !=, <, <=, > or >=.
// With =, a side that is an otherwise unbound variable takes the value of the other.
type Comparison struct {
	Op          string
	Left, Right Term
}

// Aggregate is Result = Function{Terms : Body}, over the distinct tuples of Terms.
// The function is count, or else sum, min or max of the tuples' first terms.
type Aggregate struct {
	Result   Term
	Function string
	Terms    []Term
	Body     []Literal
}

// Each is each{Member in List : Body}, which holds if the body does for every member of an RDF list
// that has any. Variables found only in the body may differ from member to member.
type Each struct {
	Member, List Term
	Body         []Literal
}

// TermKind says what a term is.
type TermKind uint8

// The kinds of terms.
const (
	VariableTerm  TermKind = iota // Text is its name; "_" is a wildcard
	NameTerm                      // Text is a symbol, a table's label or an IRI
	LiteralTerm                   // Text is a number, string or other literal, as [graph.LiteralParts.Text] gives it
	OperationTerm                 // Text is +, -, *, /, div or mod, and Args are its two operands
)

// Term is a variable, a constant or an arithmetic expression.
type Term struct {
	Kind TermKind
	Text string
	Args []Term
}

// Variable returns the variable of this name.
func Variable(name string) Term { return Term{Kind: VariableTerm, Text: name} }

// Name returns a symbol, label or IRI.
func Name(text string) Term { return Term{Kind: NameTerm, Text: text} }

// Typed returns a literal with a datatype.
func Typed(lexical, datatype string) Term {
	return Term{Kind: LiteralTerm, Text: graph.LiteralParts{Lexical: lexical, Datatype: datatype}.Text()}
}

// Number returns the number that text spells, such as 7, -2.5 or 1e9, if it spells one.
// With a leading zero, as in 007, it is a label and no number.
func Number(text string) (Term, bool) {
	datatype := numberType(text)
	if datatype == "" {
		return Term{}, false
	}
	return Typed(text, datatype), true
}

// Numeral returns the lexical form of a literal, if that alone spells it as a number.
func Numeral(literal string) (string, bool) {
	parts := graph.SplitLiteral(literal)
	return parts.Lexical, parts.Datatype != "" && parts.Datatype == numberType(parts.Lexical)
}

func numberType(text string) string {
	digits := strings.TrimPrefix(text, "-")
	if n, datatype := scanNumber(digits); n == len(digits) && !hasLeadingZero(digits) {
		return datatype
	}
	return ""
}

func hasLeadingZero(digits string) bool {
	return len(digits) > 1 && digits[0] == '0' && isDigit(digits[1])
}

// Constant returns a term of a dictionary. A blank node becomes a name that starts with "_:".
func Constant(terms *graph.Dict, id graph.ID) Term {
	if terms.Kind(id) == graph.Literal {
		return Term{Kind: LiteralTerm, Text: terms.Text(id)}
	}
	return Name(terms.Text(id))
}

// IsWildcard reports whether the term is _.
func (t Term) IsWildcard() bool { return t.Kind == VariableTerm && t.Text == "_" }
