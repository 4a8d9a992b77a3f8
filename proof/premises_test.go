package proof

import (
	"fmt"
	"testing"
)

// A leaf is compared with all premises in its bucket.
func TestPremisesThatDifferInAConstantShareNoBucket(t *testing.T) {
	const n = 100
	terms := new(Terms)
	set := (&checker{terms: terms, unifier: unifier{terms: terms}}).newClauseSet()
	clause := func(variable string, i int, turned bool) Clause {
		x := terms.Variable(variable)
		sides := []Term{terms.Apply("f", x, terms.Apply(fmt.Sprint("c", i))), x}
		if turned {
			sides[0], sides[1] = sides[1], sides[0]
		}
		return Clause{Positive(terms.Apply(Equals, sides...)), Positive(terms.Apply("P", x)).Complement()}
	}
	for i := range n {
		set.add(clause("x", i, false))
	}
	if len(set.buckets) != n || !set.has(clause("y", 7, true)) || set.has(clause("y", n, false)) {
		t.Errorf("%d buckets, or a variant is not told from another clause", len(set.buckets))
	}
}
