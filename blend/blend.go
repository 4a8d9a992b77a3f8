// Package blend combines mined rules and an embedding into one model.
//
// A candidate's score is a weighted sum of its features: what the embedding and the rules say of
// it, and what facts it has. [Fit] chooses weights for each relation and side on validation
// triples. docs/blending.md describes the method.
package blend

import (
	"errors"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/softmax"
	"example.com/kge/learn/paths"
)

// Parts are two models of one graph, in one numbering.
type Parts struct {
	Embedding eval.Model
	Rules     *paths.Model
	// Entities and Relations count the graph's. Only the entities below Candidates are ranked.
	Entities, Relations, Candidates int
}

// Model is a blend, and an [eval.Explainer]. A score is the logarithm of a candidate's share among
// those that the facts do not give as answers. An answer that they give may score above 0.
type Model struct {
	Parts
	// Weights is indexed by the [paths.Step] of a question.
	Weights []Vector
}

// New returns an error if the weights are not those of such parts.
func New(parts Parts, weights []Vector) (*Model, error) {
	if len(weights) != 2*parts.Relations {
		return nil, errors.New("the weights are not those of the graph's relations")
	}
	return &Model{parts, weights}, nil
}

// Explain gives the reasons of the rules.
func (m *Model) Explain(q eval.Query, most int) []eval.Reason { return m.Rules.Explain(q, most) }

// Batching implements [eval.Model].
func (m *Model) Batching() eval.Batching { return eval.Batching{WholeRows: true} }

// NewScorer implements [eval.Model].
func (m *Model) NewScorer() eval.Scorer {
	s := newScorer(m.Parts, m.Weights)
	return eval.RowScorer(func(questions []eval.Query, visit func(int, []float32)) error {
		return s.each(questions, func(i int) { visit(i, s.score()) })
	})
}

type scorer struct {
	*inquiry
	weights []Vector
	// profiles holds the candidates' sums over the role and degree parts, which depend on the profiled step alone.
	profiled      paths.Step
	profiles, row []float32
	shares        kernel.Buffer
}

func newScorer(p Parts, weights []Vector) *scorer {
	return &scorer{inquiry: newInquiry(p), weights: weights, profiled: paths.NoStep, profiles: make([]float32, p.Entities), row: make([]float32, p.Entities)}
}

// score returns the scores of all entities for the query at hand.
func (s *scorer) score() []float32 {
	s.sum()
	if _, highest, total := s.exponentials(1, s.Rules.Follow(s.query.Anchor, s.question())); total > 0 {
		logTotal := highest + float32(math.Log(float64(total)))
		for candidate := range s.row {
			s.row[candidate] -= logTotal
		}
	}
	return s.row
}

// sum fills the row with the dot products of the weights and each entity's [inquiry.features].
func (s *scorer) sum() {
	w := &s.weights[s.question()]
	if s.profiled != s.question() {
		s.profiled = s.question()
		for candidate := range s.profiles {
			unseen, logDegree := s.degreeFeatures(graph.ID(candidate))
			s.profiles[candidate] = w[degreePart]*unseen + w[degreePart+1]*logDegree
		}
		for _, candidate := range s.Rules.Holders(s.question().Reverse()) {
			inRole, logInRole := s.roleFeatures(candidate)
			s.profiles[candidate] += w[rolePart]*inRole + w[rolePart+1]*logInRole
		}
	}
	for candidate, score := range s.embedding {
		a, b, c, d := s.embeddingFeatures(score)
		s.row[candidate] = s.profiles[candidate] + w[0]*a + w[1]*b + w[2]*c + w[3]*d + w[isLinked]*indicator(s.linked[candidate])
	}
	var x [rolePart - rulePart]float32
	for _, candidate := range s.applier.Predicted() {
		s.ruleFeatures(candidate, &x)
		s.row[candidate] += dot(x[:], w[rulePart:])
	}
	s.row[s.query.Anchor] += w[isAnchor]
	s.Rules.ShareScores(s.row)
}

// exponentials returns exp(sharpness × (sum - highest)) for each candidate, and 0 for those left out.
func (s *scorer) exponentials(sharpness float32, leftOut ...[]graph.ID) (shares []float32, highest, total float32) {
	row := softmax.Row(&s.shares, s.row[:s.Candidates])
	for _, entities := range leftOut {
		softmax.LeaveOut(row, entities...)
	}
	total, highest = softmax.Exponentiate(row, row, sharpness)
	return row.Data[:s.Candidates], highest, total
}
