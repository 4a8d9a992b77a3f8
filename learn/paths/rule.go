package paths

import (
	"cmp"
	"slices"
	"sort"

	"example.com/kge/eval"
	"example.com/kge/graph"
)

// MaxLength is the most atoms that a rule's body can have.
const MaxLength = 6

// Set is a list of rules. Its structs are of 32-bit fields only, and are stored as they are.
// Within a rule, different terms stand for different entities.
type Set struct {
	// Paths are sorted by relation, and then by body.
	Paths []PathRule
	// Constants are sorted by question, step, end and answer.
	Constants []ConstantRule
}

// Len counts the rules.
func (s *Set) Len() int { return len(s.Paths) + len(s.Constants) }

// Counts are of the distinct triples that a rule predicts.
type Counts struct {
	// Support counts those that are facts, and Predictions all of them.
	Support, Predictions uint32
	// Judged counts, by the side that is asked for, those whose other end has some fact that
	// answers the question.
	Judged [2]uint32
}

// Confidence returns the standard confidence, which takes all that is unknown to be false.
func (c Counts) Confidence() float64 { return float64(c.Support) / float64(max(c.Predictions, 1)) }

// PCA returns the confidence under the partial completeness assumption: a prediction for a side is
// false only if the facts give other answers to its question.
func (c Counts) PCA(side graph.Side) float64 {
	return float64(c.Support) / float64(max(c.Judged[side], 1))
}

// Body is a chain of steps. Those beyond its length are 0.
type Body struct {
	Length uint32
	Steps  [MaxLength]Step
}

func (b *Body) steps() []Step { return b.Steps[:b.Length] }

// towards returns the steps that lead to one side of a rule's head from the other.
func (b Body) towards(side graph.Side) Body {
	if side == graph.HeadSide {
		slices.Reverse(b.steps())
		for i, step := range b.steps() {
			b.Steps[i] = step.Reverse()
		}
	}
	return b
}

// PathRule says that Relation holds from X to Y if the body leads from X to Y.
// With an empty body, it says that the relation links entities to themselves.
type PathRule struct {
	Relation graph.ID
	Body
	Counts
	// Seen is 0 if the counts are exact. If they are estimates, it is the support within the sample.
	Seen uint32
	// Weights holds, by side, the precision that is expected of the rule on a new question.
	Weights [2]float32
}

// The step and the end of a [ConstantRule] that has none.
const (
	NoStep    = ^Step(0)
	AnyEntity = ^graph.ID(0)
)

// ConstantRule says that Answer answers Question for each entity from which Step leads to End.
// With [AnyEntity] the step may lead anywhere, and with [NoStep] too the rule has no body.
type ConstantRule struct {
	Question, Step Step
	End, Answer    graph.ID
	Counts
}

func comparePaths(a, b PathRule) int {
	return cmp.Or(cmp.Compare(a.Relation, b.Relation), slices.Compare(a.steps(), b.steps()))
}

// pathsOf returns the range of a relation's rules in a sorted list.
func pathsOf(rules []PathRule, relation graph.ID) (from, to int) {
	from = sort.Search(len(rules), func(i int) bool { return rules[i].Relation >= relation })
	return from, sort.Search(len(rules), func(i int) bool { return rules[i].Relation > relation })
}

func (r *ConstantRule) body() uint64 { return uint64(r.Step)<<32 | uint64(r.End) }

func compareConstants(a, b ConstantRule) int {
	switch {
	case a.Question != b.Question:
		return cmp.Compare(a.Question, b.Question)
	case a.body() != b.body():
		return cmp.Compare(a.body(), b.body())
	}
	return cmp.Compare(a.Answer, b.Answer)
}

// fits reports whether the rules are in order, and name nothing that the facts lack.
func (s *Set) fits(n *Network) bool {
	foreign := func(s Step) bool { return int64(s.Relation()) >= int64(n.steps/2) }
	for i := range s.Paths {
		r := &s.Paths[i]
		if int64(r.Relation) >= int64(n.steps/2) || r.Length > MaxLength || slices.ContainsFunc(r.steps(), foreign) || i > 0 && comparePaths(s.Paths[i-1], *r) >= 0 {
			return false
		}
	}
	for i := range s.Constants {
		r := &s.Constants[i]
		if foreign(r.Question) || int64(r.Answer) >= int64(n.entities) || i > 0 && s.Constants[i-1].Question > r.Question ||
			r.Step != NoStep && foreign(r.Step) || r.End != AnyEntity && (r.Step == NoStep || int64(r.End) >= int64(n.entities)) {
			return false
		}
	}
	return true
}

// Renumbered returns the rules for a graph in which each entity and relation has the id that the
// lists hold at its present one.
func (s *Set) Renumbered(entities, relations []graph.ID) *Set {
	step := func(s Step) Step { return StepOf(relations[s.Relation()], s.Side()) }
	other := &Set{slices.Clone(s.Paths), slices.Clone(s.Constants)}
	for i := range other.Paths {
		r := &other.Paths[i]
		r.Relation = relations[r.Relation]
		for j, s := range r.steps() {
			r.Steps[j] = step(s)
		}
	}
	for i := range other.Constants {
		r := &other.Constants[i]
		r.Question, r.Answer = step(r.Question), entities[r.Answer]
		if r.Step != NoStep {
			r.Step = step(r.Step)
		}
		if r.End != AnyEntity {
			r.End = entities[r.End]
		}
	}
	slices.SortFunc(other.Paths, comparePaths)
	slices.SortFunc(other.Constants, compareConstants)
	return other
}

func (s Step) atom(from, to eval.Term) eval.Atom {
	if s.Side() == graph.HeadSide {
		from, to = to, from
	}
	return eval.Atom{Head: from, Relation: s.Relation(), Tail: to}
}

// Clause returns the rule as a clause, whose variables are X, Y, and A, B, … between them.
func (r *PathRule) Clause() eval.Clause {
	var body []eval.Atom
	at := eval.Term{Variable: "X"}
	for i, step := range r.steps() {
		next := eval.Term{Variable: string(rune('A' + i))}
		if i == int(r.Length)-1 {
			next.Variable = "Y"
		}
		body, at = append(body, step.atom(at, next)), next
	}
	return eval.Clause{Head: eval.Atom{Head: eval.Term{Variable: "X"}, Relation: r.Relation, Tail: at}, Body: body}
}

// Clause returns the rule as a clause, whose head has the variable X first or Y second.
func (r *ConstantRule) Clause() eval.Clause {
	subject := eval.Term{Variable: [...]string{graph.TailSide: "X", graph.HeadSide: "Y"}[r.Question.Side()]}
	clause := eval.Clause{Head: r.Question.atom(subject, eval.Term{Entity: r.Answer})}
	if r.End != AnyEntity {
		clause.Body = []eval.Atom{r.Step.atom(subject, eval.Term{Entity: r.End})}
	} else if r.Step != NoStep {
		clause.Body = []eval.Atom{r.Step.atom(subject, eval.Term{Variable: "A"})}
	}
	return clause
}
