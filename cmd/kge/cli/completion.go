package cli

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kge/datasets"
	"example.com/kge/pipeline"
	"example.com/kge/rules"
)

func init() {
	commands = append(commands,
		kong.DynamicCommand("completion", "Print the script that makes a shell complete kge's commands.", "", &completionCommand{}),
		kong.DynamicCommand("complete-word", "List what the last word may become.", "", &completeWordCommand{}, `hidden:""`))
}

// completionScripts ask complete-word at each Tab, so they need no change when commands do.
//
//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (*completionCommand) Help() string {
	return `The example belongs in ~/.bashrc. The same with "zsh" belongs in ~/.zshrc, after compinit, and "kge completion fish | source" in config.fish.

Example:

	eval "$(kge completion bash)"`
}

func (c *completionCommand) Run(out *console) error {
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	out.printf("%s", script)
	return err
}

// completeWordCommand prints an offer a line, with any description after a tab, and :files where a path may stand.
type completeWordCommand struct {
	Words []string `arg:""`
}

func (c *completeWordCommand) Run(parsed *kong.Context, out *console) error {
	before, word := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	var prefix string
	if flag, _, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "--") {
		before, prefix = append(slices.Clip(before), flag), flag+"="
	}
	offers, files := follow(parsed.Model.Node, before).offers(word)
	for _, offer := range offers {
		if strings.HasPrefix(prefix+offer, word) {
			out.printf("%s%s\n", prefix, offer)
		}
	}
	if files {
		out.printf(":files\n")
	}
	return nil
}

// place is where some words of a command line lead.
type place struct {
	command *kong.Node
	awaited *kong.Flag // whose value comes next
}

func follow(root *kong.Node, words []string) place {
	p := place{command: root}
	for _, word := range words {
		if word == "=" { // from bash
			continue
		}
		if p.awaited != nil {
			p.awaited = nil
			continue
		}
		for _, flag := range p.flags() {
			if word == "--"+flag.Name && !flag.IsBool() {
				p.awaited = flag
			}
		}
		for _, child := range p.command.Children {
			if word == child.Name {
				p.command = child
			}
		}
	}
	return p
}

func (p place) flags() []*kong.Flag { return slices.Concat(p.command.AllFlags(true)...) }

func (p place) offers(word string) (offers []string, files bool) {
	switch {
	case p.awaited != nil:
		return valuesOf(p.awaited.Value, p.awaited.PlaceHolder)
	case strings.HasPrefix(word, "-"):
		for _, flag := range p.flags() {
			offers = append(offers, "--"+flag.Name+"\t"+flag.Help)
		}
	case len(p.command.Positional) > 0:
		return valuesOf(p.command.Positional[0], "")
	default:
		for _, child := range p.command.Children {
			if !child.Hidden {
				offers = append(offers, child.Name+"\t"+child.Help)
			}
		}
	}
	return offers, false
}

// valuesOf lists what a flag or an argument takes, as far as its declaration tells.
func valuesOf(value *kong.Value, placeholder string) (values []string, files bool) {
	switch {
	case value.Enum != "":
		return strings.FieldsFunc(value.Enum, func(r rune) bool { return r == ',' }), false
	case strings.Contains(placeholder, "|") || value.Name == "preset":
		return strings.Split(placeholder, "|"), false
	case value.Name == "model":
		return pipeline.ModelNames(), false
	case value.Name == "rules":
		return rules.SetNames(), true
	case value.Name == "data" || value.Name == "benchmark":
		for _, benchmark := range datasets.Benchmarks {
			values = append(values, benchmark.Name)
		}
		return values, value.Name == "data"
	}
	return nil, placeholder != "N" && placeholder != "X"
}
