package datasets

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// encodingNamed returns nil for the default.
func encodingNamed(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("--encoding %s is unknown; common ones are windows-1252, latin1, shift_jis and gbk", name)
	}
	return found, nil
}

// readTable appends a table's true rows to g, and returns the false ones.
func (r *reader) readTable(ctx context.Context, g *graph.Graph, in *bufio.Reader, f file) (falses []graph.Triple, err error) {
	if from, _ := encodingNamed(f.Encoding); from != nil {
		in = bufio.NewReaderSize(from.NewDecoder().Reader(in), ingest.SampleSize)
	}
	sample, err := ingest.Peek(in, ingest.SampleSize)
	if err != nil {
		return nil, err
	}
	s, err := findShape(sample, f)
	if err != nil {
		return nil, err
	}
	job := &ingest.Job{Graph: g, Threads: f.Threads, SkipBad: f.SkipBadLines}
	before, termsBefore := len(g.Triples), g.Terms.Len()
	if s.quoted {
		err = job.Stream(ctx, func(feed *ingest.Feed) error { return s.parseCSV(feed, in, f.SkipBadLines) })
	} else {
		err = job.Lines(ctx, in, s.parseLine)
	}
	if err != nil {
		return nil, err
	}
	triples := g.Triples[before:]
	if found := len(triples) + len(job.False) + job.Skipped.Count; s.rows >= 0 && found != s.rows {
		return nil, fmt.Errorf("the first line counts %s, but %d follow; is the file cut short?", count(s.rows, "triple"), found)
	}
	if err := r.learnRelations(f, triples, s.stated); err != nil {
		return nil, err
	}
	r.noteSkipped(f, job.Skipped)
	if s.header != nil {
		r.notef("%s: %s", f.name(), s.describeHeader())
	} else if f.Header == "" && !f.counted {
		err = r.checkFirstRow(f, triples, termsBefore)
	}
	return job.False, err
}

func (s *shape) describeHeader() string {
	note := fmt.Sprintf("line %d is the header, and the columns are %s", s.preamble, s.columns)
	if s.titles > 0 {
		note += "; skipped " + count(s.titles, "line") + " above it"
	}
	if names := s.ignored(); names != nil {
		note += "; ignored " + strings.Join(names, ", ")
	}
	return note
}

func (s *shape) parseLine(b *ingest.Batch, line []byte, number int) *ingest.SyntaxError {
	if number <= s.preamble {
		return nil
	}
	var room [8][]byte
	return s.addRow(b, s.split(room[:0], line))
}

// addRow adds the triple of a row, if it is not empty, a comment, the header again, or a line drawn between bars.
func (s *shape) addRow(b *ingest.Batch, fields [][]byte) *ingest.SyntaxError {
	fields = tidy(fields)
	if len(fields) == 0 || bytes.HasPrefix(fields[0], []byte("#")) && s.isComment(string(fields[0]), len(fields), len(s.columns)) ||
		slices.EqualFunc(fields, s.header, func(field []byte, name string) bool { return string(field) == name }) ||
		s.separator == '|' && !slices.ContainsFunc(fields, func(field []byte) bool { return len(bytes.Trim(field, "-:+")) > 0 }) {
		return nil
	}
	if len(fields) > len(s.columns) {
		return s.misfit(fields, "list every column, with - for one to ignore, as in --columns head,relation,tail,-")
	}
	var terms [labelRole]uint32
	truth := true
	for i, r := range s.columns {
		switch {
		case r == ignoredRole:
		case i >= len(fields) || len(fields[i]) == 0:
			return s.missing(fields, r)
		case r == labelRole:
			var ok bool
			if truth, ok = parseTruth(string(fields[i])); !ok {
				return ingest.Faultf("the label %s is none of 1, -1, 0, true and false; to ignore its column, use --columns %s",
					ingest.Excerpt(string(fields[i])), strings.Replace(s.columns.String(), "label", "-", 1))
			}
		default:
			known := b.Len()
			if terms[r] = b.Add(graph.Name, fields[i]); b.Len() > known {
				if fault := checkLabel(fields[i], r); fault != nil {
					return fault
				}
			}
		}
	}
	t := graph.Triple{Head: terms[headRole], Relation: terms[relationRole], Tail: terms[tailRole]}
	if truth {
		b.Triples = append(b.Triples, t)
	} else {
		b.False = append(b.False, t)
	}
	return nil
}

func checkLabel(label []byte, r role) *ingest.SyntaxError {
	var high byte
	for _, c := range label {
		if high |= c; c < ' ' && (c == '\t' || c == '\n' || c == '\r' || c == 0) {
			return ingest.Faultf("the %s %s holds %q, which no label may", r, ingest.Excerpt(string(label)), c)
		}
	}
	if high >= utf8.RuneSelf && !utf8.Valid(label) {
		return ingest.Faultf("the %s %s is not UTF-8; name the file's encoding, as in --encoding windows-1252", r, ingest.Excerpt(string(label)))
	}
	return nil
}

func (s *shape) missing(fields [][]byte, r role) *ingest.SyntaxError {
	const remedy = "fix the row, or pass over such rows with --skip-bad-lines"
	switch {
	case len(fields) == 1 && len(bytes.Trim(fields[0], "0123456789")) == 0:
		return s.misfit(fields, "if this is the count that OpenKE's files start with, give their folder instead")
	case len(fields) == 1:
		return s.misfit(fields, "a title or a footer must be removed, or start with #; otherwise "+remedy)
	case len(fields) < len(s.columns):
		return s.misfit(fields, "a field is missing; "+remedy)
	}
	return ingest.Faultf("the %s is missing in %s; %s", r, s.excerpt(fields), remedy)
}

func (s *shape) misfit(fields [][]byte, remedy string) *ingest.SyntaxError {
	return ingest.Faultf("expected %d fields separated by %s, found %d in %s; %s", len(s.columns), s.dialect, len(fields), s.excerpt(fields), remedy)
}

func (s *shape) excerpt(fields [][]byte) string {
	var row []byte
	for _, field := range fields {
		row = append(append(row, field...), s.separator)
	}
	return ingest.Excerpt(row[:len(row)-1])
}
