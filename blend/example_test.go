package blend_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/kge/learn/paths"
	"example.com/kge/pipeline"
)

// Package pipeline fits a blend of two run folders, here on the built-in graph.
func Example() {
	dir, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, runs := context.Background(), [2]string{filepath.Join(dir, "vectors"), filepath.Join(dir, "rules")}
	quick := func(s *pipeline.Settings) { s.Dim, s.Epochs = 16, 20 }
	trained, err := pipeline.Train(ctx, pipeline.Job{Choices: []pipeline.Choice{quick}, Out: runs[0]})
	if err != nil {
		log.Fatal(err)
	}
	settings := pipeline.MineSettings{Config: paths.Config{MaxLength: 2}}
	mined, err := pipeline.Mine(ctx, pipeline.MineJob{MineSettings: settings, Destination: pipeline.Destination{Out: runs[1]}})
	if err != nil {
		log.Fatal(err)
	}
	blended, err := pipeline.Blend(ctx, pipeline.BlendJob{Runs: runs, Destination: pipeline.Destination{Out: filepath.Join(dir, "both")}})
	if err != nil {
		log.Fatal(err)
	}
	mrr := func(o *pipeline.Outcome) float64 { return o.Results.Test.Filtered.MRR }
	fmt.Println(blended.ModelName(), mrr(blended) > max(mrr(trained), mrr(mined)))
	// Output: transe+rules true
}
