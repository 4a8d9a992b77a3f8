package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"example.com/kge/internal/atomicfile"
)

// A stage is the name of the subfolder that holds a replacement. Renaming it records how far the
// swap has come, so whoever claims the folder next can complete a swap that was cut off.
type stage string

const (
	building stage = ".replacement"
	ready    stage = ".replacement-ready"  // the old run is being removed
	moving   stage = ".replacement-moving" // the old run is gone
)

var stages = []stage{building, ready, moving}

func (f *Folder) at(s stage) *Folder { return &Folder{Dir: f.Dir, stage: s} }

func (f *Folder) hasStage(s stage) bool { return f.at(s).Has("") }

// BeginReplacement makes a claimed folder act as an empty one. Its earlier run stays whole, and is
// what others see, until [Folder.Commit].
func (f *Folder) BeginReplacement() error {
	f.stage = building
	if err := f.Clear(); err != nil { // in its safe order
		return err
	}
	atomicfile.Sweep(f.Path(""))
	return os.MkdirAll(f.Path(""), 0o777)
}

// ResumeReplacement makes a claimed folder act as its unfinished replacement, if that is a training.
func (f *Folder) ResumeReplacement() {
	if m, err := f.at(building).Manifest(); err == nil && m.Kind == Embedding || err != nil && f.at(building).Has(ManifestFile) {
		f.stage = building
		atomicfile.Sweep(f.Path(""))
	}
}

// Replacing reports whether the folder acts as a replacement.
func (f *Folder) Replacing() bool { return f.stage != "" }

// Commit puts a replacement, if there is one, in the place of the earlier run.
func (f *Folder) Commit() error {
	if !f.Replacing() {
		return nil
	}
	if err := f.advance(building, ready); err != nil {
		return err
	}
	f.stage = ""
	return f.completeSwap()
}

func (f *Folder) advance(from, to stage) error {
	return os.Rename(f.at(from).Path(""), f.at(to).Path(""))
}

func (f *Folder) completeSwap() error {
	if f.hasStage(ready) {
		if err := f.Clear(); err != nil {
			return err
		}
		if err := f.advance(ready, moving); err != nil {
			return err
		}
	}
	if !f.hasStage(moving) {
		return nil
	}
	for _, file := range slices.Backward(allFiles) {
		if err := os.Rename(f.at(moving).Path(file), f.Path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.RemoveAll(f.at(moving).Path(""))
}

// noManifest explains a folder that has none.
func (f *Folder) noManifest() error {
	if f.hasStage(ready) || f.hasStage(moving) {
		return fmt.Errorf("%s was cut off while its files were put in place; nothing is lost, so repeat the command that wrote it, without --force", f.Dir)
	}
	return fmt.Errorf("%s is no run folder, since it has no %s; kge train, mine and blend make them", f.Dir, ManifestFile)
}
