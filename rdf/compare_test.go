package rdf_test

import (
	"bytes"
	"context"
	"hash/maphash"
	"io"
	"maps"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

func parse(text string, o rdf.Options) (*graph.Graph, rdf.Report, error) {
	g := graph.New()
	report, err := rdf.Read(context.Background(), g, strings.NewReader(text), o)
	return g, report, err
}

func ntriples(g *graph.Graph) string {
	var text strings.Builder
	_ = rdf.WriteNTriples(&text, g) // a Builder does not fail
	return text.String()
}

// failer is what tests, fuzzers and property checks have in common.
type failer interface {
	Helper()
	Errorf(format string, args ...any)
}

// checkRoundTrips checks that what each writer writes reads back as the same graph.
func checkRoundTrips(t failer, g *graph.Graph) {
	t.Helper()
	for format, write := range map[rdf.Format]func(io.Writer, *graph.Graph) error{
		rdf.NTriples: rdf.WriteNTriples, rdf.Turtle: rdf.WriteTurtle,
	} {
		var text bytes.Buffer
		if err := write(&text, g); err != nil {
			t.Errorf("writing %s: %v", format, err)
		}
		if back, _, err := parse(text.String(), rdf.Options{Format: format, Threads: 1}); err != nil || !isomorphic(g, back) {
			t.Errorf("%s does not read back (%v):\n%.2000s", format, err, &text)
		}
	}
}

// isomorphic compares two graphs as sets, with each blank node coloured by its surroundings.
func isomorphic(a, b *graph.Graph) bool {
	seed := maphash.MakeSeed()
	return maps.Equal(colouredTriples(a, seed), colouredTriples(b, seed))
}

func colouredTriples(g *graph.Graph, seed maphash.Seed) map[[3]uint64]int {
	distinct := map[graph.Triple]bool{}
	for _, t := range g.Triples {
		distinct[t] = true
	}
	colours := make([]uint64, g.Terms.Len())
	for id := range graph.ID(len(colours)) {
		if kind := g.Terms.Kind(id); kind != graph.Blank {
			colours[id] = maphash.String(seed, g.Terms.Text(id)) + uint64(kind)
		}
	}
	for range 6 {
		around := make([]uint64, len(colours))
		for t := range distinct {
			around[t.Head] += maphash.Comparable(seed, [3]uint64{0, colours[t.Relation], colours[t.Tail]})
			around[t.Tail] += maphash.Comparable(seed, [3]uint64{1, colours[t.Relation], colours[t.Head]})
		}
		for id, colour := range around {
			if g.Terms.Kind(graph.ID(id)) == graph.Blank {
				colours[id] = colour
			}
		}
	}
	coloured := map[[3]uint64]int{}
	for t := range distinct {
		coloured[[3]uint64{colours[t.Head], colours[t.Relation], colours[t.Tail]}]++
	}
	return coloured
}
