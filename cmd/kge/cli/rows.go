package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// printRows prints a line of tab-separated fields for each row, with any rules and their facts at its
// end. A terminal gets aligned columns under a header, without the empty ones, and the rules beneath.
func (c *console) printRows(header []string, rows [][]string, reasons [][][2]string) {
	reasonsOf := func(row int) [][2]string {
		if reasons == nil {
			return nil
		}
		return reasons[row]
	}
	if !isTerminal(os.Stdout) {
		for i, row := range rows {
			for _, reason := range reasonsOf(i) {
				row = append(row, reason[:]...)
			}
			for k := range row {
				row[k] = withoutControls(row[k])
			}
			c.stdout.WriteString(strings.Join(row, "\t") + "\n")
		}
		return
	}
	table := make([][]string, 1+len(rows))
	for column, title := range header {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			table[0] = append(table[0], title)
			for i, row := range rows {
				table[1+i] = append(table[1+i], withoutControls(row[column]))
			}
		}
	}
	for i, line := range alignTable(len(header), table) {
		if line != "" {
			c.printf("%s\n", line)
		}
		if i > 0 {
			for _, reason := range reasonsOf(i - 1) {
				c.printf("    by   %s\n    from %s\n", withoutControls(reason[0]), withoutControls(reason[1]))
			}
		}
	}
}

// withoutControls escapes what would end a field or a line, or command a terminal.
func withoutControls(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var plain strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
