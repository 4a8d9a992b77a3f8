// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Error says that the system would not take a file.
type Error struct {
	Path  string
	Cause error
}

func (e Error) Error() string { return "cannot write " + e.Path + ": " + e.Cause.Error() }

func (e Error) Unwrap() error { return e.Cause }

// refused names path in place of the unfinished file, which would only puzzle the user.
func refused(path string, err error) error {
	if err == nil {
		return nil
	}
	return Error{path, cmp.Or(errors.Unwrap(err), err)}
}

// File is a file that is yet to be written.
type File struct {
	Path string
	// Fill gets a buffered writer that remembers its first error, so it need not check each write.
	Fill func(io.Writer) error
}

// Write replaces the file at path with what fill writes, and keeps its permissions. If anything
// fails, the old file stays. A path that names a device or a pipe is written in place.
func Write(path string, fill func(io.Writer) error) error { return WriteAll(File{path, fill}) }

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, content []byte) error { return Write(path, Bytes(content)) }

// Bytes returns the [File.Fill] that writes content.
func Bytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// WriteAll is [Write] for files that belong together. None replaces its old version until all are
// written. Then they appear in order, and never beside an old one.
func WriteAll(files ...File) error {
	var drafts []*draft
	for _, f := range files {
		if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
			if err := f.writeInPlace(); err != nil {
				return err
			}
			continue
		}
		d, err := newDraft(f.Path)
		if err != nil {
			return err
		}
		defer d.discard()
		if err := d.write(f); err != nil {
			return err
		}
		drafts = append(drafts, d)
	}
	for i, d := range slices.Backward(drafts) {
		if i == 0 {
			break
		} else if err := os.Remove(d.target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refused(d.name, err)
		}
	}
	for _, d := range drafts {
		if err := d.publish(); err != nil {
			return err
		}
	}
	return nil
}

// Check reports, before long work, whether the folder of path would take that file.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Error{path, errors.New("it is a folder")}
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	return refused(path, probe(filepath.Dir(resolve(path))))
}

// CheckFolder reports whether a folder would take files.
func CheckFolder(dir string) error { return refused(dir, probe(dir)) }

func (f File) writeInPlace() error {
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return refused(f.Path, err)
	}
	defer file.Close()
	return f.fillBuffered(file)
}

// fillBuffered tells the system's errors from those of Fill itself.
func (f File) fillBuffered(file *os.File) error {
	buffered := bufio.NewWriterSize(file, 1<<18)
	err := f.Fill(buffered)
	return cmp.Or(refused(f.Path, buffered.Flush()), err)
}
