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

	// Runs of other kinds than Embedding have these.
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

// Folder is a run folder.
type Folder struct {
	Dir    string
	stage  stage // of the replacement that it acts as, if any
	unlock func() error
}

// Path returns the path of one of the run's files.
func (f *Folder) Path(file File) string { return filepath.Join(f.Dir, string(f.stage), string(file)) }

// Has reports whether a file exists.
func (f *Folder) Has(file File) bool {
	_, err := os.Stat(f.Path(file))
	return err == nil
}

// HasTraining reports whether the folder holds mined rules, or the fruit of any training, finished or not.
func (f *Folder) HasTraining() bool {
	if f.Has(RulesFile) {
		return f.Has(ManifestFile) // without it, nothing can open them
	}
	return f.Has(ModelFile) || slices.ContainsFunc(workFiles, f.Has)
}

// Clear removes the run and any unfinished replacement of it, and no other files.
func (f *Folder) Clear() error {
	if !f.Replacing() {
		if err := os.RemoveAll(f.at(building).Path("")); err != nil {
			return err
		}
	}
	return f.remove(allFiles)
}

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
	text, err := asJSON(value)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(f.Path(file), text)
}

func asJSON(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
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
