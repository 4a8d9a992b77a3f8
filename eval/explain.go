package eval

import (
	"strings"

	"example.com/kge/graph"
)

// Explainer is a [Model] that can tell why it believes a triple.
type Explainer interface {
	Model
	// Explain returns up to most reasons for a query's answer, the weightiest first.
	// There are none if no rule predicts it. Any number of goroutines may call it.
	Explain(q Query, most int) []Reason
}

// Reason is a rule, with the facts that make it predict a triple.
type Reason struct {
	Rule Clause
	// Confidence is the share of the rule's predictions that the training facts hold.
	Confidence float64
	// Support counts those predictions.
	Support int
	// Path has one training fact for each atom of the rule's body.
	Path []graph.Triple
}

// Clause is a Horn rule over the entities and relations of a graph.
type Clause struct {
	Head Atom
	Body []Atom
}

// Atom is a triple whose ends may be variables.
type Atom struct {
	Head     Term
	Relation graph.ID
	Tail     Term
}

// Term is the variable of a name, or without a name the entity.
type Term struct {
	Variable string
	Entity   graph.ID
}

// Text writes the clause as r(X,Y) <= s(X,A), t(A,Y), with the names that the functions give.
func (c Clause) Text(entity, relation func(graph.ID) string) string {
	term := func(t Term) string {
		if t.Variable != "" {
			return t.Variable
		}
		return entity(t.Entity)
	}
	atom := func(a Atom) string { return relation(a.Relation) + "(" + term(a.Head) + "," + term(a.Tail) + ")" }
	body := make([]string, len(c.Body))
	for i, a := range c.Body {
		body[i] = atom(a)
	}
	return atom(c.Head) + " <= " + strings.Join(body, ", ")
}
