package hops

import (
	"cmp"
	"context"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/top"
)

// search scores a tree from its leaves to its root. Without a guesser it follows known links only,
// and every score is 0 or 1.
type search struct {
	*Answerer
	guesser *guesser
	// free holds vectors for reuse, and lent those that the results since the last reset refer to.
	free, lent [][]float32
}

// scored is a node with the score of its best chain for each entity.
type scored struct {
	*Node
	scores []float32
	links  []followed
	not    []*scored
}

// followed is a link with the score of the best chain that it ends, for each entity.
type followed struct {
	Link
	from   *scored
	scores []float32
	via    []graph.ID // the entity before it, or nil if the link was not predicted
}

// reset ends the life of all earlier results.
func (s *search) reset() { s.free, s.lent = append(s.free, s.lent...), s.lent[:0] }

func (s *search) zeros() []float32 {
	var vector []float32
	if last := len(s.free) - 1; last >= 0 {
		vector, s.free = s.free[last], s.free[:last]
		clear(vector)
	} else {
		vector = make([]float32, s.entities)
	}
	s.lent = append(s.lent, vector)
	return vector
}

// goal returns the alternatives, and the best score that any gives each entity.
func (s *search) goal(ctx context.Context, goal Goal) (alternatives []*scored, best []float32, err error) {
	best = s.zeros()
	for _, node := range goal {
		alternative, err := s.node(ctx, node)
		if err != nil {
			return nil, nil, err
		}
		for entity, score := range alternative.scores {
			if score > best[entity] {
				best[entity] = score
			}
		}
		alternatives = append(alternatives, alternative)
	}
	return alternatives, best, nil
}

func (s *search) node(ctx context.Context, node *Node) (*scored, error) {
	result := &scored{Node: node, scores: s.zeros()}
	if node.Variable == "" {
		result.scores[s.same.Entity(node.Constant)] = 1
		return result, nil
	}
	scores := result.scores
	for entity := range scores {
		scores[entity] = 1
	}
	for _, link := range node.Links {
		f, err := s.follow(ctx, link)
		if err != nil {
			return nil, err
		}
		for entity, score := range f.scores[:len(scores)] {
			scores[entity] *= score
		}
		result.links = append(result.links, f)
	}
	for _, node := range node.Not {
		denied, err := s.node(ctx, node)
		if err != nil {
			return nil, err
		}
		for entity, score := range denied.scores[:len(scores)] {
			scores[entity] *= 1 - score
		}
		result.not = append(result.not, denied)
	}
	return result, nil
}

// follow takes the known links of every source, and the predicted ones of the best few.
func (s *search) follow(ctx context.Context, link Link) (f followed, err error) {
	f.Link = link
	if f.from, err = s.node(ctx, link.From); err != nil {
		return f, err
	}
	f.scores = s.zeros()
	promise := s.zeros() // the beam prefers sources with many links, which lack more
	for source, score := range f.from.scores {
		if score > 0 {
			known := s.known[link.Side].Answers(graph.ID(source), link.Relation)
			promise[source] = score * float32(math.Sqrt(float64(len(known))+0.5))
			for _, entity := range known {
				f.scores[entity] = max(f.scores[entity], score)
			}
		}
	}
	if s.guesser == nil || !s.Predicts(link) {
		return f, nil
	}
	var questions []eval.Query
	for _, source := range top.Places(promise[:s.Predictor.Entities], 0, cmp.Or(s.Beam, DefaultBeam), nil) {
		questions = append(questions, eval.Query{Anchor: source, Relation: link.Relation, Side: link.Side})
	}
	f.via = make([]graph.ID, s.Predictor.Candidates)
	return f, s.guesser.eachRow(ctx, questions, func(i int, row kernel.Rows) {
		source := questions[i].Anchor
		score, factor, best := f.from.scores[source], s.guesser.toOdds(questions[i], row), f.scores[:len(f.via)]
		bound := score * factor // odds exceed their probability, so most links need no division
		for entity, odds := range row.Data[:len(best)] {
			if odds*bound > best[entity] {
				if chain := score * probability(odds*factor); chain > best[entity] {
					best[entity], f.via[entity] = chain, source
				}
			}
		}
	})
}
