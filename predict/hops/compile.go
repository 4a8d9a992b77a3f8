package hops

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// ErrShape is wrapped by the error for a goal of a shape that cannot be answered.
var ErrShape = errors.New("this goal cannot be answered with a model")

// maxConditions bounds the memory and time of one goal, which grow with its conditions times the entities.
const maxConditions = 100

// Vocabulary numbers the names in a goal. Its errors go to the user as they are.
type Vocabulary interface {
	Entity(constant syntax.Term) (graph.ID, error)
	Relation(predicate string) (graph.ID, error)
}

// AnswerVariable guesses which variable a goal asks for. Of those that all alternatives have, it takes
// the last to appear, but prefers one that ends a chain, and any other to one that starts with _.
// It returns "" if there is none.
func AnswerVariable(bodies [][]syntax.Literal) string {
	if len(bodies) == 0 {
		return ""
	}
	best, bestMerit := "", 0
	for _, name := range syntax.Variables(bodies[0]) {
		merit := 1
		if !strings.HasPrefix(name, "_") {
			merit += 2
		}
		uses := 0
		for atom, positive := range syntax.Atoms(bodies[0]) {
			if positive && slices.ContainsFunc(atom.Args, isVariable(name)) {
				uses++
			}
		}
		if uses == 1 {
			merit++
		}
		inAll := !slices.ContainsFunc(bodies, func(body []syntax.Literal) bool { return !slices.Contains(syntax.Variables(body), name) })
		if inAll && merit >= bestMerit {
			best, bestMerit = name, merit
		}
	}
	return best
}

func isVariable(name string) func(syntax.Term) bool {
	return func(t syntax.Term) bool { return t.Kind == syntax.VariableTerm && t.Text == name }
}

func isOperation(t syntax.Term) bool { return t.Kind == syntax.OperationTerm }

// Compile turns the alternatives that [syntax.ParseGoal] gives into a goal for the values of one variable.
// The prefixes shorten IRIs in errors.
func Compile(bodies [][]syntax.Literal, answer string, names Vocabulary, prefixes syntax.Prefixes) (Goal, error) {
	if answer == "" {
		return nil, refuse("there is no variable to rank, which must be in every alternative")
	}
	var goal Goal
	conditions := 0
	for _, body := range bodies {
		c := &compiler{names, prefixes, map[string]bool{}, &conditions}
		if variables := syntax.Variables(body); !slices.Contains(variables, answer) {
			return nil, refuse("the variable to rank, %s, is not in the part that starts with %s", answer, prefixes.Format(body[0]))
		}
		node, err := c.scope(answer, body)
		if err != nil {
			return nil, err
		}
		if !node.anchored() {
			return nil, refuse("no chain of links leads to %s from a constant; name an entity to start from, outside any negation, and in quotes if it starts with a capital", answer)
		}
		goal = append(goal, node)
	}
	return goal, nil
}

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrShape, fmt.Sprintf(format, args...))
}

// compiler builds the tree of one alternative, from the answer outward.
type compiler struct {
	names      Vocabulary
	prefixes   syntax.Prefixes
	reached    map[string]bool // the variables that have a node
	conditions *int
}

// scope returns the node of a variable, which must use up a body.
func (c *compiler) scope(variable string, body []syntax.Literal) (*Node, error) {
	if *c.conditions += len(body); *c.conditions > maxConditions {
		return nil, refuse("it has more than %d conditions", maxConditions)
	}
	left := slices.DeleteFunc(slices.Clone(body), func(l syntax.Literal) bool {
		atom, ok := l.(syntax.Atom)
		return ok && atom.Predicate == syntax.KGE+"resource" // SPARQL's guard on subjects, which every link passes
	})
	node, err := c.node(variable, &left, syntax.Variables(body))
	if err == nil && len(left) > 0 {
		return nil, refuse("no chain of links joins %s to %s; ask it on its own", c.prefixes.Format(left[0]), variable)
	}
	return node, err
}

