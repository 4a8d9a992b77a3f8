package focl

import (
	"cmp"
	"slices"

	"example.com/kge/rules/syntax"
)

// maxUnfolded is the most clauses that one rule of a domain theory unfolds into. Predicates that
// would make more stay as literals.
const maxUnfolded = 256

// unfolder turns the rules of a domain theory into bodies over background relations.
type unfolder struct {
	task       *Task
	unfoldable map[string][]syntax.Rule // by the predicate that they, and nothing else, define
	unknown    map[string]*relation     // stand-ins for predicates that rest on a target
	variables  term                     // how many the current rule has used
	expansions int                      // how many rules it has called
}

// unfold returns the bodies of a rule for a target, one for each way through the rules that it calls.
func (u *unfolder) unfold(target *relation, rule syntax.Rule) ([]body, error) {
	u.variables, u.expansions = term(target.arity()), 0
	head := make([]term, target.arity())
	for v := range head {
		head[v] = term(v)
	}
	bodies, ok := u.bodies(rule, head)
	if !ok {
		return nil, rule.Errorf("a target's rule can hold only atoms, negated atoms and comparisons; move the rest to a predicate of its own")
	}
	for i, b := range bodies {
		_, b = b.unified(target, true)
		for _, l := range b {
			if l.relation == target && l.operator == fails {
				return nil, rule.Errorf("%s cannot depend on its own negation", target.name)
			}
			if l.relation != nil && u.unknown[l.relation.name] != nil {
				return nil, rule.Errorf("%s rests on a target and cannot be unfolded; write its conditions here", syntax.Name(l.relation.name))
			}
		}
		if bodies[i], ok = b.arranged(target); !ok {
			return nil, rule.Errorf("a variable in a negation or comparison is bound by no atom")
		}
	}
	return bodies, nil
}

// bodies unfolds a rule that is called with these arguments. It fails if the rule has arithmetic
// or aggregates, which no learned clause can hold.
func (u *unfolder) bodies(rule syntax.Rule, call []term) ([]body, bool) {
	u.expansions++
	variables := map[string]term{}
	terms := func(wildcard func() term, args ...syntax.Term) (terms []term, ok bool) {
		for _, arg := range args {
			switch _, seen := variables[arg.Text]; {
			case arg.Kind == syntax.OperationTerm:
				return nil, false
			case arg.Kind != syntax.VariableTerm:
				terms = append(terms, constantTerm(u.task.intern(arg)))
			case arg.IsWildcard():
				terms = append(terms, wildcard())
			default:
				if !seen {
					variables[arg.Text] = u.newVariable()
				}
				terms = append(terms, variables[arg.Text])
			}
		}
		return terms, true
	}

	head, ok := terms(u.newVariable, rule.Head.Args...)
	bodies := []body{nil}
	for p := range head {
		bodies[0] = append(bodies[0], literal{operator: equal, args: []term{call[p], head[p]}, trusted: true})
	}
	for i := 0; ok && i < len(rule.Body); i++ {
		l := literal{trusted: true}
		switch condition := rule.Body[i].(type) {
		case syntax.Atom:
			l.relation = u.relation(condition.Predicate)
			l.args, ok = terms(u.newVariable, condition.Args...)
		case syntax.Negation:
			l.operator, l.relation = fails, u.relation(condition.Atom.Predicate)
			l.args, ok = terms(func() term { return anything }, condition.Atom.Args...)
		case syntax.Comparison:
			l.args, ok = terms(u.newVariable, condition.Left, condition.Right)
			if l.operator = operatorOf(condition.Op); condition.Op[0] == '>' {
				slices.Reverse(l.args)
			}
		default:
			ok = false
		}
		if ok {
			bodies = product(bodies, u.alternatives(l, maxUnfolded/len(bodies)))
		}
	}
	return bodies, ok
}

func (u *unfolder) relation(name string) *relation {
	return cmp.Or(u.unknown[name], u.task.relation(name))
}

func (u *unfolder) newVariable() term {
	u.variables++
	return u.variables - 1
}

func operatorOf(sign string) operator {
	return operator(slices.IndexFunc(signs[:], func(spellings [2]string) bool { return slices.Contains(spellings[:], sign) }))
}

// maxExpansions stops the unfolding of rules whose nesting doubles their length at each level.
const maxExpansions = 1024

// alternatives returns the bodies that a literal unfolds into, or the literal if there are none,
// more than limit, or long ones.
func (u *unfolder) alternatives(l literal, limit int) []body {
	var all []body
	if l.operator == holds && u.expansions < maxExpansions {
		for _, rule := range u.unfoldable[l.relation.name] {
			bodies, ok := u.bodies(rule, l.args)
			if all = append(all, bodies...); !ok || len(all) > limit || slices.ContainsFunc(bodies, tooLong) {
				return []body{{l}}
			}
		}
	}
	if len(all) == 0 {
		return []body{{l}}
	}
	return all
}

// tooLong reports whether an unfolded body, less its equalities, is longer than the search would grow one.
func tooLong(b body) bool {
	return len(slices.DeleteFunc(slices.Clone(b), func(l literal) bool { return l.operator == equal })) > maxLiterals
}

func product(starts, ends []body) (all []body) {
	for _, start := range starts {
		for _, end := range ends {
			all = append(all, slices.Concat(start, end))
		}
	}
	return all
}
