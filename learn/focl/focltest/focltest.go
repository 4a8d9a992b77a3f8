// Package focltest makes synthetic learning tasks of any size, for tests and benchmarks.
package focltest

import (
	"fmt"
	"slices"
	"strings"
)

// Task is a closed-world task whose first relation is the target.
type Task struct {
	Types     []Type
	Relations []Relation
}

// Type lists constants from the smallest. Clauses may mention the first Nameable of them.
type Type struct {
	Name      string
	Constants []string
	Nameable  int
}

// Relation is a set of tuples, with the keys that FOIL's format would give it.
type Relation struct {
	Name, Types, Keys string
	Tuples            [][]string
}

// Hints says what a task's file declares beyond its tuples.
type Hints struct {
	// Order declares the types as ordered. Without it, their constants are listed in a jumble.
	Order bool
	// Keys says which arguments must be bound.
	Keys bool
}

// FOIL returns the task as the text of a .d file.
func (t Task) FOIL(hints Hints) string {
	var text strings.Builder
	for _, typ := range t.Types {
		constants := slices.Clone(typ.Constants)
		for i := range typ.Nameable {
			constants[i] = "*" + constants[i]
		}
		if hints.Order {
			text.WriteByte('*')
		} else {
			random := seeded()
			random.Shuffle(len(constants), func(i, j int) { constants[i], constants[j] = constants[j], constants[i] })
		}
		fmt.Fprintf(&text, "%s: %s.\n", typ.Name, strings.Join(constants, ", "))
	}
	text.WriteByte('\n')
	for i, r := range t.Relations {
		if i > 0 {
			text.WriteByte('*')
		}
		fmt.Fprintf(&text, "%s(%s)", r.Name, r.Types)
		if hints.Keys && r.Keys != "" {
			text.WriteString(" " + r.Keys)
		}
		for _, tuple := range r.Tuples {
			text.WriteString("\n" + strings.Join(tuple, ","))
		}
		text.WriteString("\n.\n")
	}
	return text.String()
}

// Facts returns the relation as Datalog facts.
func (r Relation) Facts() string {
	var text strings.Builder
	for _, tuple := range r.Tuples {
		fmt.Fprintf(&text, "%s('%s').\n", r.Name, strings.Join(tuple, "', '"))
	}
	return text.String()
}
