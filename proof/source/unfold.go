package source

import (
	"fmt"
	"slices"

	"example.com/kge/proof"
)

// MaxUnfolded is the most literals that the steps between a proof's stated clauses may have
// together. A chain of n steps over a clause of n literals makes n²/2 of them.
const MaxUnfolded = 500_000_000

// unfolder turns chains into binary steps. It finds their order by assuming the chain's clause
// false and propagating units until one antecedent is false too. It is not trusted: the checker
// goes over every step that it makes.
type unfolder struct {
	*loader
	nodes       []proof.Node // the unfolded proof so far
	antecedents []int32      // of the current chain, as indexes into nodes
	written     int          // literals, so far

	// All of these are empty or zero between chains.
	isFalse, inResolvent []bool  // by literal
	firstWatch           []int32 // by literal: an index into watches, plus one
	watches              []watch
	trail                []implication
	open                 []int32 // by antecedent: how many of its literals are not yet false

	pivots    []implication
	resolvent proof.Clause
	parents   arena[int32]
}

// watch links the antecedents that hold one literal.
type watch struct{ antecedent, next int32 }

type implication struct {
	literal proof.Literal // made true
	reason  int32         // the antecedent that forces it, or -1 if it is assumed
}

func (l *loader) unfold(p *proof.Proof) error {
	size := 2 * l.terms.Len()
	u := unfolder{loader: l, isFalse: make([]bool, size), inResolvent: make([]bool, size), firstWatch: make([]int32, size)}
	most := len(p.Nodes)
	for i := range p.Nodes {
		most += max(0, len(p.Nodes[i].Parents)-2)
	}
	u.nodes = make([]proof.Node, 0, most)
	places := make([]int32, len(p.Nodes))
	for i, n := range p.Nodes {
		if i%1024 == 0 && l.ctx.Err() != nil {
			return l.ctx.Err()
		}
		for k, parent := range n.Parents {
			n.Parents[k] = places[parent]
		}
		if u.antecedents = n.Parents; n.Rule == implicit {
			n.Rule, n.Clause = proof.Chain, u.unresolved()
		}
		if n.Rule != proof.Chain {
			u.nodes = append(u.nodes, n)
		} else if !u.unfoldChain(n) {
			return fmt.Errorf("the chains unfold into more than %d literals, at clause %s", MaxUnfolded, n.ID)
		}
		places[i] = int32(len(u.nodes) - 1)
	}
	p.Nodes = u.nodes
	return nil
}

func (u *unfolder) clause(antecedent int32) proof.Clause {
	return u.nodes[u.antecedents[antecedent]].Clause
}

// unresolved returns the literals of the antecedents whose complement is in none of them.
func (u *unfolder) unresolved() proof.Clause {
	u.resolvent = u.resolvent[:0]
	for a := range u.antecedents {
		u.include(u.clause(int32(a)), noLiteral)
	}
	clause := slices.DeleteFunc(slices.Clone(u.resolvent), func(l proof.Literal) bool { return u.inResolvent[l.Complement()] })
	u.clearResolvent()
	return clause
}

const noLiteral = ^proof.Literal(0)

// include adds the literals of a clause, except one, to the resolvent.
func (u *unfolder) include(clause proof.Clause, except proof.Literal) {
	for _, l := range clause {
		if !u.inResolvent[l] && l != except {
			u.inResolvent[l] = true
			u.resolvent = append(u.resolvent, l)
		}
	}
}

func (u *unfolder) clearResolvent() {
	for _, l := range u.resolvent {
		u.inResolvent[l] = false
	}
	u.resolvent = u.resolvent[:0]
}

