package pipeline

import (
	files "embed"
	"fmt"

	"example.com/kge/embed"
)

// presets holds config files named PRESET/BENCHMARK-MODEL.toml.
//
//go:embed presets
var presets files.FS

// graphTraits is what presets and defaults go by.
type graphTraits struct {
	embed.GraphSize
	benchmark string // by content; empty for an unknown graph
}

// findPreset returns a preset's settings for a model on a graph, and says which they are.
func findPreset(asked Settings, g graphTraits) (preset Choice, note string, err error) {
	if _, err := presets.ReadDir("presets/" + asked.Preset); err != nil {
		return nil, "", embed.Refuse("there is no preset %q; choose paper", asked.Preset)
	}
	path := func(benchmark string) string {
		return fmt.Sprintf("presets/%s/%s-%s.toml", asked.Preset, benchmark, asked.Model)
	}
	text, err := presets.ReadFile(path(g.benchmark))
	note = fmt.Sprintf("preset %s: took the settings for %s, which this graph is", asked.Preset, g.benchmark)
	if err != nil {
		nearest := "fb15k"
		if g.Sparse() {
			nearest = "wn18"
		}
		note = fmt.Sprintf("preset %s has no settings for this graph; took those for %s, which is nearest in triples per entity", asked.Preset, nearest)
		if text, err = presets.ReadFile(path(nearest)); err != nil {
			return nil, "", embed.Refuse("preset %s has no settings for %s; choose transe, transh or transr, or leave the preset out", asked.Preset, asked.Model)
		}
	}
	preset, err = ParseConfig("preset "+asked.Preset, text)
	return preset, note, err
}
