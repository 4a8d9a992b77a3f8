package focl

import "slices"

// finish prunes a consistent clause and, if its calls are proved to descend, adds it to the pool.
// It returns what it added, or nil.
func (s *search) finish(c *clause) *clause {
	if !s.prove(c) {
		covers := c.positives.common(s.uncovered)
		guarded := s.guarded(c.body)
		i := slices.IndexFunc(guarded, func(b body) bool {
			return !s.stopped() && s.positivesCovered(b).common(s.uncovered) == covers && s.terminates(s.provenCalls(b))
		})
		if i < 0 {
			return nil
		}
		c = s.assess(guarded[i])
	}
	if c = s.prune(c); !c.consistent() || !s.prove(c) {
		return nil
	}
	c = s.plainest(c)
	if !slices.Contains(s.pool, c) {
		s.pool = append(s.pool, c)
	}
	return c
}

// plainest restates a finished clause with the equalities that hold in the head of every positive
// that it covers, if they make it cheaper: times(A, 0, 0) for times(A, B, C) :- plus(B, C, 0).
func (s *search) plainest(c *clause) *clause {
	equalities := s.headEqualities(s.examples(c.positives))
	if len(equalities) == 0 || c.body.trusted() {
		return c
	}
	if plain := s.prune(s.assess(slices.Concat(equalities, c.body))); plain.consistent() && s.prove(plain) && plain.cost < c.cost {
		return plain
	}
	return c
}

// prove fills in a clause's calls and reports whether the definition terminates with them.
func (s *search) prove(c *clause) bool {
	if c.calls == nil && c.body.calls(s.target) {
		c.calls = s.provenCalls(c.body)
		if order, _ := lexicographicOrder(c.calls); ascends(order) {
			c.cost += ascendingCost
		}
	}
	return s.terminates(c.calls)
}

// prune drops each literal without which the clause covers no more negatives. One from the domain
// theory goes only if that covers more positives: a few examples are no proof that it is idle.
func (s *search) prune(c *clause) *clause {
	for i := len(c.body) - 1; i >= 0 && !s.stopped(); i-- {
		shorter, ok := c.body.without(i).arranged(s.target)
		if !ok {
			continue
		}
		if c.consistent() && s.assessed[shorter.key()] == nil {
			if _, negatives := s.negativesCovered(shorter, 1); negatives > 0 {
				continue
			}
		}
		pruned := s.assess(shorter)
		gained := pruned.positives.count() - c.positives.count()
		if pruned.negatives <= c.negatives && (gained > 0 || gained == 0 && !c.body[i].trusted) && s.prove(pruned) && pruned.cost < c.cost {
			c, i = pruned, len(pruned.body)
		}
	}
	return c
}

// headEqualities returns what holds in all the tuples: that an argument is a nameable constant,
// or else that it equals an earlier one.
func (s *search) headEqualities(tuples table) (equalities body) {
	for v, column := range tuples.columns {
		other := term(slices.IndexFunc(tuples.columns, func(earlier []constant) bool { return slices.Equal(earlier, column) }))
		if len(column) > 0 && slices.Min(column) == slices.Max(column) && slices.Contains(s.target.domains[v].nameable, column[0]) {
			other = constantTerm(column[0])
		}
		if other != term(v) {
			equalities = append(equalities, literal{operator: equal, args: []term{term(v), other}})
		}
	}
	return equalities
}

// maxBaseCases is how many patterns of equalities are tried as base cases.
const maxBaseCases = 8

// baseCases returns the commonest patterns of equalities among the positives, such as that of
// gcd(A, 0, A). Until they are covered, they hide that a recursive call descends for all the rest.
func (s *search) baseCases() (cases []*clause) {
	if !s.mayRecur() || s.target.negatives != nil {
		return nil
	}
	var patterns []body
	counts := map[string]int{}
	for _, row := range spread(maxBaseCases*s.sample.positives, s.positives.rows) {
		if pattern := s.headEqualities(s.positives.pick([]uint32{row})); len(pattern) > 0 {
			if counts[pattern.key()]++; counts[pattern.key()] == 2 {
				patterns = append(patterns, pattern)
			}
		}
	}
	slices.SortStableFunc(patterns, func(a, b body) int { return counts[b.key()] - counts[a.key()] })
	for _, pattern := range patterns[:min(len(patterns), maxBaseCases)] {
		cases = append(cases, s.assess(pattern))
	}
	return cases
}
