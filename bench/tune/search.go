// Package tune searches for the settings that do best on the validation split. It never ranks the
// test split.
//
// A search has one or more families of settings. Each is explored by CMA-ES, starting from the
// defaults, and the family that does best gets most of the trials. All state is in the search's
// folder, so trials may run in any process, and a search goes on where it stopped.
// docs/tuning.md describes the files.
package tune

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/kge/bench/internal/spec"
	"example.com/kge/embed"
	"example.com/kge/pipeline"
)

// Search says which settings are fixed and which are searched. The zero value searches around the
// defaults on the built-in graph.
type Search struct {
	file  spec.File
	dir   string // of the file
	fixed spec.Values
}

// Read reads a search file, which is a grid's with ranges: a value fixes a setting, a list or
// { min = A, max = B } is searched, and each [[block]] is a family.
func Read(path string) (*Search, error) {
	file, err := spec.Read(path, spec.BlockKey)
	if err != nil {
		return nil, err
	}
	return &Search{file: *file, dir: filepath.Dir(path)}, nil
}

// Fix sets the settings of a config's text in all families, whatever the file says.
func (s *Search) Fix(name string, config []byte) error {
	values, err := spec.ParseConfig(name, config)
	s.fixed = s.fixed.With(values)
	return err
}

// unsearchable are the settings that change what a trial is judged on, and so hold for all trials.
var unsearchable = append([]string{"seed", "stop-on", "valid-sample", "no-eval"}, spec.DataKeys...)

// request is a block as the user wrote it.
type request struct {
	Fixed      spec.Values
	Dimensions []Dimension
}

func (s *Search) requests() (requests []request, err error) {
	for _, block := range s.file.Blocks {
		for _, entry := range block {
			if slices.Contains(unsearchable, entry.Key) || entry.Key == spec.BlockKey {
				return nil, entry.Refuse("%s must be the same in all trials; move it above the first block", entry.Key)
			}
		}
	}
	for _, entries := range s.file.Merged() {
		r := request{Fixed: spec.Values{}}
		for _, entry := range entries {
			if _, overridden := s.fixed[entry.Key]; !overridden {
				if err := r.add(entry, s.dir); err != nil {
					return nil, err
				}
			}
		}
		if r.Fixed = r.Fixed.With(s.fixed); r.Fixed["no-eval"] == true {
			return nil, embed.Refuse("a search goes by validation, which no-eval turns off; leave it out")
		}
		requests = append(requests, r)
	}
	return requests, nil
}

func (r *request) add(entry spec.Entry, dir string) error {
	d := Dimension{Key: entry.Key}
	if bounds, isRange := entry.Value.(map[string]any); isRange {
		if err := d.setRange(entry, bounds); err != nil {
			return err
		}
	} else {
		values, err := entry.Alternatives()
		if err != nil {
			return err
		}
		for _, value := range values {
			located := spec.Values{entry.Key: value}.Located(dir)
			if d.Choices = append(d.Choices, located.TOML()); len(values) == 1 {
				r.Fixed = r.Fixed.With(located)
				return nil
			}
		}
	}
	if slices.Contains(unsearchable, entry.Key) {
		return entry.Refuse("%s must be the same in all trials; give it one value, or compare its values with kge bench", entry.Key)
	}
	r.Dimensions = append(r.Dimensions, d)
	return nil
}

func (d *Dimension) setRange(entry spec.Entry, bounds map[string]any) error {
	number := func(key string) (float64, bool) {
		whole, isWhole := bounds[key].(int64)
		x, ok := bounds[key].(float64)
		return x + float64(whole), ok || isWhole
	}
	low, hasLow := number("min")
	high, hasHigh := number("max")
	log, hasLog := bounds["log"].(bool)
	if keys := len(bounds); !hasLow || !hasHigh || keys > 3 || keys == 3 && !hasLog {
		return entry.Refuse("a range is written { min = 0.001, max = 0.1 }, and may add log = false")
	}
	if !(low < high && high <= 1e38) || low <= 0 && log {
		return entry.Refuse("the range of %s needs a min below its max, and above 0 if it is logarithmic", entry.Key)
	}
	for _, key := range []string{"min", "max"} {
		if err := entry.Check(bounds[key]); err != nil {
			return err
		}
	}
	d.Min, d.Max, d.Log = low, high, log || !hasLog && low > 0
	if takesFractions := entry.Check(0.5) == nil; !takesFractions {
		d.Step = 1
	}
	return nil
}

// check refuses a config that no graph could be trained with.
func check(config string) error {
	choice, err := pipeline.ParseConfig("settings", []byte(config))
	if err != nil {
		return err
	}
	return pipeline.Check(choice)
}

// definition is the same for two searches that ask for the same.
func definition(requests []request) (text string) {
	for _, r := range requests {
		text += fmt.Sprintf("%s%v\n", r.Fixed.TOML(), r.Dimensions)
	}
	return text
}
