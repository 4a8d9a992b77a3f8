package engine

import (
	"maps"
	"slices"
	"strings"

	"example.com/kge/rules/internal/value"
	"example.com/kge/rules/syntax"
)

// compiler turns one rule of the syntax tree into a rule of the engine, and the helper rules that it needs.
type compiler struct {
	*Engine
	rule    *rule
	helpers []*rule
	err     error
}

// scope numbers the variables that a body can see.
type scope map[string]term

func (e *Engine) compile(s Source) ([]*rule, error) {
	r := &rule{source: s}
	c := compiler{Engine: e, rule: r}
	outermost := s.Body
	if s.Head != nil {
		outermost = append([]syntax.Literal{*s.Head}, s.Body...)
	}
	visible := c.declare(nil, syntax.Variables(outermost))
	r.outermost = r.variables
	r.body = c.body(s.Body, visible)
	if s.Head != nil {
		r.head = c.atomOf(s.Head.Predicate, c.arguments(s.Head.Args, visible, &r.body))
	} else {
		r.head = c.newHelper("violation", slices.Repeat(variableSet{true}, r.outermost).terms())
		e.constraints = append(e.constraints, r)
	}
	c.bind(r.body, nil, r.head.args)
	if c.err != nil {
		return nil, c.err
	}
	c.inlineCopies()
	c.liftOpenAtoms()
	c.requestLists()
	return append(c.helpers, r), c.err
}

func (c *compiler) failf(format string, args ...any) {
	if c.err == nil {
		c.err = c.rule.source.Errorf(format, args...)
	}
}

func (c *compiler) fresh(name string) term {
	c.rule.names = append(c.rule.names, name)
	return c.rule.newVariable()
}

// declare returns a scope with new variables for those of the names that the outer one lacks.
func (c *compiler) declare(outer scope, names []string) scope {
	inner := scope{}
	maps.Copy(inner, outer)
	for _, name := range names {
		if _, ok := inner[name]; !ok {
			inner[name] = c.fresh(name)
		}
	}
	return inner
}

var operators = map[string]value.Operator{
	"+": value.Add, "-": value.Subtract, "*": value.Multiply, "/": value.Divide, "div": value.Div, "mod": value.Mod,
}

func (c *compiler) expression(t syntax.Term, visible scope) expression {
	switch {
	case t.Kind == syntax.OperationTerm:
		operands := [2]expression{c.expression(t.Args[0], visible), c.expression(t.Args[1], visible)}
		return expression{operator: operators[t.Text], operands: &operands}
	case t.IsWildcard():
		return expression{term: c.fresh("_")}
	case t.Kind == syntax.VariableTerm:
		return expression{term: visible[t.Text]}
	}
	return expression{term: term(c.Constant(t))}
}

// arguments compiles terms. Each operation becomes a new variable, and an equation in the body.
func (c *compiler) arguments(terms []syntax.Term, visible scope, body *[]literal) []term {
	args := make([]term, len(terms))
	for i, t := range terms {
		x := c.expression(t, visible)
		if args[i] = x.term; !x.isTerm() {
			args[i] = c.fresh("")
			*body = append(*body, literal{kind: comparison, op: "=", left: expression{term: args[i]}, right: x})
		}
	}
	return args
}

