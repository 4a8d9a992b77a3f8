// Package spec reads the TOML files of grids and searches, whose keys are the settings of kge train
// and whose lists are alternatives.
package spec

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kge/embed"
	"example.com/kge/internal/tomlfile"
	"example.com/kge/pipeline"
)

// BlockKey names the tables that follow a file's own keys.
const BlockKey = "block"

// Entry is one key of a file.
type Entry struct {
	Key string
	// Value is as the TOML decoder gives it.
	Value any
	file  string
	line  int
}

// Refuse returns an error that names the entry's place.
func (e Entry) Refuse(format string, args ...any) error {
	return embed.Refuse("%s:%d: %s", e.file, e.line, fmt.Sprintf(format, args...))
}

// File holds entries in the order in which they were written.
type File struct {
	Top    []Entry
	Blocks [][]Entry
}

// Merged returns each block with the top entries that it lacks, or without blocks the top alone.
func (f File) Merged() (blocks [][]Entry) {
	if len(f.Blocks) == 0 {
		return [][]Entry{f.Top}
	}
	for _, block := range f.Blocks {
		inherited := slices.DeleteFunc(slices.Clone(f.Top), func(e Entry) bool {
			return slices.ContainsFunc(block, func(own Entry) bool { return own.Key == e.Key })
		})
		blocks = append(blocks, append(inherited, block...))
	}
	return blocks
}

// Read reads a file whose keys are settings or among the further ones.
func Read(path string, further ...string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, further...)
}

// Parse is [Read] for text. Errors call it by the given name.
func Parse(name string, text []byte, further ...string) (*File, error) {
	source := tomlfile.New(name, text, append(pipeline.Keys(), further...))
	var top map[string]any
	if err := source.Decode(&top); err != nil {
		return nil, embed.SettingError(err.Error())
	}
	r := reader{source, keyLines(source.Text)}
	entries, err := r.entries(top, 0)
	if err != nil {
		return nil, err
	}
	file := &File{}
	for _, entry := range entries {
		if entry.Key != BlockKey {
			file.Top = append(file.Top, entry)
			continue
		}
		for i, value := range listOf(entry.Value) {
			table, ok := value.(map[string]any)
			if !ok {
				return nil, entry.Refuse("a block is a line [[block]] and the keys below it")
			}
			block, err := r.entries(table, i+1)
			if err != nil {
				return nil, err
			}
			file.Blocks = append(file.Blocks, block)
		}
	}
	return file, nil
}

type reader struct {
	tomlfile.File
	lines map[place]int
}

// place is a key in a block, where block 0 is the top of the file.
type place struct {
	block int
	key   string
}

func (r reader) entries(table map[string]any, block int) (entries []Entry, err error) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		line, ok := r.lines[place{block, key}]
		if !ok {
			line = r.lines[place{0, BlockKey}] // the block is an inline table
		}
		entries = append(entries, Entry{strings.ToLower(key), table[key], r.Name, line})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.line - b.line })
	for i, entry := range entries {
		if slices.Contains([]string{"threads", "out", "max-facts", "checkpoint-every"}, entry.Key) {
			return nil, entry.Refuse("no result depends on %s; give it on the command line, as --%[1]s", entry.Key)
		}
		if !slices.Contains(r.Keys, entry.Key) {
			return nil, embed.SettingError(r.Unknown(entry.line, entry.Key).Error())
		}
		if slices.ContainsFunc(entries[:i], func(other Entry) bool { return other.Key == entry.Key }) {
			return nil, entry.Refuse("%s is set twice; keep one", entry.Key)
		}
	}
	return entries, nil
}

// keyLines finds the first line of each key in valid TOML, which the decoder does not tell.
func keyLines(text []byte) map[place]int {
	var (
		parser        unstable.Parser
		lines         = map[place]int{}
		block, blocks int
	)
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key, header := keys.Node(), expression.Kind != unstable.KeyValue
		if header {
			block = 0
		}
		if at := (place{block, string(key.Data)}); lines[at] == 0 {
			lines[at] = parser.Shape(key.Raw).Start.Line
		}
		if header && strings.EqualFold(string(key.Data), BlockKey) {
			blocks++
			block = blocks
		}
	}
	return lines
}
