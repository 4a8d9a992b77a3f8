package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kge/internal/folderlock"
)

// Claim takes a folder for writing, until Release. It must be new, empty or an earlier run's.
func Claim(dir string) (f *Folder, err error) {
	f = &Folder{Dir: dir}
	if f.Has(ManifestFile) {
		if _, err := f.Manifest(); err != nil {
			return nil, fmt.Errorf("%w, or choose a new or empty folder", err)
		}
	} else if entries, _ := os.ReadDir(dir); len(entries) > 0 && !f.Has(lockFile) {
		return nil, fmt.Errorf("%s holds files that are no run's; choose a new or empty folder", dir)
	}
	if f.unlock, err = folderlock.Take(dir, string(lockFile)); err != nil {
		return nil, err
	}
	if err := f.completeSwap(); err != nil {
		return nil, errors.Join(err, f.unlock())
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

// Release gives a claimed folder up. If nothing was written to it, it is removed, and so is a
// replacement that holds nothing to resume.
func (f *Folder) Release() error {
	if f.stage != "" && !slices.ContainsFunc(workFiles, f.Has) && !(f.Has(ModelFile) && f.Has(CurveFile)) {
		_ = os.RemoveAll(f.Path("")) // the next replacement tries again
	}
	f.stage = ""
	err := f.unlock()
	if !slices.ContainsFunc(allFiles, f.Has) && !slices.ContainsFunc(stages, f.hasStage) {
		_ = errors.Join(os.Remove(f.Path(lockFile)), os.Remove(f.Dir)) // fails if users put files there
	}
	return err
}
