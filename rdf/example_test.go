package rdf_test

import (
	"context"
	"log"
	"os"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

func ExampleRead() {
	document := strings.NewReader(`
		@prefix ex: <https://example.org/> .
		ex:ada ex:knows ex:charles ; ex:name "Ada"@en .`)
	g := graph.New()
	if _, err := rdf.Read(context.Background(), g, document, rdf.Options{Format: rdf.Turtle}); err != nil {
		log.Fatal(err)
	}
	if err := rdf.WriteNTriples(os.Stdout, g); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <https://example.org/ada> <https://example.org/knows> <https://example.org/charles> .
	// <https://example.org/ada> <https://example.org/name> "Ada"@en .
}
