package datasets

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/internal/ingest"
)

// shape is how a table is laid out, as its first lines show.
type shape struct {
	dialect
	columns columns
	// stated says that the order of the columns comes from the user or a header, and is not assumed.
	stated   bool
	header   []string
	preamble int // lines before the first triple: a title, the header, a count
	titles   int // those of them that had text and were not the header
	rows     int // as the first line counts them, or -1
}

// sampleLines returns the first whole lines of a file.
func sampleLines(sample []byte) []string {
	end := "\n"
	if bytes.IndexByte(sample, '\n') < 0 {
		end = "\r"
	}
	const most = 200
	lines := strings.SplitN(string(sample), end, most+1)
	if len(lines) > most || len(lines) > 1 && len(sample) == ingest.SampleSize {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func findShape(sample []byte, f file) (*shape, error) {
	lines := sampleLines(sample)
	s := &shape{dialect: findDialect(lines, f.Format, extension(f.path)), rows: -1}
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = s.row(line)
	}
	if f.counted {
		var err error
		if s.rows, err = strconv.Atoi(strings.TrimSpace(lines[0])); err != nil || s.rows < 0 {
			return nil, &ingest.SyntaxError{Line: 1, Message: "expected the number of triples, found " + ingest.Excerpt(lines[0])}
		}
		s.preamble = 1
	} else if f.Header != "no" {
		s.findHeader(rows, f.Header == "yes")
	}
	given, _ := parseColumns(f.Columns) // checked already
	if s.stated = given != nil || s.columns.complete(); given != nil {
		if s.columns = given; !f.mayHaveLabels {
			return s, nil
		}
	}
	if s.header != nil && !s.stated && len(s.header) > 3 && s.columns.count(ignoredRole) < len(s.header) {
		return nil, &ingest.SyntaxError{Line: s.preamble, Message: "the header does not say which columns are head, relation and tail; " +
			"list all its columns in order, with - for one to ignore, as in --columns head,relation,tail,-"}
	}
	if !s.stated {
		s.columns = columns{headRole, relationRole, tailRole}
	}
	s.findLabels(rows[s.preamble:])
	return s, nil
}

// findHeader looks for a header among the first rows. What is above it is a title, unless it could be a triple.
func (s *shape) findHeader(rows [][]string, promised bool) {
	titles := 0
	for i, row := range rows {
		c, plausible := columnsOfHeader(row)
		if plausible && !promised && recurs(row, slices.Index(c, relationRole), rows[i+1:]) {
			plausible = false
		}
		filled := len(slices.DeleteFunc(slices.Clone(row), func(field string) bool { return field == "" }))
		isData := filled >= 3 && !s.isComment(row[0], len(row), 0)
		if plausible || promised && isData {
			s.columns, s.header, s.preamble, s.titles = c, row, i+1, titles
			return
		}
		if isData {
			return
		}
		titles += min(filled, 1)
	}
}

// recurs reports whether a row's relation is that of other triples, which makes the row a triple too.
func recurs(row []string, relation int, others [][]string) bool {
	return relation >= 0 && slices.ContainsFunc(others, func(other []string) bool {
		return relation < len(other) && other[relation] == row[relation] && !slices.Equal(other, row)
	})
}

// isComment reports whether a row with this first field and width is a comment. A label may start
// with '#' too, so a row that could be a triple of the given width is not.
func (s *shape) isComment(first string, width, tripleWidth int) bool {
	switch {
	case !strings.HasPrefix(first, "#"):
		return false
	case s.separator == ' ':
		return width == 1 || strings.Trim(first, "#") == ""
	}
	return width == 1 || s.separator != '\t' && strings.HasPrefix(first, "# ") && width != tripleWidth
}

// findLabels takes a fourth column for labels if it holds nothing but truth values.
func (s *shape) findLabels(rows [][]string) {
	last := max(len(s.header), 4) - 1
	if s.columns.count(labelRole) > 0 {
		last = slices.Index(s.columns, labelRole)
	} else if last != 3 || len(s.columns) > 3 && s.columns[3] != ignoredRole {
		return
	}
	truths, others := 0, 0
	for _, row := range rows {
		if len(row) < 3 {
			continue
		} else if last >= len(row) {
			others++
		} else if _, ok := parseTruth(row[last]); ok {
			truths++
		} else {
			others++
		}
	}
	named := s.columns.count(labelRole) > 0
	switch {
	case named && truths == 0: // a column called label may hold a name
		s.columns[last] = ignoredRole
	case !named && truths > 0 && (others == 0 || s.header == nil && truths > others):
		s.columns = append(s.columns[:3], labelRole)
	}
}

// ignored returns the names that the header gives to columns that are not read.
func (s *shape) ignored() (names []string) {
	for i, r := range s.columns {
		if r == ignoredRole && i < len(s.header) {
			names = append(names, strconv.Quote(cmp.Or(s.header[i], "unnamed")))
		}
	}
	return names
}
