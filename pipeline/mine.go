package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/learn/paths"
	"example.com/kge/run"
)

// MineSettings are all that mined rules depend on. The tags make each a flag of kge mine.
// Those of the data mean what they do in [Settings], so equal ones give the same splits.
type MineSettings struct {
	Data       string   `toml:"data" group:"Data" placeholder:"D" help:"A benchmark's name, a folder of train, valid and test, or one file to split (default: a built-in synthetic graph)."`
	Schema     []string `toml:"schema,omitempty" group:"Data" placeholder:"FILE" sep:"none" help:"An ontology or further facts; may be repeated."`
	Rules      []string `toml:"rules,omitempty" group:"Data" placeholder:"R" sep:"none" help:"Mine what follows from train by rdfs, owl-rl or a .dl file; may be repeated."`
	ValidShare float64  `toml:"valid-share,omitempty" group:"Data" placeholder:"X" help:"Share of one file's facts to validate on (default: 0.1, at most 50,000 facts)."`
	TestShare  float64  `toml:"test-share,omitempty" group:"Data" placeholder:"X" help:"Share of one file's facts to test on (default: the same)."`

	paths.Config
	Seed   *uint64 `toml:"seed" group:"Mining" placeholder:"N" help:"Seed of all random choices, a split of the data included (default: 1)."`
	NoEval bool    `toml:"no-eval" group:"Mining" help:"Rank nothing."`

	datasets.ReadOptions
}

// ofData returns the settings by which the data is loaded.
func (m MineSettings) ofData() Settings {
	s := Settings{
		Model: string(run.Rules), Data: m.Data, Schema: m.Schema, Rules: m.Rules,
		ValidShare: m.ValidShare, TestShare: m.TestShare, NoEval: m.NoEval, ReadOptions: m.ReadOptions,
	}
	s.Seed = *cmp.Or(m.Seed, new(uint64(1)))
	return s
}

// MineJob is a request to mine rules. Only its settings and Refit bear on the result.
type MineJob struct {
	MineSettings
	// Refit names a mined run to repeat on all three of its splits, in place of settings. The result
	// has no metrics.
	Refit string
	Destination
	// MaxFacts is as in [rules.Options].
	MaxFacts int
	// Threads is 0 for all cores.
	Threads  int
	Observer Observer
}

// Mine runs a job. Impossible settings give an [embed.SettingError] before any work is done.
func Mine(ctx context.Context, job MineJob) (*Outcome, error) {
	settings := job.ofData()
	if err := cmp.Or(job.Config.Check(), settings.dataOptions().Check()); err != nil {
		return nil, embed.SettingError(err.Error())
	} else if settings.Seed > math.MaxInt64 {
		return nil, embed.Refuse("seed must be at most %d", int64(math.MaxInt64))
	}
	protocol := Protocol{Threads: job.Threads, Observer: job.Observer}
	return job.produce(ctx, protocol, func(r *Run) (err error) {
		if err := r.prepareMining(ctx, job); err != nil {
			return err
		}
		network := paths.NewNetwork(r.facts())
		rules, config, err := paths.Mine(ctx, network, paths.Options{Config: r.MineSettings.Config, Seed: r.Settings.Seed, Threads: job.Threads, Progress: job.Observer.phase("mining")})
		if err != nil {
			return err
		}
		r.Manifest.Kind, r.MineSettings.Config, r.MineSettings.Seed = run.Rules, config, new(r.Settings.Seed)
		r.note(job.Observer, fmt.Sprintf("mined %d path rules of up to %d atoms, and %d rules with constants", len(rules.Paths), config.MaxLength, len(rules.Constants)))
		r.Mined, err = paths.NewModel(rules, network)
		return err
	})
}

// prepareMining gives the run its settings and its data.
func (r *Run) prepareMining(ctx context.Context, job MineJob) (err error) {
	loading := Job{MaxFacts: job.MaxFacts, Threads: job.Threads, Observer: job.Observer}
	if job.Refit == "" {
		r.MineSettings, r.Settings = job.MineSettings, job.ofData()
		r.Data, r.Manifest, err = loadData(ctx, r.Settings, loading)
		return err
	}
	if !reflect.ValueOf(job.MineSettings).IsZero() {
		return embed.Refuse("--refit repeats the settings of %s; mine with the new settings first", job.Refit)
	}
	earlier, err := openToRefit(job.Refit, job.Out, run.Rules)
	if err != nil {
		return err
	}
	r.MineSettings = earlier.MineSettings
	return r.joinSplits(ctx, earlier, loading)
}

// facts returns what an embedding of the run would be trained on.
func (r *Run) facts() paths.Facts {
	return paths.Facts{Entities: len(r.Data.Entities), Relations: len(r.Data.Relations), Triples: r.trainingData().Triples, Same: r.Data.Same}
}
