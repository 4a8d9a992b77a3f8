// Package run reads and writes run folders. A run folder is self-contained: it holds the settings,
// the labels and splits, the model, the learning curve and the metrics. Every file in it appears
// whole or not at all. docs/runs.md describes the format.
package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/pelletier/go-toml/v2"

	"example.com/kge/internal/atomicfile"
)

// Format is the version of the folders that this package writes.
const Format = 1

// File is the name of a file in a run folder.
type File string

// The files of a run.
const (
	ManifestFile File = "run.json" // written after the settings and the data, so it vouches for them
	SettingsFile File = "settings.toml"
	DataFile     File = "data.safetensors"
	ModelFile    File = "model.safetensors" // appears when training is over
	CurveFile    File = "curve.tsv"
	MetricsFile  File = "metrics.json"

	// Runs of other kinds than Embedding have these, and write their manifest after their model.
	RulesFile   File = "rules.safetensors"
	WeightsFile File = "weights.safetensors"
	BlendFile   File = "blend.toml"

	// These exist only until training is over.
	CheckpointFile File = "checkpoint.safetensors"
	BestFile       File = "best.safetensors"
	BestBaseFile   File = "best-base.safetensors" // of the simpler model that is trained first
	StartFile      File = "start.safetensors"     // of a run that starts from another's vectors

	lockFile File = ".kge-run.lock" // also marks a folder as kge's before it has a manifest
)

var (
	workFiles = []File{CheckpointFile, BestFile, BestBaseFile, StartFile}
	// allFiles is in an order of deletion that never leaves what passes for a whole run.
	allFiles = append([]File{ManifestFile, ModelFile, RulesFile, WeightsFile, BlendFile, MetricsFile, CurveFile, SettingsFile, DataFile}, workFiles...)
)

// Kind says what sort of model a run holds.
type Kind string

// The kinds of run, which kge train, kge mine and kge blend write.
const (
	Embedding Kind = "embedding"
	Rules     Kind = "rules"
	Blend     Kind = "blend"
)

var kinds = []Kind{Embedding, Rules, Blend}

// Manifest says what a folder holds.
type Manifest struct {
	Format int     `json:"format"`
	Kind   Kind    `json:"kind"`
	Data   Summary `json:"data"`
	// Ranks names the split that training ends by ranking, if it is not test.
	Ranks string `json:"ranks,omitempty"`
	// From is the digest of the data of the run whose vectors this one started from, if any.
	From string `json:"from,omitempty"`
	// FirstHalvings says how often such a run's learning rate is halved before its first step.
	FirstHalvings int `json:"first_halvings,omitempty"`
	// Refit says that the run was trained on all three splits, and so holds no triples out. In place
	// of validation, it follows Course.
	Refit  bool    `json:"refit,omitempty"`
	Course []Phase `json:"course,omitempty"`
	// Notes are what the user was told while the run was prepared.
	Notes []string `json:"notes,omitempty"`
}

// Folder is a run folder.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

// Manifest reads the manifest, and refuses a run that this version cannot read.
func (f *Folder) Manifest() (m Manifest, err error) {
	if !f.Has(ManifestFile) {
		return m, fmt.Errorf("%s is no run folder, since it has no %s; kge train, mine and blend make them", f.Dir, ManifestFile)
	}
	if err := f.ReadJSON(ManifestFile, &m); err != nil {
		return m, err
	}
	if m.Format != Format || !slices.Contains(kinds, m.Kind) {
		return m, fmt.Errorf("%s is a run of kind %q in format %d, and this kge reads %q in format %d; use a newer kge", f.Dir, m.Kind, m.Format, kinds, Format)
	}
	return m, nil
}

// Claim takes a folder for writing, until Release. It must be new, empty or an earlier run's.
func Claim(dir string) (*Folder, error) {
	f := &Folder{Dir: dir}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if f.Has(ManifestFile) {
		if _, err := f.Manifest(); err != nil {
			return nil, fmt.Errorf("%w, or choose a new or empty folder", err)
		}
	} else if len(entries) > 0 && !f.Has(lockFile) {
		return nil, fmt.Errorf("%s holds files that are no run's; choose a new or empty folder", dir)
	}
	f.lock = flock.New(f.Path(lockFile), flock.SetPermissions(0o666))
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another process is writing to %s; wait for it, or choose another folder", dir)
	}
	for _, entry := range entries {
		if partial, _ := filepath.Match(atomicfile.PartialPattern, entry.Name()); partial {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // a leftover only wastes space
		}
	}
	return f, nil
}

// ClaimNew makes and claims the first of dir, dir-2, dir-3, … that does not exist.
func ClaimNew(dir string) (*Folder, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return nil, err
	}
	for name, n := dir, 2; ; name, n = fmt.Sprint(dir, "-", n), n+1 {
		if err := os.Mkdir(name, 0o777); err == nil {
			return Claim(name)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

// Release gives a claimed folder up. If nothing was written to it, it is removed.
func (f *Folder) Release() error {
	err := f.lock.Unlock()
	if !slices.ContainsFunc(allFiles, f.Has) {
		_ = errors.Join(os.Remove(f.Path(lockFile)), os.Remove(f.Dir)) // fails if users put files there
	}
	return err
}

// Path returns the path of one of the run's files.
func (f *Folder) Path(file File) string { return filepath.Join(f.Dir, string(file)) }

// Has reports whether a file exists.
func (f *Folder) Has(file File) bool {
	_, err := os.Stat(f.Path(file))
	return err == nil
}

// HasTraining reports whether the folder holds mined rules, or the fruit of any training, finished or not.
func (f *Folder) HasTraining() bool {
	if f.Has(RulesFile) {
		return f.Has(ManifestFile) // without it, these are the leftovers of a killed process
	}
	return f.Has(ModelFile) || slices.ContainsFunc(workFiles, f.Has)
}

// Clear removes the run, and no other files.
func (f *Folder) Clear() error { return f.remove(allFiles) }

// RemoveWorkFiles removes what only an unfinished run needs.
func (f *Folder) RemoveWorkFiles() error { return f.remove(workFiles) }

func (f *Folder) remove(files []File) error {
	for _, file := range files {
		if err := os.Remove(f.Path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// WriteJSON saves a value as one of the run's files.
func (f *Folder) WriteJSON(file File, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(f.Path(file), append(text, '\n'))
}

// ReadJSON undoes [Folder.WriteJSON].
func (f *Folder) ReadJSON(file File, value any) error { return f.decode(file, json.Unmarshal, value) }

// WriteTOML saves settings as one of the run's files.
func (f *Folder) WriteTOML(file File, settings any) error {
	return atomicfile.Write(f.Path(file), func(w io.Writer) error { return toml.NewEncoder(w).Encode(settings) })
}

// ReadTOML undoes [Folder.WriteTOML].
func (f *Folder) ReadTOML(file File, settings any) error {
	return f.decode(file, toml.Unmarshal, settings)
}

func (f *Folder) decode(file File, unmarshal func([]byte, any) error, value any) error {
	text, err := os.ReadFile(f.Path(file))
	if err != nil {
		return err
	}
	if err := unmarshal(text, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", f.Path(file), err)
	}
	return nil
}