// unfoldChain appends the steps of a chain, the last of which is the chain's own node. It appends a
// wrong chain as it is. It returns false at the limit of size.
func (u *unfolder) unfoldChain(n proof.Node) bool {
	conflict := u.propagate(n.Clause)
	defer u.reset()
	if conflict < 0 {
		if len(n.Parents) == 2 {
			n.Rule = proof.Resolve // for a closer diagnosis
		}
		u.nodes = append(u.nodes, n)
		return true
	}
	if u.written += u.choosePivots(conflict); u.written > MaxUnfolded {
		return false
	}
	u.include(u.clause(conflict), noLiteral)
	last := u.antecedents[conflict]
	for k, pivot := range u.pivots {
		at := slices.Index(u.resolvent, pivot.literal.Complement())
		u.inResolvent[pivot.literal.Complement()], u.resolvent = false, slices.Delete(u.resolvent, at, at+1)
		u.include(u.clause(pivot.reason), pivot.literal)
		step := proof.Node{ID: n.ID, Line: n.Line, Rule: proof.Resolve, Clause: n.Clause,
			Parents: u.parents.clone([]int32{last, u.antecedents[pivot.reason]})}
		if k == len(u.pivots)-1 && !slices.ContainsFunc(n.Clause, func(l proof.Literal) bool { return !u.inResolvent[l] }) {
			u.nodes = append(u.nodes, step)
			return true
		}
		step.Part, step.Clause = int32(k+1), u.literals.clone(u.resolvent)
		last, u.nodes = int32(len(u.nodes)), append(u.nodes, step)
	}
	n.Rule, n.Parents = proof.Weakening, u.parents.clone([]int32{last})
	u.nodes = append(u.nodes, n)
	return true
}

// choosePivots lists, latest first, the implications that the conflict rests on. It returns the
// number of literals that resolving on them will write, without writing them.
func (u *unfolder) choosePivots(conflict int32) (literals int) {
	defer u.clearResolvent()
	u.include(u.clause(conflict), noLiteral)
	for _, i := range slices.Backward(u.trail) {
		if i.reason >= 0 && u.inResolvent[i.literal.Complement()] {
			u.include(u.clause(i.reason), i.literal)
			u.pivots = append(u.pivots, i)
			literals += len(u.resolvent) - len(u.pivots)
		}
	}
	return literals
}

// propagate returns the antecedent that becomes false once the clause is, or -1.
func (u *unfolder) propagate(clause proof.Clause) int32 {
	for _, l := range clause {
		if u.isFalse[l.Complement()] {
			return -1 // no chain gives a tautology
		}
		u.imply(l.Complement(), -1)
	}
	for a := range int32(len(u.antecedents)) {
		u.open = append(u.open, 0)
		for _, l := range u.clause(a) {
			if first := u.firstWatch[l]; first == 0 || u.watches[first-1].antecedent != a {
				u.watches = append(u.watches, watch{a, first})
				u.firstWatch[l] = int32(len(u.watches))
				u.open[a]++
			}
		}
	}
	for a, open := range u.open {
		if open <= 1 && u.force(int32(a)) {
			return int32(a)
		}
	}
	for next := 0; next < len(u.trail); next++ {
		for w := u.firstWatch[u.trail[next].literal.Complement()]; w != 0; w = u.watches[w-1].next {
			a := u.watches[w-1].antecedent
			if u.open[a]--; u.open[a] == 1 && u.force(a) {
				return a
			}
		}
	}
	return -1
}

// force makes the last open literal of an antecedent true, or reports that all are false.
func (u *unfolder) force(antecedent int32) (conflict bool) {
	for _, l := range u.clause(antecedent) {
		if !u.isFalse[l] {
			u.imply(l, antecedent)
			return false
		}
	}
	return true
}

func (u *unfolder) imply(l proof.Literal, reason int32) {
	if !u.isFalse[l.Complement()] {
		u.isFalse[l.Complement()] = true
		u.trail = append(u.trail, implication{l, reason})
	}
}

func (u *unfolder) reset() {
	for _, i := range u.trail {
		u.isFalse[i.literal.Complement()] = false
	}
	for a := range u.antecedents {
		for _, l := range u.clause(int32(a)) {
			u.firstWatch[l] = 0
		}
	}
	u.clearResolvent()
	u.trail, u.watches, u.open, u.pivots = u.trail[:0], u.watches[:0], u.open[:0], u.pivots[:0]
}
