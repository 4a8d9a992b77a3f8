// Package engine evaluates Datalog over relations of ids.
//
// A rule passes through these stages, a file each:
//
//	compile     variables get numbers, constants get ids, and safety is checked
//	stratify    the rule gets a level, at which it runs once all lower levels are done
//	specialise  a rule with a variable property or class becomes one rule for each that the schema names
//	demand      going backward, a rule waits until its head is asked for, and is rewritten for what is asked
//	instance    the rule starts to run, and remembers how much of each relation it has seen
//	plan        its atoms get an order, chosen from the relations' sizes, and steps makes that a chain
//	join        the chain joins the unseen rows with the rest
//	round       threads share the joins; their results are added in a fixed order
//
// Every stage is incremental: a derived schema triple, list or equality adds rules to a running engine.
package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/value"
	"example.com/kge/rules/syntax"
)

// Config is what an engine is made with.
type Config struct {
	Threads  int
	MaxFacts int
	Progress func(facts int)
	// Equality gives owl:sameAs its meaning.
	Equality bool
	// ExactLiterals keeps apart the input's literals of equal value.
	ExactLiterals bool
	// NewRelations makes every binary predicate a property of the graph.
	NewRelations bool
}

// Engine holds facts and rules. After an error it must not be run again.
type Engine struct {
	Config
	Terms  *graph.Dict
	Values *value.Table
	input  []graph.Triple
	// inputTerms is the size of the dictionary before any rule was compiled.
	inputTerms int

	catalog
	schedule
	equality
	lists
	demands
	scratch

	rules       []*rule               // as compiled
	byHead      map[*relation][]*rule // made for the first explanation
	ranks       int
	constraints []*rule
	orderings   []*Ordering
	workers     []*worker

	derived, reported int // facts, and how many of them Progress knows
}

// New returns an engine that holds the triples of a graph. It may intern terms in g.Terms.
func New(g *graph.Graph, c Config) *Engine {
	return newEngine(g, value.NewTable(g.Terms), c)
}

// OnAxioms returns a new engine without rules or equality. It holds those of e's input triples that have a
// standard property, or a standard or anonymous class.
func (e *Engine) OnAxioms() *Engine {
	axioms := &graph.Graph{Terms: e.Terms}
	for _, r := range e.graphRelations() {
		if name := e.predicateOf(r); e.Terms.Kind(r.selector) == graph.Blank || strings.HasPrefix(name, "http://www.w3.org/") && !isAboutData(name) {
			for row := range r.Rows(0, r.given) {
				axioms.Triples = append(axioms.Triples, e.triple(r, row))
			}
		}
	}
	return newEngine(axioms, e.Values, Config{Threads: e.Threads, MaxFacts: math.MaxInt32})
}

func isAboutData(name string) bool {
	return slices.Contains([]string{rdf.RDFS + "label", rdf.RDFS + "comment", rdf.OWL + "sameAs", rdf.OWL + "NamedIndividual", rdf.OWL + "Thing"}, name)
}

func newEngine(g *graph.Graph, values *value.Table, c Config) *Engine {
	e := &Engine{Config: c, Terms: g.Terms, Values: values, input: g.Triples, inputTerms: g.Terms.Len()}
	for range c.Threads {
		e.workers = append(e.workers, &worker{Engine: e})
	}
	e.shapes = map[shape]bool{}
	e.openCatalog()
	e.openLists()
	e.load(g.Triples)
	return e
}

// Source is a rule, and whether it belongs to a built-in rule set or stands for a goal.
type Source struct {
	*syntax.Rule
	BuiltIn, Goal bool
	// Restates says that the rule derives axioms from which nothing more follows about the data.
	Restates bool
}

// Errorf returns an error that names the rule and its line. Of a goal it names only the place.
func (s Source) Errorf(format string, args ...any) error {
	if s.Goal {
		return fmt.Errorf("%s: %w", s.Where(), fmt.Errorf(format, args...))
	}
	return s.Rule.Errorf(format, args...)
}

// Check reports the first unsafe rule, and any negation or aggregation through recursion.
func Check(sources []Source) error {
	e := New(graph.New(), Config{Threads: 1})
	var rules []*rule
	for _, s := range sources {
		if len(s.Body) == 0 && !s.Goal && s.Head.IsGround() {
			continue
		}
		compiled, err := e.compile(s)
		if err != nil {
			return err
		}
		rules = append(rules, compiled...)
	}
	return e.stratify(rules)
}

// Add compiles rules and facts. After a run, only rules for predicates that no earlier rule names may be added.
func (e *Engine) Add(sources []Source) error {
	first := len(e.rules)
	e.byHead = nil
	for _, s := range sources {
		if e.addIfFact(s) {
			continue
		}
		compiled, err := e.compile(s)
		if err != nil {
			return err
		}
		e.rules = append(e.rules, compiled...)
	}
	if added := e.rules[first:]; len(added) == 1 && added[0].source.Goal {
		added[0].renames = added[0].copiesAll()
	}
	e.unstarted = append(e.unstarted, e.rules[first:]...)
	return e.stratify(e.rules[first:])
}

// Run derives all that follows or, after [Engine.GoBackward], all that has been asked for.
func (e *Engine) Run(ctx context.Context) error {
	if err := e.settle(); err != nil { // equalities of the input come first, so that no rule sees a stale name
		return err
	}
	if !e.needs.EveryAxiom {
		e.followEdges(e.unstarted)
		e.unstarted = e.skipRestated(e.unstarted)
	}
	for _, r := range e.unstarted {
		e.specialise(r)
	}
	e.unstarted = nil
	defer e.dropScratch()
	for {
		if err := e.settle(); err != nil {
			return err
		}
		instances, err := e.nextRound()
		if err != nil || len(instances) == 0 {
			return err
		}
		if err := e.round(ctx, instances); err != nil {
			return err
		}
	}
}

// dropScratch frees what only a running engine needs. With a large schema, plans outweigh the facts.
func (e *Engine) dropScratch() {
	e.scratch = scratch{}
	for _, r := range e.relations {
		for _, in := range r.readers {
			clear(in.plans)
		}
	}
}

// Derived returns the number of facts that rules have added, helpers' included.
func (e *Engine) Derived() int { return e.derived }

// Stored returns the number of rows in all relations.
func (e *Engine) Stored() (rows int) {
	for _, r := range e.relations {
		rows += r.Len()
	}
	return rows
}

// HasConstraints reports whether any rule is a constraint.
func (e *Engine) HasConstraints() bool { return len(e.constraints) > 0 }
