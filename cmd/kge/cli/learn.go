package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/learn/focl"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

func init() {
	commands = append(commands, kong.DynamicCommand("learn", "Learn recursive definitions from examples.", "", &learnCommand{}))
}

type learnCommand struct {
	Target    []string       `placeholder:"NAME" sep:"none" help:"Relation to define; its facts are the positives. Repeat it for several. A .d file names its own."`
	Negatives []string       `placeholder:"NAME" sep:"none" help:"Relation that holds the negatives, once for each --target (default: every other tuple is negative)."`
	Ignore    []string       `placeholder:"NAME" sep:"none" help:"Relation to leave out of the background."`
	Theory    string         `placeholder:"FILE.dl" help:"Rules to start from, which may be wrong, and helper predicates."`
	Mode      []string       `placeholder:"NAME=KEY" sep:"none" help:"Arguments that a call must have bound, as in plus=##-."`
	Constant  []string       `placeholder:"C" sep:"none" help:"A further constant that clauses may mention."`
	Exact     bool           `help:"Fit every example, even those that look like noise."`
	Budget    int64          `default:"2000" placeholder:"N" help:"Millions of search steps for each target (default: ${default}, a few seconds)."`
	Out       string         `placeholder:"FILE.dl" help:"Write the clauses and the background as a Datalog program."`
	Force     bool           `help:"Replace the output file if it exists."`
	Input     reasoningInput `embed:""`
}

func (*learnCommand) Help() string {
	return `The task is a .d file in FOIL's format or, with --target, any facts that kge query reads. Prints the clauses, their errors when run, and the order that proves that they terminate. Exits with status 1 if it finds no clause at all.

Example:

	echo 'parent(a, b). parent(b, c). parent(c, d). grandparent(a, c). grandparent(b, d).' > family.dl
	kge learn family.dl --target grandparent

With files of your own:

	kge learn path.d --out path.dl
	kge learn --facts loans --target deferred --negatives due --theory policy.dl`
}

func (c *learnCommand) Run(ctx context.Context, out *console) error {
	const million = 1_000_000
	if c.Budget < 1 || c.Budget > million*million {
		return usagef("--budget must be between 1 and %d", int64(million*million))
	}
	if err := refuseOverwrite(c.Out, c.Force); err != nil {
		return err
	}
	task, prefixes, err := c.readTask(ctx, out)
	if err != nil {
		return err
	}
	if err := c.refine(ctx, task, prefixes); err != nil {
		return err
	}
	bar := out.startBar(-1, progressbar.OptionSetSpinnerChangeInterval(0))
	result, err := focl.Learn(ctx, task, focl.Options{
		Budget: c.Budget * million, Exact: c.Exact, Threads: out.Threads,
		Progress: func(target string, steps int64) {
			bar.Describe(fmt.Sprintf("learning %s: %d million steps", syntax.Name(target), steps/million))
		},
	})
	out.endBar()
	if err != nil {
		return err
	}

	var saveErr error // the program is printed even so
	if c.Out != "" {
		saveErr = atomicfile.Write(c.Out, result.WriteProgram)
	}
	if out.JSON {
		err = out.printJSON(newLearnReport(result, prefixes))
	} else {
		printDefinitions(out, result, prefixes)
	}
	if err = cmp.Or(saveErr, err); err != nil {
		return err
	}
	if !slices.ContainsFunc(result.Definitions, func(d focl.Definition) bool { return len(d.Clauses) > 0 }) {
		return errCheckFailed
	}
	return nil
}

