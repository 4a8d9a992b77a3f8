package hops

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"example.com/kge/graph"
)

// Shape names a kind of goal, as Ren and Leskovec (2020) do: p is a link, i an intersection, u a
// union and n a negation.
type Shape string

// PositiveShapes returns the nine standard shapes without negation.
func PositiveShapes() []Shape { return []Shape{"1p", "2p", "3p", "2i", "3i", "pi", "ip", "2u", "up"} }

// NegativeShapes returns the five standard shapes with negation.
func NegativeShapes() []Shape { return []Shape{"2in", "3in", "inp", "pin", "pni"} }

// layout is a shape as chains that meet in one variable.
type layout struct {
	chains []int // their lengths
	denied int   // the length of one more that is negated, or 0
	union  bool  // the chains are alternatives
	onward bool  // one more link leads from where they meet to the answer
}

func (s Shape) layout() (layout, error) {
	l, ok := map[Shape]layout{
		"1p": {chains: []int{1}}, "2p": {chains: []int{2}}, "3p": {chains: []int{3}},
		"2i": {chains: []int{1, 1}}, "3i": {chains: []int{1, 1, 1}},
		"pi": {chains: []int{2, 1}}, "ip": {chains: []int{1, 1}, onward: true},
		"2u": {chains: []int{1, 1}, union: true}, "up": {chains: []int{1, 1}, union: true, onward: true},
		"2in": {chains: []int{1}, denied: 1}, "3in": {chains: []int{1, 1}, denied: 1},
		"inp": {chains: []int{1}, denied: 1, onward: true},
		"pin": {chains: []int{2}, denied: 1}, "pni": {chains: []int{1}, denied: 2},
	}[s]
	if !ok {
		return l, fmt.Errorf("there is no shape %q; choose among %s", s, slices.Concat(PositiveShapes(), NegativeShapes()))
	}
	return l, nil
}

// Check reports a shape that does not exist.
func (s Shape) Check() error {
	_, err := s.layout()
	return err
}

// walker draws goals by walking backward from an answer.
type walker struct {
	*Answerer
	random *rand.Rand
}

// goal returns nil if the walk gets stuck, or takes one chain twice.
func (w walker) goal(l layout) Goal {
	variables, meeting := []string{"X", "Y", "Z"}, graph.ID(w.random.IntN(w.entities))
	var last Link
	if l.onward {
		var ok bool
		if last, meeting, ok = w.step(meeting, nil); !ok {
			return nil
		}
		variables = variables[1:]
	}
	lengths := l.chains
	if l.denied > 0 {
		lengths = append(slices.Clip(lengths), l.denied)
	}
	var links []Link
	for _, length := range lengths {
		link, ok := w.chain(meeting, variables[1:length], nil)
		if !ok || slices.ContainsFunc(links, func(other Link) bool { return reflect.DeepEqual(link, other) }) {
			return nil
		}
		links = append(links, link)
	}
	meet := func(links []Link) *Node { return &Node{Variable: variables[0], Links: links} }
	goal := Goal{meet(links[:len(l.chains)])}
	if l.union {
		goal = Goal{meet(links[:1]), meet(links[1:])}
	} else if l.denied > 0 {
		goal[0].Not = []*Node{meet(links[len(l.chains):])}
	}
	for i := 0; l.onward && i < len(goal); i++ {
		last.From = goal[i]
		goal[i] = &Node{Variable: "X", Links: []Link{last}}
	}
	return goal
}

// chain returns the last link of a chain that leads from a constant through some variables to an entity.
func (w walker) chain(end graph.ID, variables []string, next *Link) (Link, bool) {
	link, source, ok := w.step(end, next)
	if link.From = (&Node{Constant: source}); ok && len(variables) > 0 {
		var before Link
		before, ok = w.chain(source, variables[1:], &link)
		link.From = &Node{Variable: variables[0], Links: []Link{before}}
	}
	return link, ok
}

// step draws one of the relations and directions that lead to an entity, other than the inverse of
// the next link, and then a source.
func (w walker) step(end graph.ID, next *Link) (link Link, source graph.ID, ok bool) {
	var choices []Link
	for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
		relations, _ := w.known[opposite(side)].Edges(end)
		for i, relation := range relations {
			if (i == 0 || relation != relations[i-1]) && (next == nil || relation != next.Relation || side == next.Side) {
				choices = append(choices, Link{Relation: relation, Side: side})
			}
		}
	}
	if len(choices) == 0 {
		return link, 0, false
	}
	link = choices[w.random.IntN(len(choices))]
	sources := w.known[opposite(link.Side)].Answers(end, link.Relation)
	return link, sources[w.random.IntN(len(sources))], true
}
