package proof

import (
	"encoding/binary"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// MaxNesting is the deepest that a term may be.
const MaxNesting = 10_000

// Term numbers a variable, a constant or a compound term of a [Terms]. An atom is a term too,
// and a propositional letter is a constant.
type Term uint32

// Literal is an atom or its negation.
type Literal uint32

// Clause is a disjunction, in the order and with the repeats with which it was written.
type Clause []Literal

// Positive returns the literal that asserts an atom.
func Positive(atom Term) Literal { return Literal(atom << 1) }

// Atom returns the literal without its sign.
func (l Literal) Atom() Term { return Term(l >> 1) }

// Negated reports whether the literal denies its atom.
func (l Literal) Negated() bool { return l&1 == 1 }

// Complement returns the literal of the opposite sign.
func (l Literal) Complement() Literal { return l ^ 1 }

// Equals is the name of the one predicate whose two arguments may change places.
const Equals = "="

// Terms stores each distinct term once, so equal terms have equal numbers. The zero value is empty.
type Terms struct {
	entries []termEntry
	// keys numbers the terms by their kind and then their name or, of a compound, its parts.
	keys *graph.Dict
}

type termKind uint8

const (
	constant termKind = iota
	variable
	compound
)

type termEntry struct {
	args     []Term
	head     Term // the constant that names a compound; any other term is its own head
	kind     termKind
	ground   bool
	equation bool
}

// Len returns the number of terms.
func (t *Terms) Len() int { return len(t.entries) }

func (t *Terms) name(term Term) string { return t.keys.Text(graph.ID(t.entries[term].head))[1:] }

// Variable returns the variable of a name. It stands for the same thing only within one clause.
func (t *Terms) Variable(name string) Term { return t.symbol(variable, name) }

func (t *Terms) symbol(kind termKind, name string) Term {
	if t.keys == nil {
		t.keys = graph.NewDict()
	}
	term := Term(t.keys.InternBytes(graph.Name, append(append(make([]byte, 0, 64), byte(kind)), name...)))
	if int(term) == t.Len() {
		t.entries = append(grow.By(t.entries, 1), termEntry{head: term, kind: kind, ground: kind == constant})
	}
	return term
}

// Apply returns the term name(args…), or the constant of that name.
func (t *Terms) Apply(name string, args ...Term) Term {
	head := t.symbol(constant, name)
	if len(args) == 0 {
		return head
	}
	entry := termEntry{head: head, kind: compound, ground: true, equation: name == Equals && len(args) == 2}
	key := binary.LittleEndian.AppendUint32(append(make([]byte, 0, 64), byte(compound)), uint32(head))
	for _, arg := range args {
		key = binary.LittleEndian.AppendUint32(key, uint32(arg))
		entry.ground = entry.ground && t.entries[arg].ground
	}
	term := Term(t.keys.InternBytes(graph.Name, key))
	if int(term) == t.Len() {
		entry.args = slices.Clone(args)
		t.entries = append(grow.By(t.entries, 1), entry)
	}
	return term
}

// Ground reports whether the clauses are free of variables.
func (t *Terms) Ground(clauses ...Clause) bool {
	for _, clause := range clauses {
		for _, l := range clause {
			if !t.entries[l.Atom()].ground {
				return false
			}
		}
	}
	return true
}

// Skeleton returns the clause with each atom reduced to its predicate.
func (t *Terms) Skeleton(clause Clause) Clause {
	skeleton := make(Clause, len(clause))
	for i, l := range clause {
		skeleton[i] = Positive(t.entries[l.Atom()].head) | l&1
	}
	return skeleton
}

// distinct returns the literals of the clause, sorted and each once.
func (c Clause) distinct() Clause { return slices.Compact(slices.Sorted(slices.Values(c))) }

// setKey is equal for two clauses exactly when they have the same literals.
func (c Clause) setKey() string {
	key := make([]byte, 0, 4*len(c))
	for _, l := range c.distinct() {
		key = binary.LittleEndian.AppendUint32(key, uint32(l))
	}
	return string(key)
}
