package pipeline

import (
	files "embed"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/kge/embed"
)

// presetFiles holds config files named PRESET/BENCHMARK-MODEL.toml.
//
//go:embed presets
var presetFiles files.FS

// preset says what a set of config files does for a graph that has no file of its own.
type preset struct {
	// dense and sparse are the benchmarks whose settings such a graph gets.
	dense, sparse benchmark
	// adapts says that those settings are scaled to the graph, and tried out on it.
	adapts bool
}

type benchmark struct {
	name    string
	triples int // to train on; only a preset that adapts needs it
}

var presets = map[string]preset{
	"paper": {dense: benchmark{name: "fb15k"}, sparse: benchmark{name: "wn18"}},
	"best":  {dense: benchmark{"fb15k-237", 272_115}, sparse: benchmark{"wn18rr", 86_835}, adapts: true},
}

// graphTraits is what presets and defaults go by.
type graphTraits struct {
	embed.GraphSize
	benchmark string // by content; empty for an unknown graph
}

// presetFile returns the config file of the settings' preset and model for a benchmark.
func (s Settings) presetFile(benchmark string) (text []byte, ok bool) {
	text, err := presetFiles.ReadFile(fmt.Sprintf("presets/%s/%s-%s.toml", s.Preset, benchmark, s.Model))
	return text, err == nil
}

// findPreset returns a preset's settings for a model on a graph, and says which they are.
func findPreset(asked Settings, g graphTraits) (choice Choice, note string, err error) {
	p, ok := presets[asked.Preset]
	if !ok {
		return nil, "", embed.Refuse("there is no preset %q; choose one of %q", asked.Preset, slices.Sorted(maps.Keys(presets)))
	}
	if text, ok := asked.presetFile(g.benchmark); ok {
		choice, err = ParseConfig("preset "+asked.Preset, text)
		return choice, fmt.Sprintf("preset %s: took the settings for %s, which this graph is", asked.Preset, g.benchmark), err
	}
	nearest := p.dense
	if g.Sparse() {
		nearest = p.sparse
	}
	text, ok := asked.presetFile(nearest.name)
	if !ok {
		covered := slices.DeleteFunc(ModelNames(), func(model string) bool {
			_, ok := Settings{Preset: asked.Preset, Model: model}.presetFile(nearest.name)
			return !ok
		})
		return nil, "", embed.Refuse("preset %s has no settings for %s; choose one of %q, or leave the preset out", asked.Preset, asked.Model, covered)
	}
	note = fmt.Sprintf("preset %s has no settings for this graph; took those for %s, which is nearest in triples per entity", asked.Preset, nearest.name)
	unscaled, err := ParseConfig("preset "+asked.Preset, text)
	if err != nil || !p.adapts {
		return unscaled, note, err
	}
	scaled := Settings{}.with([]Choice{unscaled})
	scaled.scale(float64(nearest.triples), g.GraphSize)
	return func(s *Settings) {
		unscaled(s)
		scaled.Choose(scaledKeys...)(s)
	}, note + ", and scaled them to its size", nil
}

var scaledKeys = []string{"epochs", "pretrain-epochs", "validate-every", "dim", "negatives"}

// scale makes settings for a graph of so many triples do about the same work on another, where
// that leaves enough epochs to learn. A small graph gets more epochs, up to a point.
func (s *Settings) scale(triples float64, size embed.GraphSize) {
	const fewestEpochs, mostGrowth, fewestDims, fewestNegatives = 16, 4, 64, 128
	growth := min(triples/float64(size.Triples), mostGrowth)
	// A negative costs about a four-hundredth of the rest of a triple's work.
	resize := func(dim, negatives int) {
		growth *= float64(s.Dim*(s.Negatives+400)) / float64(dim*(negatives+400))
		s.Dim, s.Negatives = dim, negatives
	}
	for float64(s.Epochs+s.PretrainEpochs)*growth < fewestEpochs && (s.Dim > fewestDims || s.Negatives > fewestNegatives) {
		resize(max(s.Dim/2, min(s.Dim, fewestDims)), max(s.Negatives/2, min(s.Negatives, fewestNegatives)))
	}
	s.Negatives = min(s.Negatives, max(2*size.Entities, 2)) // more would only repeat
	growth = max(min(growth, mostGrowth), fewestEpochs/float64(s.Epochs+s.PretrainEpochs))
	for _, epochs := range []*int{&s.Epochs, &s.PretrainEpochs} {
		*epochs = int(math.Ceil(float64(*epochs) * growth))
	}
	s.ValidateEvery = (s.Epochs + 9) / 10
}
