package focl

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/suggest"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// checkNames requires that each name is a relation's, and otherwise suggests one.
func (t *Task) checkNames(names ...string) error {
	for _, name := range names {
		if t.relation(name) == nil {
			known := make([]string, len(t.relations))
			for i, r := range t.relations {
				known[i] = r.name
			}
			hint := suggest.Hint(name, slices.Values(known))
			hasLocalName := func(iri string) bool {
				return rdf.IsIRI(iri) && iri[strings.LastIndexAny(iri, "/#")+1:] == name[strings.LastIndex(name, ":")+1:]
			}
			if at := slices.IndexFunc(known, hasLocalName); at >= 0 {
				hint = "; did you mean " + known[at] + "?"
			} else if hint == "" && len(known) > 0 {
				hint = fmt.Sprintf("; it has %.200s", strings.Join(known, ", "))
			}
			return fmt.Errorf("the task has no relation %s%s", syntax.Name(name), hint)
		}
	}
	return nil
}

// find returns a relation by its name, whose first letter may be a capital, as in a .d file.
func (t *Task) find(name string) (*relation, error) {
	if r := t.relation(name); r != nil {
		return r, nil
	}
	return t.relation(predicateName(name)), t.checkNames(predicateName(name))
}

// SetTargets makes the named relations the targets, and all others background.
// It must come before [Task.AddTheory].
func (t *Task) SetTargets(names ...string) error {
	var targets []*relation
	for _, name := range names {
		r, err := t.find(name)
		if err != nil {
			return err
		}
		if err := r.checkWorld(); err != nil {
			return err
		}
		targets = append(targets, r)
	}
	for _, r := range t.relations {
		r.target = slices.Contains(targets, r)
	}
	return nil
}

// AddMode allows calls of a relation in which the arguments that the key marks # are bound, as in
// ##-. A relation that has no mode allows any call.
func (t *Task) AddMode(name, key string) error {
	r, err := t.find(name)
	if err != nil {
		return err
	}
	return r.addMode(key)
}

// AllowConstant lets clauses mention a constant: a name, a label or a number.
func (t *Task) AllowConstant(text string) error {
	c, known := t.constants.Lookup(graph.Name, text)
	if !known {
		c, known = t.constants.Lookup(graph.Literal, graph.LiteralParts{Lexical: text}.Text())
	}
	if !known {
		return fmt.Errorf("no fact has the constant %q", text)
	}
	for _, d := range t.domains {
		if d.has(c) && !slices.Contains(d.nameable, c) {
			d.nameable = append(d.nameable, c)
		}
	}
	return nil
}
