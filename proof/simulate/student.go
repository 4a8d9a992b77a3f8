package simulate

import (
	"math/rand/v2"
	"slices"

	"example.com/kge/proof"
)

// answer is one student's proof.
type answer struct {
	id, group string
	question  *question
	nodes     []node
	notation  proof.Notation
	planted   proof.ErrorSet
}

type node struct {
	clause    clause
	parents   []int
	malformed bool
}

// student works from a goal to the empty clause, and makes each planned error once if there is a chance.
type student struct {
	*answer
	plan
	random   *rand.Rand
	untidied bool
}

// errs decides whether to make an error now. The caller has made sure that it can be made.
func (s *student) errs(e proof.Error) bool {
	if !s.errors.Has(e) || s.planted.Has(e) || s.random.IntN(3) > 0 {
		return false
	}
	s.planted = s.planted.With(e)
	return true
}

func (s *student) add(c clause, parents ...int) int {
	s.nodes = append(s.nodes, node{clause: c, parents: parents})
	return len(s.nodes) - 1
}

// leaf draws a premise. An untidy student points to one that is already there.
func (s *student) leaf(c clause) int {
	drawn := slices.IndexFunc(s.nodes, func(n node) bool { return n.parents == nil && slices.Equal(n.clause, c) })
	if s.untidy && drawn >= 0 {
		s.untidied = true
		return drawn
	}
	return s.add(c)
}

func (s *student) prove() {
	q := s.question
	centre := s.leaf(pick(s.random, q.goals))
	for len(s.nodes[centre].clause) > 0 {
		if len(s.nodes) > 1 && s.errs(proof.NoRefutation) {
			break
		}
		next, erred := s.wrongStep(centre)
		if !erred {
			next = s.step(centre)
		}
		centre = next
	}
	if s.untidy && !s.untidied && s.random.IntN(2) == 0 {
		s.untidied = true
		s.add(pick(s.random, q.premises()))
	}

	s.notation = q.kind.Notation()
	if s.errs(proof.WrongClauseKind) {
		s.notation = proof.Set + proof.List - s.notation
	}
	if n := &s.nodes[s.random.IntN(len(s.nodes))]; len(n.clause) > 0 {
		if s.notation == proof.Set && s.errs(proof.RepeatedLiteral) {
			n.clause = append(slices.Clip(n.clause), pick(s.random, n.clause))
		}
		n.malformed = s.errs(proof.UnallowedNode)
	}
}

// choose returns the place of the negated letter to resolve on, and a rule for it.
func (s *student) choose(goal clause) (int, clause) {
	at := 0
	if s.question.kind != proof.SLD {
		at = s.random.IntN(len(goal))
	}
	return at, pick(s.random, s.question.rules[-goal[at]])
}

func resolve(goal clause, at int, rule clause) clause { return union(goal[:at], rule[1:], goal[at+1:]) }

// step resolves a clause of negated letters soundly, though perhaps against the shape asked for.
func (s *student) step(centre int) int {
	q, goal := s.question, s.nodes[centre].clause
	at, rule := s.choose(goal)
	if q.kind == proof.SLD && len(goal) > 1 && s.errs(proof.WrongShape) {
		at, rule = 1, pick(s.random, q.rules[-goal[1]])
	}
	if fact := rule[:1]; !slices.ContainsFunc(q.premises(), fact.sameSet) && s.errs(proof.NotAPremise) {
		return s.add(resolve(goal, at, fact), centre, s.add(fact))
	}
	side := s.leaf(rule)
	// General resolution may work on the rule first. Linear resolution may not, once it has begun.
	begun := s.nodes[centre].parents != nil
	for len(rule) > 1 && (q.kind == proof.General && s.random.IntN(2) == 0 || q.kind != proof.General && begun && s.errs(proof.WrongShape)) {
		k, inner := s.choose(rule[1:])
		rule = resolve(rule, k+1, inner)
		side = s.add(rule, side, s.leaf(inner))
	}
	return s.add(resolve(goal, at, rule), centre, side)
}

// wrongStep makes a planned error in a step, if it can. What it derives is again negated letters.
func (s *student) wrongStep(centre int) (next int, erred bool) {
	q, goal := s.question, s.nodes[centre].clause
	at, rule := s.choose(goal)
	sound := resolve(goal, at, rule)
	stray := -(1 + s.random.IntN(letters))
	other := pick(s.random, q.goals)
	sets := q.kind.Notation() == proof.Set
	switch {
	case s.errs(proof.MissingParent):
		return s.add(sound, centre), true
	case !slices.Contains(union(goal, rule), stray) && s.errs(proof.StrayLiteral):
		kept := sound[:max(0, len(sound)-s.random.IntN(2))] // a typo replaces a literal
		return s.add(union(kept, clause{stray}), centre, s.leaf(rule)), true
	case len(sound) > 0 && s.errs(proof.WrongStep):
		return s.add(sound[1:], centre, s.leaf(rule)), true
	case slices.Contains(other, goal[at]) && s.errs(proof.SameLiteral):
		return s.add(union(goal, other).without(goal[at]), centre, s.leaf(other)), true
	case !sets:
	case len(goal.without(-q.traps[0][0], -q.traps[0][1])) == len(goal)-2 && s.errs(proof.SeveralPivots):
		return s.add(goal.without(-q.traps[0][0], -q.traps[0][1]), centre, s.leaf(q.traps[0])), true
	case !slices.Contains(goal, q.traps[1][1]) && s.errs(proof.WithinClause):
		return s.add(union(goal, q.traps[1][2:]), centre, s.leaf(q.traps[1])), true
	case slices.Contains(other, goal[at]) && s.errs(proof.NoResolution):
		// The union keeps the rule's head, which a goal then removes.
		united := union(goal, rule)
		return s.add(union(united.without(rule[0]), other.without(goal[at])), s.add(united, centre, s.leaf(rule)), s.leaf(other)), true
	}
	return 0, false
}
