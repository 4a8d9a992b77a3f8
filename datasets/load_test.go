package datasets

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
)

const prefixes = "@prefix : <x:> . @prefix rdf: <" + rdf.RDF + "> . @prefix rdfs: <" + rdf.RDFS + "> . @prefix owl: <" + rdf.OWL + "> .\n"

func TestFolderOfSplits(t *testing.T) {
	folder := writeFiles(t,
		"train.txt", "a r b\nb r c\na r b\nc r a\nc s b\n", "facts.txt", "b s a\n",
		"dev.txt", "c r a 1\nd r a 1\nc s b -1\n",
		"test.txt", "a s c\nb s c\na s c\n", "test_negatives.txt", "e r a\n",
		"schema.tsv", "f t a\nb s c\na r b\n")
	d := mustLoad(t, folder, Options{Schema: []string{filepath.Join(folder, "schema.tsv")}})
	wantEqual(t, "train", d.facts(d.Train), "a|r|b b|r|c b|s|a")
	wantEqual(t, "valid", d.facts(d.Valid), "c|r|a d|r|a")
	wantEqual(t, "test", d.facts(d.Test), "a|s|c b|s|c a|s|c")
	wantEqual(t, "false", d.facts(slices.Concat(d.ValidFalse, d.TestFalse)), "c|s|b e|r|a")
	wantEqual(t, "schema facts", d.facts(d.SchemaFacts), "f|t|a")
	wantEqual(t, "withheld", d.facts(d.Withheld), "c|r|a b|s|c")
	wantEqual(t, "counts", fmt.Sprint(d.Candidates, len(d.Entities), d.OwnRelations, len(d.Relations), d.ValidInTrain, d.TestInTrain, d.TrainRepeats), "5 6 2 3 1 1 1")
	for row, label := range "abcdef" {
		wantEqual(t, "entity", d.Entity(graph.ID(row)), string(label))
	}
	wantEqual(t, "split by the seed", d.SplitBySeed, false)
	wantNote(t, d.Notes, "1 training triple also labelled false")
	wantNote(t, d.Notes, "1 valid and 1 test triple")
}

func TestOnlyFactsAreEmbeddedAndHeldOutAxiomsReachNoRule(t *testing.T) {
	folder := writeFiles(t,
		"train.ttl", prefixes+`:a :r :b ; a :C, owl:NamedIndividual, _:some ; :name "A" ; owl:sameAs :c ; :list (:b) ; :r _:someone ; rdfs:seeAlso :b .
			:C a owl:Class ; rdfs:seeAlso :page . _:some owl:onProperty :r . :onto a owl:Ontology ; :licence :mit .`,
		"valid.ttl", prefixes+`_:someone :r :a . :r a owl:SymmetricProperty .`,
		"test.ttl", prefixes+`:b :r :a . :b owl:sameAs :a .`)
	d := mustLoad(t, folder, Options{})
	wantEqual(t, "train", d.facts(d.Train), "x:a|x:r|x:b x:a|"+rdf.RDF+"type|x:C x:a|x:r|_:someone x:a|"+rdf.RDFS+"seeAlso|x:b")
	wantEqual(t, "valid", d.facts(d.Valid), "_:someone|x:r|x:a")
	if want := (map[Kind]int{Axiom: 6, List: 3, SameAs: 2, Literal: 1, TrivialType: 1, SchemaBlank: 1}); !maps.Equal(d.LeftOut, want) {
		t.Errorf("left out %v, want %v", d.LeftOut, want)
	}
	background := labelled(d.Terms, d.Background)
	if len(d.Background) != 12 || strings.Contains(background, "Symmetric") || strings.Contains(background, "sameAs|x:a") || !d.HasAxioms {
		t.Errorf("the background is %s", background)
	}

	// A closure brings terms that the sieve has not seen.
	sieve, name := NewSieve(d.Terms, d.Background), func(iri string) graph.ID { return d.Terms.Intern(graph.Name, iri) }
	wantEqual(t, "a new trivial type", sieve.Kind(graph.Triple{Head: name("x:b"), Relation: name(rdf.RDF + "type"), Tail: name(rdf.OWL + "Thing")}), TrivialType)
	wantEqual(t, "a new fact", sieve.Kind(graph.Triple{Head: name("x:new"), Relation: name("x:r"), Tail: name("x:a")}), Fact)
}

