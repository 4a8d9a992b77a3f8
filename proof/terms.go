package proof

import (
	"encoding/binary"
	"slices"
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
	index   map[termKey]Term
}

type termKind uint8

const (
	constant termKind = iota
	variable
	compound
)

type termKey struct {
	kind termKind
	text string // the name or, of a compound, the numbers of its head and arguments
}

type termEntry struct {
	name   string
	args   []Term
	head   Term // the constant that names a compound; any other term is its own head
	kind   termKind
	ground bool
}

// Len returns the number of terms.
func (t *Terms) Len() int { return len(t.entries) }

// Variable returns the variable of a name. It stands for the same thing only within one clause.
func (t *Terms) Variable(name string) Term {
	return t.intern(termKey{variable, name}, termEntry{name: name, head: Term(t.Len()), kind: variable})
}

// Apply returns the term name(args…), or the constant of that name.
func (t *Terms) Apply(name string, args ...Term) Term {
	head := t.intern(termKey{constant, name}, termEntry{name: name, head: Term(t.Len()), ground: true})
	if len(args) == 0 {
		return head
	}
	entry := termEntry{name: name, args: args, head: head, kind: compound, ground: true}
	key := binary.LittleEndian.AppendUint32(make([]byte, 0, 64), uint32(head))
	for _, arg := range args {
		key = binary.LittleEndian.AppendUint32(key, uint32(arg))
		entry.ground = entry.ground && t.entries[arg].ground
	}
	return t.intern(termKey{compound, string(key)}, entry)
}

func (t *Terms) intern(key termKey, entry termEntry) Term {
	term, known := t.index[key]
	if !known {
		if t.index == nil {
			t.index = map[termKey]Term{}
		}
		term = Term(t.Len())
		t.index[key] = term
		entry.args = slices.Clone(entry.args)
		t.entries = append(t.entries, entry)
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

func (e *termEntry) isEquation() bool { return len(e.args) == 2 && e.name == Equals }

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
