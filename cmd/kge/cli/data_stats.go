package cli

import (
	"context"
	"fmt"
	"strconv"

	"example.com/kge/datasets"
	"example.com/kge/graph"
)

type dataStatsCommand struct {
	Sources   []string `arg:"" optional:"" name:"data" help:"A benchmark, a folder of splits, or files, with - for standard input (default: the built-in graph)."`
	Data      string   `hidden:""`
	Schema    []string `placeholder:"FILE" sep:"none" help:"A file of axioms, whose facts count as training facts."`
	Relations bool     `help:"Describe each relation too."`
	datasets.ReadOptions
}

func (*dataStatsCommand) Help() string {
	return "Files are described whole, as one graph.\n\nExample:\n\n\tkge data stats --relations"
}

// sourcesOf lets the data commands take --data, as the others do.
func sourcesOf(arguments []string, flag string) []string {
	if flag != "" {
		return append(arguments, flag)
	}
	return arguments
}

func (c *dataStatsCommand) Run(ctx context.Context, out *console) error {
	o := datasets.Options{ReadOptions: c.ReadOptions, Schema: c.Schema, Progress: out.showDownload}
	if o.Threads = out.Threads; o.Check() != nil {
		return usageError{o.Check()}
	}
	d, err := datasets.LoadWhole(ctx, sourcesOf(c.Sources, c.Data), o)
	if out.endBar(); err != nil {
		return err
	}
	out.noteAll(d.Notes)
	s := datasets.Describe(d)
	if !c.Relations {
		s.ByRelation = nil
	}
	if out.JSON {
		return out.printJSON(s)
	}
	printTotals(out, s)
	printHeldOut(out, s)
	printRelations(out, s)
	return nil
}

func printTotals(out *console, s datasets.Stats) {
	var rows [][]string
	add := func(label string, n int, always bool) {
		if always || n > 0 {
			rows = append(rows, []string{label, strconv.Itoa(n)})
		}
	}
	add("triples", s.Triples, true)
	add("entities", s.Entities, true)
	add("relations", s.Relations, true)
	if s.Valid.Triples+s.Test.Triples > 0 {
		add("facts in train", s.Train, true)
	} else {
		add("facts", s.Train, true)
	}
	add("  with the head as tail", s.SelfLoops, false)
	add("facts in the schema", s.SchemaFacts, false)
	add("duplicates dropped", s.Repeats, true)
	for _, kind := range datasets.Kinds {
		add("not embedded: "+kind.String(), s.LeftOut[kind], false)
	}
	out.printTable(1, rows)
	out.printf("digest %s\n", s.Digest)
	if s.Benchmark != "" {
		out.printf("This is the published %s.\n", s.Benchmark)
	}
}

// percentOf returns a part of a whole, or nothing for none.
func percentOf(part, whole int) string {
	if part == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func printHeldOut(out *console, s datasets.Stats) {
	valid, test := s.Valid, s.Test
	if valid.Triples+test.Triples == 0 {
		return
	}
	rows := [][]string{{"", "valid", "", "test"}, {"true triples", strconv.Itoa(valid.Triples), "", strconv.Itoa(test.Triples)}}
	add := func(label string, inValid, inTest int) {
		rows = append(rows, []string{"  " + label, strconv.Itoa(inValid), percentOf(inValid, valid.Triples), strconv.Itoa(inTest), percentOf(inTest, test.Triples)})
	}
	add("duplicates", valid.Repeats, test.Repeats)
	add("in train, so withheld from it", valid.InTrain, test.InTrain)
	rows = append(rows, []string{"  in valid too", "", "", strconv.Itoa(test.InValid), percentOf(test.InValid, test.Triples)})
	add("whose reverse is in train", valid.ReverseInTrain, test.ReverseInTrain)
	add("whose pair has another link in train", valid.PairInTrain, test.PairInTrain)
	add("with an unseen entity", valid.UnseenEntity, test.UnseenEntity)
	add("with an unseen relation", valid.UnseenRelation, test.UnseenRelation)
	if valid.False+test.False > 0 {
		rows = append(rows, []string{"false triples", strconv.Itoa(valid.False), "", strconv.Itoa(test.False)})
	}
	out.printf("\n")
	out.printTable(1, rows)
	if 4*test.ReverseInTrain > test.Triples {
		out.printf("A model can answer %s of the test triples by turning a training triple around.\n", percentOf(test.ReverseInTrain, test.Triples))
	}
}

func printRelations(out *console, s datasets.Stats) {
	// Without a test split, the tables end before their columns on it.
	table := func(textColumns, testColumns int, rows [][]string) {
		for i, row := range rows {
			if s.Test.Triples == 0 {
				rows[i] = row[:len(row)-testColumns]
			}
		}
		out.printf("\n")
		out.printTable(textColumns, rows)
	}
	rows := [][]string{{"category", "relations", "facts", "test"}}
	for _, category := range graph.Categories {
		c := s.Categories[category]
		rows = append(rows, append([]string{string(category)}, numerals(c.Relations, c.Train, c.Test)...))
	}
	table(1, 1, rows)
	if s.ByRelation == nil {
		return
	}
	rows = [][]string{{"relation", "category", "tails/head", "heads/tail", "facts", "test", "reverse in train"}}
	for _, r := range s.ByRelation {
		rows = append(rows, []string{
			r.Label, string(r.Category), fmt.Sprintf("%.2f", r.TailsPerHead), fmt.Sprintf("%.2f", r.HeadsPerTail),
			strconv.Itoa(r.Train), strconv.Itoa(r.Test), percentOf(r.ReverseInTrain, r.Test),
		})
	}
	table(2, 2, rows)
}
