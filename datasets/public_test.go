package datasets

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.com/kge/internal/testenv"
)

func TestBenchmarksByName(t *testing.T) {
	t.Setenv(DataVariable, testenv.Path(t, "graphs"))
	// Counted apart from kge: valid and test triples with an entity that train lacks.
	unseen := map[string]string{"wn18rr": "210 210", "fb15k-237": "9 28", "family": "12 18", "wn18": "0 0", "codex-s": "0 0"}
	for _, b := range Benchmarks {
		d := mustLoad(t, b.Name, Options{})
		s := Describe(d)
		wantEqual(t, "identified", s.Benchmark, b.Name)
		wantEqual(t, b.Name, fmt.Sprint(s.Entities, s.Relations), fmt.Sprint(b.Entities, b.Relations))
		if want, ok := unseen[b.Name]; ok {
			wantEqual(t, b.Name+" unseen", fmt.Sprint(s.Valid.UnseenEntity, s.Test.UnseenEntity), want)
		}
		switch b.Name {
		case "wn18": // Dettmers et al. 2018 report 94%
			wantEqual(t, "percent of reverses", (100*s.Test.ReverseInTrain+2500)/5000, 94)
		case "codex-s":
			wantEqual(t, "negatives", fmt.Sprint(s.Valid.False, s.Test.False), "1827 1828")
		case "fb13":
			wantNote(t, d.Notes, "50 training triples also labelled false")
		}
	}
}

func TestPublishedLayouts(t *testing.T) {
	for folder, want := range map[string]string{
		"openke/WN18RR": "wn18rr 40943 11", "dglke/countries_S1": "countries-s1 271 2", "kb2e/DBpedia50": " 30449 365", "libkge/toy": " 280 112",
	} {
		s := Describe(mustLoad(t, testenv.Path(t, "layouts", folder), Options{}))
		wantEqual(t, folder, fmt.Sprint(s.Benchmark, " ", s.Entities, s.Relations), want)
	}
	for _, split := range []string{"train.txt", "valid.txt", "test.txt"} {
		_, err := Load(t.Context(), testenv.Path(t, "layouts", "kb2e", "DBpedia50", split), Options{})
		wantError(t, err, "--columns head,tail,relation")
	}
}

func TestRDFAndTablesOfOneGraphAgree(t *testing.T) {
	source, folder := testenv.Path(t, "graphs", "arco25-20"), t.TempDir()
	for _, name := range []string{"train.nt.gz", "valid.nt.gz", "test.nt.gz"} {
		content, err := os.ReadFile(filepath.Join(source, name))
		if err != nil || os.WriteFile(filepath.Join(folder, name), content, 0o666) != nil {
			t.Fatalf("cannot copy %s: %v", name, err)
		}
	}
	o := Options{Schema: []string{filepath.Join(source, "ontology.owl.gz")}}
	tables, triples := mustLoad(t, source, o), mustLoad(t, folder, o)
	wantNote(t, tables.Notes, "read train.tsv.gz, valid.tsv.gz, test.tsv.gz, and not train.nt.gz")
	wantEqual(t, "digest", Digest(&triples.Splits), Digest(&tables.Splits))
}

func TestPublishedRDFHasItsCounts(t *testing.T) {
	for path, want := range map[string]int{
		"lubm/univ-bench.owl": 295, "lubm/lubm1.nt.gz": 100_543, "lubm/lubm10.ttl.gz": 1_272_575,
		"ontologies/brick-1.1.nt.gz": 14_803, "ontologies/brick-ciee.ttl.gz": 1582, "ontologies/brick-vm3a.ttl.gz": 17_493,
		"ontologies/schemaorg-30.0.ttl.gz": 17_949, "ontologies/wine-food.owl.gz": 6332, "ontologies/pizza.owl.gz": 2332, "ontologies/foaf.rdf.gz": 466,
	} {
		d, err := LoadWhole(t.Context(), []string{testenv.Path(t, "rdf", path)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, path, Describe(d).Triples, want)
	}
}

func TestBenchmarkIsDownloadedAndLoaded(t *testing.T) {
	var files []string
	for s := range splits {
		err := withText(file{path: testenv.Path(t, "graphs", "kinships", s.String()+".tsv.gz")}, func(in *bufio.Reader) error {
			content, err := io.ReadAll(in)
			files = append(files, "./"+s.String()+".txt", string(content))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	mirror(t, serve("/kinships/kinship.tar.gz", tarred(files...)))
	wantEqual(t, "entities", mustLoad(t, "Kinships", Options{}).Candidates, 104)
}
