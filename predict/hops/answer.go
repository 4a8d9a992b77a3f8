package hops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/kge/graph"
	"example.com/kge/internal/top"
)

// DefaultBeam is the beam unless [Answerer.Beam] sets another.
const DefaultBeam = 16

// Answerer answers goals from known facts and a model. Once its fields are set and it is calibrated,
// any number of goroutines may use it.
type Answerer struct {
	// Predictor may be left without a model, for known answers alone.
	Predictor Predictor
	// Beam is how many values of a variable the model is asked about, the best first.
	// Known links are followed from all of them.
	Beam int

	entities int
	known    [2]*graph.Index // by side
	same     graph.Aliases
	aliases  []graph.ID // the entities that are not their own representative
	usages   sync.Map   // from a relation to its *usage
}

// NewAnswerer indexes known facts, whose entities are all below entities. Of entities that are the
// same, only the representative is an answer.
func NewAnswerer(entities int, same graph.Aliases, known ...[]graph.Triple) *Answerer {
	a := &Answerer{entities: entities, same: same}
	if same != nil {
		all := slices.Concat(known...)
		for i, t := range all {
			all[i] = same.Triple(t)
		}
		known = [][]graph.Triple{all}
	}
	for entity, representative := range same {
		if graph.ID(entity) != representative {
			a.aliases = append(a.aliases, graph.ID(entity))
		}
	}
	a.known = graph.NewIndexes(entities, known...)
	return a
}

// Answer is a value of a goal's variable, with the best chain that leads to it.
type Answer struct {
	Entity graph.ID
	// Known says that the answer follows from known facts. Its score is then 1.
	Known bool
	// Score is the product of the scores of the chain's steps.
	Score float32
	// Values holds those of the variables in the chain, by name.
	Values map[string]graph.ID
	// Chain leads from the goal's constants to the answer.
	Chain []Step
}

// Step is a link of a chain, or a negation.
type Step struct {
	// Triple is the link, unless Denied is set.
	graph.Triple
	// Denied is a node of the goal, which does not hold of the entity in Head.
	Denied *Node
	// Score is 1 for a known link, and otherwise the probability that the step holds.
	Score float32
}

// Answers returns every answer that follows from known facts, by id, and then the best of the others, up to most.
func (a *Answerer) Answers(ctx context.Context, goal Goal, most int) ([]Answer, error) {
	if err := a.check(goal); err != nil {
		return nil, err
	}
	alternatives, known, err := (&search{Answerer: a}).goal(ctx, goal)
	if err != nil {
		return nil, err
	}
	var answers []Answer
	knownIDs := top.Places(known, 0, len(known), nil)
	for _, entity := range knownIDs {
		answers = append(answers, a.explain(alternatives, entity, 1, true))
	}
	if a.Predictor.Model == nil || most <= 0 {
		return answers, nil
	}
	alternatives, scores, err := (&search{Answerer: a, guesser: a.newGuesser()}).goal(ctx, goal)
	if err != nil {
		return nil, err
	}
	for _, entity := range knownIDs {
		scores[entity] = 0
	}
	for _, entity := range top.Places(scores, 0, most, nil) {
		answers = append(answers, a.explain(alternatives, entity, scores[entity], false))
	}
	return answers, nil
}

// Predicts reports whether the model is asked about a link. It is not if it lacks the link's relation or
// constant, or if no chain leads to the link from a constant.
func (a *Answerer) Predicts(link Link) bool {
	p, from := a.Predictor, link.From
	return p.Model != nil && int(link.Relation) < p.Relations && from.anchored() &&
		(from.Variable != "" || int(a.same.Entity(from.Constant)) < p.Entities)
}

// check refuses settings and constants that do not fit the graph.
func (a *Answerer) check(goal Goal) error {
	switch p := a.Predictor; {
	case a.Beam < 0:
		return errors.New("the beam cannot be negative")
	case p.Model == nil:
	case !(p.Sharpness > 0):
		return errors.New("the predictor has no sharpness; calibrate it first")
	case p.Candidates < 1 || p.Candidates > p.Entities || p.Entities > a.entities:
		return fmt.Errorf("a predictor with %d candidates among %d entities does not fit a graph of %d", p.Candidates, p.Entities, a.entities)
	}
	for node := range goal.Nodes() {
		if node.Variable == "" && int(node.Constant) >= a.entities {
			return fmt.Errorf("the goal names entity %d, but the graph has %d", node.Constant, a.entities)
		}
	}
	return nil
}

func (a *Answerer) explain(alternatives []*scored, entity graph.ID, score float32, known bool) Answer {
	answer := Answer{Entity: entity, Known: known, Score: score, Values: map[string]graph.ID{}}
	best := slices.IndexFunc(alternatives, func(s *scored) bool { return s.scores[entity] == score })
	a.trace(&answer, alternatives[best], entity)
	return answer
}

// trace adds the best chain by which a node has a value.
func (a *Answerer) trace(answer *Answer, node *scored, entity graph.ID) {
	if node.Variable != "" && node.Variable != "_" {
		answer.Values[node.Variable] = entity
	}
	for _, link := range node.links {
		source, score := a.sourceOf(link, entity)
		a.trace(answer, link.from, source)
		answer.Chain = append(answer.Chain, Step{Triple: link.Side.Triple(source, link.Relation, entity), Score: score})
	}
	for _, denied := range node.not {
		if denied.Variable != "" { // that two names differ needs no showing
			answer.Chain = append(answer.Chain, Step{Triple: graph.Triple{Head: entity}, Denied: denied.Node, Score: 1 - denied.scores[entity]})
		}
	}
}

// sourceOf returns the entity from which a link best leads to another, and that step's score.
func (a *Answerer) sourceOf(link followed, entity graph.ID) (graph.ID, float32) {
	for _, source := range a.known[opposite(link.Side)].Answers(entity, link.Relation) {
		if link.from.scores[source] == link.scores[entity] {
			return source, 1
		}
	}
	source := link.via[entity]
	return source, min(link.scores[entity]/link.from.scores[source], mostLikely)
}

func opposite(side graph.Side) graph.Side { return graph.HeadSide - side }
