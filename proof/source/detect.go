package source

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/kge/proof/subtree"
)

// format is a kind of file. Provers' proofs are grouped under its name.
type format string

const (
	unknownFormat format = ""
	tableFormat   format = "table"
	graphMLFormat format = "GraphML"
	dimacsFormat  format = "DIMACS"
	traceFormat   format = "TraceCheck"
	lratFormat    format = "LRAT"
	tstpFormat    format = "TSTP"
	treesFormat   format = "trees"
)

// refersToOthers reports whether such a file is read after the questions and formulas.
func (f format) refersToOthers() bool {
	return f == graphMLFormat || f == traceFormat || f == lratFormat
}

// plainName returns a file's name without its folder and its ending for compression.
func plainName(path string) string {
	name := filepath.Base(path)
	switch ending := filepath.Ext(name); strings.ToLower(ending) {
	case ".gz", ".zst", ".bz2":
		return strings.TrimSuffix(name, ending)
	}
	return name
}

func stem(path string) string {
	name := plainName(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func formatOfName(path string) format {
	switch strings.ToLower(filepath.Ext(plainName(path))) {
	case ".csv", ".tsv":
		return tableFormat
	case ".graphml":
		return graphMLFormat
	case ".cnf", ".dimacs":
		return dimacsFormat
	case ".trace", ".tracecheck":
		return traceFormat
	case ".lrat":
		return lratFormat
	case ".tstp":
		return tstpFormat
	case ".asc":
		return treesFormat
	}
	return unknownFormat
}

// formatOfText goes by the start of a file. LRAT looks like TraceCheck, so it needs its ending.
func formatOfText(sample []byte) format {
	sample = bytes.TrimSpace(sample)
	firstLine, _, _ := bytes.Cut(sample, []byte("\n"))
	trees, _ := subtree.Read(bytes.NewReader(firstLine))
	switch {
	case bytes.HasPrefix(sample, []byte("<")):
		return graphMLFormat
	case len(trees) > 0:
		return treesFormat
	case len(firstLine) > 0 && len(bytes.Trim(firstLine, "0123456789-* \t\r")) == 0:
		return traceFormat
	case regexp.MustCompile(`(?m)^p +cnf\s`).Match(sample):
		return dimacsFormat
	case regexp.MustCompile(`(?m)^\s*(cnf|fof|tff|tcf|thf)\s*\(|SZS status`).Match(sample):
		return tstpFormat
	}
	return tableFormat
}