func (c *learnCommand) readTask(ctx context.Context, out *console) (*focl.Task, syntax.Prefixes, error) {
	if slices.ContainsFunc(c.Input.Files, isFOILFile) {
		task, err := c.readFOIL()
		return task, syntax.Prefixes{}, err
	}
	c.Input.Files = slices.DeleteFunc(c.Input.Files, func(path string) bool {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			c.Input.Facts = append(c.Input.Facts, path)
		}
		return err == nil && info.IsDir()
	})
	switch {
	case len(c.Target) == 0:
		return nil, nil, usagef("give a task: a .d file, or facts and the relation to define, with --target")
	case len(c.Negatives) > 0 && len(c.Negatives) != len(c.Target):
		return nil, nil, usagef("give --negatives once for each --target, in the same order")
	}
	k, err := c.Input.loadRules()
	if err != nil {
		return nil, nil, err
	}
	if err := c.Input.loadData(ctx, k, out); err != nil {
		return nil, nil, err
	}
	roles := focl.Roles{Negatives: map[string]string{}}
	for i, name := range c.Target {
		roles.Targets = append(roles.Targets, expandName(name, k.prefixes))
		if len(c.Negatives) > 0 {
			roles.Negatives[roles.Targets[i]] = expandName(c.Negatives[i], k.prefixes)
		}
	}
	for _, name := range c.Ignore {
		roles.Ignored = append(roles.Ignored, expandName(name, k.prefixes))
	}
	task, err := focl.FromFacts(ctx, k.program, k.graph, k.options, roles)
	return task, k.prefixes, err
}

// isFOILFile reports whether a path ends in .d, before any extension of a compressed file.
func isFOILFile(path string) bool {
	info, err := os.Stat(path)
	return (err != nil || !info.IsDir()) && slices.ContainsFunc([]string{".d", ".d.gz", ".d.zst", ".d.bz2"},
		func(end string) bool { return strings.HasSuffix(strings.ToLower(path), end) })
}

func (c *learnCommand) readFOIL() (*focl.Task, error) {
	if len(c.Input.Files)+len(c.Input.Facts)+len(c.Input.Rules)+len(c.Negatives)+len(c.Ignore) > 1 {
		return nil, usagef("a .d file is a whole task, so it takes no other file, --facts, --rules, --negatives or --ignore; rules go in --theory")
	}
	text, err := rules.ReadText(c.Input.Files[0])
	if err != nil {
		return nil, err
	}
	task, err := focl.ReadFOIL(c.Input.Files[0], text)
	if err == nil && len(c.Target) > 0 {
		err = task.SetTargets(c.Target...)
	}
	return task, err
}

// refine adds the theory, modes and constants to a task, and the theory's prefixes to the others.
func (c *learnCommand) refine(ctx context.Context, task *focl.Task, prefixes syntax.Prefixes) error {
	if c.Theory != "" {
		text, err := rules.ReadText(c.Theory)
		if err != nil {
			return err
		}
		theory, err := syntax.Parse(c.Theory, text)
		if err != nil {
			return err
		}
		maps.Copy(prefixes, theory.Prefixes)
		if err := task.AddTheory(ctx, theory.Rules); err != nil {
			return err
		}
	}
	for _, mode := range c.Mode {
		at := strings.LastIndexByte(mode, '=')
		if at < 0 {
			return usagef("--mode takes NAME=KEY, such as plus=##-, but got %q", mode)
		}
		for key := range strings.SplitSeq(mode[at+1:], "/") {
			if err := task.AddMode(expandName(mode[:at], prefixes), key); err != nil {
				return usagef("--mode: %w", err)
			}
		}
	}
	for _, constant := range c.Constant {
		if err := task.AllowConstant(expandName(constant, prefixes)); err != nil {
			return usagef("--constant: %w", err)
		}
	}
	return nil
}

// expandName returns the IRI that ex:name or <name> stands for, and any other name as it is.
func expandName(name string, prefixes syntax.Prefixes) string {
	if prefix, local, ok := strings.Cut(name, ":"); ok {
		if namespace := cmp.Or(prefixes[prefix], syntax.StandardPrefixes()[prefix]); namespace != "" {
			return namespace + local
		}
		if strings.HasPrefix(name, "<") && strings.HasSuffix(name, ">") {
			return name[1 : len(name)-1]
		}
	}
	return name
}
