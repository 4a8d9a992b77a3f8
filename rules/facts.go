package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
	"example.com/kge/rules/internal/facts"
)

// Relation is the input facts of one predicate.
type Relation struct {
	Predicate string
	// Arity is at least 1. It may be 0 where there are no tuples, which defines the predicate with any arity.
	Arity int
	// Tuples lie back to back, as ids in the dictionary of the run's graph. They may repeat.
	Tuples []graph.ID
	// Source is what messages call the facts, such as the name of their file.
	Source string
}

func (r Relation) where() string { return cmp.Or(r.Source, "the given facts") }

// FactsOptions say how a folder of facts is read. The zero value works it out from the files.
type FactsOptions struct {
	// Header is "yes" if each file starts with one, and "no" if none does.
	Header string
}

// ReadFacts is [FactsOptions.Read] with the defaults.
func ReadFacts(dir string, terms *graph.Dict) (relations []Relation, notes []string, err error) {
	return FactsOptions{}.Read(dir, terms)
}

// Read reads each file PREDICATE.tsv, .facts or .csv in a folder, perhaps compressed, with a fact on each line.
// A field that looks like a number is one, unless it has a leading zero; any other is a name.
// The relations come in the order of their names.
func (o FactsOptions) Read(dir string, terms *graph.Dict) (relations []Relation, notes []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	reader := facts.NewReader(terms)
	var tables []*facts.Table
	for _, entry := range entries {
		name, path := ingest.UncompressedName(entry.Name()), filepath.Join(dir, entry.Name())
		predicate := strings.TrimSuffix(name, filepath.Ext(name))
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case entry.IsDir() || strings.HasPrefix(name, ".") || strings.EqualFold(predicate, "readme"):
		case extension == ".tsv" || extension == ".facts" || extension == ".csv":
			table, err := reader.Read(path, extension == ".csv")
			if err != nil {
				return nil, nil, err
			}
			tables, relations = append(tables, table), append(relations, Relation{Predicate: predicate, Source: path})
		case slices.Contains([]string{".txt", ".tab", ".xls", ".xlsx", ".ods", ".parquet"}, extension):
			notes = append(notes, path+" is not read: facts come from .tsv, .facts and .csv files")
		}
	}
	if len(tables) == 0 {
		return nil, nil, fmt.Errorf("%s has no facts; it should hold a file PREDICATE.tsv or PREDICATE.csv for each predicate", dir)
	}
	headed, err := reader.Finish(tables, o.Header)
	if err != nil {
		return nil, nil, err
	}
	if headed > 0 {
		notes = append(notes, fmt.Sprintf("%s: skipped the header of %s", dir, counted(headed, "file", "files")))
	}
	for i, table := range tables {
		relations[i].Arity, relations[i].Tuples = table.Arity, table.Tuples
	}
	return relations, notes, nil
}
