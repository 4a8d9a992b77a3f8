package rules

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// usage is the first use of a predicate.
type usage struct {
	arity  int
	where  string
	remedy string
}

// atomsOf yields the head of a rule and all atoms of its body.
func atomsOf(r *syntax.Rule) iter.Seq[syntax.Atom] {
	return func(yield func(syntax.Atom) bool) {
		if r.Head != nil && !yield(*r.Head) {
			return
		}
		for a := range syntax.Atoms(r.Body) {
			if !yield(a) {
				return
			}
		}
	}
}

// checkArities requires one arity of each predicate, apart from an IRI, which may be a class and a property.
func checkArities(sources []engine.Source, facts []Relation) (map[string]usage, error) {
	first := map[string]usage{}
	for _, f := range facts {
		if known, ok := first[f.Predicate]; ok && f.Arity > 0 && known.arity != f.Arity {
			return nil, fmt.Errorf("%s: %s has %d arguments here, but %d in %s", f.where(), f.Predicate, f.Arity, known.arity, known.where)
		} else if f.Arity > 0 {
			use := usage{arity: f.Arity, where: f.where()}
			if f.Source != "" {
				use.remedy = "; there, each tab, or in a .csv file each comma or semicolon, separates two fields"
			}
			first[f.Predicate] = use
		}
	}
	for _, s := range sources {
		for a := range atomsOf(s.Rule) {
			known, ok := first[a.Predicate]
			switch arity := len(a.Args); {
			case ok && known.arity == arity:
			case engine.BuiltInArity(a.Predicate) > 0:
				if builtIn := engine.BuiltInArity(a.Predicate); arity != builtIn || s.Head != nil && s.Head.Predicate == a.Predicate {
					return nil, s.Errorf("%s is built in: it takes %s, and cannot be defined", syntax.Name(a.Predicate), arguments(builtIn))
				}
			case rdf.IsIRI(a.Predicate) && !strings.HasPrefix(a.Predicate, syntax.KGE):
				if arity != 1 && arity != 2 {
					return nil, s.Errorf("%s has %s, but an IRI is a class, with 1, or a property, with 2", syntax.Name(a.Predicate), arguments(arity))
				}
			case !ok:
				first[a.Predicate] = usage{arity: arity, where: s.Where()}
			default:
				return nil, s.Errorf("%s has %s here, but %d in %s%s", syntax.Name(a.Predicate), arguments(arity), known.arity, known.where, known.remedy)
			}
		}
	}
	return first, nil
}

func arguments(n int) string { return counted(n, "argument", "arguments") }

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// vocabulary is what a run knows by name. It is made before any rule's constants are interned.
type vocabulary struct {
	*engine.Engine
	prefixes syntax.Prefixes
	defined  map[string]bool // predicates with facts or rules
	// stated holds the constants in heads, other than those that a rule merely copies from its body.
	stated map[string]bool
	hints  int // each of which reads all names
	// inputTerms is the size of the dictionary without the rules' constants.
	inputTerms int
	// addsAxioms says that the user's rules or facts may make any IRI a class or a property.
	addsAxioms bool
	declared   []roles // by term
}

// maxNotes is the number of notes on rules that are shown.
const maxNotes = 5

func newVocabulary(e *engine.Engine, p *Program, facts []Relation, assumable []string) *vocabulary {
	v := &vocabulary{Engine: e, prefixes: p.Prefixes(), defined: map[string]bool{}, stated: map[string]bool{}, inputTerms: e.Terms.Len()}
	for _, f := range facts {
		v.defined[f.Predicate] = true
	}
	for _, predicate := range assumable {
		v.defined[predicate] = true
	}
	for _, s := range p.sources() {
		if s.Head == nil || s.BuiltIn {
			continue
		}
		v.defined[s.Head.Predicate] = true
		for _, t := range s.Head.Args {
			if t.Kind != syntax.VariableTerm && !mentions(s.Body, t.Text) {
				v.stated[t.Text] = true
			}
		}
	}
	for predicate := range v.defined {
		v.addsAxioms = v.addsAxioms || predicate == "triple" || engine.IsVocabulary(predicate)
	}
	return v
}

func mentions(body []syntax.Literal, name string) bool {
	for a, positive := range syntax.Atoms(body) {
		if positive && slices.ContainsFunc(a.Args, func(t syntax.Term) bool { return t.Kind == syntax.NameTerm && t.Text == name }) {
			return true
		}
	}
	return false
}

// hasName reports whether some fact could hold a name.
func (v *vocabulary) hasName(name string) bool {
	_, isName := v.Terms.Lookup(graph.Name, name)
	_, isBlank := v.Terms.Lookup(graph.Blank, name)
	_, isNumber := syntax.Number(name)
	return isName || isBlank || isNumber || v.stated[name] || v.defined[name] || isStandard(name)
}

var errUndefined = errors.New("unknown predicate")

