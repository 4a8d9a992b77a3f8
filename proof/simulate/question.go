package simulate

import (
	"math/rand/v2"
	"slices"

	"example.com/kge/proof"
)

// clause holds letter n as n, and its negation as -n.
type clause []int

// question is a definite program in which every letter can be proved, with goals to start from.
// So any clause of negated letters can be refuted, which lets a proof go on soundly after an error.
type question struct {
	id    string
	kind  proof.Resolution
	goals []clause
	rules [letters + 1][]clause // by head, which comes first; a body has only later letters
	// traps are premises that no proof needs, but that invite errors.
	traps []clause
	names [letters + 1]string
	// flipped letters are written with the opposite sign, so that not every question looks like Prolog.
	flipped [letters + 1]bool
}

const letters = 6

func newQuestion(id string, kind proof.Resolution, random *rand.Rand) *question {
	q := &question{id: id, kind: kind}
	alphabet := pick(random, []string{"ABCDEF", "PQRSTU", "pqrstu"})
	for i, k := range random.Perm(letters) {
		q.names[i+1] = alphabet[k : k+1]
		q.flipped[i+1] = kind.Notation() == proof.Set && random.IntN(3) == 0
	}
	for head := 1; head <= letters; head++ {
		for range 1 + random.IntN(2) {
			size := random.IntN(3)
			if head <= 2 {
				size = max(size, 1)
			}
			q.rules[head] = append(q.rules[head], append(clause{head}, negatedLetters(random, head+1, letters, size)...))
		}
	}
	for range 2 {
		q.goals = append(q.goals, negatedLetters(random, 1, 4, 1+random.IntN(2)))
	}
	if kind.Notation() == proof.Set {
		pair, loop := negatedLetters(random, 1, 5, 2), negatedLetters(random, 2, letters, 2)
		q.traps = []clause{{-pair[0], -pair[1]}, append(clause{-loop[0]}, loop...)}
	}
	return q
}

// negatedLetters returns up to n distinct ones from first to last.
func negatedLetters(random *rand.Rand, first, last, n int) clause {
	var c clause
	for _, k := range random.Perm(last - first + 1)[:min(n, last-first+1)] {
		c = append(c, -(first + k))
	}
	return c
}

func (q *question) premises() []clause {
	var premises []clause
	for _, c := range slices.Concat(slices.Concat(q.rules[:]...), q.traps, q.goals) {
		same := c.sameSet
		if q.kind.Notation() == proof.List {
			same = func(other clause) bool { return slices.Equal(c, other) }
		}
		if !slices.ContainsFunc(premises, same) {
			premises = append(premises, c)
		}
	}
	return premises
}

func (c clause) sameSet(other clause) bool {
	return len(c.without(other...)) == 0 && len(other.without(c...)) == 0
}

func (c clause) without(literals ...int) clause {
	return slices.DeleteFunc(slices.Clone(c), func(l int) bool { return slices.Contains(literals, l) })
}

// union keeps the first of each literal.
func union(clauses ...clause) clause {
	var all clause
	for _, l := range slices.Concat(clauses...) {
		if !slices.Contains(all, l) {
			all = append(all, l)
		}
	}
	return all
}
