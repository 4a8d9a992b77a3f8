package engine

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rules/syntax"
)

// Rewritten returns the rules that were started, going backward, for the sake of some predicates.
// It leaves out those that could not run because they read a relation without facts or rules.
func (e *Engine) Rewritten(predicates []string) []syntax.Rule {
	byHead := map[*relation][]*rule{}
	for _, r := range e.rewritten {
		if !r.origin.retired && !slices.ContainsFunc(r.body, func(l literal) bool {
			return l.kind == positive && l.relation.Len() == 0 && len(l.relation.definers) == 0
		}) {
			byHead[r.head.relation] = append(byHead[r.head.relation], r)
		}
	}
	var queue []*relation
	for _, predicate := range predicates {
		queue = append(queue, e.byName[predicate])
	}
	var rules []syntax.Rule
	names := helperNames{of: map[*relation]string{}, uses: map[string]int{}}
	for i := 0; i < len(queue); i++ {
		for _, r := range byHead[queue[i]] {
			s := shower{e, r, names}
			rules = append(rules, syntax.Rule{Name: r.source.Name, Head: new(s.atom(r.head)), Body: s.body(r.body), Position: r.source.Position})
			walk(r.body, true, func(l *literal, _ bool) {
				if queue = append(queue, l.relation); l.relation != nil && l.relation.edgesOf != nil {
					queue = append(queue, l.relation.edgesOf)
				}
			})
		}
		delete(byHead, queue[i])
	}
	return rules
}

// helperNames tells apart helper relations that have one name.
type helperNames struct {
	of   map[*relation]string
	uses map[string]int
}

func (n helperNames) name(r *relation) string {
	if n.of[r] == "" {
		n.of[r] = strings.TrimPrefix(r.name, syntax.KGE)
		if n.uses[r.name]++; n.uses[r.name] > 1 {
			n.of[r] += strconv.Itoa(n.uses[r.name])
		}
	}
	return n.of[r]
}

// shower turns a rule back into a syntax tree.
type shower struct {
	*Engine
	rule  *rule
	names helperNames
}

func (s shower) term(t term) syntax.Term {
	switch {
	case t == wildcard:
		return syntax.Variable("_")
	case t.isConstant():
		return syntax.Constant(s.Terms, t.id())
	case t.number() < s.rule.outermost:
		return syntax.Variable(s.rule.names[t.number()])
	}
	return syntax.Variable("_" + strconv.Itoa(t.number()))
}

func (s shower) terms(terms []term) []syntax.Term {
	shown := make([]syntax.Term, len(terms))
	for i, t := range terms {
		shown[i] = s.term(t)
	}
	return shown
}

func (s shower) expression(x expression) syntax.Term {
	for text, operator := range operators {
		if !x.isTerm() && operator == x.operator {
			return syntax.Term{Kind: syntax.OperationTerm, Text: text, Args: []syntax.Term{s.expression(x.operands[0]), s.expression(x.operands[1])}}
		}
	}
	return s.term(x.term)
}

func (s shower) atom(a atom) syntax.Atom {
	r := a.relation
	shown := syntax.Atom{Predicate: s.predicateOf(r), Args: s.terms(a.args)}
	switch {
	case r.kind == helper:
		shown.Predicate = s.names.name(r)
	case r.kind == class && s.Terms.Kind(r.selector) != graph.Name:
		return syntax.Atom{Predicate: s.Terms.Text(s.rdfType), Args: append(shown.Args, s.term(term(r.selector)))}
	case r.inGraph() && s.Terms.Kind(r.selector) != graph.Name:
		return syntax.Atom{Predicate: "triple", Args: s.terms(s.open(a).args)}
	}
	if r.nullary {
		shown.Args = nil
	}
	return shown
}

func (s shower) body(body []literal) []syntax.Literal {
	body = slices.DeleteFunc(slices.Clone(body), func(l literal) bool { return l.op == shortcut })
	shown := make([]syntax.Literal, len(body))
	for i, l := range body {
		switch l.kind {
		case positive:
			shown[i] = s.atom(l.atom)
		case negative:
			shown[i] = syntax.Negation{Atom: s.atom(l.atom)}
		case builtInTest:
			shown[i] = syntax.Atom{Predicate: syntax.KGE + l.op, Args: s.terms(l.args)}
		case aggregate:
			shown[i] = syntax.Aggregate{Result: s.term(l.left.term), Function: l.op, Terms: s.terms(l.args), Body: s.body(l.body)}
		default:
			shown[i] = syntax.Comparison{Op: l.op, Left: s.expression(l.left), Right: s.expression(l.right)}
		}
	}
	return shown
}
