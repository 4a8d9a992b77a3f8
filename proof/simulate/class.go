// Package simulate makes a synthetic class of students' proofs, with errors planted in known places.
//
// It shares no logic with the checker, so the planted errors are an independent test of it.
package simulate

import (
	"math/rand/v2"
	"strconv"

	"example.com/kge/proof"
)

// The make-up of Vaculík's study, which a class of any size follows.
const (
	StudyProofs     = 1795
	studyWrong      = 387
	studyTrees      = 1466
	studyWrongTrees = 187
)

// Class is a set of questions and the proofs that answer them.
type Class struct {
	questions []*question
	answers   []*answer
	seed      uint64
}

// New makes a class of so many proofs. The same seed gives the same class.
func New(proofs int, seed uint64) *Class {
	random := rand.New(rand.NewPCG(seed, 0))
	c := &Class{seed: seed}
	kinds := []proof.Resolution{proof.General, proof.SLD, proof.General, proof.Linear, proof.SLD, proof.General, proof.LinearInput, proof.LD}
	for i := range 40 {
		c.questions = append(c.questions, newQuestion("q"+strconv.Itoa(i+1), kinds[i%len(kinds)], random))
	}
	scaled := func(n int) int { return (n*proofs + StudyProofs/2) / StudyProofs }
	trees, wrongTrees := scaled(studyTrees), scaled(studyWrongTrees)
	for i, rank := range random.Perm(proofs) {
		var plan plan
		wrong := rank < wrongTrees
		if plan.untidy = rank >= trees; plan.untidy {
			wrong = rank-trees < scaled(studyWrong)-wrongTrees
		}
		if wrong {
			plan.errors = chooseErrors(random)
		}
		a := c.answer(plan, random)
		a.id, a.group = "p"+strconv.Itoa(i+1), "semester "+strconv.Itoa(1+4*i/proofs)
		c.answers = append(c.answers, a)
	}
	return c
}

// Planted returns the errors of each proof, by its id.
func (c *Class) Planted() map[string]proof.ErrorSet {
	planted := map[string]proof.ErrorSet{}
	for _, a := range c.answers {
		planted[a.id] = a.planted
	}
	return planted
}

// plan is what a student is to get wrong.
type plan struct {
	errors proof.ErrorSet
	untidy bool // the graph is no tree: it has a spare premise, or uses a node twice
}

// chooseErrors picks a type, the study's eight twice as often as others, and at times adds a slip
// of notation to a wrong step.
func chooseErrors(random *rand.Rand) proof.ErrorSet {
	e := proof.Error(1 + random.IntN(int(proof.UnallowedNode+proof.NoResolution))%int(proof.UnallowedNode))
	errors := proof.ErrorSet(0).With(e)
	if e <= proof.WrongStep && random.IntN(5) == 0 {
		errors = errors.With(pick(random, []proof.Error{proof.WrongClauseKind, proof.RepeatedLiteral}))
	}
	return errors
}

// answer tries questions until one gives the chance to make exactly the planned errors.
func (c *Class) answer(plan plan, random *rand.Rand) *answer {
	for {
		s := student{answer: &answer{question: pick(random, c.questions)}, plan: plan, random: random}
		if s.prove(); s.planted == plan.errors && s.untidied == plan.untidy {
			return s.answer
		}
	}
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }
