// Package proof checks resolution proofs, as students draw them and as provers print them.
//
// A [Proof] is a graph of clauses. [Check] judges each step against its parents as they are written,
// so one slip gives one finding. The packages below this one read proofs from files (source), draw
// them (draw), mine them (patterns, subtree), classify them (classify), turn them into RDF (export),
// and make synthetic ones (simulate).
package proof

import (
	"strconv"
	"strings"
)

// Proof is a graph whose edges run from parents to what is derived from them.
type Proof struct {
	ID    string
	Group string // such as a semester
	File  string // where the nodes were read
	// Question is what the proof answers. Its parts are empty where they are not known.
	Question Question
	// Nodes are in an order in which parents come before their children.
	Nodes []Node
	// Terms names the literals. Proofs that are analysed together share one.
	Terms *Terms
	// Defects are faults of the input, such as a dangling edge, each with its file and line.
	// A proof that has any is not judged.
	Defects []string
}

// Question gives the premises of a proof and asks for a kind of resolution.
type Question struct {
	ID         string
	Premises   []Clause
	Notation   Notation // of the premises; as lists, they fix the order for LD and SLD resolution
	Resolution Resolution
}

// Node is a premise, if it has neither parents nor a rule, and otherwise a step.
type Node struct {
	ID      string
	Text    string // the clause or formula as it was written; empty if it was read as numbers
	Rule    Rule
	Clause  Clause
	Parents []int32 // indexes into Proof.Nodes
	Line    int32
	// Part numbers, from 1, the steps that unfolding puts before the node of the same ID.
	Part     int32
	Notation Notation
}

// Name tells a node from the others of its proof.
func (n *Node) Name() string {
	if n.Part > 0 {
		return n.ID + "." + strconv.Itoa(int(n.Part))
	}
	return n.ID
}

// IsPremise reports whether the node is assumed rather than derived.
func (n *Node) IsPremise() bool { return len(n.Parents) == 0 && n.Rule == Drawn }

// HasClause reports whether Clause says what the node holds.
func (n *Node) HasClause() bool { return n.Notation != Unallowed && n.Notation != Formula }

// IsEmptyClause reports whether the node holds the contradiction that ends a refutation.
func (n *Node) IsEmptyClause() bool { return n.HasClause() && len(n.Clause) == 0 }

// Rule is the inference that a step claims to be. Any rule but these is left unchecked.
type Rule string

const (
	// Drawn is a step that names no rule: resolution or, from one parent with variables, factoring.
	Drawn     Rule = ""
	Resolve   Rule = "resolution"
	Factor    Rule = "factoring"
	Weakening Rule = "weakening" // the parent's literals, and perhaps more
	// Chain is a series of resolutions. Readers unfold every sound one, so one that remains is wrong.
	Chain Rule = "chain"
)

// Notation is the way in which a node is written.
type Notation uint8

const (
	Plain     Notation = iota // a prover's clause, or the empty clause
	Set                       // {A, ¬B}
	List                      // [A, ¬B]
	Formula                   // a prover's formula that is no clause
	Unallowed                 // malformed
)

func (n Notation) String() string {
	return [...]string{"plain", "set", "list", "formula", "unallowed"}[n]
}

// Resolution is a kind of resolution that a question asks for; empty if it asks for none.
// Any kind but these works on sets, and its shape is left unchecked.
type Resolution string

const (
	General     Resolution = "general"
	Unit        Resolution = "unit"
	Linear      Resolution = "linear"
	LinearInput Resolution = "linear input"
	LD          Resolution = "LD"
	SLD         Resolution = "SLD"
)

// ParseResolution reads a name such as "SLD-resolution", and reports whether the kind is known.
func ParseResolution(name string) (Resolution, bool) {
	words := strings.NewReplacer("-", " ", "_", " ", ".", " ", "resolution", " ").Replace(strings.ToLower(name))
	switch words = strings.Join(strings.Fields(words), " "); words {
	case "":
		return "", true
	case "general", "binary":
		return General, true
	case "unit":
		return Unit, true
	case "linear":
		return Linear, true
	case "linear input", "input", "li":
		return LinearInput, true
	case "ld":
		return LD, true
	case "sld":
		return SLD, true
	}
	return Resolution(words), false
}

// Notation returns the kind of clause that the kind of resolution works on.
func (r Resolution) Notation() Notation {
	if r == LD || r == SLD {
		return List
	}
	return Set
}

// Edges counts the edges.
func (p *Proof) Edges() int {
	edges := 0
	for i := range p.Nodes {
		edges += len(p.Nodes[i].Parents)
	}
	return edges
}

// Uses returns, for each node, the number of edges that leave it. A root has none.
func (p *Proof) Uses() []int32 {
	uses := make([]int32, len(p.Nodes))
	for i := range p.Nodes {
		for _, parent := range p.Nodes[i].Parents {
			uses[parent]++
		}
	}
	return uses
}

// ClauseKind says how the clauses are written: "set", "list", "mixed", or "plain" for neither.
func (p *Proof) ClauseKind() string {
	kind := Plain
	for i := range p.Nodes {
		if n := p.Nodes[i].Notation; n == Set || n == List {
			if kind != Plain && kind != n {
				return "mixed"
			}
			kind = n
		}
	}
	return kind.String()
}

// Label returns what a node holds, in standard notation where it is a clause.
func (p *Proof) Label(n *Node) string {
	if !n.HasClause() {
		return n.Text
	}
	return p.Terms.Format(n.Clause, n.Notation)
}