func (c *compiler) body(source []syntax.Literal, visible scope) []literal {
	var body []literal
	for _, l := range source {
		var compiled literal
		switch l := l.(type) {
		case syntax.Atom:
			compiled = c.positive(l.Predicate, c.arguments(l.Args, visible, &body))
		case syntax.Negation:
			args := c.arguments(l.Atom.Args, visible, &body)
			for i, t := range l.Atom.Args {
				if t.IsWildcard() {
					args[i] = wildcard
				}
			}
			if compiled = c.positive(l.Atom.Predicate, args); compiled.kind != positive {
				c.failf("%s cannot be negated", l.Atom)
			}
			compiled.kind = negative
		case syntax.Comparison:
			compiled = literal{kind: comparison, op: l.Op, left: c.expression(l.Left, visible), right: c.expression(l.Right, visible)}
			if l.Op != "=" && l.Op != "!=" && !c.rule.source.BuiltIn {
				compiled.sorts = &Ordering{Position: c.rule.source.Position, Comparison: l}
				c.orderings = append(c.orderings, compiled.sorts)
			}
		case syntax.Aggregate:
			inner := c.declare(visible, syntax.Variables(append([]syntax.Literal{syntax.Atom{Args: l.Terms}}, l.Body...)))
			compiled = literal{kind: aggregate, op: l.Function, left: expression{term: c.fresh("")}, body: c.body(l.Body, inner)}
			compiled.args = c.arguments(l.Terms, inner, &compiled.body)
			compiled.outer = shared(&compiled, visible)
			body = append(body, literal{kind: comparison, op: "=", left: c.expression(l.Result, visible), right: compiled.left})
		case syntax.Each:
			if _, taken := visible[l.Member.Text]; taken || l.Member.Kind != syntax.VariableTerm {
				c.failf("the member in each{…} must be a variable that stands nowhere outside the braces")
			}
			inner := c.declare(visible, append(syntax.Variables(l.Body), l.Member.Text))
			compiled = literal{kind: each, left: c.expression(l.Member, inner), right: c.expression(l.List, visible), body: c.body(l.Body, inner)}
			compiled.outer = shared(&compiled, visible)
		}
		body = append(body, compiled)
	}
	return body
}

// positive compiles an atom, which may be one of the built-in conditions.
func (c *compiler) positive(predicate string, args []term) literal {
	if name, ok := strings.CutPrefix(predicate, syntax.KGE); ok {
		switch {
		case name == "path":
			return literal{kind: path, right: expression{term: args[0]}, atom: atom{args: args[1:]}}
		case builtInTests[name] != nil:
			return literal{kind: builtInTest, op: name, atom: atom{args: args}}
		}
	}
	return holds(c.atomOf(predicate, args))
}

// shared returns the variables of an outer scope that a literal uses inside its braces.
func shared(l *literal, outer scope) []term {
	used := slices.Clone(l.args)
	for i := range l.body {
		l.body[i].eachTerm(func(t term) { used = append(used, t) })
	}
	variables := slices.Sorted(maps.Values(outer))
	return slices.DeleteFunc(variables, func(v term) bool { return !slices.Contains(used, v) })
}

// bind checks that a body gives a value to each of its variables and to the results,
// and turns the equations that give one into assignments.
func (c *compiler) bind(body []literal, given, results []term) {
	bound := make(variableSet, c.rule.variables)
	bound.addAll(given)
	walk(body, true, func(l *literal, monotone bool) {
		if l.kind == positive && monotone || l.kind == path {
			bound.addAll(l.args)
		}
	})
	for changed := true; changed; {
		changed = false
		for i := range body {
			l := &body[i]
			if l.kind == comparison && l.op == "=" && !bound.canRun(l) {
				if bound.coversExpression(l.left) {
					l.left, l.right = l.right, l.left
				}
				if l.left.isTerm() && bound.coversExpression(l.right) && !isResult(body, l.left.term) {
					l.kind = assignment
				}
			}
			if (l.kind == assignment || l.kind == aggregate) && !bound.covers(l.left.term) && bound.canRun(l) {
				bound.add(l.left.term)
				changed = true
			}
		}
	}
	for _, l := range body {
		for _, t := range l.outer { // these come first, as an aggregate has no result without them
			c.requireBound(t, bound, false)
		}
	}
	for i := range body {
		l := &body[i]
		l.eachTerm(func(t term) { c.requireBound(t, bound, l.kind == negative) })
		switch l.kind {
		case aggregate:
			walk(l.body, true, func(inner *literal, _ bool) {
				if inner.kind == each || inner.kind == path {
					c.failf("each{…} and kge:path cannot stand inside an aggregate")
				}
			})
			c.bind(l.body, l.outer, l.args)
		case each:
			c.bind(l.body, append([]term{l.left.term}, l.outer...), nil)
		}
	}
	for _, t := range results {
		c.requireBound(t, bound, false)
	}
}

