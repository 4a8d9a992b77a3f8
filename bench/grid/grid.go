// Package grid runs every combination of some settings, and turns the runs into a paper's tables.
//
// [Read] expands a grid file, [Grid.Plan] settles its runs in a folder, [Folder.Run] makes those
// that are missing, and [Folder.Results] gathers them. docs/grids.md describes the files.
package grid

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/bench/internal/spec"
	"example.com/kge/embed"
	"example.com/kge/pipeline"
)

// MaxRuns limits a grid, far above what a cluster gets through.
const MaxRuns = 100_000

// Grid is a checked grid file.
type Grid struct {
	Title string
	// Split is the one that all runs are ranked on.
	Split pipeline.Split
	cells []cell
}

// cell is one combination.
type cell struct {
	// written has the grid's own keys as the file gives them. settings has only those of kge train,
	// with a config's among them, and with paths that can be opened.
	written, settings spec.Values
}

// The keys that a grid has beside the settings.
const (
	titleKey  = "title"
	splitKey  = "split"
	labelKey  = "label"
	configKey = "config"
)

var gridKeys = []string{titleKey, splitKey, labelKey, configKey, spec.BlockKey}

// Read reads a grid file. A mistyped key or an impossible combination is an [embed.SettingError].
func Read(path string) (*Grid, error) {
	file, err := spec.Read(path, gridKeys...)
	if err != nil {
		return nil, err
	}
	return newGrid(path, file)
}

// Parse is [Read] for text, as if it were the file at path.
func Parse(path string, text []byte) (*Grid, error) {
	file, err := spec.Parse(path, text, gridKeys...)
	if err != nil {
		return nil, err
	}
	return newGrid(path, file)
}

// Len returns the number of combinations.
func (g *Grid) Len() int { return len(g.cells) }

func newGrid(path string, file *spec.File) (*Grid, error) {
	if len(file.Top) == 0 && len(file.Blocks) == 0 {
		return nil, embed.Refuse(`%s is empty; a grid has lines such as model = ["transe", "transh"]`, path)
	}
	g := &Grid{Title: strings.TrimSuffix(filepath.Base(path), ".toml"), Split: pipeline.Test}
	var err error
	if file.Top, err = g.takeOwnKeys(file.Top); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, block := range file.Merged() {
		combinations, err := product(block, MaxRuns-g.Len())
		if err != nil {
			return nil, err
		}
		for _, written := range combinations {
			if text := written.TOML(); !seen[text] {
				seen[text] = true
				settings, err := settingsOf(written, path)
				if err != nil {
					return nil, err
				}
				g.cells = append(g.cells, cell{written, settings})
			}
		}
	}
	return g, nil
}

// takeOwnKeys reads what holds for the grid as a whole, and returns the other entries.
func (g *Grid) takeOwnKeys(entries []spec.Entry) (others []spec.Entry, err error) {
	for _, entry := range entries {
		switch entry.Key {
		case titleKey:
			if g.Title, err = entry.Text(); err != nil {
				return nil, err
			}
		case splitKey:
			split, _ := entry.Value.(string)
			if g.Split = pipeline.Split(split); g.Split != pipeline.Valid && g.Split != pipeline.Test {
				return nil, entry.Refuse(`split is "valid" or "test"`)
			}
		default:
			others = append(others, entry)
		}
	}
	return others, nil
}

// product returns the combinations in the order of a table's rows: by graph, then by model, with
// the seeds last.
func product(entries []spec.Entry, most int) ([]spec.Values, error) {
	order := map[string]int{"data": -2, "model": -1, "seed": 1}
	slices.SortStableFunc(entries, func(a, b spec.Entry) int { return cmp.Compare(order[a.Key], order[b.Key]) })
	combinations := []spec.Values{{}}
	for _, entry := range entries {
		values, err := alternatives(entry)
		if err != nil {
			return nil, err
		}
		if len(combinations)*len(values) > most {
			return nil, entry.Refuse("with %s the grid has over %d runs; shorten its lists, or search with kge tune", entry.Key, MaxRuns)
		}
		var longer []spec.Values
		for _, combination := range combinations {
			for _, value := range values {
				longer = append(longer, combination.With(spec.Values{entry.Key: value}))
			}
		}
		combinations = longer
	}
	return combinations, nil
}

func alternatives(entry spec.Entry) ([]any, error) {
	switch entry.Key {
	case titleKey, splitKey, spec.BlockKey:
		return nil, entry.Refuse("%s belongs to the whole grid; move it above the first block", entry.Key)
	case labelKey:
		label, err := entry.Text()
		return []any{label}, err
	case configKey:
		if paths, ok := entry.Value.([]any); ok && len(paths) > 0 {
			return paths, nil
		}
		path, err := entry.Text()
		return []any{path}, err
	}
	return entry.Alternatives()
}

// settingsOf returns what kge train would be given for a combination, and checks it.
func settingsOf(written spec.Values, gridPath string) (spec.Values, error) {
	settings, dir := spec.Values{}, filepath.Dir(gridPath)
	if name, ok := written[configKey]; ok {
		path := spec.Locate(spec.Show(name), dir)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if settings, err = spec.ParseConfig(path, text); err != nil {
			return nil, err
		}
	}
	settings = settings.With(written).Located(dir)
	delete(settings, configKey)
	delete(settings, labelKey)
	choice, err := settings.Choice()
	if err == nil {
		err = pipeline.Check(choice)
	}
	if err != nil {
		return nil, embed.Refuse("%s: with %s: %v", gridPath, describe(shown(written, "seed")), err)
	}
	return settings, nil
}

// shown writes values for people, without some keys.
func shown(values spec.Values, without ...string) map[string]string {
	texts := map[string]string{}
	for key, value := range values {
		if !slices.Contains(without, key) {
			texts[key] = spec.Show(value)
		}
	}
	return texts
}

func describe(settings map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		parts = append(parts, fmt.Sprintf("%s = %s", key, settings[key]))
	}
	return strings.Join(parts, ", ")
}
