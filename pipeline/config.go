package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/internal/tomlfile"
)

// fields returns each setting by its key.
func (s *Settings) fields() map[string]reflect.Value {
	value, fields := reflect.ValueOf(s).Elem(), map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" && key != "-" {
			fields[key] = value.FieldByIndex(field.Index)
		}
	}
	return fields
}

// stored returns what a run saves. With a preset that is every key, since one that was left out for
// being zero would take the preset's value when the file serves as a config.
func (s Settings) stored() any {
	if s.Preset == "" {
		return s
	}
	values := map[string]any{}
	for key, value := range s.fields() {
		values[key] = value.Interface()
	}
	return values
}

// Keys lists the keys of all settings.
func Keys() []string { return slices.Sorted(maps.Keys(new(Settings).fields())) }

// Choose returns the choice of those of its values that have the given keys, which are the names
// of the flags. Other keys are passed over.
func (s Settings) Choose(keys ...string) Choice {
	return func(target *Settings) {
		from, to := s.fields(), target.fields()
		for _, key := range keys {
			if value, ok := from[key]; ok {
				to[key].Set(value)
			}
		}
	}
}

// ReadConfig reads a TOML file whose keys are the names of the flags.
func ReadConfig(path string) (Choice, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseConfig(path, text)
}

// ParseConfig is [ReadConfig] for text. Errors call it by the given name.
func ParseConfig(name string, text []byte) (Choice, error) {
	var (
		s       Settings
		present map[string]any
	)
	file := tomlfile.New(name, text, Keys())
	if err := cmp.Or(file.Decode(&s), file.Decode(&present)); err != nil {
		return nil, embed.SettingError(err.Error())
	}
	var keys []string
	for key := range present {
		keys = append(keys, strings.ToLower(key)) // as the decoder matches them
	}
	return s.Choose(keys...), nil
}

// differences describes the settings in which other differs from s.
func (s Settings) differences(other Settings) (found []string) {
	ours, theirs := s.fields(), other.fields()
	for _, key := range Keys() {
		if was, now := fmt.Sprint(ours[key]), fmt.Sprint(theirs[key]); was != now {
			found = append(found, fmt.Sprintf("%s is %q there, not %q", key, was, now))
		}
	}
	return found
}