// isResult reports whether a variable gets its value from an aggregate.
func isResult(body []literal, variable term) bool {
	return slices.ContainsFunc(body, func(l literal) bool { return l.kind == aggregate && l.left.term == variable })
}

const convention = "a name that starts with a capital letter or _ is a variable, and one in lower case or in 'quotes' is a constant"

func (c *compiler) requireBound(t term, bound variableSet, negated bool) {
	if bound.covers(t) {
		return
	}
	switch name := c.rule.names[t.number()]; {
	case name == "": // made by the compiler, and unbound only because one of the user's is
	case len(c.rule.source.Body) == 0:
		c.failf("a fact cannot hold the variable %s: %s; write %s or '%[1]s'", name, convention, strings.ToLower(name))
	case negated:
		c.failf("unsafe variable %s: it is negated, but no positive atom gives it a value; write _ to mean any value", name)
	default:
		c.failf("unsafe variable %s: no positive atom or equation gives it a value (%s)", name, convention)
	}
}

// inlineCopies puts the right side of each X = Y or X = c in the place of X elsewhere.
func (c *compiler) inlineCopies() {
	r := c.rule
	for i := range r.body {
		if l := r.body[i]; l.kind == assignment && l.right.isTerm() {
			s := replacing(l.left.term, l.right.term)
			r.head, r.body = c.substituteAtom(r.head, s), c.substitute(r.body, s)
			r.body[i] = l
		}
	}
}

// liftOpenAtoms moves open atoms into helper rules where specialising cannot deal with them: under a
// negation or an aggregate, and where several would need a rule for each combination of properties.
func (c *compiler) liftOpenAtoms() {
	r := c.rule
	inSchema, free := make(variableSet, r.variables), make(variableSet, r.variables)
	walk(r.body, true, func(l *literal, monotone bool) {
		if l.kind == positive && monotone && !l.isOpen() {
			inSchema.addAll(l.args)
		} else if l.kind == each {
			inSchema.add(l.left.term)
		}
	})
	walk(r.body, true, func(l *literal, monotone bool) {
		if l.kind == positive && monotone && l.isOpen() && !inSchema.covers(c.selectorOf(l.atom)) {
			free.add(c.selectorOf(l.atom))
		}
	})
	several := len(free.terms()) > 1
	walk(r.body, true, func(l *literal, monotone bool) {
		if !l.hasAtom() || !l.isOpen() || monotone && !(several && free.has(c.selectorOf(l.atom))) {
			return
		}
		lifted, kept := *r, make(variableSet, r.variables)
		kept.addAll(l.args)
		pattern := atom{args: slices.Clone(l.args)}
		for i, t := range pattern.args {
			if t == wildcard {
				pattern.args[i] = lifted.newVariable()
			}
		}
		l.atom = c.newHelper("triples", kept.terms())
		lifted.outermost = 0
		c.helpers = append(c.helpers, lifted.with(l.atom, holds(pattern)))
	})
	if !r.head.isOpen() {
		return
	}
	for _, l := range r.body {
		if l.kind == aggregate || l.kind == assignment {
			if l.left.term == c.selectorOf(r.head) {
				c.failf("a computed value cannot be a property or a class")
			}
		}
	}
}

// requestLists adds the helper rules that have the lists of a rule read.
func (c *compiler) requestLists() {
	r := c.rule
	walk(r.body, true, func(l *literal, _ bool) {
		list := l.right.term
		if l.relation == c.items {
			list = l.args[0]
		} else if l.kind != each && l.kind != path {
			return
		}
		var body []literal
		if list.isVariable() {
			at := slices.IndexFunc(r.body, func(a literal) bool {
				return a.kind == positive && a.relation != c.items && slices.Contains(a.args, list)
			})
			if at < 0 {
				c.failf("a list must come from a positive atom of the rule")
				return
			}
			body = r.body[at : at+1]
		} else if list == wildcard {
			c.failf("a list must come from a positive atom of the rule")
		}
		c.helpers = append(c.helpers, r.with(atom{c.wantedLists, []term{list}}, body...))
	})
}