// checkPredicates requires that something defines each predicate that a rule reads.
func (v *vocabulary) checkPredicates(r engine.Source) error {
	for a := range atomsOf(r.Rule) {
		name := a.Predicate
		switch {
		case v.IsLabel(name) && !rdf.IsIRI(name) && len(a.Args) != 2:
			return r.Errorf("%s has %s here, but it is a relation of the graph, with 2", syntax.Name(name), arguments(len(a.Args)))
		case v.defined[name] || r.Goal && name == r.Head.Predicate || name == "triple" && len(a.Args) == 3 || engine.BuiltInArity(name) > 0:
		case v.IsLabel(name) && len(a.Args) == 2:
		case !rdf.IsIRI(name) || strings.HasPrefix(name, syntax.KGE) || !v.hasName(name):
			return r.Errorf("%w %s: no fact, rule or triple has it%s", errUndefined, v.prefixes.Format(syntax.Name(name)), v.hint(name, v.predicates()))
		default:
			if err := v.checkRole(r, a); err != nil {
				return err
			}
		}
	}
	return nil
}

// unknownName returns a name in a positive atom of a body that no fact can hold.
func (v *vocabulary) unknownName(body []syntax.Literal) (string, bool) {
	for a, positive := range syntax.Atoms(body) {
		for _, t := range a.Args {
			if positive && t.Kind == syntax.NameTerm && !v.hasName(t.Text) {
				return t.Text, true
			}
		}
	}
	return "", false
}

// ErrUnknownName is wrapped by the error for a goal with a name that neither the input nor the rules have.
var ErrUnknownName = errors.New("unknown name")

// checkGoal requires that the predicates and, unless facts may be assumed, the names in a goal's atoms are known.
func (v *vocabulary) checkGoal(s engine.Source, anyNames bool) error {
	if err := v.checkPredicates(s); err != nil || anyNames {
		return err
	}
	for a := range syntax.Atoms(s.Body) {
		for _, t := range a.Args {
			hint := ""
			switch label, isString := strings.CutSuffix(t.Text, `"`); {
			case t.Kind == syntax.NameTerm && !v.hasName(t.Text):
				if hint = v.literalHint(t, false); hint == "" {
					hint = v.hint(t.Text, v.names())
				}
				if looksLikeVariable(t.Text) {
					hint += " (" + lowerCaseHint + ")"
				}
			case t.Kind == syntax.LiteralTerm && isString && !v.hasString(t.Text):
				// No fact need have a string, but one that is close to a label is likely a slip.
				if hint = v.hint(label[1:], v.labels()); hint == "" {
					continue
				}
			default:
				continue
			}
			return s.Errorf("%w %s: no fact has it%s", ErrUnknownName, v.prefixes.Format(t), hint)
		}
	}
	return nil
}

// hasString reports whether some fact could hold a quoted string, as a literal or as a label.
func (v *vocabulary) hasString(literal string) bool {
	_, isLiteral := v.Terms.Lookup(graph.Literal, literal)
	_, isLabel := v.Terms.Lookup(graph.Name, literal[1:len(literal)-1])
	return isLiteral || isLabel || v.stated[literal]
}

const lowerCaseHint = "a variable starts with a capital letter, and a name in lower case is a constant"

// checkConvention catches a rule that spells its variables in lower case, as some textbooks do.
// It returns a note if the rule may be meant as it stands.
func (v *vocabulary) checkConvention(r *syntax.Rule) (note string, err error) {
	name, unknown := v.unknownName(r.Body)
	ground, allLetters, hasNames := true, true, false
	for t := range syntax.Leaves(r.Body...) {
		ground, hasNames = ground && (t.Kind != syntax.VariableTerm || t.IsWildcard()), hasNames || t.Kind == syntax.NameTerm
		allLetters = allLetters && (t.Kind != syntax.NameTerm || looksLikeVariable(t.Text))
	}
	switch {
	case unknown && ground && !rdf.IsIRI(name) && (allLetters || r.Head != nil && mentions([]syntax.Literal{*r.Head}, name)):
		return "", r.Errorf("this rule has no variables and can never hold, as no fact has %s: %s; write %s",
			syntax.Name(name), lowerCaseHint, strings.ToUpper(name[:min(1, len(name))])+name[min(1, len(name)):])
	case unknown && looksLikeVariable(name):
		return fmt.Sprintf("%s: no fact has %s, so this rule never holds: %s", r.Where(), name, lowerCaseHint), nil
	case unknown:
		return fmt.Sprintf("%s: no fact has %s, so this rule never holds%s", r.Where(), v.prefixes.Format(syntax.Name(name)), v.hint(name, v.names())), nil
	case ground && hasNames && allLetters:
		return fmt.Sprintf("%s: this rule has no variables: %s", r.Where(), lowerCaseHint), nil
	}
	return v.checkStrings(r), nil
}

// checkStrings returns a note on a string in a rule's body that the input has only with a language or a datatype.
func (v *vocabulary) checkStrings(r *syntax.Rule) (note string) {
	for a := range syntax.Atoms(r.Body) {
		for _, t := range a.Args {
			if t.Kind != syntax.LiteralTerm || !strings.HasSuffix(t.Text, `"`) || v.hasString(t.Text) {
				continue
			}
			if hint := v.literalHint(t, false); hint != "" {
				return fmt.Sprintf("%s: no fact has %s%s", r.Where(), t, hint)
			}
		}
	}
	return ""
}

// looksLikeVariable reports whether a name is one letter, perhaps with digits.
func looksLikeVariable(name string) bool {
	return len(strings.TrimRight(name, "0123456789")) == 1 && 'a' <= name[0] && name[0] <= 'z'
}
