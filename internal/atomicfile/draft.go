package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const draftPrefix, draftSuffix = ".", ".partial"

// IsLeftover reports whether a name in a folder is that of an unfinished file. Only a killed process
// leaves one behind, and the next attempt to write that file removes it.
func IsLeftover(name string) bool {
	return strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix)
}

var errRival = errors.New("another process is writing it too")

// draft is an unfinished file. It lies in a hidden folder that is named after its target, so that
// the next attempt finds it. Its own name is random, so that no process publishes another's.
type draft struct {
	name   string // as the user gave it
	target string // after links
	path   string
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func newDraft(name string) (*draft, error) {
	target, hash := resolve(name), fnv.New64a()
	fmt.Fprint(hash, os.Getuid(), "/", filepath.Base(target))
	dir := filepath.Join(filepath.Dir(target), fmt.Sprintf("%s%x%s", draftPrefix, hash.Sum64(), draftSuffix))
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, fs.ErrExist) {
		err = cmp.Or(os.RemoveAll(dir), os.Mkdir(dir, 0o777))
	}
	return &draft{name, target, filepath.Join(dir, rand.Text())}, refused(name, err)
}

func (d *draft) write(f File) error {
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return d.refused(err)
	}
	defer file.Close()
	if old, err := os.Stat(d.target); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := f.fillBuffered(file); err != nil {
		return err
	}
	return d.refused(cmp.Or(file.Sync(), file.Close()))
}

func (d *draft) publish() error { return d.refused(os.Rename(d.path, d.target)) }

func (d *draft) refused(err error) error {
	if _, folderErr := os.Stat(filepath.Dir(d.target)); errors.Is(err, fs.ErrNotExist) && folderErr == nil {
		err = errRival // it took this draft for a leftover
	}
	return refused(d.name, err)
}

func (d *draft) discard() {
	_, _ = os.Remove(d.path), os.Remove(filepath.Dir(d.path)) // a leftover only wastes space
}

// probe makes and removes a folder. Its name is always the same, so that kills do not pile them up.
func probe(dir string) error {
	path := filepath.Join(dir, fmt.Sprint(draftPrefix, "probe-", os.Getuid(), draftSuffix))
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	_ = os.Remove(path) // another process may have been quicker
	return nil
}

// Sweep removes the leftovers in a folder that no other process writes to.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if IsLeftover(entry.Name()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // a leftover only wastes space
		}
	}
}
