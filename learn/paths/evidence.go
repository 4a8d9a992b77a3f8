package paths

import "example.com/kge/graph"

// These were chosen on validation splits.
const (
	// trust is how many predictions for one anchor weigh as much as a rule's record on all others.
	trust = 10.0
	// A doubt is a number of wrong predictions that each rule is charged with, so that little support
	// gives little weight.
	pathDoubt, constantDoubt = 10, 5
	// leastWeight is that of the weakest rule that is kept.
	leastWeight = 0.002
	// decay discounts each rule against the next stronger one, since rules tend to say the same.
	decay = 0.7
	// Rules with one constant speak of kinds of entities, and count for less than their confidence.
	openFactor, bareFactor = 0.1, 0.02
)

// weight returns the precision to expect of a rule for one anchor, for which it predicts so many
// candidates, some of them known answers. The candidate that is weighed does not count against it.
func (r *PathRule) weight(side graph.Side, known, candidates int) float32 {
	if r.Length == 0 {
		return r.Weights[side]
	}
	return (float32(known) + trust*r.Weights[side]) / (float32(max(candidates-1, known)) + trust)
}

func (r *ConstantRule) weight(side graph.Side) float32 {
	return float32(r.Support) / (float32(r.Judged[side]) + constantDoubt)
}

// Strongest holds the highest weights of some rules, in falling order, and then zeros.
type Strongest [6]float32

func (s *Strongest) add(weight float32) {
	if weight <= s[len(s)-1] {
		return
	}
	i := len(s) - 1
	for ; i > 0 && s[i-1] < weight; i-- {
		s[i] = s[i-1]
	}
	s[i] = weight
}

// either adds the weights to a score as independent causes, each discounted once more than the last.
func (s *Strongest) either(score float32) float32 {
	factor := float32(1)
	for i := 0; i < len(s) && s[i] > 0; i++ {
		score += (1 - score) * factor * s[i]
		factor *= decay
	}
	return score
}

// Evidence holds the weights of the rules that predict one candidate. It fills one cache line.
type Evidence struct {
	// Paths is of path rules, and Constants of those with a constant in both head and body.
	Paths, Constants Strongest
	// AllPaths sums the weights of all path rules, and Short is the highest with at most two atoms.
	AllPaths, Short float32
	// Open is the highest weight of a rule whose body has no constant, and Bare that of the rule
	// without a body.
	Open, Bare float32
}

// Score combines the evidence into a number from 0 to 1.
func (e *Evidence) Score() float32 {
	score := openFactor*e.Open + bareFactor*e.Bare
	return e.Paths.either(e.Constants.either(score))
}

// share returns how much a rule adds to a score if it is the strongest of its kind.
func (f firing) share() float32 {
	switch {
	case f.path != nil || f.constant.End != AnyEntity:
		return f.weight
	case f.constant.Step != NoStep:
		return openFactor * f.weight
	}
	return bareFactor * f.weight
}

func (a *Applier) record(f firing, candidates []graph.ID) {
	var short float32
	if f.path != nil && f.path.Length <= 2 {
		short = f.weight
	}
	for _, candidate := range candidates {
		if !a.isPredicted.has(candidate) {
			a.isPredicted.add(candidate)
			a.predicted = append(a.predicted, candidate)
		}
		switch e := &a.evidence[candidate]; {
		case f.path != nil:
			e.Paths.add(f.weight)
			if e.AllPaths += f.weight; short > e.Short {
				e.Short = short
			}
		case f.constant.End != AnyEntity:
			e.Constants.add(f.weight)
		case f.constant.Step == NoStep:
			e.Bare = f.weight
		case f.weight > e.Open:
			e.Open = f.weight
		}
	}
}
