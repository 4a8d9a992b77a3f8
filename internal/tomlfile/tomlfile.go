// Package tomlfile reads the TOML that users write, and words their mistakes.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kge/internal/suggest"
)

// File is TOML in UTF-8.
type File struct {
	// Name is what errors call it.
	Name string
	Text []byte
	// Keys are those that it may set.
	Keys []string
}

// New takes text in UTF-8, or in the encoding that its byte-order mark names.
func New(name string, text []byte, keys []string) File {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // it replaces what it cannot decode
	return File{name, text, keys}
}

// Decode fills a map, or a struct that has a field for each key.
func (f File) Decode(value any) error {
	err := toml.NewDecoder(bytes.NewReader(f.Text)).DisallowUnknownFields().Decode(value)
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return f.Unknown(line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	place := f.Name
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		place = fmt.Sprint(f.Name, ":", line)
	}
	return fmt.Errorf("%s: %s", place, strings.TrimPrefix(err.Error(), "toml: "))
}

// Unknown returns the error for a key that is not among the file's.
func (f File) Unknown(line int, key string) error {
	return fmt.Errorf("%s:%d: there is no setting %q%s", f.Name, line, key, suggest.Hint(key, slices.Values(f.Keys)))
}
