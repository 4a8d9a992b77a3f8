package export

import (
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
	"pgregory.net/rapid"
)

func TestDistinctNamesGiveDistinctValidIRIs(t *testing.T) {
	names := map[string]string{}
	testenv.SeedProperties(t)
	rapid.Check(t, func(r *rapid.T) {
		for _, name := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("a.¬~ +@/<%ž")), 0, 3, -1), 50, 50).Draw(r, "names") {
			iri := string(appendSegment([]byte(Resources), name))
			if other, taken := names[iri]; taken && other != name || !rdf.IsIRI(iri) {
				r.Fatalf("%q gives %s, as does %q", name, iri, other)
			}
			names[iri] = name
		}
	})
}
