package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// DefaultMaxFacts is the limit on derived facts unless [Options] set another. They take 1 to 4 GB.
const DefaultMaxFacts = 100_000_000

// ErrLimit is wrapped by the error of a run that has outgrown [Options.MaxFacts].
var ErrLimit = engine.ErrLimit

// Options are the settings of a run. The zero value is ready for use.
type Options struct {
	// Threads is 0 for all cores. No result depends on it.
	Threads int
	// MaxFacts stops a run that derives more facts than this, where a fact counts once for every three
	// arguments, or that computes more than a fiftieth as many numbers. 0 means [DefaultMaxFacts].
	MaxFacts int
	// Progress, if set, is called now and then with the number of facts derived so far.
	Progress func(facts int)
	// Facts are input besides the graph and the program's own facts.
	Facts []Relation
	// NewRelations makes every binary predicate a relation of the graph, even one with a new plain name.
	// What rules derive for it is then among the triples, with that name as their relation.
	NewRelations bool
	// Prefixes shorten IRIs in notes and errors, besides those of the program.
	Prefixes syntax.Prefixes
}

// run is an engine that holds a program's input and rules, and what has been noticed about them.
type run struct {
	*vocabulary
	program *Program
	graph   *graph.Graph
	options Options
	notes   []string
}

// goalSpec is what a run knows of its goal before it starts.
type goalSpec struct {
	rules     []engine.Source
	assumable []string
}

// newRun loads the input and checks the rules against it. It leaves the goal's rules for the caller to add.
func newRun(p *Program, g *graph.Graph, o Options, goal goalSpec) (*run, error) {
	if o.Threads < 0 || o.MaxFacts < 0 {
		return nil, fmt.Errorf("the number of threads and the limit on facts cannot be negative")
	}
	for _, f := range o.Facts {
		if len(f.Tuples) > 0 && (f.Arity < 1 || len(f.Tuples)%f.Arity != 0) {
			return nil, fmt.Errorf("%s: %d ids do not make tuples of arity %d for %s", f.where(), len(f.Tuples), f.Arity, f.Predicate)
		}
	}
	sources := p.sources()
	if _, err := checkArities(append(sources, goal.rules...), o.Facts); err != nil {
		return nil, err
	}
	e := engine.New(g, engine.Config{
		Threads:       cmp.Or(o.Threads, runtime.GOMAXPROCS(0)),
		MaxFacts:      cmp.Or(o.MaxFacts, DefaultMaxFacts),
		Progress:      o.Progress,
		Equality:      p.has("owl-rl.dl"),
		ExactLiterals: len(p.parts) == 1 && p.has("rdfs.dl") && len(goal.rules)+len(o.Facts) == 0,
		NewRelations:  o.NewRelations,
	})
	r := &run{vocabulary: newVocabulary(e, p, o.Facts, goal.assumable), program: p, graph: g, options: o}
	maps.Copy(r.prefixes, o.Prefixes)
	for _, s := range sources {
		if s.BuiltIn {
			continue
		}
		if err := r.checkPredicates(s); errors.Is(err, errUndefined) && len(goal.assumable) > 0 {
			r.notes = append(r.notes, err.Error()) // rules for abduction often name what is neither known nor assumed
		} else if err != nil {
			return nil, err
		}
		if len(goal.assumable) > 0 || len(s.Body) == 0 {
			continue // an assumed fact may hold any name
		}
		note, err := r.checkConvention(s.Rule)
		if err != nil {
			return nil, err
		} else if note != "" {
			r.notes = append(r.notes, note)
		}
	}
	if more := len(r.notes) - maxNotes; more > 0 {
		r.notes = append(r.notes[:maxNotes], fmt.Sprintf("and %d more such rules", more))
	}
	r.hints = 0
	for _, s := range goal.rules {
		if err := r.checkGoal(s, len(goal.assumable) > 0); err != nil {
			return nil, err
		}
	}
	for _, f := range o.Facts {
		if e.IsLabel(f.Predicate) && f.Arity != 2 && len(f.Tuples) > 0 {
			return nil, fmt.Errorf("%s: %s has %s here, but it is a relation of the graph, with 2", f.where(), f.Predicate, arguments(f.Arity))
		}
		e.AddFacts(f.Predicate, f.Arity, f.Tuples)
	}
	return r, e.Add(sources)
}
