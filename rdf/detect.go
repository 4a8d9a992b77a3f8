package rdf

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"example.com/kge/internal/ingest"
)

// FormatOfName returns the format that a file's extension stands for, or "". Files called .owl
// come in several, so only [Detect] can tell.
func FormatOfName(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".nt", ".ntriples":
		return NTriples
	case ".nq", ".nquads":
		return NQuads
	case ".ttl", ".turtle", ".n3":
		return Turtle
	case ".trig":
		return TriG
	}
	return ""
}

var (
	xmlStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<(\?xml|!--|!DOCTYPE|[\w.:-]+\s[^>]*xmlns|rdf:RDF)`)
	})
	// A directive, or else a subject and, soon after, the end of a statement.
	turtleStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((?i:@?prefix\s+[^\s:]*:\s*<|@?base\s*<|graph\s+<\S*>\s*\{)|(<[^\s>]*>|_:|\[|\(|\{\s*<)(?s:.*?)[\s>"\])]\.\s*(\n|$))`)
	})
)

// Detect returns the format of a document that starts with sample, or "" if it does not look like
// RDF. It answers N-Quads for N-Triples and TriG for Turtle, which include them.
func Detect(sample []byte) Format {
	for sample = bytes.TrimSpace(sample); bytes.HasPrefix(sample, []byte("#")); sample = bytes.TrimSpace(sample) {
		_, sample, _ = bytes.Cut(sample, []byte("\n"))
	}
	switch {
	case bytes.Contains(sample, []byte("<")) && mostlyQuads(sample):
		return NQuads
	case len(sample) == 0 || !bytes.ContainsAny(sample[:1], "<_[({@pPbBgG"):
		return ""
	case xmlStart().Match(sample):
		return XML
	case turtleStart().Match(sample):
		return TriG
	}
	return ""
}

// mostlyQuads tells N-Quads, even with a bad line here and there, from Turtle.
func mostlyQuads(sample []byte) bool {
	var batch ingest.Batch
	bad, abbreviated := 0, false
	for line := range bytes.Lines(sample) {
		if line = bytes.TrimSpace(line); parseLine(&batch, line, true) != nil {
			bad++
			abbreviated = abbreviated || line[0] == '@' || bytes.ContainsAny(line[len(line)-1:], ";,{")
		}
	}
	// The last line of the sample may be cut.
	return len(batch.Triples) > 0 && !abbreviated && bad <= 1+len(batch.Triples)/4
}
