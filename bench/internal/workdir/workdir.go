// Package workdir keeps the folders of grids and searches, which several processes may share.
package workdir

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/folderlock"
	"example.com/kge/run"
)

// Claim takes a folder for one kind of work, such as "grid", until release is called. The folder
// must be new or have been claimed for that kind, or else lack all the outputs that are named.
func Claim(dir, kind string, outputs ...string) (release func() error, err error) {
	mark := "." + kind + ".lock"
	if !Exists(filepath.Join(dir, mark)) && !Exists(filepath.Join(dir, kind+".json")) {
		for _, name := range outputs {
			if Exists(filepath.Join(dir, name)) {
				return nil, fmt.Errorf("%s holds %s, and is no %s's folder; choose a new or empty folder", dir, name, kind)
			}
		}
	}
	return folderlock.Take(dir, mark)
}

// Exists reports whether there is a file or folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// WriteJSON replaces a file in one step, so that other processes may read it at any time.
func WriteJSON(path string, value any) error { return atomicfile.Write(path, JSON(value)) }

// JSON returns the [atomicfile.File.Fill] that writes a value.
func JSON(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
}

// ReadJSON undoes [WriteJSON].
func ReadJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s is damaged (%w); delete it, and run the command again", path, err)
	}
	return nil
}

// LastSaved returns when the run in a folder last saved its training, or the zero time.
func LastSaved(dir string) time.Time {
	for _, file := range []run.File{run.ModelFile, run.CheckpointFile} {
		if info, err := os.Stat(filepath.Join(dir, string(file))); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}
