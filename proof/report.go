package proof

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Error is a type of error. The first eight have the numbers of Vaculík's study.
type Error uint8

const (
	WrongClauseKind Error = iota + 1
	MissingParent
	SeveralPivots
	RepeatedLiteral
	SameLiteral
	StrayLiteral
	WithinClause
	NoResolution
	WrongStep // wrong in a way that has no type of its own
	NotAPremise
	NoRefutation
	WrongShape
	UnallowedNode
	errorEnd
)

var errorNames = [errorEnd]struct{ name, description string }{
	WrongClauseKind: {"clause-kind", "sets or lists do not fit the kind of resolution"},
	MissingParent:   {"missing-parent", "the second parent is missing"},
	SeveralPivots:   {"several-pivots", "two or more literals are resolved on at once"},
	RepeatedLiteral: {"repeated-literal", "a literal is repeated in a set"},
	SameLiteral:     {"same-literal", "the step resolves on the same literal in both parents"},
	StrayLiteral:    {"stray-literal", "a typo, or a literal from neither parent"},
	WithinClause:    {"within-clause", "the step resolves within one clause"},
	NoResolution:    {"no-resolution", "the parents are merely united"},
	WrongStep:       {"wrong-step", "the step is wrong in another way"},
	NotAPremise:     {"not-a-premise", "a leaf is no premise of the question"},
	NoRefutation:    {"no-refutation", "the proof does not end in the empty clause"},
	WrongShape:      {"wrong-shape", "the proof lacks the shape that was asked for"},
	UnallowedNode:   {"unallowed", "a node is malformed"},
}

// String returns the name by which tables and RDF know the error.
func (e Error) String() string { return errorNames[e].name }

// Description says in a few words what the error is.
func (e Error) Description() string { return errorNames[e].description }

// Title is the name, after the number if the error is one of the eight.
func (e Error) Title() string {
	if e <= NoResolution {
		return strconv.Itoa(int(e)) + " " + e.String()
	}
	return e.String()
}

// MarshalText writes the name.
func (e Error) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// ErrorSet is a set of error types.
type ErrorSet uint16

// AllErrors holds every type.
const AllErrors ErrorSet = 1<<errorEnd - 2

// With returns the set with one more type.
func (s ErrorSet) With(e Error) ErrorSet { return s | 1<<e }

// Has reports whether the set holds a type.
func (s ErrorSet) Has(e Error) bool { return s&(1<<e) != 0 }

// All yields the types in order.
func (s ErrorSet) All() iter.Seq[Error] {
	return func(yield func(Error) bool) {
		for e := range errorEnd {
			if s.Has(e) && !yield(e) {
				return
			}
		}
	}
}

// String lists the names, with spaces between.
func (s ErrorSet) String() string {
	var names []string
	for e := range s.All() {
		names = append(names, e.String())
	}
	return strings.Join(names, " ")
}

// Verdict is the judgement on a proof or on one of its nodes.
type Verdict uint8

const (
	Correct Verdict = iota
	// Unchecked means that no error was found, but that something could not be checked.
	Unchecked
	Incorrect
	// Broken is a proof whose input has defects.
	Broken
)

func (v Verdict) String() string {
	return [...]string{"correct", "unchecked", "incorrect", "broken"}[v]
}

// MarshalText writes the name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Finding is one error at one place.
type Finding struct {
	Node    int // an index into Proof.Nodes, or -1 if the proof has no nodes
	Error   Error
	Message string // for the student
}

// Judgement is what checking says of one node.
type Judgement struct {
	Verdict Verdict
	// Pivot is the atom resolved on, as the first parent has it, if HasPivot.
	HasPivot bool
	Pivot    Term
}

// Report is the result of checking one proof.
type Report struct {
	Proof    *Proof
	Verdict  Verdict
	Errors   ErrorSet
	Findings []Finding   // in the order of the nodes
	Nodes    []Judgement // one for each of Proof.Nodes
	// Steps counts the derived nodes, and UncheckedSteps those of them that could not be checked.
	Steps, UncheckedSteps int
	// Unchecked names what could not be checked, such as a prover's other rules, each once.
	Unchecked []string
}

func (r *Report) add(node int, e Error, message string) {
	r.Verdict = Incorrect
	r.Errors = r.Errors.With(e)
	r.Findings = append(r.Findings, Finding{node, e, message})
	if node >= 0 {
		r.Nodes[node].Verdict = Incorrect
	}
}

func (r *Report) leaveUnchecked(what string) {
	r.Verdict = max(r.Verdict, Unchecked)
	if at, known := slices.BinarySearch(r.Unchecked, what); !known {
		r.Unchecked = slices.Insert(r.Unchecked, at, what)
	}
}

// Explain returns a finding as one line that names its node.
func (r *Report) Explain(f Finding) string {
	if f.Node < 0 {
		return f.Message
	}
	return "node " + r.Proof.Nodes[f.Node].Name() + ": " + f.Message
}
