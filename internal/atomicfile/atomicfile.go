// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// PartialPattern matches the names of unfinished files, which only a killed process leaves behind.
const PartialPattern = ".*.partial"

// Write replaces the file at path with what fill writes. If anything fails, the old file stays.
// The writer is buffered and remembers its first error, so fill need not check each write.
// A path that names a device or a pipe is written in place.
func Write(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = writeInPlace(path, fill)
	} else {
		err = writeAndRename(target, fill)
	}
	// The name of the unfinished file would only puzzle the user.
	if cause, ok := errors.AsType[*fs.PathError](err); ok && filepath.Ext(cause.Path) == ".partial" {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func writeInPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return fillBuffered(file, fill)
}

func writeAndRename(path string, fill func(io.Writer) error) error {
	partial := filepath.Join(filepath.Dir(path), "."+rand.Text()+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	defer file.Close()
	if err := fillBuffered(file, fill); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func fillBuffered(file *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 1<<18)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
