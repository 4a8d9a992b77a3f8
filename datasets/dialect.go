package datasets

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"
)

// dialect says how a table's lines fall into fields.
type dialect struct {
	separator byte // ' ' stands for any run of spaces and tabs
	quoted    bool // fields may be in quotes, as in CSV
}

func (d dialect) String() string {
	return map[byte]string{'\t': "tabs", ' ': "spaces", ',': "commas", ';': "semicolons", '|': "bars"}[d.separator]
}

// split appends the fields of a line, taking no notice of quotes.
func (d dialect) split(fields [][]byte, line []byte) [][]byte {
	if d.separator != ' ' {
		for {
			end := bytes.IndexByte(line, d.separator)
			if end < 0 {
				return append(fields, line)
			}
			fields, line = append(fields, line[:end]), line[end+1:]
		}
	}
	start := 0
	for i, c := range line {
		if c == ' ' || c == '\t' {
			if i > start {
				fields = append(fields, line[start:i])
			}
			start = i + 1
		}
	}
	return append(fields, line[start:])
}

// tidy drops the space around each field, and the empty fields at the end of the row.
func tidy(fields [][]byte) [][]byte {
	used := 0
	for i, field := range fields {
		if n := len(field); n > 0 && (field[0] <= ' ' || field[n-1] <= ' ' || field[0] == 0xEF) {
			// Joining files leaves their byte-order marks in the middle.
			fields[i] = bytes.Trim(bytes.TrimPrefix(field, []byte("\uFEFF")), " \t\r")
		}
		if len(fields[i]) > 0 {
			used = i + 1
		}
	}
	return fields[:used]
}

// row returns the tidy fields of a line of the sample.
func (d dialect) row(line string) (row []string) {
	fields := d.split(nil, []byte(line))
	if d.quoted && strings.Contains(line, `"`) {
		if record, err := d.csvReader(strings.NewReader(line)).Read(); err == nil {
			fields = asFields(nil, record)
		}
	}
	for _, field := range tidy(fields) {
		row = append(row, string(field))
	}
	return row
}

func (d dialect) csvReader(in io.Reader) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(d.separator), -1, true
	reader.TrimLeadingSpace = d.separator != '\t'
	return reader
}

// asFields appends the fields of a record without copying them, so nothing may write to them.
func asFields(fields [][]byte, record []string) [][]byte {
	for _, field := range record {
		fields = append(fields, unsafe.Slice(unsafe.StringData(field), len(field)))
	}
	return fields
}

// statedSeparator reads a first line such as "sep=;", which Excel understands too.
func statedSeparator(line string) (separator byte, ok bool) {
	rest, ok := strings.CutPrefix(strings.Trim(line, " \r"), "sep=")
	if !ok || len(rest) != 1 || !strings.Contains(",;|\t", rest) {
		return 0, false
	}
	return rest[0], true
}

// findDialect chooses among the dialects that the format and the file's extension allow.
func findDialect(lines []string, format, suffix string) (dialect, error) {
	separator, isStated := statedSeparator(lines[0])
	if telling := slices.DeleteFunc(slices.Clone(lines), saysLittle); len(telling) > 0 {
		lines = telling
	}
	most := func(test func(line string) bool) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(lines), test)) < len(lines)
	}
	tabs, spaces := dialect{separator: '\t'}, dialect{separator: ' '}
	isCSV := format == "csv" || format == "" && suffix == ".csv"
	switch {
	case format == "text":
		return spaces, nil
	case format == "tsv":
		return tabs, nil
	case isStated:
		return dialect{separator, true}, nil
	// One full row is enough, because reading by spaces could hide another's missing field.
	case !isCSV && tabs.fit(lines).score > 0, most(func(line string) bool { return len(tabs.row(line)) > 1 }):
		// Quotes in a TSV are part of the label, except from a program that quotes every label.
		tabs.quoted = isCSV || most(func(line string) bool { return isAllQuoted(tabs.row(line)) })
		return tabs, nil
	}
	best, rival, bestFit := tabs, tabs, fit{}
	candidates := []dialect{{';', true}, {',', true}, {'|', true}, spaces}
	if isCSV {
		best = candidates[1]
	}
	if format == "csv" || isCSV && most(func(line string) bool { return strings.ContainsAny(line, ",;") }) {
		candidates = candidates[:3] // any spaces are within labels
	}
	for _, d := range candidates {
		switch fit := d.fit(lines); {
		case fit.score > bestFit.score:
			best, bestFit, rival = d, fit, d
		case fit.score > 0 && fit == bestFit && d != spaces:
			rival = d
		}
	}
	if bestFit.score > 0 && rival != best {
		return best, fmt.Errorf("its rows split as well at %s as at %s; add a header, or a first line that names the separator, such as sep=%c",
			best, rival, rival.separator)
	}
	if best == spaces {
		best.quoted = most(func(line string) bool { return strings.HasPrefix(line, `"`) && strings.Count(line, `" "`) >= 2 })
	}
	return best, nil
}

// isAllQuoted reports whether the three labels of a row are in quotes.
func isAllQuoted(row []string) bool {
	return len(row) >= 3 && !slices.ContainsFunc(row[:3], func(field string) bool {
		return len(field) < 2 || field[0] != '"' || field[len(field)-1] != '"'
	})
}

// fit is the commonest width of some lines that could hold a triple. Its score counts those lines, each twice
// unless the split leaves a quote open.
type fit struct{ width, score int }

func (d dialect) fit(lines []string) (best fit) {
	scores := map[int]int{}
	for _, line := range lines {
		row := d.row(line)
		if len(row) < 3 {
			continue
		}
		if scores[len(row)]++; !d.quoted || !slices.ContainsFunc(row, opensQuote) {
			scores[len(row)]++
		}
		if scores[len(row)] > best.score {
			best = fit{len(row), scores[len(row)]}
		}
	}
	return best
}

func opensQuote(field string) bool {
	return strings.HasPrefix(field, `"`) && strings.Count(field, `"`)%2 == 1
}