func TestLoadSaysWhatToDo(t *testing.T) {
	for want, source := range map[string]string{
		"has no train file":          writeFiles(t, "graph.tsv", cleanTable),
		"valid.tsv has no triples":   writeFiles(t, "train.tsv", cleanTable, "valid.tsv", "", "test.tsv", "a r b\n"),
		"no facts between resources": writeFiles(t, "train.nt", `<x:a> <x:r> "b" .`),
		"but has test_set.tsv":       writeFiles(t, "train.tsv", cleanTable, "test_set.tsv", cleanTable),
		"test.csv: the last column":  writeFiles(t, "train.csv", "head,tail,relation\na,b,r\n", "test.csv", "b,a,r\n"),
		"can be held out":            writeFiles(t, "train.tsv", "a r b\nc r d\n"),
		"also in valid or test":      writeFiles(t, "train.tsv", "a r b\n", "valid.tsv", "a r b\n", "test.tsv", "a r b\n"),
		`did you mean "wn18rr"`:      "wn18rrr",
		"no such file or folder":     "missing.tsv",
	} {
		_, err := Load(t.Context(), source, Options{})
		wantError(t, err, want)
	}
	_, err := Load(t.Context(), "", Options{ValidShare: 0.95})
	wantError(t, err, "add up to less than 1")
}

func TestMissingValidComesFromTrain(t *testing.T) {
	d := mustLoad(t, writeFiles(t, "train.txt", "a r b\nb r a\na r a\nb r b\n", "test.txt", "b r b\n"), Options{})
	wantEqual(t, "sizes", fmt.Sprint(len(d.Train), len(d.Valid), len(d.Test), len(d.Withheld), d.SplitBySeed), "2 1 1 1 true")
}

func TestSplitOfOneFile(t *testing.T) {
	folder := t.TempDir()
	testenv.SeedProperties(t)
	rapid.Check(t, func(rt *rapid.T) {
		line := rapid.Custom(func(t *rapid.T) string {
			return fmt.Sprintf("e%d\tr%d\te%d\n", rapid.IntRange(0, 25).Draw(t, "h"), rapid.IntRange(0, 5).Draw(t, "r"), rapid.IntRange(0, 25).Draw(t, "t"))
		})
		lines := append(rapid.SliceOfN(line, 0, 150).Draw(rt, "lines"), "a\tr\tb\n", "b\tr\ta\n", "a\tr\ta\n", "b\tr\tb\n")
		o := Options{ReadOptions: ReadOptions{Columns: "hrt"}, Seed: rapid.Uint64().Draw(rt, "seed"), TestShare: rapid.Float64Range(0, 0.8).Draw(rt, "share")}
		load := func(lines []string) *Dataset {
			path := filepath.Join(folder, "graph.tsv")
			if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o666); err != nil {
				rt.Fatal(err)
			}
			d, err := Load(t.Context(), path, o)
			if err != nil {
				rt.Fatal(err)
			}
			return d
		}
		d := load(lines)
		all := strings.Fields(d.facts(slices.Concat(d.Train, d.Valid, d.Test)))
		given := strings.Fields(strings.ReplaceAll(strings.Join(lines, ""), "\t", "|"))
		slices.Sort(all)
		if slices.Sort(given); !slices.Equal(all, slices.Compact(given)) {
			rt.Fatalf("the splits are no partition of the graph")
		}
		if s := Describe(d); s.Valid.UnseenEntity+s.Valid.UnseenRelation+s.Test.UnseenEntity+s.Test.UnseenRelation > 0 {
			rt.Fatalf("train lacks something: %+v", s)
		}
		if Digest(&load(rapid.Permutation(lines).Draw(rt, "order")).Splits) != Digest(&d.Splits) {
			rt.Fatalf("the order of lines changes the split")
		}
	})
}

func TestBuiltInGraph(t *testing.T) {
	d := mustLoad(t, "", Options{})
	wantEqual(t, "sizes", fmt.Sprint(d.Candidates, d.OwnRelations, len(d.Train), len(d.Valid), len(d.Test), d.LeftOut), "3164 20 17603 2201 2201 map[axiom:29]")
	wantEqual(t, "the digest, on which stored runs rely", Digest(&d.Splits), "d3ba1e1ace02363d2c8dd60605c96409")
	if other := mustLoad(t, "", Options{Seed: 1, TestShare: 0.2}); len(other.Test) != 4401 || other.facts(other.Valid[:9]) == d.facts(d.Valid[:9]) {
		t.Errorf("the seed or the share has no effect")
	}
}

