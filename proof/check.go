package proof

import (
	"context"
	"fmt"
	"slices"
)

// Check judges each proof. Its time is linear in the size of proofs without variables.
func Check(ctx context.Context, proofs ...*Proof) ([]*Report, error) {
	reports := make([]*Report, len(proofs))
	var c checker
	for i, p := range proofs {
		if err := p.validate(); err != nil {
			return nil, err
		}
		if c.terms != p.Terms {
			c = checker{terms: p.Terms, marks: make(marks, 2*p.Terms.Len()), unifier: unifier{terms: p.Terms}}
		}
		c.proof, c.report = p, &Report{Proof: p, Nodes: make([]Judgement, len(p.Nodes))}
		if err := c.checkProof(ctx); err != nil {
			return nil, err
		}
		reports[i] = c.report
	}
	return reports, nil
}

func (p *Proof) validate() error {
	if p.Terms == nil {
		return fmt.Errorf("proof %s has no Terms", p.ID)
	}
	for i := range p.Nodes {
		for _, parent := range p.Nodes[i].Parents {
			if parent < 0 || int(parent) >= i {
				return fmt.Errorf("proof %s: node %s does not come after its parents", p.ID, p.Nodes[i].Name())
			}
		}
	}
	return nil
}

// checker holds what is reused from step to step.
type checker struct {
	terms   *Terms
	marks   marks
	unifier unifier
	proof   *Proof
	report  *Report
}

func (c *checker) checkProof(ctx context.Context) error {
	if len(c.proof.Defects) > 0 {
		c.report.Verdict = Broken
		for i := range c.report.Nodes {
			c.report.Nodes[i].Verdict = Unchecked
		}
		return nil
	}
	if len(c.proof.Nodes) == 0 {
		c.report.add(-1, NoRefutation, "the proof is empty")
		return nil
	}
	for i := range c.proof.Nodes {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !c.proof.Nodes[i].IsPremise() {
			c.report.Steps++
			c.checkStep(i)
		}
	}
	root := c.proof.Root()
	c.checkPremises(c.checkShape(root))
	c.checkNotation()
	if n := &c.proof.Nodes[root]; !n.IsEmptyClause() && n.Notation != Unallowed {
		c.fail(root, NoRefutation, "the proof stops at %s; a refutation ends in the empty clause □", c.label(n))
	}
	slices.SortStableFunc(c.report.Findings, func(a, b Finding) int { return a.Node - b.Node })
	return nil
}

// Root returns the node in which the proof ends, or -1 if it has no nodes. Of several nodes that
// nothing is derived from, that is the deepest empty clause or, without one, the deepest.
func (p *Proof) Root() int {
	depths, uses := p.depths(), p.Uses()
	root, best := -1, -1
	for i := range p.Nodes {
		merit := int(depths[i])
		if p.Nodes[i].IsEmptyClause() {
			merit += len(p.Nodes)
		}
		if uses[i] == 0 && merit > best {
			root, best = i, merit
		}
	}
	return root
}

// depths returns, for each node, the length of the longest path to it.
func (p *Proof) depths() []int32 {
	depths := make([]int32, len(p.Nodes))
	for i := range p.Nodes {
		for _, parent := range p.Nodes[i].Parents {
			depths[i] = max(depths[i], depths[parent]+1)
		}
	}
	return depths
}

func (c *checker) fail(node int, e Error, format string, args ...any) {
	c.report.add(node, e, fmt.Sprintf(format, args...))
}

func (c *checker) label(n *Node) string { return abridge(c.proof.Label(n)) }

// checkNotation finds malformed nodes, repeats in sets, and clauses of the wrong kind.
func (c *checker) checkNotation() {
	asked := c.proof.Question.Resolution
	for i := range c.proof.Nodes {
		n := &c.proof.Nodes[i]
		switch n.Notation {
		case Unallowed:
			_, _, why := new(Terms).ParseClause(n.Text)
			c.fail(i, UnallowedNode, "%q is unallowed: %v", abridge(n.Text), why)
			continue
		case Plain, Formula:
			continue
		case Set:
			if l, repeated := c.marks.firstRepeat(n.Clause); repeated {
				c.fail(i, RepeatedLiteral, "%s is written twice in %s; a set holds each literal once",
					c.terms.FormatLiteral(l), c.label(n))
			}
		}
		// A proof in the wrong brackets is one mistake, not one a node.
		if asked != "" && n.Notation != asked.Notation() && !c.report.Errors.Has(WrongClauseKind) {
			kinds := map[Notation]string{Set: "set", List: "ordered list"}
			c.fail(i, WrongClauseKind, "%s resolution works on %ss, so write %s, not the %s %s", asked,
				kinds[asked.Notation()], abridge(c.terms.Format(n.Clause, asked.Notation())), kinds[n.Notation], c.label(n))
		}
	}
}
