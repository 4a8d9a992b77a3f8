package grid

import (
	"encoding/csv"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/spreadsheet"
)

const (
	markdownFile = "results.md"
	latexFile    = "results.tex"
	csvFile      = "results.csv"
	jsonFile     = "results.json"
)

func resultFiles() []string { return []string{markdownFile, latexFile, csvFile, jsonFile} }

// Write replaces results.md, results.tex, results.csv and results.json in a folder.
func (r *Results) Write(dir string) error {
	document := r.Document()
	return atomicfile.WriteAll(
		atomicfile.File{Path: filepath.Join(dir, markdownFile), Fill: atomicfile.Bytes([]byte(document.Markdown()))},
		atomicfile.File{Path: filepath.Join(dir, latexFile), Fill: atomicfile.Bytes([]byte(document.LaTeX()))},
		atomicfile.File{Path: filepath.Join(dir, csvFile), Fill: r.writeCSV},
		atomicfile.File{Path: filepath.Join(dir, jsonFile), Fill: workdir.JSON(r)},
	)
}

// writeCSV writes a line a row, with a column for each key of the grid.
func (r *Results) writeCSV(w io.Writer) error {
	given := map[string]string{}
	for _, row := range r.rows() {
		maps.Copy(given, row.Runs[0].Given)
	}
	keys := slices.Sorted(maps.Keys(given))
	metrics := []Metric{MR, MRR, Hits1, Hits3, Hits10, RawMR, RawMRR, RawHits1, RawHits3, RawHits10, Accuracy, Seconds}
	header := slices.Concat([]string{"data", "model", "label"}, keys, []string{"split", "seeds", "failed", "unfinished"})
	for _, metric := range metrics {
		header = append(header, string(metric), string(metric)+"_sd")
	}
	lines := [][]string{header}
	for _, row := range r.rows() {
		first := row.Runs[0]
		line := []string{spreadsheet.Cell(first.Source), spreadsheet.Cell(row.Model), spreadsheet.Cell(first.Label)}
		for _, key := range keys {
			line = append(line, spreadsheet.Cell(first.Given[key]))
		}
		line = append(line, string(r.Split), strconv.Itoa(row.count(Done)), strconv.Itoa(row.count(Failed)), strconv.Itoa(row.count(Waiting, Started)))
		for _, metric := range metrics {
			var mean, sd string
			spread := row.Metrics[metric]
			if spread.N > 0 {
				mean = strconv.FormatFloat(spread.Mean, 'g', -1, 64)
			}
			if spread.N > 1 {
				sd = strconv.FormatFloat(spread.SD, 'g', -1, 64)
			}
			line = append(line, mean, sd)
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(w).WriteAll(lines)
}
