package rules

import (
	"fmt"
	"iter"
	"maps"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/suggest"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

func (v *vocabulary) predicates() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range v.defined {
			if !yield(name) {
				return
			}
		}
		for name := range v.names() {
			if (rdf.IsIRI(name) || v.IsLabel(name)) && !yield(name) {
				return
			}
		}
	}
}

func (v *vocabulary) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range v.stated {
			if !strings.HasPrefix(name, `"`) && !yield(name) {
				return
			}
		}
		for id := range graph.ID(v.Terms.Len()) {
			if v.Terms.Kind(id) == graph.Name && !yield(v.Terms.Text(id)) {
				return
			}
		}
	}
}

// labels yields the names that are no IRIs.
func (v *vocabulary) labels() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range v.names() {
			if !rdf.IsIRI(name) && !yield(name) {
				return
			}
		}
	}
}

// hint suggests known names that are near the typed one, as a rule would write them. It compares the last
// parts of IRIs, which finds a wrong or missing namespace too.
func (v *vocabulary) hint(typed string, known iter.Seq[string]) string {
	if v.hints++; v.hints > maxNotes {
		return ""
	}
	if isMadeUp(typed) {
		known = standardNames()
	}
	local := engine.LocalName(typed)
	namespace := strings.TrimSuffix(typed, local)
	whole := map[string]string{}
	for name := range known {
		if name == typed {
			continue
		}
		key := engine.LocalName(name)
		if earlier, ok := whole[key]; !ok || name == namespace+key || earlier != namespace+key && name < earlier {
			whole[key] = name
		}
	}
	nearest := suggest.Nearest(local, maps.Keys(whole))
	if len(nearest) == 0 {
		return ""
	}
	for i, key := range nearest {
		nearest[i] = v.prefixes.Format(syntax.Name(whole[key]))
	}
	return "; did you mean " + strings.Join(nearest, " or ") + "?"
}

// literalHint suggests a literal of the input that reads the same as a constant or is an equal number, or else,
// if near is set, a string that is close to it.
func (v *vocabulary) literalHint(typed syntax.Term, near bool) string {
	if v.hints++; v.hints > maxNotes {
		return ""
	}
	lexical := typed.Text
	if typed.Kind == syntax.LiteralTerm {
		lexical = graph.SplitLiteral(typed.Text).Lexical
	}
	own, interned := v.Terms.Lookup(graph.Literal, typed.Text)
	number, isNumber := v.Values.Number(own)
	start, similar := `"`+lexical+`"`, map[string]graph.ID{}
	suggestion := func(id graph.ID) string {
		return "; did you mean " + v.prefixes.Format(syntax.Constant(v.Terms, id)) + "?"
	}
	for id := range graph.ID(v.inputTerms) {
		if v.Terms.Kind(id) != graph.Literal {
			continue
		}
		text := v.Terms.Text(id)
		if strings.HasPrefix(text, start) {
			return suggestion(id)
		} else if other, ok := v.Values.Number(id); ok && interned && isNumber {
			if order, ordered := number.Compare(other); ordered && order == 0 {
				return suggestion(id)
			}
		} else if near && !isNumber && !strings.HasSuffix(text, ">") && len(text) < 2*len(start)+8 {
			similar[graph.SplitLiteral(text).Lexical] = id
		}
	}
	for _, nearest := range suggest.Nearest(lexical, maps.Keys(similar)) {
		return suggestion(similar[nearest])
	}
	return ""
}

// whyEmpty returns notes on the constants of a goal without answers that the input lacks, but has something like.
func (v *vocabulary) whyEmpty(goal []engine.Source) (notes []string) {
	v.hints = 0
	seen := map[string]bool{}
	for _, s := range goal {
		for _, l := range s.Body {
			var terms []syntax.Term
			if a, ok := l.(syntax.Atom); ok {
				terms = a.Args
			} else if c, ok := l.(syntax.Comparison); ok && c.Op == "=" {
				terms = []syntax.Term{c.Left, c.Right}
			}
			for _, t := range terms {
				if t.Kind != syntax.NameTerm && t.Kind != syntax.LiteralTerm || seen[t.Text] || v.stated[t.Text] || int(v.Constant(t)) < v.inputTerms {
					continue
				}
				seen[t.Text] = true
				hint := v.literalHint(t, t.Kind == syntax.LiteralTerm)
				if hint == "" && t.Kind == syntax.NameTerm {
					hint = v.hint(t.Text, v.names())
				}
				if hint != "" {
					notes = append(notes, fmt.Sprintf("the input does not have %s%s", v.prefixes.Format(t), hint))
				}
			}
		}
	}
	return notes
}
