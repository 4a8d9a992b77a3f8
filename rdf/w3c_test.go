package rdf_test

import (
	"bytes"
	"errors"
	"path"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
)

// TestW3C runs every entry of the five syntax suites, and writes each good document out and reads it back.
func TestW3C(t *testing.T) {
	for _, suite := range []struct {
		name            string
		format, results rdf.Format
		entries         int
	}{
		{"rdf-n-triples", rdf.NTriples, "", 70},
		{"rdf-n-quads", rdf.NQuads, "", 87},
		{"rdf-turtle", rdf.Turtle, rdf.NTriples, 313},
		{"rdf-trig", rdf.TriG, rdf.NQuads, 356},
		{"rdf-xml", rdf.XML, rdf.NTriples, 166},
	} {
		t.Run(suite.name, func(t *testing.T) {
			files := testenv.Untar(t, "rdf", "w3c", suite.name+".tar.gz")
			const published = "https://w3c.github.io/rdf-tests/rdf/rdf11/"
			read := func(iri string, format rdf.Format) (*graph.Graph, error) {
				content, ok := files[strings.TrimPrefix(iri, published)]
				if !ok {
					t.Fatalf("the suite has no %s", iri)
				}
				g := graph.New()
				_, err := rdf.Read(t.Context(), g, bytes.NewReader(content), rdf.Options{Format: format, Base: iri, Name: path.Base(iri)})
				return g, err
			}
			manifest, err := read(published+suite.name+"/manifest.ttl", rdf.Turtle)
			if err != nil {
				t.Fatal(err)
			}
			entries := manifestEntries(manifest)
			if len(entries) != suite.entries {
				t.Errorf("%d entries, want %d", len(entries), suite.entries)
			}
			for _, entry := range entries {
				got, err := read(entry["action"], suite.format)
				if strings.Contains(entry["type"], "Negative") {
					if fault, ok := errors.AsType[*rdf.SyntaxError](err); !ok || fault.Line == 0 {
						t.Errorf("%s: got %v, want a syntax error with a line", entry["action"], err)
					}
					continue
				}
				if err != nil {
					t.Error(err)
					continue
				}
				checkRoundTrips(t, got)
				if result, ok := entry["result"]; ok {
					if want, err := read(result, suite.results); err != nil || !isomorphic(got, want) {
						t.Errorf("%s: %v\ngot\n%swant\n%s", entry["action"], err, ntriples(got), ntriples(want))
					}
				}
			}
		})
	}
}

// manifestEntries returns the properties of each listed test, by their local names.
func manifestEntries(manifest *graph.Graph) (entries []map[string]string) {
	properties := map[graph.ID]map[string]string{}
	for _, t := range manifest.Triples {
		if properties[t.Head] == nil {
			properties[t.Head] = map[string]string{}
		}
		_, local, _ := strings.Cut(manifest.Terms.Text(t.Relation), "#")
		properties[t.Head][local] = manifest.Terms.Text(t.Tail)
	}
	for _, t := range manifest.Triples {
		if manifest.Terms.Text(t.Relation) == rdf.RDF+"first" {
			entries = append(entries, properties[t.Tail])
		}
	}
	return entries
}
