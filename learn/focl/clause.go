package focl

import (
	"math"
	"slices"
)

// clause is a body with what it covers, where recursive calls are looked up in the examples.
type clause struct {
	body      body
	cost      float64
	positives bitset
	negatives float64 // how many it covers: an estimate if there are many, but 0 only if none
	witnesses table   // some of those negatives
	calls     []call  // set once the clause is finished
}

func (c *clause) consistent() bool { return c.negatives == 0 }

// assess finds what a body covers.
func (s *search) assess(b body) *clause {
	key := b.key()
	if c := s.assessed[key]; c != nil {
		return c
	}
	c := &clause{body: b, cost: b.cost() + inventionCost*float64(b.inventions(s.target)), positives: s.positivesCovered(b)}
	c.witnesses, c.negatives = s.negativesCovered(b, s.sample.negatives)
	s.assessed[key], s.cached = c, s.cached+c.witnesses.rows*s.target.arity()
	return c
}

func (s *search) positivesCovered(b body) bitset {
	const batch = 2048 // examples whose bindings stay in cache
	covered := newBitset(s.positives.rows)
	for first := 0; first < s.positives.rows; first += batch {
		start := startFrom(s.positives.slice(first, min(first+batch, s.positives.rows)), b.variables(s.target))
		for _, example := range s.join(start, b, 0, s.rowLimit).examples() {
			covered.add(uint32(first) + example)
		}
	}
	return covered
}

// negativesCovered returns up to want negatives that the body covers, and how many there are.
//
// A closed world is never listed, since it grows with the product of the types' sizes. The body
// generates its tuples instead, and those that are not examples are the negatives.
func (s *search) negativesCovered(b body, want int) (table, float64) {
	variables := b.variables(s.target)
	start, literals := startEmpty(variables), s.typed(b)
	if s.target.negatives != nil {
		start, literals = startFrom(s.negatives, variables), b
	}
	for limit := max(start.rows, 2*want, 256); ; limit *= 8 {
		found := s.join(start, literals, s.target.arity(), limit)
		tuples := table{found.columns[:s.target.arity()], found.rows}
		if s.target.negatives == nil {
			groups := make([]group, tuples.rows)
			s.target.lookUp(groups, tuples.columns, 0)
			tuples = bindings{table: tuples}.filter(func(row int) bool { return groups[row] == noTuples }).table
		}
		tuples = tuples.distinct()
		count := float64(tuples.rows) * found.weight
		if found.weight > 1 && tuples.rows <= want/4 {
			if limit < s.rowLimit && !s.stopped() {
				continue
			}
			count = max(count, found.weight) // none seen does not prove that there are none
		}
		if tuples.rows > want {
			tuples = tuples.pick(spread(want, tuples.rows))
		}
		return tuples, min(count, s.allNegatives)
	}
}

// typed returns the body with a literal for the type of each of the given head variables, or of all.
func (s *search) typed(b body, only ...term) body {
	b = slices.Clip(b)
	for v, d := range s.target.domains {
		if len(only) == 0 || slices.Contains(only, term(v)) {
			b = append(b, literal{relation: d.asRelation(), args: []term{term(v)}})
		}
	}
	return b
}

// information is the bits that it takes to say that a binding is positive.
func information(positives, negatives float64) float64 {
	return -math.Log2((positives + 1) / (positives + negatives + 1))
}
