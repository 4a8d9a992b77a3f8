package datasets

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
	"example.com/kge/internal/textfile"
	"example.com/kge/rdf"
)

// ReadOptions says how files are read. The zero value works it out from each file's name and content.
type ReadOptions struct {
	Format       string `name:"input-format" placeholder:"F" toml:"input-format,omitempty" group:"Reading" help:"tsv, csv, text (space-separated), ntriples, nquads, turtle, trig or rdfxml (default: by name and content)."`
	Columns      string `placeholder:"LIST" toml:"columns,omitempty" group:"Reading" help:"A table's columns in order, as in head,tail,relation or htr; also label, and - for one to ignore (default: by the header, else hrt)."`
	Header       string `placeholder:"yes|no" toml:"header,omitempty" group:"Reading" help:"Whether a table's first row is a header (default: if it has names such as head, relation and tail)."`
	Encoding     string `placeholder:"NAME" toml:"encoding,omitempty" group:"Reading" help:"Encoding of tables that are neither UTF-8 nor UTF-16, such as windows-1252."`
	Base         string `placeholder:"IRI" toml:"base,omitempty" group:"Reading" help:"Base for relative IRIs (default: file:///NAME)."`
	SkipBadLines bool   `toml:"skip-bad-lines,omitempty" group:"Reading" help:"Skip malformed lines and say where they were, instead of stopping at the first."`
	// Threads is 0 for all cores. No result depends on it.
	Threads int `kong:"-" toml:"-" json:"-"`
}

var (
	rdfFormats   = []string{string(rdf.NTriples), string(rdf.NQuads), string(rdf.Turtle), string(rdf.TriG), string(rdf.XML)}
	tableFormats = []string{"tsv", "csv", "text"}
)

// Check reports an option that has no meaning. Reading checks too; a command calls this first to
// tell wrong usage from bad input.
func (o ReadOptions) Check() error {
	if formats := slices.Concat(tableFormats, rdfFormats); o.Format != "" && !slices.Contains(formats, o.Format) {
		return fmt.Errorf("--input-format %s is unknown; choose from %s", o.Format, strings.Join(formats, ", "))
	}
	if o.Header != "" && o.Header != "yes" && o.Header != "no" {
		return fmt.Errorf("--header must be yes or no, not %q", o.Header)
	}
	if o.Base != "" && !rdf.IsIRI(o.Base) {
		return fmt.Errorf("--base %s is not an absolute IRI, such as https://example.org/", o.Base)
	}
	if _, err := encodingNamed(o.Encoding); err != nil {
		return err
	}
	_, err := parseColumns(o.Columns)
	return err
}

// Read appends the triples of RDF files and tables to g. A file may be compressed, "-" is standard
// input, and each file has its own blank nodes. Rows labelled false are left out. The notes are
// sentences for the user.
func Read(ctx context.Context, g *graph.Graph, paths []string, o ReadOptions) (notes []string, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r := &reader{terms: g.Terms}
	into := part{triples: g.Triples}
	err = r.readEach(ctx, &into, paths, o)
	g.Triples = into.triples
	if n := len(into.falses); n > 0 {
		r.notef("left out %s labelled false", count(n, "row"))
	}
	return r.notes, err
}

// reader reads files into one dictionary.
type reader struct {
	terms *graph.Dict
	notes []string
	// isRelation marks the relations of the tables read so far.
	isRelation []bool
}

// part is a list of triples as files give it, in the ids of terms.
type part struct{ triples, falses []graph.Triple }

// file is one file and how to read it.
type file struct {
	ReadOptions
	path   string
	blanks *rdf.Blanks // nil for a scope of its own
	// counted says that the first row of the table is the number of rows, as in OpenKE.
	counted bool
	// mayHaveLabels says that Columns is a layout's, which a column of labels may follow.
	mayHaveLabels bool
}

