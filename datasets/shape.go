package datasets

import (
	"bytes"
	"cmp"
	"fmt"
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
	lines, wanted := strings.Split(string(sample), end), 200
	if len(lines) > 1 && len(sample) == ingest.SampleSize {
		lines = lines[:len(lines)-1]
	}
	for i, line := range lines {
		if saysLittle(line) {
			continue
		} else if wanted--; wanted == 0 {
			return lines[:i+1]
		}
	}
	return lines
}

// saysLittle reports whether a line is empty or may be a comment, and so is no guide to a table's shape.
func saysLittle(line string) bool {
	return strings.Trim(line, " \t\r,;") == "" || line[0] == '#'
}

func findShape(sample []byte, f file) (*shape, error) {
	lines := sampleLines(sample)
	d, err := findDialect(lines, f.Format, extension(f.path))
	if err != nil {
		return nil, err
	}
	s := &shape{dialect: d, rows: -1}
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = s.row(line)
	}
	if _, ok := statedSeparator(lines[0]); ok {
		s.preamble, rows[0] = 1, nil
	}
	if f.counted {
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
	if s.header != nil && !s.stated && s.columns.count(ignoredRole) < len(s.header) {
		return nil, &ingest.SyntaxError{Line: s.preamble, Message: "the header does not say which columns are head, relation and tail; " +
			"list all its columns in order, with - for one to ignore, as in --columns head,relation,tail,-; if it is no header, say --header no"}
	}
	if !s.stated {
		s.columns = columns{headRole, relationRole, tailRole}
	}
	return s, s.findLabels(rows[s.preamble:])
}

// findHeader looks for a header among the first rows. What is above it is a title.
func (s *shape) findHeader(rows [][]string, promised bool) {
	titles, wideTitles := 0, 0
	for i, row := range rows {
		c, plausible := columnsOfHeader(row)
		if wideTitles > 0 { // only a header beyond doubt makes titles of rows that could be triples
			plausible = c.complete() && !slices.ContainsFunc(row, func(name string) bool { return len(name) == 1 })
		}
		isTriple := recurs(row, slices.Index(c, relationRole), rows[i+1:]) || !c.complete() && recurs(row, 1, rows[i+1:])
		plausible = plausible && (promised || !isTriple)
		filled := len(slices.DeleteFunc(slices.Clone(row), func(field string) bool { return field == "" }))
		isWide := filled >= 3 && !s.isComment(row[0], len(row), 0)
		if plausible || promised && isWide {
			s.columns, s.header, s.preamble, s.titles = c, row, i+1, titles
			return
		}
		if titles += min(filled, 1); isWide {
			if wideTitles++; wideTitles > 3 || recurs(row, 1, rows) || recurs(row, 2, rows) {
				return
			}
		}
	}
}

// recurs reports whether other rows have a row's label in the same column, which marks it as a triple.
func recurs(row []string, column int, others [][]string) bool {
	return column >= 0 && column < len(row) && slices.ContainsFunc(others, func(other []string) bool {
		return column < len(other) && other[column] == row[column] && !slices.Equal(other, row)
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

// findLabels takes a fourth column of truth values for labels. Ignoring any such column could
// turn false triples into true ones, so in a wider table the user must say what it is.
func (s *shape) findLabels(rows [][]string) error {
	if s.columns.count(labelRole) > 0 {
		return nil
	}
	for column := 3; column < max(len(s.columns), 4); column++ {
		if column < len(s.columns) && s.columns[column] != ignoredRole || column >= len(s.columns) && s.header != nil {
			continue
		}
		trues, falses, others := 0, 0, 0
		for _, row := range rows {
			if column >= len(row) {
				continue
			}
			switch truth, ok := parseTruth(row[column]); {
			case !ok:
				others++
			case truth:
				trues++
			default:
				falses++
			}
		}
		switch {
		case trues+falses <= 4*others:
		case len(s.columns) <= 4:
			s.columns = append(s.columns[:3], labelRole)
		case falses > 0 && column < len(s.header):
			labelled := slices.Clone(s.columns)
			labelled[column] = labelRole
			return &ingest.SyntaxError{Line: s.preamble, Message: fmt.Sprintf(
				"if the column %s says whether a triple is true, use --columns %s; if not, --columns %s", ingest.Excerpt(s.header[column]), labelled, s.columns)}
		}
	}
	return nil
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
