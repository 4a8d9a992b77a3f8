package report_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"example.com/kge/pipeline"
	"example.com/kge/report"
)

func Example() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	quick := func(s *pipeline.Settings) { s.Dim, s.Epochs = 8, 2 }
	if _, err := pipeline.Train(context.Background(), pipeline.Job{Choices: []pipeline.Choice{quick}, Out: dir}); err != nil {
		log.Fatal(err)
	}
	page, err := report.New(context.Background(), dir, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Title, page.Write(io.Discard))
	// Output: transe on synthetic <nil>
}