func (f file) name() string {
	if f.path == "-" {
		return "standard input"
	}
	return f.path
}

func (r *reader) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// count returns "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (r *reader) readEach(ctx context.Context, into *part, paths []string, o ReadOptions) error {
	for _, path := range paths {
		if err := r.read(ctx, into, file{ReadOptions: o, path: path}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) read(ctx context.Context, into *part, f file) error {
	g := &graph.Graph{Terms: r.terms, Triples: into.triples}
	defer func() { into.triples = g.Triples }()
	return withText(f, func(in *bufio.Reader) error {
		format := cmp.Or(f.Format, string(rdf.FormatOfName(ingest.UncompressedName(f.path))))
		guessed := format == ""
		if guessed {
			var err error
			if format, err = guessFormat(f, in); err != nil {
				return err
			}
		}
		if slices.Contains(rdfFormats, format) {
			err := r.readRDF(ctx, g, in, f, rdf.Format(format))
			if fault, ok := errors.AsType[*rdf.SyntaxError](err); ok && guessed && format != string(rdf.XML) {
				fault.Message += " (the file's start looks like " + format + "; if it is not, use --input-format)"
			}
			return err
		}
		falses, err := r.readTable(ctx, g, in, f)
		into.falses = append(into.falses, falses...)
		return err
	})
}

// withText opens a file as text, and makes any error name it.
func withText(f file, use func(*bufio.Reader) error) error {
	if f.path != "-" {
		return textfile.Read(f.path, use)
	}
	in, err := ingest.Decode(os.Stdin)
	if err == nil {
		err = use(in)
	}
	return ingest.InFile(f.name(), err)
}

func extension(path string) string {
	return strings.ToLower(filepath.Ext(ingest.UncompressedName(path)))
}

// guessFormat returns the format of a file's content, or "" for a table.
func guessFormat(f file, in *bufio.Reader) (string, error) {
	sample, err := ingest.Peek(in, ingest.SampleSize)
	if err != nil {
		return "", err
	}
	if format := rdf.Detect(sample); format != "" {
		return string(format), nil
	}
	start := bytes.TrimSpace(sample[:min(len(sample), 512)])
	switch suffix := extension(f.path); {
	case suffix == ".rdf" || suffix == ".xml":
		return string(rdf.XML), nil
	case suffix == ".owl" || suffix == ".omn" || suffix == ".ofn":
		return "", errors.New("this is neither RDF/XML nor Turtle; save the ontology as one of them")
	case strings.HasPrefix(suffix, ".json") || bytes.HasPrefix(start, []byte(`{"`)) || bytes.HasPrefix(start, []byte("{\n")):
		return "", errors.New("JSON and JSON-LD are not supported; convert the file to N-Triples, Turtle or a table")
	case bytes.IndexByte(start, 0) >= 0 && f.Encoding == "":
		return "", errors.New("this is not text; unpack an archive, save a spreadsheet as CSV, or give UTF-16 without a byte-order mark as --encoding utf-16le")
	}
	return "", nil
}

func (r *reader) readRDF(ctx context.Context, g *graph.Graph, in *bufio.Reader, f file, format rdf.Format) error {
	report, err := rdf.Read(ctx, g, in, rdf.Options{
		Format: format, SkipBadLines: f.SkipBadLines, Blanks: f.blanks, Threads: f.Threads,
		// The folder is left out, so that moving a file changes no label.
		Base: cmp.Or(f.Base, "file:///"+url.PathEscape(ingest.UncompressedName(f.path))),
	})
	r.noteSkipped(f, report.Skipped)
	if report.InNamedGraphs > 0 {
		r.notef("%s: dropped the graph names of %s", f.name(), count(report.InNamedGraphs, "triple"))
	}
	return err
}

func (r *reader) noteSkipped(f file, skipped ingest.Skipped) {
	if skipped.Count > 0 {
		r.notef("%s: %s", f.name(), skipped.Note())
	}
}
