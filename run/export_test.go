package run_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio"

	"example.com/kge/embed"
	"example.com/kge/embed/rotate"
	"example.com/kge/embed/transr"
	"example.com/kge/graph"
	"example.com/kge/run"
)

func untrained(model embed.Model, config embed.Config) (*embed.Embedding, *graph.Splits) {
	terms := graph.NewDict()
	splits := &graph.Splits{
		Terms:     terms,
		Entities:  []graph.ID{terms.Intern(graph.Name, "one"), terms.Intern(graph.Name, "two\nlines")},
		Relations: []graph.ID{terms.Intern(graph.Name, "link")},
	}
	e, err := embed.New(model, embed.Suggest(model, config, embed.GraphSize{Entities: 2, Relations: 1, Triples: 1}), 2, 1)
	if err != nil {
		log.Fatal(err)
	}
	e.Initialize()
	return e, splits
}

func readNumPy[T any](t *testing.T, path string, shape ...int) (values []T) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := npyio.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := reader.Read(&values); err != nil || !slices.Equal(reader.Header.Descr.Shape, shape) {
		t.Fatalf("%s: shape %v, want %v; error %v", path, reader.Header.Descr.Shape, shape, err)
	}
	return values
}

func TestAnotherReaderReadsTheExport(t *testing.T) {
	dir := t.TempDir()
	e, splits := untrained(transr.Model{}, embed.Config{Dim: 3, RelationDim: 2})
	if _, err := run.ExportNumPy(dir, e, splits, false); err != nil {
		t.Fatal(err)
	}
	entities := e.Table("entities")
	if got := readNumPy[float32](t, filepath.Join(dir, "entities.npy"), 2, 3); !slices.Equal(got, slices.Concat(entities.Vector(0), entities.Vector(1))) {
		t.Errorf("entities: got %v", got)
	}
	if got := readNumPy[float32](t, filepath.Join(dir, "projections.npy"), 1, 3, 2); !slices.Equal(got, []float32{1, 0, 0, 1, 0, 0}) {
		t.Errorf("projections: got %v", got)
	}

	e, splits = untrained(rotate.Model{}, embed.Config{Dim: 1, Reciprocal: true})
	if _, err := run.ExportNumPy(dir, e, splits, false); err == nil {
		t.Error("an earlier export was replaced unasked")
	}
	if _, err := run.ExportNumPy(dir, e, splits, true); err != nil {
		t.Fatal(err)
	}
	inverse := e.Table("relations").Vector(1)
	if got := readNumPy[complex64](t, filepath.Join(dir, "relations.npy"), 2, 1); got[1] != complex(inverse[0], inverse[1]) {
		t.Errorf("relations: got %v, want %v last", got, inverse)
	}
	for name, want := range map[string]string{"entities.txt": "one\ntwo\\nlines\n", "relations.txt": "link\n^link\n"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}

func ExampleExportNumPy() {
	dir, err := os.MkdirTemp("", "vectors")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	e, splits := untrained(transr.Model{}, embed.Config{}) // or the Embedding and Data of pipeline.Open
	paths, err := run.ExportNumPy(dir, e, splits, false)
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		fmt.Println(filepath.Base(path))
	}
	// Output:
	// entities.npy
	// relations.npy
	// projections.npy
	// entities.txt
	// relations.txt
}
