package datasets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The environment variables that say where benchmarks come from.
const (
	// DataVariable lists folders, like PATH, that hold one folder a graph. They are looked in first.
	DataVariable = "KGE_DATA"
	// CacheVariable replaces the folder that downloads go to.
	CacheVariable = "KGE_CACHE"
	// MirrorVariable is an address that replaces all others: a benchmark's files are fetched from
	// MIRROR/NAME/FILE. The value "off" forbids downloads.
	MirrorVariable = "KGE_MIRROR"
)

// inDataPath returns the folder of this name under KGE_DATA.
func inDataPath(name string) (path string, ok bool) {
	for _, root := range filepath.SplitList(os.Getenv(DataVariable)) {
		entries, _ := os.ReadDir(root) // like PATH, the list may name folders that are gone
		for _, entry := range entries {
			if path := filepath.Join(root, entry.Name()); sameName(entry.Name(), name) && isFolder(path) {
				return path, true
			}
		}
	}
	return "", false
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (b Benchmark) cacheFolder() (string, error) {
	if root := os.Getenv(CacheVariable); root != "" {
		return filepath.Join(root, b.Name), nil
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a folder for downloads", err, CacheVariable)
	}
	return filepath.Join(root, "kge", b.Name), nil
}

// Local returns the benchmark's folder under KGE_DATA or in the cache, if it is in either.
func (b Benchmark) Local() (path string, ok bool) {
	if path, ok := inDataPath(b.Name); ok {
		return path, true
	}
	if path, err := b.cacheFolder(); err == nil && isFolder(path) {
		return path, true
	}
	return "", false
}

// Get returns the benchmark's folder, and downloads it first if it is not at hand. The folder
// appears whole and verified or not at all, and processes that want it at once download it once.
func (b Benchmark) Get(ctx context.Context, progress func(address string, done, total int64)) (string, error) {
	if path, ok := b.Local(); ok {
		return path, nil
	}
	path, err := b.cacheFolder()
	if err != nil {
		return "", err
	}
	if err = b.download(ctx, path, progress); err == nil || ctx.Err() != nil {
		return path, ctx.Err()
	}
	return "", fmt.Errorf("cannot get %s: %w\nPut its train, valid and test files (from %s) in %s, or in a folder %s under %s",
		b.Name, err, b.Source, path, b.Name, DataVariable)
}

func (b Benchmark) download(ctx context.Context, path string, progress func(string, int64, int64)) error {
	mirror := os.Getenv(MirrorVariable)
	if mirror == "off" {
		return fmt.Errorf("%s=off forbids downloads", MirrorVariable)
	}
	if !b.Downloadable() {
		return errors.New("kge knows no address for it")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Unlock()
	if isFolder(path) {
		return nil // another process had the lock first
	}
	partial := path + ".partial"
	defer os.RemoveAll(partial)
	var failures []error
	for _, addresses := range b.downloads {
		err := errors.Join(os.RemoveAll(partial), os.Mkdir(partial, 0o777))
		for _, address := range addresses {
			if mirror != "" {
				address = strings.TrimSuffix(mirror, "/") + "/" + b.Name + address[strings.LastIndexByte(address, '/'):]
			}
			if err == nil {
				err = fetch(ctx, address, partial, progress)
			}
		}
		if err == nil {
			err = b.verify(ctx, partial)
		}
		if err == nil {
			return os.Rename(partial, path)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (b Benchmark) verify(ctx context.Context, path string) error {
	d, err := LoadWhole(ctx, []string{path}, Options{})
	if err != nil {
		return fmt.Errorf("the download is not the published graph: %w", err)
	}
	if !b.matches(&d.Splits) {
		return fmt.Errorf("the download is not the published graph: its digest is %s, not %s", splitsDigest(&d.Splits), b.digest)
	}
	return nil
}
