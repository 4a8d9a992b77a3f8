package hops

import (
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/syntax"
)

// Spelling writes goals and chains as Datalog.
type Spelling struct {
	Entity   func(graph.ID) syntax.Term
	Relation func(graph.ID) string
}

// Labels returns the spelling by a graph's labels.
func Labels(s *graph.Splits) Spelling {
	return Spelling{func(id graph.ID) syntax.Term { return syntax.Constant(s.Terms, s.Entities[id]) }, s.Relation}
}

// Goal returns the alternatives of a goal, which [Compile] reads back.
func (s Spelling) Goal(goal Goal) [][]syntax.Literal {
	bodies := make([][]syntax.Literal, len(goal))
	for i, node := range goal {
		bodies[i] = s.body(node)
	}
	return bodies
}

// Step returns a step of a chain.
func (s Spelling) Step(step Step) syntax.Literal {
	if step.Denied == nil {
		return syntax.Atom{Predicate: s.Relation(step.Relation), Args: []syntax.Term{s.Entity(step.Head), s.Entity(step.Tail)}}
	}
	variable := step.Denied.Variable
	return syntax.Substitute([]syntax.Literal{s.denial(variable, step.Denied)}, map[string]syntax.Term{variable: s.Entity(step.Head)})[0]
}

// Link returns the atom by which a link leads to a variable.
func (s Spelling) Link(link Link, to string) syntax.Atom {
	ends := []syntax.Term{syntax.Variable(link.From.Variable), syntax.Variable(to)}
	if link.From.Variable == "" {
		ends[0] = s.Entity(link.From.Constant)
	}
	if link.Side == graph.HeadSide {
		slices.Reverse(ends)
	}
	return syntax.Atom{Predicate: s.Relation(link.Relation), Args: ends}
}

func (s Spelling) body(node *Node) (body []syntax.Literal) {
	for _, link := range node.Links {
		body = append(append(body, s.body(link.From)...), s.Link(link, node.Variable))
	}
	for _, denied := range node.Not {
		body = append(body, s.denial(node.Variable, denied))
	}
	return body
}

// denial says that a node does not hold of a variable.
func (s Spelling) denial(variable string, denied *Node) syntax.Literal {
	if denied.Variable == "" {
		return syntax.Comparison{Op: "!=", Left: syntax.Variable(variable), Right: s.Entity(denied.Constant)}
	}
	body, counted := s.body(denied), variable
	for _, name := range syntax.Variables(body) {
		if name != variable {
			counted = name
		}
	}
	if atom, ok := body[0].(syntax.Atom); ok && len(body) == 1 && counted == variable {
		return syntax.Negation{Atom: atom}
	}
	zero, _ := syntax.Number("0")
	return syntax.Aggregate{Result: zero, Function: "count", Terms: []syntax.Term{syntax.Variable(counted)}, Body: body}
}
