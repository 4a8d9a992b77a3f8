package proof

import "slices"

// checkPremises finds leaves that the question does not give, except those that may be copies.
func (c *checker) checkPremises(copies map[int]bool) {
	question, premises := c.proof.Question, c.newClauseSet()
	ordered := question.Notation == List && question.Resolution.Notation() == List
	for _, premise := range question.Premises {
		premises.add(premise)
	}
	for i := range c.proof.Nodes {
		n := &c.proof.Nodes[i]
		if !n.IsPremise() || !n.HasClause() || copies[i] {
			continue
		}
		switch {
		case len(question.Premises) == 0:
			if n.IsEmptyClause() {
				c.fail(i, NotAPremise, "the empty clause has no parents; it must be derived")
			}
		case !premises.has(n.Clause):
			c.fail(i, NotAPremise, "%s has no parents, but it is not one of the question's premises", c.label(n))
		case ordered && n.Notation == List && !premises.hasInOrder(n.Clause):
			c.fail(i, NotAPremise, "%s rearranges a premise; in %s resolution its negated literals keep the question's order",
				c.label(n), question.Resolution)
		}
	}
}

// clauseSet holds clauses regardless of the order of their literals and the names of their variables.
type clauseSet struct {
	*checker
	buckets map[string][]Clause // only clauses with variables need a search within a bucket
}

func (c *checker) newClauseSet() clauseSet { return clauseSet{c, map[string][]Clause{}} }

func (s clauseSet) key(clause Clause) string {
	if s.terms.Ground(clause) {
		return clause.setKey()
	}
	outlines := make(Clause, len(clause))
	for i, l := range clause {
		outlines[i] = Literal(s.terms.outline(l.Atom(), 6))<<1 | l&1
	}
	return "open" + outlines.setKey()
}

// outline hashes the top levels of a term, regardless of the names of its variables and the order of an equation's sides.
func (t *Terms) outline(term Term, levels int) uint32 {
	entry := &t.entries[term]
	switch {
	case entry.kind == variable:
		return 0
	case entry.equation:
		return t.outline(entry.args[0], levels-1) + t.outline(entry.args[1], levels-1)
	case entry.ground:
		return uint32(term) + 1
	}
	hash := uint32(entry.head) + 1
	for i := 0; i < len(entry.args) && levels > 0; i++ {
		hash = hash*0x9e3779b1 + t.outline(entry.args[i], levels-1)
	}
	return hash
}

func (s clauseSet) add(clause Clause) {
	key := s.key(clause)
	s.buckets[key] = append(s.buckets[key], clause)
}

func (s clauseSet) has(clause Clause) bool {
	return slices.ContainsFunc(s.buckets[s.key(clause)], func(known Clause) bool {
		return s.terms.Ground(clause) || s.unifier.isVariant(known, clause)
	})
}

// hasInOrder is has for lists. Only the order of negated literals counts, since the place of a
// program clause's head changes no step.
func (s clauseSet) hasInOrder(clause Clause) bool {
	headFirst := func(list Clause) Clause {
		return slices.SortedStableFunc(slices.Values(list), func(a, b Literal) int { return count(a.Negated()) - count(b.Negated()) })
	}
	return slices.ContainsFunc(s.buckets[s.key(clause)], func(known Clause) bool {
		s.unifier.start()
		return s.unifier.matches(instances(headFirst(known), 0), headFirst(clause), true)
	})
}
