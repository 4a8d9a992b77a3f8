package draw_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/kge/proof"
	"example.com/kge/proof/draw"
	"example.com/kge/proof/source"
)

func ExampleNew() {
	ctx := context.Background()
	class, err := source.Load(ctx, []string{"../testdata/class"}, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reports, err := proof.Check(ctx, class.Proofs...)
	if err != nil {
		log.Fatal(err)
	}
	picture, err := draw.New(reports[1], draw.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var svg strings.Builder
	if err := picture.WriteSVG(&svg); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(svg.String(), `class="incorrect"`), "wrong step")
	// Output: 1 wrong step
}
