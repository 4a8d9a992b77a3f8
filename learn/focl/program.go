package focl

import (
	"bufio"
	"io"
	"slices"

	"example.com/kge/rules/syntax"
)

// program is learned clauses with what they need beyond the task's background.
type program struct {
	task    *Task
	clauses []syntax.Rule
	given   []*relation // targets that stay as facts
	guards  []*relation // types, and tuples to classify
}

// define adds a target's clauses. It returns them, and the name of their input if they have one.
func (p *program) define(target *relation, d definition) (clauses []syntax.Rule, input string) {
	for _, c := range p.task.runnables(target, d) {
		clauses = append(clauses, p.task.rule(target, c))
		for _, l := range c.body {
			if l.relation == nil || l.relation.typeOf == nil && l.relation != target.input {
				continue
			}
			if !slices.Contains(p.guards, l.relation) {
				p.guards = append(p.guards, l.relation)
			}
			if l.relation == target.input {
				input = l.relation.name
			}
		}
	}
	p.clauses = append(p.clauses, clauses...)
	return clauses, input
}

// helpers returns the theory's rules that the clauses rest on, and every predicate that they reach.
func (p *program) helpers() (helpers []syntax.Rule, reached map[string]bool) {
	reached = reach(p.clauses, p.task.helpers)
	return slices.DeleteFunc(slices.Clone(p.task.helpers), func(r syntax.Rule) bool { return !reached[r.Head.Predicate] }), reached
}

// reach returns the predicates that the bodies of some rules call, directly or through other rules.
func reach(from, through []syntax.Rule) map[string]bool {
	byHead := map[string][]syntax.Rule{}
	for _, r := range through {
		byHead[r.Head.Predicate] = append(byHead[r.Head.Predicate], r)
	}
	reached := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for atom := range syntax.Atoms(queue[0].Body) {
			if !reached[atom.Predicate] {
				reached[atom.Predicate] = true
				queue = append(queue, byHead[atom.Predicate]...)
			}
		}
	}
	return reached
}

// empties returns a rule that never fires for each target, and each relation that is reached, that
// has neither facts nor rules. The rule engine takes a predicate that nothing defines for a typo.
func (p *program) empties(helpers []syntax.Rule, reached map[string]bool) (rules []syntax.Rule) {
	defined := map[string]bool{}
	for _, rule := range slices.Concat(p.clauses, helpers) {
		defined[rule.Head.Predicate] = true
	}
	for _, r := range slices.Concat(p.task.statedBackground(), p.given, p.guards) {
		defined[r.name] = defined[r.name] || r.tuples.rows > 0
	}
	zero, _ := syntax.Number("0")
	for _, r := range slices.Concat(p.task.relations, p.guards) {
		if !defined[r.name] && (r.target || reached[r.name]) {
			head := &syntax.Atom{Predicate: r.name, Args: slices.Repeat([]syntax.Term{zero}, r.arity())}
			rules = append(rules, syntax.Rule{Head: head, Body: []syntax.Literal{syntax.Comparison{Op: "!=", Left: zero, Right: zero}}})
		}
	}
	return rules
}

// statedBackground returns the background relations that are facts rather than the theory's rules.
func (t *Task) statedBackground() []*relation {
	return slices.DeleteFunc(t.background(), func(r *relation) bool { return r.byRules })
}

// WriteProgram writes a self-contained Datalog program: the learned clauses, the theory's rules
// that they call, and the background facts. It holds no example of a target that it defines.
func (r *Result) WriteProgram(w io.Writer) error {
	out, p := bufio.NewWriter(w), r.program
	separator := ""
	section := func(title string, length int) {
		if length > 0 {
			out.WriteString(separator + "% " + title + "\n")
			separator = "\n"
		}
	}
	writeRules := func(title string, rules []syntax.Rule) {
		section(title, len(rules))
		for _, rule := range rules {
			out.WriteString(rule.String() + "\n")
		}
	}
	spelled := make([]string, p.task.constants.Len())
	writeFacts := func(title string, relations []*relation) {
		section(title, len(relations))
		for _, relation := range relations {
			predicate := syntax.Atom{Predicate: relation.name}.String()
			for row := range relation.tuples.rows {
				out.WriteString(predicate)
				for i, column := range relation.tuples.columns {
					c := column[row]
					if spelled[c] == "" {
						spelled[c] = p.task.spell(c).String()
					}
					out.WriteString([]string{"(", ", "}[min(i, 1)])
					out.WriteString(spelled[c])
				}
				out.WriteString([]string{".\n", ").\n"}[min(relation.arity(), 1)])
			}
		}
	}
	helpers, reached := p.helpers()
	writeRules("Learned clauses", p.clauses)
	writeRules("From the domain theory", helpers)
	writeRules("Empty relations", p.empties(helpers, reached))
	writeFacts("Targets kept as facts", p.given)
	writeFacts("Background", p.task.statedBackground())
	writeFacts("Types and tuples to classify", p.guards)
	return out.Flush()
}
