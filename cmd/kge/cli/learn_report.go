package cli

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kge/learn/focl"
	"example.com/kge/rules/syntax"
)

type learnReport struct {
	Exact   bool           `json:"exact"`
	Given   []string       `json:"given"`
	Targets []targetReport `json:"targets"`
}

type targetReport struct {
	Target           string          `json:"target"`
	Clauses          []string        `json:"clauses"`
	Exact            bool            `json:"exact"`
	Given            bool            `json:"given"`
	Input            string          `json:"input,omitzero"`
	Positives        int             `json:"positives"`
	MissedPositives  int             `json:"missed_positives"`
	Negatives        float64         `json:"negatives"`
	CoveredNegatives int             `json:"covered_negatives"`
	Tests            int             `json:"tests"`
	TestErrors       int             `json:"test_errors"`
	Order            []descentReport `json:"order"`
	Pruned           bool            `json:"pruned"`
	Stopped          bool            `json:"stopped"`
}

type descentReport struct {
	Argument   int      `json:"argument"`
	Rises      bool     `json:"rises"`
	Type       string   `json:"type"`
	Discovered bool     `json:"discovered"`
	Constants  []string `json:"constants"`
}

func newLearnReport(result *focl.Result, prefixes syntax.Prefixes) learnReport {
	report := learnReport{Exact: true, Given: []string{}}
	for _, d := range result.Definitions {
		order := []descentReport{}
		for _, step := range d.Order {
			order = append(order, descentReport{step.Argument, step.Rises, step.Type, step.Discovered, formatAll(prefixes, step.Constants)})
		}
		report.Targets = append(report.Targets, targetReport{
			d.Target, formatAll(prefixes, d.Clauses), d.Exact(), d.Given, d.Input, d.Positives, d.MissedPositives,
			d.Negatives, d.CoveredNegatives, d.Tests, d.TestErrors, order, d.Pruned, d.Stopped,
		})
		if report.Exact = report.Exact && d.Exact(); d.Given {
			report.Given = append(report.Given, d.Target)
		}
	}
	return report
}

// printDefinitions prints the clauses as Datalog, and all else as its comments.
func printDefinitions(out *console, result *focl.Result, prefixes syntax.Prefixes) {
	var given []string
	separator := ""
	for _, d := range result.Definitions {
		name := prefixes.Format(syntax.Name(d.Target))
		if d.Given {
			given = append(given, name)
			continue
		}
		out.printf("%s", separator)
		separator = "\n"
		switch {
		case d.Positives == 0:
			out.printf("%% No definition of %s found: it has no positives.\n", name)
		case len(d.Clauses) == 0:
			out.printf("%% No definition of %s found, not even a partial one.\n", name)
		case d.Pruned:
			out.printf("%% No definition of %s found that is exact and short. The best partial one takes its errors for noise (--exact fits more):\n", name)
		case !d.Exact():
			out.printf("%% No definition of %s found. The best partial one:\n", name)
		}
		for _, clause := range d.Clauses {
			out.printf("%s\n", prefixes.Format(clause))
		}
		out.printf("%% %s misses %d of %d positives and covers %d of %.0f negatives.\n", name, d.MissedPositives, d.Positives, d.CoveredNegatives, d.Negatives)
		if d.Tests > 0 {
			out.printf("%% Test errors: %d of %d.\n", d.TestErrors, d.Tests)
		}
		if d.Input != "" {
			out.printf("%% It runs on %s, the tuples to classify.\n", prefixes.Format(syntax.Name(d.Input)))
		}
		printTermination(out, d.Order, prefixes)
		if d.Stopped {
			out.printf("%% The search stopped at its budget; raise it with --budget.\n")
		}
	}
	if len(given) > 0 {
		out.printf("\n%% Kept as given facts, since the others are defined from them: %s.\n", strings.Join(given, ", "))
	}
}

func printTermination(out *console, order []focl.Descent, prefixes syntax.Prefixes) {
	if len(order) == 0 {
		return
	}
	var steps []string
	for _, step := range order {
		verb := "lowers"
		if step.Rises {
			verb = "raises"
		}
		steps = append(steps, fmt.Sprint(verb, " argument ", step.Argument))
	}
	out.printf("%% It terminates: each recursive call %s.\n", strings.Join(steps, ", or keeps it and "))
	const shown = 8 // constants; --json has them all
	for i, step := range order {
		if slices.ContainsFunc(order[:i], func(earlier focl.Descent) bool { return earlier.Type == step.Type }) {
			continue
		}
		constants := formatAll(prefixes, step.Constants[:min(len(step.Constants), shown+2)])
		if last := len(step.Constants) - 1; last > shown+1 {
			constants = append(constants[:shown], "…", prefixes.Format(step.Constants[last]))
		}
		origin := "Given"
		if step.Discovered {
			origin = "Discovered"
		}
		out.printf("%% %s order of %s: %s\n", origin, step.Type, strings.Join(constants, " < "))
	}
}
