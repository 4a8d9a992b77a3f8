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

func TestReplacedExportLeavesNoOtherModelsArrays(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.npy"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, model := range []embed.Model{transr.Model{}, rotate.Model{}} {
		e, splits := untrained(model, embed.Config{Dim: 2})
		if _, err := run.ExportNumPy(dir, e, splits, true); err != nil {
			t.Fatal(err)
		}
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*.npy"))
	if want := []string{filepath.Join(dir, "entities.npy"), filepath.Join(dir, "mine.npy"), filepath.Join(dir, "relations.npy")}; !slices.Equal(left, want) {
		t.Errorf("got %q, want %q", left, want)
	}
}

func TestWord2VecReadsBackExactly(t *testing.T) {
	dir := t.TempDir()
	e, splits := untrained(rotate.Model{}, embed.Config{Dim: 1, Reciprocal: true})
	if _, err := run.ExportWord2Vec(t.Context(), dir, e, &run.Data{Splits: *splits}, run.TextOptions{}); err != nil {
		t.Fatal(err)
	}
	for table, words := range map[string][2]string{"entities": {"one", "two%0Alines"}, "relations": {"link", "^link"}} {
		text, err := os.ReadFile(filepath.Join(dir, table+".vec"))
		if err != nil {
			t.Fatal(err)
		}
		var (
			rows, width int
			got         [2]string
			v           [4]float32
		)
		_, err = fmt.Sscanf(string(text), "%d %d\n%s %g %g\n%s %g %g\n", &rows, &width, &got[0], &v[0], &v[1], &got[1], &v[2], &v[3])
		if want := slices.Concat(e.Table(table).Vector(0), e.Table(table).Vector(1)); err != nil || rows != 2 || width != 2 || got != words || !slices.Equal(v[:], want) {
			t.Errorf("%s.vec is %q, want %q and %v; error %v", table, text, words, want, err)
		}
	}
}
