package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/pipeline"
)

const ontology = `
:partOf rdfs:subPropertyOf :near . :near a owl:SymmetricProperty .
:partOf rdfs:domain :Part . :Part rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom owl:Thing ] .
:wheel a :Round ; rdfs:label "wheel" .
:auto owl:sameAs :car .
:seat :partOf :bus .`

// vehicles writes a small graph and its ontology, and returns the choices that name them.
func vehicles(t *testing.T, valid, test string) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"ontology.ttl": ontology,
		"g/train.ttl":  `:wheel :partOf :car . :door :partOf :auto . :bus :near :stop . :seat :near :door . :horn :partOf :bus .`,
		"g/valid.ttl":  valid,
		"g/test.ttl":   test,
	} {
		const prefixes = `@prefix : <http://e/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .`
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(prefixes+text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprintf("data = %q; schema = [%q]; dim = 4; epochs = 3", filepath.Join(dir, "g"), filepath.Join(dir, "ontology.ttl"))
}

func spell(r *pipeline.Run, triples []graph.Triple) (lines []string) {
	short := strings.NewReplacer("http://e/", "", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "a")
	for _, t := range triples {
		lines = append(lines, short.Replace(r.Data.Entity(t.Head)+" "+r.Data.Relation(t.Relation)+" "+r.Data.Entity(t.Tail)))
	}
	slices.Sort(lines)
	return lines
}

func TestClosureHoldsNothingHeldOut(t *testing.T) {
	// The valid triple follows by symmetry. Of the test triples, one is a training triple under
	// another name, one is in the schema, and one would give "door near bus" to rules that saw it.
	config := vehicles(t, `:stop :near :bus .`, `:wheel :partOf :auto . :seat :partOf :bus . :door :partOf :bus .`)
	with := train(t, pipeline.Job{Choices: settings(t, config, `rules = ["owl-rl"]`)})
	want := []string{
		"bus near horn", "bus near stop", "car near door", "car near wheel",
		"door a Part", "door near car", "door near seat", "door partOf car",
		"horn a Part", "horn near bus", "horn partOf bus", "seat near door",
		"wheel a Part", "wheel a Round", "wheel near car",
	}
	if got := spell(with.Run, with.Data.Closure); !slices.Equal(got, want) {
		t.Errorf("trained on\n%q, want\n%q", got, want)
	}
	if got, want := spell(with.Run, with.Data.Entailed), []string{"seat partOf bus", "stop near bus", "wheel partOf auto"}; !slices.Equal(got, want) {
		t.Errorf("entailed %q, want %q", got, want)
	}
	report := with.Results.Test
	if report.Candidates != 8 || report.Entailed.Triples != 2 || report.NotEntailed.Triples != 1 {
		t.Errorf("got %d candidates, with %+v entailed", report.Candidates, report.Entailed)
	}
	entities := with.Embedding.Table("entities")
	for alias, representative := range with.Data.Same {
		if !slices.Equal(entities.Vector(graph.ID(alias)), entities.Vector(representative)) {
			t.Errorf("%s does not share its vector", with.Data.Entity(graph.ID(alias)))
		}
	}

	without := train(t, pipeline.Job{Choices: settings(t, config)})
	if report := without.Results.Test; report.Candidates != 8 || report.Entailed.Triples != 2 || without.Manifest.Data.TrainedOn != 6 {
		t.Errorf("without rules: %d candidates, %+v entailed, trained on %d", report.Candidates, report.Entailed, without.Manifest.Data.TrainedOn)
	}
}

func TestRulesWidenTheFilter(t *testing.T) {
	// By the rules, door is also near car, auto and seat.
	r := train(t, pipeline.Job{Choices: settings(t, vehicles(t, `:stop :near :bus .`, `:door :near :stop .`))})
	clear(r.Embedding.Table("entities").Rows.Data) // all candidates tie, so the ties count them
	for rules, want := range map[string]int32{"": 7, "rdfs": 6, "owl-rl": 4} {
		results, err := r.Evaluate(t.Context(), pipeline.Protocol{Rules: strings.Fields(rules)})
		if err != nil {
			t.Fatal(err)
		}
		if got := results.Test.Ranks[0][graph.TailSide]; got.Raw.Tied != 7 || got.Filtered.Tied != want {
			t.Errorf("filtered by %q: %+v, want %d other candidates", rules, got, want)
		}
	}
}

func TestFurtherRulesKeepTheRunsAliases(t *testing.T) {
	config := vehicles(t, `:stop :near :bus .`, `:horn :partOf :car .`)
	r := train(t, pipeline.Job{Choices: settings(t, config, `rules = ["owl-rl"]`)})
	results, err := r.Evaluate(t.Context(), pipeline.Protocol{Rules: []string{"rdfs"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := results.Test.Ranks[0][graph.TailSide]; got.Raw.Tied != 1 || got.Filtered.Tied != 0 {
		t.Errorf("got %+v, want the alias to tie raw and to be filtered", got)
	}
}

func TestArCoLeaksNothing(t *testing.T) {
	dir := testenv.Path(t, "graphs", "arco25-20")
	r := train(t, pipeline.Job{Choices: settings(t, fmt.Sprintf(`data = %q; schema = [%q]; rules = ["owl-rl"]; dim = 2; epochs = 0; no-eval = true`, dir, filepath.Join(dir, "ontology.owl.gz")))})
	// The data's authors' subproperty, inverse and symmetry axioms alone give these counts.
	if s := r.Manifest.Data; s.Entities != 15690 || s.TrainedOn < 242732-591-1134 || *s.ValidEntailed < 591 || *s.TestEntailed < 1134 {
		t.Errorf("got %+v", s)
	}
	for _, held := range slices.Concat(r.Data.Valid, r.Data.Test) {
		if _, trained := slices.BinarySearchFunc(r.Data.Closure, r.Data.Same.Triple(held), graph.Compare); trained {
			t.Fatalf("%q is held out and trained on", spell(r.Run, []graph.Triple{held}))
		}
	}
}
