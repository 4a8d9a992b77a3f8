package pipeline

import (
	"context"
	"fmt"
	"sync"

	"example.com/kge/run"
)

// Cache lets jobs share the graphs that they load and the closures of their rules. Its zero value
// is ready, for any number of goroutines. It keeps them all for as long as it is kept itself.
type Cache struct {
	entries sync.Map // of *cacheEntry
}

type cacheEntry struct {
	sync.Mutex
	data     *run.Data
	manifest run.Manifest
}

// load is [loadData] through the cache, which may be nil.
func (c *Cache) load(ctx context.Context, s Settings, job Job) (*run.Data, run.Manifest, error) {
	if c == nil {
		return loadData(ctx, s, job)
	}
	options := s.dataOptions()
	options.Seed = 0
	key := fmt.Sprintf("%q %q %v %#v", s.Data, s.Rules, s.NoEval, options)
	// Only loading shows whether the seed matters.
	first, loadedHere, err := c.entry(ctx, key, s, job)
	if err != nil {
		return nil, run.Manifest{}, err
	}
	if seed := first.manifest.Data.SplitSeed; seed != nil && *seed != s.Seed {
		if first, loadedHere, err = c.entry(ctx, fmt.Sprint(key, s.Seed), s, job); err != nil {
			return nil, run.Manifest{}, err
		}
	}
	for i := 0; i < len(first.manifest.Notes) && !loadedHere; i++ {
		job.Observer.notef("%s", first.manifest.Notes[i])
	}
	return first.data, first.manifest, nil
}

func (c *Cache) entry(ctx context.Context, key string, s Settings, job Job) (e *cacheEntry, loadedHere bool, err error) {
	found, _ := c.entries.LoadOrStore(key, &cacheEntry{})
	e = found.(*cacheEntry)
	e.Lock()
	defer e.Unlock()
	if loadedHere = e.data == nil; loadedHere {
		e.data, e.manifest, err = loadData(ctx, s, job)
	}
	return e, loadedHere, err
}
