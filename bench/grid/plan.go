package grid

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/kge/bench/internal/spec"
	"example.com/kge/bench/internal/workdir"
	"example.com/kge/embed"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// Format is the version of the grid folders that this package writes.
const Format = 1

const (
	planFile   = "grid.json"
	runsDir    = "runs"
	recordsDir = "records"
)

// Plan lists the runs of a grid.
type Plan struct {
	Format int            `json:"format"`
	Title  string         `json:"title"`
	Split  pipeline.Split `json:"split"`
	Runs   []Run          `json:"runs"`
}

// Run is one combination of a grid.
type Run struct {
	// Name is that of the run's folder. It ends in a digest of all that the result depends on, so a
	// change of settings, defaults, data or rules makes another run.
	Name  string `json:"name"`
	Model string `json:"model"`
	Seed  uint64 `json:"seed"`
	// Source is the data as the grid names it, and Data what was found there.
	Source string      `json:"source"`
	Data   run.Summary `json:"data"`
	Label  string      `json:"label,omitempty"`
	// Given has the grid's other keys as they were written.
	Given map[string]string `json:"given"`
	// Config is a config file that makes kge train repeat the run, and Settings adds the defaults.
	Config   string `json:"config"`
	Settings string `json:"settings"`
	// Unusable says why the run cannot start.
	Unusable string `json:"unusable,omitempty"`
}

// Folder holds a grid's plan, its runs, a record of each, and the tables.
type Folder struct {
	Dir string
	Plan
	cache   pipeline.Cache
	release func() error
}

// Plan claims a folder until [Folder.Close], loads each graph once, and settles the runs. A graph
// that cannot be loaded fails only its own runs.
func (g *Grid) Plan(ctx context.Context, dir string, o Options) (_ *Folder, err error) {
	f := &Folder{Dir: dir, Plan: Plan{Format: Format, Title: g.Title, Split: g.Split}}
	if f.release, err = workdir.Claim(dir, "grid", append(resultFiles(), recordsDir)...); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = f.Close() // the first error says more
		}
	}()
	if err := os.MkdirAll(filepath.Join(dir, recordsDir), 0o777); err != nil {
		return nil, err
	}
	p := planner{
		job:   pipeline.Job{Cache: &f.cache, MaxFacts: o.MaxFacts, Threads: o.Threads, Observer: spec.Loading(o.Note, o.Download)},
		split: g.Split, unloadable: map[string]error{},
	}
	for _, c := range g.cells {
		f.Runs = append(f.Runs, p.settle(ctx, c))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return f, workdir.WriteJSON(filepath.Join(dir, planFile), f.Plan)
}

// Open reads the folder of a grid that was planned earlier, and does not claim it.
func Open(dir string) (*Folder, error) {
	if !IsFolder(dir) {
		return nil, fmt.Errorf("%s is no grid's folder, since it has no %s; kge bench --out makes one", dir, planFile)
	}
	f := &Folder{Dir: dir}
	if err := workdir.ReadJSON(filepath.Join(dir, planFile), &f.Plan); err != nil {
		return nil, err
	}
	if f.Format != Format {
		return nil, fmt.Errorf("%s is a grid in format %d, and this kge reads format %d; use a newer kge", dir, f.Format, Format)
	}
	return f, nil
}

// IsFolder reports whether dir holds a grid.
func IsFolder(dir string) bool { return workdir.Exists(filepath.Join(dir, planFile)) }

// Close gives up the claim on the folder.
func (f *Folder) Close() error {
	if f.release == nil {
		return nil
	}
	return f.release()
}

// RunDir returns the folder of a run, which kge eval and the other commands take.
func (f *Folder) RunDir(r Run) string { return filepath.Join(f.Dir, runsDir, r.Name) }

// planner turns combinations into runs.
type planner struct {
	job   pipeline.Job
	split pipeline.Split
	// unloadable keeps a graph that fails from being read, or downloaded, again for each run.
	unloadable map[string]error
}

func (p planner) prepare(ctx context.Context, c cell, choice pipeline.Choice) (*pipeline.Run, error) {
	inputs := fmt.Sprintf("%q %q", c.settings["schema"], c.settings["rules"])
	for _, key := range spec.DataKeys {
		inputs += fmt.Sprintf(" %#v", c.settings[key])
	}
	if err := p.unloadable[inputs]; err != nil {
		return nil, err
	}
	p.job.Choices = []pipeline.Choice{choice}
	prepared, err := pipeline.Prepare(ctx, p.job)
	if _, ownFault := errors.AsType[embed.SettingError](err); !ownFault {
		p.unloadable[inputs] = err
	}
	return prepared, err
}

func (p planner) settle(ctx context.Context, c cell) Run {
	r := Run{Config: c.settings.TOML(), Given: shown(c.written, "data", "model", "seed", labelKey)}
	r.Label, _ = c.written[labelKey].(string)
	r.Source, _ = cmp.Or(c.written["data"], c.settings["data"]).(string)
	choice, _ := c.settings.Choice() // checked when the grid was read
	var settings pipeline.Settings
	if prepared, err := p.prepare(ctx, c, choice); err != nil {
		choice(&settings)
		r.Unusable, r.Data.Name = err.Error(), filepath.Base(r.Source)
	} else {
		settings, r.Data = prepared.Settings, prepared.Manifest.Data
	}
	text, _ := toml.Marshal(settings) // plain fields always encode
	r.Settings, r.Model, r.Seed = string(text), cmp.Or(strings.ToLower(settings.Model), pipeline.ModelNames()[0]), settings.Seed
	r.Source = cmp.Or(r.Source, r.Data.Name)
	r.Name = fmt.Sprintf("%s-%s-seed%d-%s", fileName(r.Data.Name), fileName(r.Model), r.Seed, c.fingerprint(settings, r, p.split))
	return r
}

// fingerprint goes by what files hold and by how the grid names them, not by where they were found.
func (c cell) fingerprint(s pipeline.Settings, r Run, split pipeline.Split) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q\n", split, r.Source, r.Data.Digest, spec.Show(c.written["schema"]))
	for _, name := range s.Rules {
		text, err := os.ReadFile(name)
		if err != nil {
			text = []byte(name) // a built-in set
		}
		fmt.Fprintf(hash, "%q\n", text)
	}
	s.Data, s.Schema, s.Rules = "", nil, nil
	_ = toml.NewEncoder(hash).Encode(s) // plain fields always encode
	return fmt.Sprintf("%x", hash.Sum(nil)[:5])
}

// fileName keeps the start of a name, in characters that every file system and shell takes.
func fileName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	return safe[:min(len(safe), 40)]
}

// distinct returns the runs without those that repeat an earlier one under other keys.
func (p *Plan) distinct() []Run {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(p.Runs), func(r Run) bool {
		repeat := seen[r.Name]
		seen[r.Name] = true
		return repeat
	})
}
