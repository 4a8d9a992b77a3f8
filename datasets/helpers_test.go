package datasets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
)

// TestMain keeps every test off the network and away from the user's own graphs.
func TestMain(m *testing.M) {
	os.Setenv(MirrorVariable, "off")
	os.Unsetenv(DataVariable)
	os.Exit(m.Run())
}

// writeFiles makes a folder from pairs of name and content.
func writeFiles(t testing.TB, pairs ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		if err := os.WriteFile(filepath.Join(folder, pair[0]), []byte(pair[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// readText reads one file, and returns its triples as "head|relation|tail" with spaces between.
func readText(t testing.TB, name, content string, o ReadOptions) (triples string, notes []string, err error) {
	g := graph.New()
	notes, err = Read(t.Context(), g, []string{filepath.Join(writeFiles(t, name, content), name)}, o)
	return labelled(g.Terms, g.Triples), notes, err
}

func labelled(terms *graph.Dict, triples []graph.Triple) string {
	var rows []string
	for _, t := range triples {
		rows = append(rows, terms.Text(t.Head)+"|"+terms.Text(t.Relation)+"|"+terms.Text(t.Tail))
	}
	return strings.Join(rows, " ")
}

// facts is labelled for a list that is numbered by rows.
func (d *Dataset) facts(triples []graph.Triple) string {
	var asTerms []graph.Triple
	for _, t := range triples {
		asTerms = append(asTerms, d.AsTerms(t))
	}
	return labelled(d.Terms, asTerms)
}

func mustLoad(t testing.TB, source string, o Options) *Dataset {
	t.Helper()
	d, err := Load(t.Context(), source, o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantNote(t testing.TB, notes []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(notes, "\n"), part) {
		t.Errorf("the notes %q lack %q", notes, part)
	}
}
