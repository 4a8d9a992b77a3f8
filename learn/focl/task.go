package focl

import (
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/syntax"
)

// MaxArity is the most arguments that a relation can have.
const MaxArity = 64

// Task is a set of typed relations, some of which are targets to define from the others.
// [ReadFOIL] and [FromFacts] make one. Learning fills caches in it, so it serves one call at a time.
type Task struct {
	constants *graph.Dict
	numbers   []float64 // by constant; NaN unless it is a number
	domains   []*domain
	relations []*relation
	helpers   []syntax.Rule // the domain theory's rules for predicates other than targets
}

// constant is an id in a task's dictionary.
type constant = graph.ID

// absent is the value of a variable in a row where the literal that binds it fails.
const absent constant = 0

func newTask() *Task {
	t := &Task{constants: graph.NewDict(), numbers: []float64{math.NaN()}}
	t.constants.NewBlank() // takes the id of absent
	return t
}

// relation returns the relation of this name, or nil.
func (t *Task) relation(name string) *relation {
	for _, r := range t.relations {
		if r.name == name {
			return r
		}
	}
	return nil
}

func (t *Task) targets() []*relation {
	return slices.DeleteFunc(slices.Clone(t.relations), func(r *relation) bool { return !r.target })
}

func (t *Task) background() []*relation {
	return slices.DeleteFunc(slices.Clone(t.relations), func(r *relation) bool { return r.target })
}

// relation is a set of tuples. Those of a target are its positive examples.
type relation struct {
	name    string // as Datalog knows it
	domains []*domain
	tuples  table
	modes   []positions // each a set of arguments that suffices, once bound, for a call; none: any call
	index   *index

	target    bool
	negatives *table // nil in a closed world
	tests     [2]table
	theory    []body // the domain theory's clauses for it, unfolded

	// classifies says that a target's tuples cannot be enumerated from its types, since some
	// values are continuous or missing. Its clauses pick from a relation of tuples to classify.
	classifies bool
	input      *relation // that relation, once a clause needs it

	byRules bool    // the theory's rules derive its tuples
	typeOf  *domain // set if it lists a type's constants
}

// Indexes of relation.tests.
const (
	testsFalse = iota
	testsTrue
)

func newRelation(name string, domains []*domain) *relation {
	arity := len(domains)
	return &relation{name: name, domains: domains, tuples: newTable(arity), tests: [2]table{newTable(arity), newTable(arity)}}
}

func (r *relation) arity() int { return len(r.domains) }

// isRecord reports whether a target's examples are labelled rows of attributes rather than
// relations between things.
func (r *relation) isRecord() bool { return r.negatives != nil && r.arity() > maxRelating }

// maxRelating is the most arguments of a relation between things. A wider one is a table.
const maxRelating = 4

// callable reports whether the modes allow a call with these arguments bound.
func (r *relation) callable(bound positions) bool {
	return len(r.modes) == 0 || slices.ContainsFunc(r.modes, func(m positions) bool { return m&^bound == 0 })
}

// invents reports whether a call with these arguments bound runs an operation, such as plus or
// components, with too few of its inputs, as in components(Longer, _, List). It then asks which
// constants exist, so a clause with it may fit only because the constants end. Declared modes are
// taken at their word.
func (r *relation) invents(bound positions) bool {
	if len(r.modes) > 0 || r.arity() < 3 || r.arity() > maxRelating || r.indexOn(bound).unique() {
		return false
	}
	all := positions(1)<<r.arity() - 1
	for p, d := range r.domains {
		if slices.Contains(r.domains[:p], d) && r.indexOn(all&^(1<<p)).unique() {
			return true
		}
	}
	return false
}

// allNegatives counts a target's negative examples.
func (r *relation) allNegatives() float64 {
	if r.negatives != nil {
		return float64(r.negatives.rows)
	}
	world := 1.0
	for _, d := range r.domains {
		world *= float64(len(d.members))
	}
	return world - float64(r.tuples.rows)
}

// setTuples replaces the tuples, keeping the first of equal ones.
func (r *relation) setTuples(tuples table) {
	r.tuples, r.index = tuples.distinct(), nil
}
