package paths

import (
	"errors"
	"slices"
	"sort"
	"sync"

	"example.com/kge/eval"
)

// Model applies rules to facts. It is an [eval.Explainer]. A score lies between 0, where no rule
// predicts a candidate, and 1.
type Model struct {
	Rules *Set
	*Network
	questions []preparedQuestion // by step
	idle      sync.Pool          // of *explainer
}

// preparedQuestion indexes the rules of one question, when it is first asked.
type preparedQuestion struct {
	once      sync.Once
	paths     *tree
	constants []ConstantRule // that answer it
	// byAnswer lists the rules of the reverse question by their constant, which is this one's anchor.
	byAnswer []*ConstantRule
}

// NewModel returns an error if the rules are not those of such a graph.
func NewModel(rules *Set, n *Network) (*Model, error) {
	if !rules.fits(n) {
		return nil, errors.New("the rules name entities or relations that the graph lacks, or are out of order")
	}
	return &Model{Rules: rules, Network: n, questions: make([]preparedQuestion, n.steps)}, nil
}

func (m *Model) constantsOf(question Step) []ConstantRule {
	all := m.Rules.Constants
	from := sort.Search(len(all), func(i int) bool { return all[i].Question >= question })
	return all[from:sort.Search(len(all), func(i int) bool { return all[i].Question > question })]
}

func (m *Model) prepared(question Step) *preparedQuestion {
	p := &m.questions[question]
	p.once.Do(func() {
		var bodies []numberedBody
		rules := m.Rules.Paths
		for i, to := pathsOf(rules, question.Relation()); i < to; i++ {
			if rules[i].Weights[question.Side()] >= leastWeight {
				bodies = append(bodies, numberedBody{rules[i].towards(question.Side()), int32(i)})
			}
		}
		p.paths, p.constants = newTree(bodies), m.constantsOf(question)

		reverse := m.constantsOf(question.Reverse())
		keys := make([]uint64, len(reverse))
		for i := range reverse {
			keys[i] = uint64(reverse[i].Answer)<<32 | uint64(i)
		}
		slices.Sort(keys)
		p.byAnswer = make([]*ConstantRule, len(keys))
		for i, key := range keys {
			p.byAnswer[i] = &reverse[uint32(key)]
		}
	})
	return p
}

// Batching implements [eval.Model].
func (m *Model) Batching() eval.Batching { return eval.Batching{WholeRows: true} }

// NewScorer implements [eval.Model].
func (m *Model) NewScorer() eval.Scorer {
	a, row := m.NewApplier(), make([]float32, m.entities)
	return eval.RowScorer(func(questions []eval.Query, visit func(int, []float32)) error {
		for i, q := range questions {
			if err := a.Apply(q); err != nil {
				return err
			}
			clear(row)
			for _, entity := range a.predicted {
				row[entity] = a.evidence[entity].Score()
			}
			m.ShareScores(row)
			visit(i, row)
		}
		return nil
	})
}
