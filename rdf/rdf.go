// Package rdf reads N-Triples, N-Quads, Turtle, TriG and RDF/XML, and writes N-Triples and Turtle.
//
// The readers follow RDF 1.1 and pass its W3C test suites. They stream terms straight into a
// [graph.Dict], numbered in the order of the file whatever the number of threads. Named graphs are
// merged into one.
package rdf

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// Format is a syntax of RDF.
type Format string

// The formats that [Read] knows.
const (
	NTriples Format = "ntriples"
	NQuads   Format = "nquads"
	Turtle   Format = "turtle"
	TriG     Format = "trig"
	XML      Format = "rdfxml"
)

// The namespaces of the standard vocabularies.
const (
	RDF  = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFS = "http://www.w3.org/2000/01/rdf-schema#"
	OWL  = "http://www.w3.org/2002/07/owl#"
	XSD  = "http://www.w3.org/2001/XMLSchema#"
)

// Input past these limits is refused.
const (
	// MaxToken is the most bytes in a line, a literal or a piece of XML.
	MaxToken = ingest.MaxToken
	// MaxDepth is how deep brackets, lists and XML elements may nest. A list may be of any length.
	MaxDepth = 100_000
	// MaxAbbreviation is the most bytes that a prefix, a namespace or a base may stand for.
	MaxAbbreviation = 16 << 10
	// MaxExpansion is how many times its own size the entities of an XML document may add to it,
	// beyond a first megabyte.
	MaxExpansion = 20
)

type (
	// SyntaxError is a fault at a line and column of a file.
	SyntaxError = ingest.SyntaxError
	// Skipped counts the bad lines that [Options.SkipBadLines] passed over, and holds the first few.
	Skipped = ingest.Skipped
	// Blanks is a scope in which one label means one blank node. The zero value is ready for use.
	Blanks = ingest.Blanks
)

// Options says how to read a document.
type Options struct {
	Format Format
	// Name is what errors call the document.
	Name string
	// Base resolves relative IRIs until the document sets its own. The default is "file:///".
	Base string
	// SkipBadLines passes over malformed lines, or in Turtle and TriG over statements. It has no
	// effect on RDF/XML, on read errors, or on input past a limit.
	SkipBadLines bool
	// Blanks lets the parts of one graph share their blank nodes. By default a document has its own.
	Blanks *Blanks
	// Threads is 0 for all cores.
	Threads int
}

// Report says what a document held besides triples.
type Report struct {
	Skipped Skipped
	// InNamedGraphs counts the triples whose graph name was dropped.
	InNamedGraphs int
}

// Read appends the triples of a document to g. The document may be compressed with gzip, zstd or
// bzip2. After an error, g may hold a part of it.
func Read(ctx context.Context, g *graph.Graph, r io.Reader, o Options) (Report, error) {
	job := &ingest.Job{Graph: g, Blanks: cmp.Or(o.Blanks, new(Blanks)), Threads: o.Threads, SkipBad: o.SkipBadLines}
	err := read(ctx, job, r, o.Format, cmp.Or(o.Base, "file:///"))
	for _, fault := range job.Skipped.First {
		fault.File = o.Name
	}
	return Report{job.Skipped, job.Named}, ingest.InFile(o.Name, err)
}

func read(ctx context.Context, job *ingest.Job, r io.Reader, format Format, base string) error {
	if !IsIRI(base) {
		return fmt.Errorf("the base %q is not an absolute IRI, such as https://example.org/", base)
	}
	in, err := ingest.Decode(r)
	if err != nil {
		return err
	}
	switch format {
	case NTriples, NQuads:
		quads := format == NQuads
		return job.Lines(ctx, in, func(b *ingest.Batch, line []byte, _ int) *SyntaxError { return parseLine(b, line, quads) })
	case Turtle, TriG:
		return job.Stream(ctx, func(feed *ingest.Feed) error { return parseTurtle(job, feed, in, base, format == TriG) })
	case XML:
		return job.Stream(ctx, func(feed *ingest.Feed) error { return parseXML(job, feed, in, base) })
	}
	return fmt.Errorf("unknown RDF format %q", format)
}
