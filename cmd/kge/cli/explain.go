package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"example.com/kge/rules"
)

func init() {
	commands = append(commands, kong.DynamicCommand("explain", "Show why a fact follows.", "", &explainCommand{}))
}

type explainCommand struct {
	Input  reasoningInput `embed:""`
	Goal   string         `required:"" placeholder:"FACT" help:"The fact to explain, or any goal."`
	Format string         `enum:"text,json,dot" default:"text" placeholder:"F" help:"text, json, or dot for Graphviz (default: text)."`
}

func (*explainCommand) Help() string {
	return `Prints a shallowest derivation, as a tree of rules down to the input. If the fact does not follow, the exit status is 1.

Example:

	echo 'friend(joe, bo). friend(bo, ann). fof(X, Z) :- friend(X, Y), friend(Y, Z).' > friends.dl
	kge explain friends.dl --goal 'fof(joe, ann)'

With files of your own:

	kge explain ontology.owl data.ttl --rules owl-rl --prefix ex=http://example.org/ --goal 'ex:Person(ex:ann)' --format dot > why.dot`
}

func (c *explainCommand) Run(ctx context.Context, out *console) error {
	k, err := c.Input.loadRules()
	if err != nil {
		return err
	}
	goal, err := parseGoal(c.Goal, k)
	if err != nil {
		return err
	}
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return err
	}
	explanation, err := rules.Explain(ctx, k.program, k.graph, goal, k.options)
	if errors.Is(err, rules.ErrDoesNotHold) {
		return fmt.Errorf("%s does not follow; kge abduce finds what is missing", c.Goal)
	} else if err != nil {
		return err
	}
	out.endBar()
	if !explanation.Shallowest {
		out.notef("the search was cut by --max-facts, so there may be a shallower derivation")
	}
	switch {
	case out.JSON || c.Format == "json":
		return explanation.WriteJSON(out.stdout, k.prefixes)
	case c.Format == "dot":
		return explanation.WriteDOT(out.stdout, k.prefixes)
	}
	return explanation.WriteText(out.stdout, k.prefixes)
}