// node takes the conditions on a variable out of left, and those on all that it is linked to.
// Outer lists the variables of the scope.
func (c *compiler) node(variable string, left *[]syntax.Literal, outer []string) (*Node, error) {
	node := &Node{Variable: variable}
	if variable == "_" {
		return node, nil
	}
	c.reached[variable] = true
	for {
		at := slices.IndexFunc(*left, func(l syntax.Literal) bool {
			return slices.ContainsFunc(slices.Collect(syntax.Leaves(l)), isVariable(variable))
		})
		if at < 0 {
			return node, nil
		}
		literal := (*left)[at]
		*left = slices.Delete(*left, at, at+1)
		if atom, positive := literal.(syntax.Atom); positive {
			link, err := c.link(variable, atom, left, outer)
			if err != nil {
				return nil, err
			}
			node.Links = append(node.Links, link)
			continue
		}
		denied, err := c.denial(variable, literal, outer)
		if err != nil {
			return nil, err
		}
		node.Not = append(node.Not, denied)
	}
}

// link returns the link by which an atom leads to a variable.
func (c *compiler) link(variable string, atom syntax.Atom, left *[]syntax.Literal, outer []string) (link Link, err error) {
	text := c.prefixes.Format(atom)
	head, predicate, tail, ok := asTriple(atom)
	if !ok {
		return link, refuse("%s is no link between two entities along a named relation", text)
	}
	other := head
	if isVariable(variable)(head) {
		other, link.Side = tail, graph.HeadSide
	}
	if other.Kind == syntax.VariableTerm && c.reached[other.Text] {
		return link, refuse("%s closes a cycle, and the variables must form a tree", text)
	}
	if link.Relation, err = c.names.Relation(predicate); err != nil {
		return link, err
	}
	if other.Kind == syntax.VariableTerm {
		link.From, err = c.node(other.Text, left, outer)
	} else {
		link.From, err = c.constant(other)
	}
	return link, err
}

// asTriple reads an atom as the rule engine does.
func asTriple(atom syntax.Atom) (head syntax.Term, predicate string, tail syntax.Term, ok bool) {
	switch args := atom.Args; {
	case slices.ContainsFunc(args, isOperation) || strings.HasPrefix(atom.Predicate, syntax.KGE):
	case len(args) == 1 && rdf.IsIRI(atom.Predicate):
		return args[0], rdf.RDF + "type", syntax.Name(atom.Predicate), true
	case len(args) == 2:
		return args[0], atom.Predicate, args[1], true
	case len(args) == 3 && atom.Predicate == "triple" && args[1].Kind == syntax.NameTerm:
		return args[0], args[1].Text, args[2], true
	}
	return head, "", tail, false
}

func (c *compiler) constant(t syntax.Term) (*Node, error) {
	id, err := c.names.Entity(t)
	return &Node{Constant: id}, err
}

// denial returns what a condition other than an atom denies of a variable.
func (c *compiler) denial(variable string, literal syntax.Literal, outer []string) (*Node, error) {
	text := c.prefixes.Format(literal)
	for t := range syntax.Leaves(literal) {
		if t.Kind == syntax.VariableTerm && t.Text != variable && slices.Contains(outer, t.Text) {
			return nil, refuse("%s is about both %s and %s, and only a positive link can join two variables", text, variable, t.Text)
		}
	}
	inner := &compiler{c.names, c.prefixes, map[string]bool{}, c.conditions}
	switch l := literal.(type) {
	case syntax.Negation:
		return inner.scope(variable, []syntax.Literal{l.Atom})
	case syntax.Comparison:
		others := slices.DeleteFunc([]syntax.Term{l.Left, l.Right}, isVariable(variable))
		if l.Op == "!=" && len(others) == 1 && !isOperation(others[0]) && !others[0].IsWildcard() {
			return c.constant(others[0])
		}
		return nil, refuse("%s is a comparison, and only one of the form %s != constant is possible", text, variable)
	case syntax.Aggregate:
		if number, _ := syntax.Numeral(l.Result.Text); l.Function == "count" && l.Result.Kind == syntax.LiteralTerm && number == "0" {
			return inner.scope(variable, l.Body)
		}
	}
	return nil, refuse("%s needs all the facts, and the only aggregate that is possible is 0 = count{…}, which denies a chain", text)
}
