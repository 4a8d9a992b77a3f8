package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/proof"
)

type proofCheckCommand struct {
	proofInputs
	CSV     string `placeholder:"FILE" help:"Write a table for grading, one row a proof."`
	Summary bool   `help:"Print only the overview."`
	Force   bool   `help:"Replace an existing file."`
}

func (*proofCheckCommand) Help() string {
	return `Prints each error with its node and its reason, and then an overview by group.
The exit status is 1 if any proof is incorrect or broken.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof check class --csv grades.csv || echo "some proofs are wrong"

With files of your own:

	kge proof check formula.cnf proof.lrat`
}

func (c *proofCheckCommand) Run(ctx context.Context, out *console) error {
	if err := refuseOverwrite(c.CSV, c.Force); err != nil {
		return err
	}
	reports, err := c.check(ctx, out)
	if err != nil {
		return err
	}
	if c.CSV != "" {
		if err := atomicfile.Write(c.CSV, func(w io.Writer) error { return proof.WriteGrades(w, reports) }); err != nil {
			return err
		}
	}
	groups, all := proof.Overview(reports)
	if out.JSON {
		err = c.printJSON(out, reports, groups, all)
	} else {
		if !c.Summary {
			printProofFindings(out, reports)
		}
		printProofOverview(out, groups, all)
		printUnchecked(out, reports)
	}
	if err == nil && all.Verdicts[proof.Incorrect]+all.Verdicts[proof.Broken] > 0 {
		return errCheckFailed
	}
	return err
}

func printProofFindings(out *console, reports []*proof.Report) {
	for _, r := range reports {
		if r.Verdict != proof.Incorrect && r.Verdict != proof.Broken {
			continue
		}
		p := r.Proof
		about := slices.DeleteFunc([]string{p.Group, p.Question.ID, string(p.Question.Resolution)}, func(s string) bool { return s == "" })
		heading := p.ID
		if len(about) > 0 {
			heading += " (" + strings.Join(about, ", ") + ")"
		}
		out.printf("%s: %s\n", printable(heading), r.Verdict)
		for _, defect := range p.Defects {
			out.printf("  %s\n", printable(defect))
		}
		for _, f := range r.Findings {
			place := ""
			if f.Node >= 0 && p.Nodes[f.Node].Line > 0 {
				place = ", " + p.File + ":" + strconv.Itoa(int(p.Nodes[f.Node].Line))
			}
			out.printf("  %s [%s%s]\n", printable(r.Explain(f)), f.Error.Title(), place)
		}
		out.printf("\n")
	}
}

func printProofOverview(out *console, groups []proof.Tally, all proof.Tally) {
	if all.Group = "all"; len(groups) == 1 {
		groups = nil
	}
	groups = append(groups, all)
	var rows [][]string
	addRow := func(title string, cell func(proof.Tally) string) {
		row := []string{title}
		for _, t := range groups {
			row = append(row, cell(t))
		}
		rows = append(rows, row)
	}
	addShare := func(title string, proofs func(proof.Tally) int) {
		addRow(title, func(t proof.Tally) string {
			return fmt.Sprintf("%d %5.1f%%", proofs(t), 100*float64(proofs(t))/float64(t.Proofs))
		})
	}
	addRow("", func(t proof.Tally) string { return printable(cmp.Or(t.Group, "no group")) })
	addRow("proofs", func(t proof.Tally) string { return strconv.Itoa(t.Proofs) })
	addRow("nodes", func(t proof.Tally) string { return strconv.Itoa(t.Nodes) })
	addRow("edges", func(t proof.Tally) string { return strconv.Itoa(t.Edges) })
	addRow("checked steps", func(t proof.Tally) string { return strconv.Itoa(t.Steps - t.UncheckedSteps) })
	addRow("unchecked steps", func(t proof.Tally) string { return strconv.Itoa(t.UncheckedSteps) })
	for _, v := range []proof.Verdict{proof.Correct, proof.Unchecked, proof.Broken, proof.Incorrect} {
		title := v.String()
		if v == proof.Unchecked {
			title = "partly unchecked"
		}
		if all.Verdicts[v] > 0 || v == proof.Correct || v == proof.Incorrect {
			addShare(title, func(t proof.Tally) int { return t.Verdicts[v] })
		}
	}
	for e := range proof.AllErrors.All() {
		if all.Verdicts[proof.Incorrect] > 0 {
			addShare("  "+e.Title(), func(t proof.Tally) int { return t.Errors[e] })
		}
	}
	out.printTable(1, rows)
}

func printUnchecked(out *console, reports []*proof.Report) {
	unchecked := map[string]bool{}
	for _, r := range reports {
		for _, what := range r.Unchecked {
			unchecked[printable(what)] = true
		}
	}
	if len(unchecked) > 0 {
		out.printf("\nUnchecked: %s.\n", strings.Join(slices.Sorted(maps.Keys(unchecked)), ", "))
	}
}

func (c *proofCheckCommand) printJSON(out *console, reports []*proof.Report, groups []proof.Tally, all proof.Tally) error {
	type finding struct {
		Node    string      `json:"node,omitempty"`
		Line    int32       `json:"line,omitempty"`
		Error   proof.Error `json:"error"`
		Message string      `json:"message"`
	}
	type judged struct {
		ID        string        `json:"id"`
		Group     string        `json:"group,omitempty"`
		Question  string        `json:"question,omitempty"`
		File      string        `json:"file"`
		Verdict   proof.Verdict `json:"verdict"`
		Findings  []finding     `json:"findings"`
		Defects   []string      `json:"defects,omitempty"`
		Unchecked []string      `json:"unchecked,omitempty"`
	}
	result := struct {
		All    proof.Tally   `json:"all"`
		Groups []proof.Tally `json:"groups"`
		Proofs []judged      `json:"proofs,omitempty"`
	}{All: all, Groups: groups}
	if c.Summary {
		return out.printJSON(result)
	}
	for _, r := range reports {
		p := r.Proof
		findings := make([]finding, len(r.Findings))
		for i, f := range r.Findings {
			if findings[i] = (finding{Error: f.Error, Message: f.Message}); f.Node >= 0 {
				findings[i].Node, findings[i].Line = p.Nodes[f.Node].Name(), p.Nodes[f.Node].Line
			}
		}
		result.Proofs = append(result.Proofs, judged{p.ID, p.Group, p.Question.ID, p.File, r.Verdict, findings, p.Defects, r.Unchecked})
	}
	return out.printJSON(result)
}
