package paths

import (
	"cmp"
	"slices"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Explain implements [eval.Explainer]. Rules are ordered by what they add to the answer's score.
func (m *Model) Explain(q eval.Query, most int) []eval.Reason {
	if int64(q.Answer) >= int64(m.entities) {
		return nil
	}
	e, ok := m.idle.Get().(*explainer)
	if !ok {
		e = &explainer{applier: m.NewApplier()}
	}
	defer m.idle.Put(e)
	answer := m.same.Entity(q.Answer)
	fired := e.firedFor(q, answer)
	slices.SortStableFunc(fired, func(a, b firing) int { return cmp.Compare(b.share(), a.share()) })
	var reasons []eval.Reason
	triple := q.Side.Triple(m.same.Entity(q.Anchor), q.Relation, answer)
	for _, f := range fired[:min(len(fired), max(most, 0))] {
		if r := f.path; r != nil {
			reasons = append(reasons, r.reason(r.Clause(), m.pathFor(r, q.Side, triple)))
		} else {
			reasons = append(reasons, f.constant.reason(f.constant.Clause(), m.factFor(f.constant, triple)))
		}
	}
	return reasons
}

// explainer remembers the predictions for one question, whose best answers are often all explained.
type explainer struct {
	applier    *Applier
	question   eval.Query
	fired      []firing
	candidates [][]graph.ID // by firing
}

// firedFor returns the rules that predict a representative.
func (e *explainer) firedFor(q eval.Query, answer graph.ID) (found []firing) {
	if len(e.fired) == 0 || !q.SameQuestion(e.question) {
		e.question, e.fired, e.candidates = q, e.fired[:0], e.candidates[:0]
		if e.applier.fire(q, func(f firing, candidates []graph.ID) {
			e.fired, e.candidates = append(e.fired, f), append(e.candidates, slices.Clone(candidates))
		}) != nil {
			return nil
		}
	}
	for i, candidates := range e.candidates {
		if slices.Contains(candidates, answer) {
			found = append(found, e.fired[i])
		}
	}
	return found
}

func (c Counts) reason(rule eval.Clause, path []graph.Triple) eval.Reason {
	return eval.Reason{Rule: rule, Confidence: c.Confidence(), Support: int(c.Support), Path: path}
}

func (s Step) fact(from, to graph.ID) graph.Triple { return s.Side().Triple(from, s.Relation(), to) }

// pathFor returns facts by which a rule predicts a triple. It searches from the end that the walk
// started at, in the same order, and so finds a path at no greater cost.
func (n *Network) pathFor(r *PathRule, side graph.Side, t graph.Triple) (facts []graph.Triple) {
	if r.Length == 0 {
		return nil
	}
	body := r.towards(side)
	anchor, answer := side.Ends(t)
	path := n.search(append(make([]graph.ID, 0, MaxLength+1), anchor), body.steps(), answer)
	for i := 1; i < len(path); i++ {
		facts = append(facts, body.Steps[i-1].fact(path[i-1], path[i]))
	}
	if side == graph.HeadSide {
		slices.Reverse(facts)
	}
	return facts
}

// search continues a path along some steps to a goal, or returns nil.
func (n *Network) search(path []graph.ID, steps []Step, goal graph.ID) []graph.ID {
	at := path[len(path)-1]
	if len(steps) == 1 {
		if n.has(at, steps[0], goal) {
			return append(path, goal)
		}
		return nil
	}
	for _, next := range n.Follow(at, steps[0]) {
		if next != goal && !slices.Contains(path, next) {
			if found := n.search(append(path, next), steps[1:], goal); found != nil {
				return found
			}
		}
	}
	return nil
}

// factFor returns the fact by which a rule predicts a triple, or none for a rule without a body.
func (n *Network) factFor(r *ConstantRule, t graph.Triple) []graph.Triple {
	if r.Step == NoStep {
		return nil
	}
	subject, _ := r.Question.Side().Ends(t)
	end := r.End
	if end == AnyEntity {
		ends := n.Follow(subject, r.Step)
		end = ends[oneIf(ends[0] == r.Answer)]
	}
	return []graph.Triple{r.Step.fact(subject, end)}
}
