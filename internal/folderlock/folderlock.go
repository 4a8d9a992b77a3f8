// Package folderlock lets one process at a time write to a folder.
package folderlock

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.com/kge/internal/atomicfile"
)

// Take makes a folder if need be, and locks it through the file of the given name, which stays.
// The lock ends with release or with the process. What killed writers left in the folder is removed.
func Take(dir, name string) (release func() error, err error) {
	refused := func(err error) error { return atomicfile.Error{Path: dir, Cause: cmp.Or(errors.Unwrap(err), err)} }
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, refused(err)
	}
	lock := flock.New(filepath.Join(dir, name), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, refused(err)
	} else if !locked {
		return nil, fmt.Errorf("another process is writing to %s; wait for it, or choose another folder", dir)
	}
	if err := atomicfile.CheckFolder(dir); err != nil {
		return nil, cmp.Or(err, lock.Unlock())
	}
	atomicfile.Sweep(dir)
	return lock.Unlock, nil
}
