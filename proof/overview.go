package proof

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/internal/spreadsheet"
)

// Tally counts proofs. An error type counts once a proof.
type Tally struct {
	Group          string          `json:"group,omitempty"`
	Proofs         int             `json:"proofs"`
	Nodes          int             `json:"nodes"`
	Edges          int             `json:"edges"`
	Steps          int             `json:"steps"`
	UncheckedSteps int             `json:"unchecked_steps"`
	Verdicts       map[Verdict]int `json:"verdicts"`
	Errors         map[Error]int   `json:"errors"`
}

// Overview tallies the reports of each group, in the order of the groups' names, and all of them.
func Overview(reports []*Report) (groups []Tally, all Tally) {
	byGroup := map[string][]*Report{}
	for _, r := range reports {
		byGroup[r.Proof.Group] = append(byGroup[r.Proof.Group], r)
	}
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		groups = append(groups, tally(group, byGroup[group]))
	}
	return groups, tally("", reports)
}

func tally(group string, reports []*Report) Tally {
	t := Tally{Group: group, Proofs: len(reports), Errors: map[Error]int{},
		Verdicts: map[Verdict]int{Correct: 0, Unchecked: 0, Incorrect: 0, Broken: 0}}
	for e := range AllErrors.All() {
		t.Errors[e] = 0
	}
	for _, r := range reports {
		t.Nodes += len(r.Proof.Nodes)
		t.Edges += r.Proof.Edges()
		t.Steps += r.Steps
		t.UncheckedSteps += r.UncheckedSteps
		t.Verdicts[r.Verdict]++
		for e := range r.Errors.All() {
			t.Errors[e]++
		}
	}
	return t
}

// WriteGrades writes a CSV file with one row a proof and a column of 0 or 1 for each error type.
func WriteGrades(w io.Writer, reports []*Report) error {
	const mostExplained = 20 // a spreadsheet's cell holds only so much
	table := csv.NewWriter(w)
	header := []string{"proof", "group", "question", "resolution", "clauses", "nodes", "edges", "steps",
		"unchecked_steps", "verdict", "errors"}
	for e := range AllErrors.All() {
		header = append(header, e.String())
	}
	if err := table.Write(append(header, "explanation")); err != nil {
		return err
	}
	for _, r := range reports {
		p := r.Proof
		row := []string{spreadsheet.Cell(p.ID), spreadsheet.Cell(p.Group), spreadsheet.Cell(p.Question.ID), spreadsheet.Cell(string(p.Question.Resolution)),
			p.ClauseKind(), strconv.Itoa(len(p.Nodes)), strconv.Itoa(p.Edges()), strconv.Itoa(r.Steps),
			strconv.Itoa(r.UncheckedSteps), r.Verdict.String(), r.Errors.String()}
		for e := range AllErrors.All() {
			row = append(row, strconv.Itoa(int(r.Errors>>e&1)))
		}
		lines := slices.Clone(p.Defects[:min(len(p.Defects), mostExplained)])
		for _, f := range r.Findings[:min(len(r.Findings), mostExplained)] {
			lines = append(lines, r.Explain(f))
		}
		if more := len(p.Defects) + len(r.Findings) - len(lines); more > 0 {
			lines = append(lines, "and "+strconv.Itoa(more)+" more")
		}
		if err := table.Write(append(row, spreadsheet.Cell(strings.Join(lines, " | ")))); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}
