package cli

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
)

// printResults prints the tables of a ranking; those by category and relation only in full.
func (c *console) printResults(r *pipeline.Run, results pipeline.Results, full bool) {
	split, report := pipeline.Test, results.Test
	if report == nil {
		split, report = pipeline.Valid, results.Valid
	}
	if report == nil {
		return
	}
	c.printf("%s on %s, %s split: %d triples, %d candidates, %s rank of ties\n",
		r.ModelName(), r.Manifest.Data.Name, split, report.Triples, report.Candidates, report.Ties)
	if report.FittedOn {
		c.printf("the blend's weights were chosen on this split, so it is not held out, and these figures flatter\n")
	}
	if report.Unseen > 0 {
		c.printf("triples with an entity unseen in training: %d, %s\n", report.Unseen, map[bool]string{false: "kept", true: "dropped"}[report.UnseenDropped])
	}
	if len(report.FilterRules) > 0 {
		c.printf("also filtered by what follows from train by %s\n", strings.Join(report.FilterRules, " and "))
	}

	rows := [][]string{append([]string{"", ""}, metricNames...)}
	add := func(name string, p eval.Protocols) {
		rows = append(rows, append([]string{name, "filtered"}, metricCells(p.Filtered)...), append([]string{"", "raw"}, metricCells(p.Raw)...))
	}
	addPart := func(name string, part *eval.Summary) {
		if part != nil {
			add(fmt.Sprintf("%s (%d)", name, part.Triples), part.Protocols)
		}
	}
	add("both ends", report.Protocols)
	add("heads", report.Head)
	add("tails", report.Tail)
	if report.Entailed != nil {
		addPart("entailed", report.Entailed)
		addPart("not entailed", report.NotEntailed)
	}
	addPart("without rdf:type", report.WithoutTypes)
	c.printf("\n")
	c.printTable(2, rows)
	if result := report.Classification; result != nil {
		c.printf("\ntriple classification of %d triples: accuracy %.4f, F1 %.4f\n", result.Triples, result.Accuracy, result.F1)
	}
	if full {
		c.printBreakdown(report)
	}
}

func (c *console) printBreakdown(report *pipeline.Report) {
	header := append(append([]string{"triples"}, metricNames...), "heads@10", "tails@10")
	cells := func(s eval.Summary) []string {
		return append(append([]string{strconv.Itoa(s.Triples)}, metricCells(s.Filtered)...), fraction(s.Head.Filtered.Hits10), fraction(s.Tail.Filtered.Hits10))
	}
	categories := [][]string{append([]string{"category, filtered"}, header...)}
	for _, category := range graph.Categories {
		if summary, ok := report.Categories[category]; ok {
			categories = append(categories, append([]string{string(category)}, cells(summary)...))
		}
	}
	c.printf("\n")
	c.printTable(1, categories)

	// Labels come last, because a few long ones would push all the numbers off the screen.
	relations, labels := [][]string{append([]string{""}, header...)}, []string{"relation, filtered"}
	for _, relation := range report.Relations {
		relations, labels = append(relations, append([]string{string(relation.Category)}, cells(relation.Summary)...)), append(labels, relation.Label)
	}
	c.printf("\n")
	for i, line := range alignTable(1, relations) {
		c.printf("%s  %s\n", line, labels[i])
	}
}

var metricNames = []string{"MR", "MRR", "Hits@1", "Hits@3", "Hits@10"}

func metricCells(m eval.Metrics) []string {
	return []string{fmt.Sprintf("%.1f", m.MR), fraction(m.MRR), fraction(m.Hits1), fraction(m.Hits3), fraction(m.Hits10)}
}

func fraction(x float64) string { return fmt.Sprintf("%.4f", x) }
