package rules

import (
	"context"
	"iter"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
)

// Closure is the input of a program with all that follows from it. Its methods are not safe for
// concurrent use, apart from Representative, Holds and Contains.
//
// Facts come in an order that depends on the input and the rules alone. Under owl-rl, each group of terms
// that are owl:sameAs each other has one representative, and facts are about representatives unless a
// [View] expands them.
type Closure struct {
	// Notes are sentences for the user, such as which axioms lie outside OWL 2 RL.
	Notes []string
	run   *run
}

// View chooses among the facts of a closure.
type View struct {
	// Expand repeats a fact for all terms that are the same as its own.
	Expand bool
	// Links, without Expand, adds an owl:sameAs triple from each term to its representative, so that nothing is lost.
	Links bool
	// OnlyNew leaves out the input.
	OnlyNew bool
}

func (v View) internal() engine.View { return engine.View{Expand: v.Expand, OnlyNew: v.OnlyNew} }

// Materialize derives all that follows from a program and a graph, which may be empty.
// It may intern terms in g.Terms. It never changes g.Triples, which must stay as they are while the closure is in use.
// An inconsistency is no error: see [Closure.Inconsistencies].
func Materialize(ctx context.Context, p *Program, g *graph.Graph, o Options) (*Closure, error) {
	r, err := newRun(p, g, o, goalSpec{})
	if err != nil {
		return nil, err
	}
	if err := r.Run(ctx); err != nil {
		return nil, err
	}
	if err := r.noteFindings(ctx); err != nil {
		return nil, err
	}
	return &Closure{Notes: r.notes, run: r}, nil
}

// Triples yields each input and derived triple once, over representatives. Of the derived triples it leaves
// out those that are no legal RDF, reflexive owl:sameAs, and axioms about the standard vocabulary alone.
func (c *Closure) Triples() iter.Seq[graph.Triple] { return c.TriplesIn(View{}) }

// TriplesIn is [Closure.Triples] for another view.
func (c *Closure) TriplesIn(v View) iter.Seq[graph.Triple] {
	return c.run.Triples(v.internal(), v.Links && !v.Expand, c.hasAxioms())
}

// CountTriples returns the number of triples in a view, without expanding them one by one.
func (c *Closure) CountTriples(v View) int {
	return c.run.CountTriples(v.internal(), v.Links && !v.Expand, c.hasAxioms())
}

func (c *Closure) hasAxioms() bool { return c.run.program.has("datatypes.dl") }

// Holds reports whether a triple is input or follows, under any of its terms' names.
func (c *Closure) Holds(t graph.Triple) bool { return c.run.Holds(t) }

// Representative returns the term that stands for all that are owl:sameAs id. That is id itself if there are no others.
func (c *Closure) Representative(id graph.ID) graph.ID { return c.run.Representative(id) }

// Predicates yields the plain predicates and their arities: those that are not part of the graph.
func (c *Closure) Predicates() iter.Seq2[string, int] { return c.run.Predicates() }

// Tuples yields the facts of a predicate: a plain one, a relation's label, or the IRI of a property or else a class.
// A tuple is valid until the next, and must not be changed. Of the terms with one value, such as 2 and 2.0,
// all tuples have the same one; [syntax.Constant] turns it into text.
func (c *Closure) Tuples(predicate string) iter.Seq[[]graph.ID] { return c.TuplesIn(predicate, View{}) }

// TuplesIn is [Closure.Tuples] for another view.
func (c *Closure) TuplesIn(predicate string, v View) iter.Seq[[]graph.ID] {
	return c.run.Tuples(predicate, v.internal())
}

// CountTuples returns the number of a predicate's facts in a view.
func (c *Closure) CountTuples(predicate string, v View) int {
	return c.run.Count(predicate, v.internal())
}

// Contains reports whether a predicate holds of a tuple, whichever terms spell its values.
func (c *Closure) Contains(predicate string, tuple ...graph.ID) bool {
	return c.run.Contains(predicate, tuple)
}
