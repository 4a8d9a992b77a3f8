package focltest

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(7, 7)) }

// Family returns a task on a random family of this many people, in generations of the given size,
// where everyone but the first generation has a father and a mother in the one before. The names
// are as for [Numbers]: father, mother, parent, grandparent, sibling and ancestor.
func Family(names string, people, generation int) Task {
	random := seeded()
	kin := map[string][][]int{} // by relation and person: those who stand in that relation to them
	for _, name := range []string{"father", "mother", "parent", "grandparent", "sibling", "ancestor"} {
		kin[name] = make([][]int, people)
	}
	person := Type{Name: "P"}
	for p := range people {
		person.Constants = append(person.Constants, "p"+strconv.Itoa(p))
		if p < generation {
			continue
		}
		elders := (p/generation - 1) * generation
		father, mother := elders+2*random.IntN(generation/2), elders+2*random.IntN(generation/2)+1
		kin["father"][p], kin["mother"][p], kin["parent"][p] = []int{father}, []int{mother}, []int{father, mother}
		kin["grandparent"][p] = union(kin["parent"][father], kin["parent"][mother])
		kin["ancestor"][p] = union(kin["parent"][p], kin["ancestor"][father], kin["ancestor"][mother])
		for q := elders + generation; q < p; q++ {
			if len(union(kin["parent"][p], kin["parent"][q])) < 4 {
				kin["sibling"][p], kin["sibling"][q] = append(kin["sibling"][p], q), append(kin["sibling"][q], p)
			}
		}
	}
	task := Task{Types: []Type{person}}
	for name := range strings.FieldsSeq(names) {
		r := Relation{Name: name, Types: "P,P"}
		for p, relatives := range kin[name] {
			for _, q := range relatives {
				r.Tuples = append(r.Tuples, []string{person.Constants[q], person.Constants[p]})
			}
		}
		task.Relations = append(task.Relations, r)
	}
	return task
}

func union(sets ...[]int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets...))))
}
