package cli

import (
	"context"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

func init() {
	commands = append(commands, kong.DynamicCommand("abduce", "Find the facts that would explain an observation.", "", &abduceCommand{}))
}

type abduceCommand struct {
	Input    reasoningInput `embed:""`
	Goal     string         `required:"" placeholder:"GOAL" help:"The observation, written like the body of a rule."`
	Assume   []string       `required:"" placeholder:"PREDICATE" sep:"none" help:"A predicate whose facts may be assumed. Repeat it, or separate several by commas."`
	MaxSize  int            `default:"4" placeholder:"N" help:"The most facts in one explanation (default: ${default})."`
	MaxCount int            `default:"20" placeholder:"N" help:"The most explanations (default: ${default})."`
}

func (*abduceCommand) Help() string {
	return `Prints one minimal set of assumptions a line, smallest first, leaving out those that break a constraint or the
ontology. If there is none, the exit status is 1.

Example:

	echo 'wet(grass) :- rained. wet(grass) :- sprinkler_ran.' > garden.dl
	kge abduce garden.dl --goal 'wet(grass)' --assume rained --assume sprinkler_ran`
}

// predicates reads --assume. What does not parse as predicates is taken as one label.
func (c *abduceCommand) predicates(prefixes syntax.Prefixes) []string {
	var predicates []string
	for _, flag := range c.Assume {
		bodies, err := syntax.ParseGoal(flag, prefixes)
		if err != nil || len(bodies) > 1 {
			predicates = append(predicates, flag)
			continue
		}
		for atom := range syntax.Atoms(bodies[0]) {
			predicates = append(predicates, atom.Predicate)
		}
	}
	return predicates
}

type abduceReport struct {
	Explanations [][]string `json:"explanations"`
	Dropped      int        `json:"dropped"`
	CutBy        []string   `json:"cut_by"`
}

func (c *abduceCommand) Run(ctx context.Context, out *console) error {
	if c.MaxSize < 1 || c.MaxCount < 1 {
		return usagef("--max-size and --max-count must be at least 1")
	}
	k, err := c.Input.loadRules()
	if err != nil {
		return err
	}
	observation, err := parseGoal(c.Goal, k)
	if err != nil {
		return err
	}
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return err
	}
	found, err := rules.Abduce(ctx, k.program, k.graph, observation,
		rules.AbduceOptions{Options: k.options, Assume: c.predicates(k.prefixes), MaxSize: c.MaxSize, MaxCount: c.MaxCount})
	if err != nil {
		return err
	}
	out.endBar()
	out.noteAll(found.Notes)

	report := abduceReport{Explanations: [][]string{}, Dropped: found.Dropped, CutBy: []string{}}
	for _, facts := range found.Hypotheses {
		report.Explanations = append(report.Explanations, formatAll(k.prefixes, facts))
	}
	for i, cut := range []bool{found.CutBySize, found.CutByCount, found.CutByEffort} {
		if cut {
			report.CutBy = append(report.CutBy, []string{"max-size", "max-count", "max-facts"}[i])
		}
	}
	if out.JSON {
		err = out.printJSON(report)
	} else {
		report.print(out)
	}
	if err == nil && len(found.Hypotheses) == 0 {
		return errCheckFailed
	}
	return err
}

// print writes what is no explanation as a Datalog comment.
func (r abduceReport) print(out *console) {
	for _, facts := range r.Explanations {
		if len(facts) == 0 {
			out.printf("%% the goal follows without any assumption\n")
		} else {
			out.printf("%s\n", strings.Join(facts, ", "))
		}
	}
	if len(r.Explanations) == 0 {
		out.printf("%% no explanation was found\n")
	}
	if r.Dropped > 0 {
		out.notef("dropped as inconsistent: %d", r.Dropped)
	}
	for _, bound := range r.CutBy {
		out.printf("%% the search was cut by --%s, so there may be more\n", bound)
	}
}
