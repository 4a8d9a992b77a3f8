package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
	"github.com/schollz/progressbar/v3"

	"example.com/kge/bench/tune"
	"example.com/kge/pipeline"
)

func init() {
	commands = append(commands, kong.DynamicCommand("tune", "Search for the settings that do best on the validation split.", "", &tuneCommand{}))
}

type tuneCommand struct {
	Search     string        `arg:"" optional:"" placeholder:"SEARCH.toml" help:"Lists and ranges to search (default: the usual settings, around their defaults)."`
	Out        string        `required:"" placeholder:"DIR" help:"The folder for the trials and best.toml. A search that it holds goes on."`
	Time       time.Duration `placeholder:"TIME" help:"Time for the whole search, such as 90s or 2h (default: 5m, unless --trials is given)."`
	Trials     int           `placeholder:"N" help:"Most trials of the whole search."`
	TrialTime  time.Duration `placeholder:"TIME" help:"Stop a trial that takes longer (default: a quarter of --time)."`
	ConfigFile string        `name:"config" placeholder:"FILE" help:"A config of kge train, whose settings are fixed."`
	manyRunsFlags
	pipeline.Settings
}

func (*tuneCommand) Help() string {
	return `A setting that you give is fixed, and --stop-on says what to optimize. The test split is never ranked.

Example:

	kge tune --model transe --epochs 10 --trials 4 --out search
	kge train --config search/best.toml`
}

func (c *tuneCommand) Run(ctx context.Context, parsed *kong.Context, out *console) (err error) {
	if c.Time < 0 || c.Trials < 0 || c.TrialTime < 0 {
		return usagef("--time, --trials and --trial-time cannot be below 0")
	}
	if err := cmp.Or(c.check(), c.refuseBesideQueue(ctx, c.Out)); err != nil {
		return err
	}
	search, err := c.search(parsed)
	if err != nil {
		return err
	}
	options := tune.Options{
		Time: c.Time, Trials: c.Trials, TrialTime: c.TrialTime,
		Threads: out.Threads, Jobs: c.Jobs, MaxFacts: c.MaxFacts, CheckpointEvery: c.CheckpointEvery,
		Note: func(note string) { out.notef("%s", note) }, Download: out.showDownload,
	}
	folder, err := search.Plan(ctx, c.Out, options)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, folder.Close()) }()
	for _, family := range folder.Families {
		var keys []string
		for _, d := range family.Dimensions {
			keys = append(keys, d.Key)
		}
		out.notef("searching %s, with %s", strings.Join(keys, ", "), cmp.Or(configLine(family.Fixed), "nothing fixed"))
	}
	out.startBar(-1, progressbar.OptionSetDescription("searching"))
	options.Ended = func(t tune.Trial) {
		out.notef("trial %d %s after %.1f s%s: %s", t.Number, t.State, t.Seconds, standing(folder, t), cmp.Or(t.Error, searched(folder, t)))
	}
	if c.Slurm {
		budget := []string{fmt.Sprint("--time=", c.Time), fmt.Sprint("--trials=", c.Trials), fmt.Sprint("--trial-time=", c.TrialTime)}
		err = folder.RunOnSlurm(ctx, c.cluster(out, "search", c.Out, budget...), options)
	} else {
		err = folder.Run(ctx, options)
	}
	if out.endBar(); errors.Is(err, context.Canceled) {
		return interruption(c.Out)
	} else if err != nil {
		return err
	}
	return out.printSearch(folder)
}

// search fixes the config's settings in the search file, and then the flags'.
func (c *tuneCommand) search(parsed *kong.Context) (search *tune.Search, err error) {
	if search = new(tune.Search); c.Search != "" {
		if search, err = tune.Read(c.Search); err != nil {
			return nil, err
		}
	}
	if c.ConfigFile != "" {
		config, err := os.ReadFile(c.ConfigFile)
		if err != nil {
			return nil, err
		}
		if err := search.Fix(c.ConfigFile, config); err != nil {
			return nil, err
		}
	}
	typed := map[string]any{}
	for _, step := range parsed.Path {
		if step.Flag != nil && slices.Contains(pipeline.Keys(), step.Flag.Name) {
			typed[step.Flag.Name] = step.Flag.Target.Interface()
		}
	}
	flags, err := toml.Marshal(typed)
	if err != nil {
		return nil, usageError{err}
	}
	return search, search.Fix("flags", flags)
}

func configLine(config string) string {
	return strings.NewReplacer("\n", ", ", " = ", " ", "'", "").Replace(strings.TrimSpace(config))
}

// searched names a trial's settings, without those that all families fix alike.
func searched(folder *tune.Folder, t tune.Trial) string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(folder.Families[t.Family].Fixed)), func(line string) bool {
		return !slices.ContainsFunc(folder.Families, func(f tune.Family) bool { return !strings.Contains("\n"+f.Fixed, "\n"+line) })
	})
	return cmp.Or(configLine(strings.Join(lines, "")+t.Searched), "the defaults")
}

func standing(folder *tune.Folder, t tune.Trial) string {
	if t.Merit == nil || t.State == tune.Failed {
		return ""
	}
	return fmt.Sprintf(" at %s %.4f", folder.Criterion, folder.Score(t))
}

func (c *console) printSearch(folder *tune.Folder) error {
	trials, err := folder.Trials()
	if err != nil {
		return err
	}
	states := map[tune.State]int{}
	for _, t := range trials {
		states[t.State]++
	}
	best, config := tune.Best(trials), filepath.Join(folder.Dir, tune.ConfigFile)
	if best == nil && len(trials) > 0 && states[tune.Failed] == len(trials) {
		return fmt.Errorf("every trial failed, the first because %s", trials[0].Error)
	} else if best == nil {
		return errors.New("no trial was done within the budget; go on with a larger --time or --trial-time, or start over with fewer --epochs")
	}
	if c.JSON {
		return c.printJSON(struct {
			Config    string             `json:"config"`
			Run       string             `json:"run"`
			Criterion pipeline.Criterion `json:"criterion"`
			Valid     float64            `json:"valid"`
			Best      int                `json:"best"`
			Seconds   float64            `json:"seconds"`
			Trials    []tune.Trial       `json:"trials"`
		}{config, folder.RunDir(*best), folder.Criterion, folder.Score(*best), best.Number, folder.Seconds, trials})
	}
	c.printf("%d trials in %.0f s: %d done, %d stopped early, %d failed, %d unfinished\n", len(trials), folder.Seconds,
		states[tune.Done], states[tune.Pruned]+states[tune.TooSlow], states[tune.Failed], states[tune.Waiting]+states[tune.Started])
	if first := trials[0]; first.State == tune.Done && best.Number != 1 {
		c.printf("first: valid %s %.4f with %s\n", folder.Criterion, folder.Score(first), searched(folder, first))
	}
	c.printf("best:  valid %s %.4f with %s\n", folder.Criterion, folder.Score(*best), searched(folder, *best))
	c.printf("\nkge train --config %s\n", config)
	return nil
}
