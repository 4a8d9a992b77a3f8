package proof

import "slices"

// checkShape checks the shape that the question asks for. It returns the leaves that repeat an
// earlier centre clause wherever they are used, which is how a linear proof that is drawn as a
// tree reuses one.
func (c *checker) checkShape(root int) (copies map[int]bool) {
	switch asked := c.proof.Question.Resolution; asked {
	case "", General:
	case Unit:
		c.checkUnit()
	case Linear, LinearInput, LD, SLD:
		return c.checkLinear(root, asked)
	default:
		c.report.leaveUnchecked("the shape of " + string(asked) + " resolution")
	}
	return nil
}

func (c *checker) checkUnit() {
	for i, n := range c.proof.Nodes {
		if c.report.Nodes[i].HasPivot && !slices.ContainsFunc(n.Parents, func(p int32) bool {
			return len(c.proof.Nodes[p].Clause.distinct()) == 1
		}) {
			c.fail(i, WrongShape, "in unit resolution one parent has a single literal, but both parents of %s have more", c.label(&n))
		}
	}
}

// checkLinear follows the centre clauses, which are the longest path to the root, from the top.
func (c *checker) checkLinear(root int, asked Resolution) (copies map[int]bool) {
	nodes, depths := c.proof.Nodes, c.proof.depths()
	centres := []int{root}
	for parents := nodes[root].Parents; len(parents) > 0; {
		centre := slices.MaxFunc(parents, func(a, b int32) int { return int(depths[c.unfactored(a)] - depths[c.unfactored(b)]) })
		centres, parents = append(centres, int(centre)), nodes[centre].Parents
	}
	slices.Reverse(centres)

	copies = map[int]bool{centres[0]: false}
	earlier := c.newClauseSet()
	for k, i := range centres[1:] {
		centre := &nodes[centres[k]]
		if k > 0 && asked == Linear && centre.HasClause() {
			earlier.add(centre.Clause)
		}
		if len(nodes[i].Parents) != 2 {
			continue
		}
		other := nodes[i].Parents[0] + nodes[i].Parents[1] - int32(centres[k])
		side, origin := &nodes[other], c.unfactored(other)
		isCopy := earlier.has(nodes[origin].Clause)
		if _, used := copies[origin]; !used { // the first use decides, or a leaf could justify itself
			copies[origin] = isCopy
		}
		switch {
		case !side.HasClause() || isCopy:
		case !nodes[origin].IsPremise():
			allowed := "a premise"
			if asked == Linear {
				allowed = "a premise or an earlier resolvent of the same line"
			}
			c.fail(i, WrongShape, "%s resolution resolves the last resolvent with %s, but here both %s and %s are derived",
				asked, allowed, c.label(centre), c.label(side))
		case asked.Notation() == List && c.report.Nodes[i].HasPivot:
			c.checkDefinite(i, centre, side, asked)
		}
	}
	return copies
}

// unfactored returns the node of which this one is a sound factor, or else the node itself.
func (c *checker) unfactored(node int32) int {
	for len(c.proof.Nodes[node].Parents) == 1 && c.report.Nodes[node].Verdict == Correct {
		node = c.proof.Nodes[node].Parents[0]
	}
	return int(node)
}

// checkDefinite checks a sound step of LD or SLD resolution.
func (c *checker) checkDefinite(i int, goal, rule *Node, asked Resolution) {
	n := &c.proof.Nodes[i]
	if goal.IsPremise() && positives(rule.Clause) == 0 { // the first step has two premises, in either order
		goal, rule = rule, goal
	}
	if positives(goal.Clause) != 0 || positives(rule.Clause) != 1 {
		c.fail(i, WrongShape, "%s resolution resolves a goal (only negated literals) with a program clause (exactly one plain literal), but the parents are %s and %s",
			asked, c.label(goal), c.label(rule))
		return
	}
	if goal.Notation == Set || rule.Notation == Set || n.Notation == Set {
		return // a set has no order to check
	}
	for selected := range goal.Clause {
		if !c.unifier.replacesInOrder(goal.Clause, selected, rule.Clause, n.Clause) {
			if c.unifier.gaveUp() {
				c.report.leaveUnchecked(tooHard)
				return
			}
			continue
		}
		if asked == SLD && selected > 0 {
			c.fail(i, WrongShape, "SLD resolution takes the first literal of the goal %s, but this step resolves on %s",
				c.label(goal), c.terms.FormatLiteral(goal.Clause[selected]))
		}
		return
	}
	c.fail(i, WrongShape, "%s does not fit %s resolution, where the body of %s takes the place of one literal of the goal %s and the others keep their order",
		c.label(n), asked, c.label(rule), c.label(goal))
}

func positives(clause Clause) (n int) {
	for _, l := range clause.distinct() {
		n += count(!l.Negated())
	}
	return n
}
