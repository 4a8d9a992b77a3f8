package embed_test

import (
	"testing"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/embed/transe"
	"example.com/kge/embed/transh"
	"example.com/kge/embed/transr"
	"example.com/kge/internal/testenv"
)

// BenchmarkEpoch trains as the papers do. Later epochs are faster, since fewer triples violate the
// margin, so compare at a fixed -benchtime such as 50x.
func BenchmarkEpoch(b *testing.B) {
	for _, name := range []string{"wn18", "fb15k-237"} {
		b.Run(name, func(b *testing.B) {
			d, err := datasets.Load(b.Context(), testenv.Path(b, "graphs", name), datasets.Options{})
			if err != nil {
				b.Fatal(err)
			}
			for _, model := range []embed.Model{transe.Model{}, transh.Model{}, transr.Model{}} {
				b.Run(model.Name(), func(b *testing.B) {
					config := embed.Config{Dim: 100, Norm: embed.L1, Negatives: 1, Margin: 3, LR: 0.002, BatchSize: 2048, Schedule: embed.Constant, Sampling: embed.Uniform}
					_, trainer := start(b, model, config, len(d.Entities), len(d.Relations), embed.Data{Triples: d.Train}, 0)
					for b.Loop() {
						if _, err := trainer.Epoch(b.Context(), nil); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.N*len(d.Train))/b.Elapsed().Seconds(), "triples/s")
				})
			}
		})
	}
}
