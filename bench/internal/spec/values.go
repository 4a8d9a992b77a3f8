package spec

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/kge/datasets"
	"example.com/kge/pipeline"
)

// Values gives some settings one value each, as the TOML decoder would.
type Values map[string]any

// ParseConfig reads a config of kge train, in which a list is one value.
func ParseConfig(name string, text []byte) (Values, error) {
	config, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	values := Values{}
	for _, entry := range config.Top {
		if err := entry.Check(entry.Value); err != nil {
			return nil, err
		}
		values[entry.Key] = entry.Value
	}
	return values, nil
}

// With returns a copy in which the other values win.
func (v Values) With(others Values) Values {
	merged := Values{}
	maps.Copy(merged, v)
	maps.Copy(merged, others)
	return merged
}

// TOML returns the text of a config file.
func (v Values) TOML() string {
	text, _ := toml.Marshal(v) // what was decoded can be encoded
	return string(text)
}

// Choice returns the values as a choice of settings.
func (v Values) Choice() (pipeline.Choice, error) {
	return pipeline.ParseConfig("settings", []byte(v.TOML()))
}

// Show writes a value for people.
func Show(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	if len(list) == 0 {
		return "none"
	}
	var parts []string
	for _, element := range list {
		parts = append(parts, Show(element))
	}
	return strings.Join(parts, " + ")
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// Text returns the entry's value, which must be one string.
func (e Entry) Text() (string, error) {
	text, ok := e.Value.(string)
	if !ok {
		return "", e.Refuse("%s takes one text in quotes", e.Key)
	}
	return text, nil
}

// Alternatives returns the values that an entry lists for a setting, each checked for its type.
// A value of schema or rules is itself a list, which one name stands for, as "none" does for [].
func (e Entry) Alternatives() ([]any, error) {
	alternatives := slices.Clone(listOf(e.Value))
	if e.Key == "schema" || e.Key == "rules" {
		if len(alternatives) == 0 {
			alternatives = []any{"none"}
		}
		for i, value := range alternatives {
			if alternatives[i] = listOf(value); value == "none" || value == "" {
				alternatives[i] = []any{}
			}
		}
	}
	if len(alternatives) == 0 {
		return nil, e.Refuse("the list of %s is empty, which leaves nothing to run; give it a value, or leave it out", e.Key)
	}
	for _, value := range alternatives {
		if err := e.Check(value); err != nil {
			return nil, err
		}
	}
	return alternatives, nil
}

// Check refuses a value of another type than the entry's setting has.
func (e Entry) Check(value any) error {
	takes := func(value any) bool {
		_, err := Values{e.Key: value}.Choice()
		return err == nil
	}
	if takes(value) {
		return nil
	}
	kind := "text in quotes"
	switch {
	case takes(0.5):
		kind = "a number"
	case takes(1):
		kind = "a whole number, from 0"
	case takes(true):
		kind = "true or false"
	case takes([]string{"name"}):
		kind = "a list of names in quotes"
	}
	return e.Refuse("%s cannot be %s; it takes %s", e.Key, literal(value), kind)
}

// literal writes a value so that its type shows.
func literal(value any) string {
	if text, ok := value.(string); ok {
		return strconv.Quote(text)
	}
	return fmt.Sprint(value)
}

// Located returns the values with each path replaced as [Locate] does.
func (v Values) Located(dir string) Values {
	located := v.With(nil)
	if data, ok := v["data"].(string); ok {
		located["data"] = Locate(data, dir)
	}
	for _, key := range []string{"schema", "rules"} {
		if paths, ok := v[key].([]any); ok {
			paths = slices.Clone(paths)
			for i, path := range paths {
				paths[i] = Locate(fmt.Sprint(path), dir)
			}
			located[key] = paths
		}
	}
	return located
}

// Locate returns a path that exists as it is, and otherwise looks for it in dir and in the folders
// of KGE_DATA. What is nowhere, such as the name of a rule set, stays as it is.
func Locate(path, dir string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	roots := []string{"", dir}
	if strings.ContainsAny(path, `/\`) { // a bare name there is found, and verified, as a benchmark
		roots = append(roots, filepath.SplitList(os.Getenv(datasets.DataVariable))...)
	}
	for _, root := range roots {
		if _, err := os.Stat(filepath.Join(root, path)); err == nil {
			return filepath.Join(root, path)
		}
	}
	return path
}