func TestDigestTellsApart(t *testing.T) {
	seen := map[string]bool{}
	for _, files := range [][3]string{
		{"a r b", "b r c", "c r a"}, {"b r a", "b r c", "c r a"}, {"a r b", "c r a", "b r c"}, {"a s b", "b r c", "c r a"}, {"a r b", "b r c", "c r a\nc r a"},
	} {
		seen[Digest(&mustLoad(t, writeFiles(t, "train", files[0], "valid", files[1], "test", files[2]), Options{}).Splits)] = true
	}
	wantEqual(t, "different digests", len(seen), 5)
}

func TestIDsDoNotDependOnThreads(t *testing.T) {
	var table strings.Builder
	for i := range 120_000 { // several blocks
		fmt.Fprintf(&table, "entity%d\trelation%d\tentity%d\n", i*i%9973, i%13, i*7%10007)
	}
	path := filepath.Join(writeFiles(t, "graph.tsv", table.String()), "graph.tsv")
	one, many := mustLoad(t, path, Options{ReadOptions: ReadOptions{Threads: 1}}), mustLoad(t, path, Options{ReadOptions: ReadOptions{Threads: 5}})
	if !reflect.DeepEqual(one, many) {
		t.Error("five threads load another data set than one")
	}
}

func TestEveryFolderFormatReadsBack(t *testing.T) {
	d := mustLoad(t, "", Options{})
	for _, format := range append(FolderFormats(), "") {
		folder := filepath.Join(t.TempDir(), "out")
		notes, err := WriteFolder(folder, &d.Splits, format)
		if err != nil {
			t.Fatal(err)
		}
		back := mustLoad(t, folder, Options{})
		if wantEqual(t, format, splitsDigest(&back.Splits), splitsDigest(&d.Splits)); Digest(&back.Splits) != Digest(&d.Splits) {
			wantNote(t, notes, "left out 29 triples")
		}
		_, err = WriteFolder(folder, &d.Splits, format)
		wantError(t, err, "choose a new or empty folder")
	}
}

func TestLayouts(t *testing.T) {
	maps := []string{"entity2id.txt", "2\nNew York\t0\nb 1\n", "relation2id.txt", "1\nr\t0\n"}
	for name, files := range map[string][]string{
		"openke":              {"train2id.txt", "1\n0 1 0\n"},
		"kb2e":                {"train.txt", "New York\tb\tr\n"},
		"kb2e in other order": {"train.txt", "New York\tr\tb\n"},
	} {
		d, err := LoadWhole(t.Context(), []string{writeFiles(t, slices.Concat(maps, files)...)}, Options{})
		if err != nil || d.facts(d.Train) != "New York|r|b" {
			t.Errorf("%s: %v", name, err)
		}
	}
	for want, files := range map[string][]string{
		"counts 2 triples, but 1 follow": {"train2id.txt", "2\n0 1 0\n"},
		`relation2id.txt has no id "1"`:  {"train2id.txt", "1\n0 0 1\n"},
		"entity2id.txt:2: the label":     {"train2id.txt", "1\n0 0 0\n", "entity2id.txt", "a 0\na 1\n"},
		"--columns":                      {"train.txt", "r\tNew York\tb\n"},
	} {
		_, err := Load(t.Context(), writeFiles(t, slices.Concat(maps, files)...), Options{})
		wantError(t, err, want)
	}
}

func TestStats(t *testing.T) {
	d := mustLoad(t, writeFiles(t,
		"train.txt", "a r b\na r c\na r c\nb s b\nc s a\nb r c\n", "valid.txt", "b s a\n",
		"test.txt", "b s a\nb r c\na s b\nz r a\nz r a\nc new b\n"), Options{})
	s := Describe(d)
	wantEqual(t, "totals", fmt.Sprint(s.Triples, s.Entities, s.Relations, s.Train, s.Repeats, s.SelfLoops), "11 4 3 4 1 1")
	wantEqual(t, "valid", s.Valid, HeldOut{Triples: 1, ReverseInTrain: 1})
	wantEqual(t, "test", s.Test, HeldOut{Triples: 6, Repeats: 1, InTrain: 1, InValid: 1, ReverseInTrain: 1, PairInTrain: 1, UnseenEntity: 2, UnseenRelation: 1})
	wantEqual(t, "1-N", s.Categories[graph.OneToMany], CategoryStats{Relations: 1, Train: 2, Test: 3})

	d = mustLoad(t, "", Options{})
	tails, heads := graph.NewIndex(graph.TailSide, d.Candidates, d.Train), graph.NewIndex(graph.HeadSide, d.Candidates, d.Train)
	if !slices.Equal(fansOf(d), graph.Fans(d.OwnRelations, tails, heads)) {
		t.Error("fansOf disagrees with graph.Fans")
	}
}
