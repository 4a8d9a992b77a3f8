package focl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// Roles says what the predicates of some facts are for. Those that it does not name are background.
type Roles struct {
	// Targets are to be defined; their facts are the positive examples.
	Targets []string
	// Negatives gives, for a target, the predicate whose facts are its negative examples. Without
	// one, every other tuple of the target's types is negative.
	Negatives map[string]string
	// Ignored predicates are left out.
	Ignored []string
}

// FromFacts makes a task of all that follows from a program, a graph and the options' facts.
// It infers types: arguments that share a constant have the same one. A predicate that the program
// derives from examples is left out, since it would give them away, and so are the triples that
// follow only from examples, as under an ontology.
func FromFacts(ctx context.Context, program *rules.Program, g *graph.Graph, options rules.Options, roles Roles) (*Task, error) {
	if len(roles.Targets) == 0 {
		return nil, errors.New("the task has no target")
	}
	t := newTask()
	m, err := t.run(ctx, program, g, options)
	if err != nil {
		return nil, err
	}
	t.relations = m.relations()
	examples := slices.Concat(roles.Targets, slices.Sorted(maps.Values(roles.Negatives)))
	for _, facts := range options.Facts {
		if t.relation(facts.Predicate) == nil && slices.Contains(examples, facts.Predicate) {
			return nil, fmt.Errorf("%s holds no examples", cmp.Or(facts.Source, facts.Predicate))
		}
	}
	if err := t.checkNames(slices.Concat(examples, roles.Ignored)...); err != nil {
		return nil, err
	}
	if err := t.dropEntailed(ctx, program, g, options, examples); err != nil {
		return nil, err
	}
	for _, name := range roles.Targets {
		t.relation(name).target = true
	}
	leftOut := dependents(examples, program.Rules())
	for _, name := range slices.Sorted(maps.Keys(roles.Negatives)) {
		target, negatives := t.relation(name), t.relation(roles.Negatives[name])
		switch {
		case target == nil || !target.target:
			return nil, fmt.Errorf("%s has negatives, but is no target", name)
		case negatives == target:
			return nil, fmt.Errorf("%s cannot be its own negatives", name)
		case negatives.arity() != target.arity():
			return nil, fmt.Errorf("%s has %d arguments, but its negatives, %s, have %d", name, target.arity(), negatives.name, negatives.arity())
		}
		target.negatives, leftOut[negatives.name] = &negatives.tuples, true
	}
	t.relations = slices.DeleteFunc(t.relations, func(r *relation) bool {
		return !r.target && (leftOut[r.name] || slices.Contains(roles.Ignored, r.name))
	})
	for _, r := range t.relations {
		if r.arity() > MaxArity {
			return nil, fmt.Errorf("%s has %d arguments, and a relation has at most %d", r.name, r.arity(), MaxArity)
		}
	}
	t.inferTypes()
	return t, nil
}

// dropEntailed derives the background again, from the graph without the triples that state examples.
// Rules over all triples, such as those for owl:inverseOf, name no predicate that could be left out.
func (t *Task) dropEntailed(ctx context.Context, program *rules.Program, g *graph.Graph, options rules.Options, examples []string) error {
	if len(program.Rules()) == 0 {
		return nil
	}
	stated := map[string]bool{}
	rest := slices.DeleteFunc(slices.Clone(g.Triples), func(triple graph.Triple) bool {
		name := g.Terms.Text(triple.Relation)
		if name == rdfType {
			name = g.Terms.Text(triple.Tail)
		}
		if slices.Contains(examples, name) {
			stated[name] = true
		}
		return stated[name]
	})
	if len(stated) == 0 {
		return nil
	}
	for _, name := range examples {
		if stated[name] && !rdf.IsIRI(name) { // rules may still mention it
			options.Facts = append(slices.Clip(options.Facts), rules.Relation{Predicate: name, Arity: 2})
		}
	}
	m, err := t.run(ctx, program, &graph.Graph{Terms: g.Terms, Triples: rest}, options)
	if err != nil {
		return err
	}
	background := map[string]table{}
	for _, r := range m.relations() {
		background[r.name] = r.tuples
	}
	for _, r := range t.relations {
		if slices.Contains(examples, r.name) {
			continue
		}
		if tuples, left := background[r.name]; left && len(tuples.columns) == r.arity() {
			r.tuples = tuples
		} else {
			r.tuples = newTable(r.arity())
		}
	}
	return nil
}

const rdfType = rdf.RDF + "type"

// relations returns the model's predicates that have arguments, still without types. A graph gives
// one for each of its properties and classes.
func (m *model) relations() (relations []*relation) {
	add := func(name string, arity int) *relation {
		relations = append(relations, newRelation(name, make([]*domain, arity)))
		return relations[len(relations)-1]
	}
	for name, arity := range m.closure.Predicates() {
		if arity > 0 {
			add(name, arity).setTuples(m.tuples(name, arity))
		}
	}
	properties, classes := map[graph.ID]*relation{}, map[graph.ID]*relation{}
	var memberships []graph.Triple
	for triple := range m.closure.Triples() {
		name := m.terms.Text(triple.Relation)
		if name == rdfType {
			memberships = append(memberships, triple)
			continue
		}
		if properties[triple.Relation] == nil {
			properties[triple.Relation] = add(name, 2)
		}
		m.add(&properties[triple.Relation].tuples, triple.Head, triple.Tail)
	}
	for _, triple := range memberships {
		name := m.terms.Text(triple.Tail)
		if classes[triple.Tail] == nil && properties[triple.Tail] == nil && m.terms.Kind(triple.Tail) == graph.Name && rdf.IsIRI(name) {
			classes[triple.Tail] = add(name, 1)
		}
		if class := classes[triple.Tail]; class != nil {
			m.add(&class.tuples, triple.Head)
		}
	}
	return relations
}

// dependents returns the predicates that rules derive from the named ones, directly or not.
func dependents(names []string, from []syntax.Rule) map[string]bool {
	users := map[string][]string{}
	for _, r := range from {
		for atom := range syntax.Atoms(r.Body) {
			if r.Head != nil {
				users[atom.Predicate] = append(users[atom.Predicate], r.Head.Predicate)
			}
		}
	}
	found := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for _, user := range users[queue[0]] {
			if !found[user] {
				found[user], queue = true, append(queue, user)
			}
		}
	}
	return found
}
