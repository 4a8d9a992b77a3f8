package patterns

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/proof"
)

// Generalizer gives steps a form that does not depend on the names of letters or on the order of
// literals and parents. The zero value is ready; it is for one goroutine.
type Generalizer struct {
	letters []letter
	indexes []int32 // by atom: its place in letters plus one, during a call
	key     []byte
	known   map[string]Forms
}

// Forms are the two patterns of a step.
type Forms struct {
	// Step is such as "{Z, Y} + {¬Z} → {Y}". Two steps have the same one exactly when one is a
	// renaming of the other.
	Step string
	// Change is what the resolvent adds to and drops from its parents: "adds nothing, drops {Z, ¬Z}".
	Change string
}

// letter counts how often an atom occurs plain and negated in the left parent, in the right parent
// and in the resolvent. A step without its names is the multiset of these.
type letter [6]int32

const left, right, resolvent = 0, 2, 4

// Generalize returns the forms of a node, if it has two parents and all three hold clauses.
// In a step with variables, predicates stand for letters.
func (g *Generalizer) Generalize(p *proof.Proof, n *proof.Node) (Forms, bool) {
	if len(n.Parents) != 2 || !n.HasClause() || !p.Nodes[n.Parents[0]].HasClause() || !p.Nodes[n.Parents[1]].HasClause() {
		return Forms{}, false
	}
	clauses := [...]proof.Clause{p.Nodes[n.Parents[0]].Clause, p.Nodes[n.Parents[1]].Clause, n.Clause}
	if !p.Terms.Ground(clauses[:]...) {
		for i := range clauses {
			clauses[i] = p.Terms.Skeleton(clauses[i])
		}
	}
	g.countLetters(p.Terms, clauses)
	g.key = g.key[:0]
	for _, l := range g.letters {
		for _, count := range l {
			g.key = binary.AppendUvarint(g.key, uint64(count))
		}
	}
	forms, ok := g.known[string(g.key)]
	if !ok {
		forms = Forms{Step: stepForm(g.letters), Change: changeForm(g.letters)}
		if g.known == nil {
			g.known = map[string]Forms{}
		}
		g.known[string(g.key)] = forms
	}
	return forms, true
}

func (g *Generalizer) countLetters(terms *proof.Terms, clauses [3]proof.Clause) {
	if missing := terms.Len() - len(g.indexes); missing > 0 {
		g.indexes = append(g.indexes, make([]int32, missing)...)
	}
	g.letters = g.letters[:0]
	for i, clause := range clauses {
		for _, l := range clause {
			if g.indexes[l.Atom()] == 0 {
				g.letters = append(g.letters, letter{})
				g.indexes[l.Atom()] = int32(len(g.letters))
			}
			g.letters[g.indexes[l.Atom()]-1][2*i+int(l&1)]++
		}
	}
	for _, clause := range clauses {
		for _, l := range clause {
			g.indexes[l.Atom()] = 0
		}
	}
	slices.SortFunc(g.letters, compareLetters)
}

// compareLetters puts letters that the resolvent lacks first, so a pivot is called Z.
func compareLetters(a, b letter) int {
	return cmp.Or(slices.Compare(a[resolvent:], b[resolvent:]), slices.Compare(b[:resolvent], a[:resolvent]))
}

// stepForm writes sorted letters in whichever order of the parents comes first.
func stepForm(letters []letter) string {
	swapped := make([]letter, len(letters))
	for i, l := range letters {
		swapped[i] = letter{l[right], l[right+1], l[left], l[left+1], l[resolvent], l[resolvent+1]}
	}
	slices.SortFunc(swapped, compareLetters)
	if slices.CompareFunc(swapped, letters, compareLetters) < 0 {
		letters = swapped
	}
	return clauseAt(letters, left) + " + " + clauseAt(letters, right) + " → " + clauseAt(letters, resolvent)
}

func changeForm(letters []letter) string {
	const dropped, added = left, right // the places that the changes borrow
	var changes []letter
	for _, l := range letters {
		var change letter
		for sign := range 2 {
			before, after := l[left+sign]+l[right+sign] > 0, l[resolvent+sign] > 0
			if before && !after {
				change[dropped+sign] = 1
			} else if after && !before {
				change[added+sign] = 1
			}
		}
		if change != (letter{}) {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, compareLetters)
	form := "adds " + clauseAt(changes, added) + ", drops " + clauseAt(changes, dropped)
	return strings.ReplaceAll(form, proof.EmptyClause, "nothing")
}

// clauseAt writes one clause, with the letters named Z, Y, … A, Z1, Y1, ….
func clauseAt(letters []letter, place int) string {
	var literals []string
	for i, l := range letters {
		name := string(rune('Z' - i%26))
		if i >= 26 {
			name += strconv.Itoa(i / 26)
		}
		for range l[place] {
			literals = append(literals, name)
		}
		for range l[place+1] {
			literals = append(literals, "¬"+name)
		}
	}
	return proof.Enclose(literals, proof.Set)
}
