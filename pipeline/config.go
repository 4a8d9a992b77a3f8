package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kge/embed"
	"example.com/kge/internal/suggest"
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
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ParseConfig(path, text)
}

// ParseConfig is [ReadConfig] for text. Errors call it by the given name.
func ParseConfig(name string, text []byte) (Choice, error) {
	var (
		s       Settings
		present map[string]any
	)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return nil, embed.Refuse("%s:%d: there is no setting %q%s", name, line, key, suggest.Hint(key, slices.Values(Keys())))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return nil, embed.Refuse("%s:%d: %s", name, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err := errors.Join(err, toml.Unmarshal(text, &present)); err != nil {
		return nil, embed.Refuse("%s: %v", name, err)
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
