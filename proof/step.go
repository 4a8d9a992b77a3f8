package proof

import (
	"slices"
	"strings"
)

// checkStep judges whether a node follows from its parents by its rule.
func (c *checker) checkStep(i int) {
	nodes := c.proof.Nodes
	n := &nodes[i]
	unreadable := !n.HasClause() || slices.ContainsFunc(n.Parents, func(p int32) bool { return !nodes[p].HasClause() })
	resolution := n.Rule == Drawn || n.Rule == Resolve
	switch {
	case n.Rule == Chain:
		c.fail(i, WrongStep, "%s does not follow from its antecedents (%s) by a chain of resolutions", c.label(n), c.parentNames(n))
	case !resolution && n.Rule != Factor && n.Rule != Weakening:
		c.skipStep(i, string(n.Rule))
	case resolution && len(n.Parents) > 2:
		c.fail(i, WrongStep, "%s has %d parents; a resolution step has two", c.label(n), len(n.Parents))
	case len(n.Parents) == 0 || !resolution && len(n.Parents) > 1:
		c.fail(i, WrongStep, "%s has %d parents, which does not fit %s", c.label(n), len(n.Parents), n.Rule)
	case unreadable:
		c.skipStep(i, "steps next to a node that is no clause")
	case n.Rule == Weakening:
		parent := &nodes[n.Parents[0]]
		if len(c.marks.compare(parent.Clause, nil, n.Clause).dropped) > 0 {
			c.fail(i, WrongStep, "%s lacks literals of its one parent, %s", c.label(n), c.label(parent))
		}
	case len(n.Parents) == 1:
		c.checkOneParent(i, &nodes[n.Parents[0]], n)
	default:
		c.checkResolution(i, &nodes[n.Parents[0]], &nodes[n.Parents[1]], n)
	}
}

func (c *checker) skipStep(i int, what string) {
	c.report.Nodes[i].Verdict = Unchecked
	c.report.UncheckedSteps++
	c.report.leaveUnchecked(what)
}

const tooHard = "steps with too many ways to unify"

func (c *checker) checkOneParent(i int, parent, n *Node) {
	if n.Rule == Factor || n.Rule == Drawn && !c.terms.Ground(parent.Clause) {
		switch {
		case c.unifier.isFactor(parent.Clause, n.Clause):
			return
		case c.unifier.gaveUp():
			c.skipStep(i, tooHard)
			return
		case n.Rule == Factor:
			c.fail(i, WrongStep, "%s is not what unifying literals of %s gives", c.label(n), c.label(parent))
			return
		}
	}
	c.fail(i, MissingParent, "%s has only one parent, %s; a resolution step needs two", c.label(n), c.label(parent))
	if d := c.marks.compare(parent.Clause, nil, n.Clause); len(d.added) == 0 && len(d.within) > 0 {
		c.failWithin(i, d.within[0])
	}
}

func (c *checker) checkResolution(i int, left, right, n *Node) {
	ground := c.terms.Ground(left.Clause, right.Clause, n.Clause)
	var pivot Literal
	var ok bool
	if ground {
		pivot, ok = c.marks.findPivot(left.Clause, right.Clause, n.Clause)
	}
	if !ok { // without variables too, since a repeated pivot may stay and an equation may turn round
		pivot, ok = c.unifier.findPivot(left.Clause, right.Clause, n.Clause)
	}
	switch {
	case ok:
		c.report.Nodes[i].HasPivot, c.report.Nodes[i].Pivot = true, pivot.Atom()
	case ground:
		c.diagnose(i, left, right, c.marks.compare(left.Clause, right.Clause, n.Clause))
	case c.unifier.gaveUp():
		c.skipStep(i, tooHard)
	default:
		c.diagnoseWithVariables(i, left, right, n)
	}
}

// diagnose names the error of a wrong step. The cases are in the order of precedence.
func (c *checker) diagnose(i int, left, right *Node, d difference) {
	n := &c.proof.Nodes[i]
	parents := c.label(left) + " and " + c.label(right)
	switch {
	case len(d.added) > 0:
		c.fail(i, StrayLiteral, "%s has %s, which neither of its parents %s has; is it a typo?",
			c.label(n), c.list(d.added), parents)
	case len(d.dropped) == 0:
		c.fail(i, NoResolution, "%s merely unites %s; a step must remove a literal from one parent and its negation from the other",
			c.label(n), parents)
	case len(d.across) > 0 && len(d.across)+len(d.within) > 1:
		c.fail(i, SeveralPivots, "%s resolves %s on %s at once; a step may remove only one complementary pair",
			c.label(n), parents, c.list(slices.Concat(d.across, d.within)))
	case len(d.within) > 0:
		c.failWithin(i, d.within[0])
	case len(d.across) == 0 && len(d.shared) > 0:
		c.fail(i, SameLiteral, "%s resolves %s on %s, which has the same sign in both; one parent must have the literal and the other its negation",
			c.label(n), parents, c.list(d.shared))
	case len(d.across) == 1:
		lost := slices.DeleteFunc(d.dropped, func(l Literal) bool { return l.Atom() == d.across[0].Atom() })
		c.fail(i, WrongStep, "%s loses %s; resolving %s on %s keeps every other literal",
			c.label(n), c.list(lost), parents, c.list(d.across))
	default:
		c.fail(i, WrongStep, "%s drops %s from %s, but a step must remove a literal from one parent and its negation from the other",
			c.label(n), c.list(d.dropped), parents)
	}
}

// diagnoseWithVariables looks at the predicates alone where those tell the literals apart.
func (c *checker) diagnoseWithVariables(i int, left, right, n *Node) {
	l, r, resolvent := c.terms.Skeleton(left.Clause), c.terms.Skeleton(right.Clause), c.terms.Skeleton(n.Clause)
	d := c.marks.compare(l, r, resolvent)
	_, fits := c.marks.findPivot(l, r, resolvent)
	_, leftRepeats := c.marks.firstRepeat(l)
	_, rightRepeats := c.marks.firstRepeat(r)
	if len(d.added) > 0 || !fits && !leftRepeats && !rightRepeats {
		c.diagnose(i, left, right, d)
		return
	}
	c.fail(i, WrongStep, "%s is no resolvent of %s and %s under a most general unifier",
		c.label(n), c.label(left), c.label(right))
}

func (c *checker) failWithin(i int, l Literal) {
	c.fail(i, WithinClause, "%s cancels %s against %s inside one parent; the two must come from different parents",
		c.label(&c.proof.Nodes[i]), c.terms.FormatLiteral(l), c.terms.FormatLiteral(l.Complement()))
}

func (c *checker) list(literals Clause) string { return inWords(c.terms.literalTexts(literals)) }

func (c *checker) parentNames(n *Node) string {
	names := make([]string, len(n.Parents))
	for i, parent := range n.Parents {
		names[i] = c.proof.Nodes[parent].Name()
	}
	if len(names) == 0 {
		return "none"
	}
	return inWords(names)
}

// inWords joins at least one item as in "A, B and C".
func inWords(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return abridge(items[0])
	}
	return abridge(strings.Join(items[:last], ", ") + " and " + items[last])
}
