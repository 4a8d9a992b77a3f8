package patterns

import (
	"cmp"
	"slices"
	"strings"

	"example.com/kge/proof"
	"example.com/kge/proof/classify"
)

// IncorrectClass is the index of "incorrect" among the classes of [Features]; the other is "correct".
const IncorrectClass = 1

// Features returns a row for each proof: its kind of clause, its kind of resolution, a column of
// true or false for each pattern, and its class, which is "correct" unless an error was found.
//
// Only patterns with enough support among the training rows (nil for all) get a column, in an order
// that depends on those rows alone. That equals mining the training rows, provided that the
// patterns were mined from all proofs at no higher a support.
func Features(reports []*proof.Report, patterns []Pattern, training []int, support Support) *classify.Table {
	table := &classify.Table{
		Class: classify.Attribute{Name: "class", Values: []string{"correct", "incorrect"}},
		Rows:  make([]classify.Row, len(reports)),
	}
	for i, r := range reports {
		table.Rows[i].Name = r.Proof.ID
		if r.Verdict == proof.Incorrect {
			table.Rows[i].Class = IncorrectClass
		}
	}
	addProperty(table, reports, "clauses", (*proof.Proof).ClauseKind)
	addProperty(table, reports, "resolution", func(p *proof.Proof) string { return cmp.Or(string(p.Question.Resolution), "unknown") })
	for _, p := range frequent(patterns, len(reports), training, support) {
		cell := classify.Cell{Attribute: int32(len(table.Attributes)), Value: 1}
		for _, i := range p.Proofs {
			table.Rows[i].Cells = append(table.Rows[i].Cells, cell)
		}
		table.Attributes = append(table.Attributes, classify.Attribute{Name: string(p.Kind) + " " + p.Text, Values: truthValues})
	}
	return table
}

var truthValues = []string{"false", "true"}

func addProperty(table *classify.Table, reports []*proof.Report, name string, property func(*proof.Proof) string) {
	values := make([]string, len(reports))
	for i, r := range reports {
		values[i] = property(r.Proof)
	}
	attribute := classify.Attribute{Name: name, Values: slices.Compact(slices.Sorted(slices.Values(values)))}
	for i, value := range values {
		if v, _ := slices.BinarySearch(attribute.Values, value); v > 0 {
			table.Rows[i].Cells = append(table.Rows[i].Cells, classify.Cell{Attribute: int32(len(table.Attributes)), Value: int32(v)})
		}
	}
	table.Attributes = append(table.Attributes, attribute)
}

func frequent(patterns []Pattern, proofs int, training []int, support Support) []Pattern {
	inTraining, size := slices.Repeat([]bool{training == nil}, proofs), proofs
	if training != nil {
		size = len(training)
	}
	for _, i := range training {
		inTraining[i] = true
	}
	kept := slices.DeleteFunc(slices.Clone(patterns), func(p Pattern) bool {
		found := 0
		for _, i := range p.Proofs {
			if inTraining[i] {
				found++
			}
		}
		return found < support.Of(size)
	})
	slices.SortFunc(kept, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text, b.Text))
	})
	return kept
}
