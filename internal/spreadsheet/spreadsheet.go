// Package spreadsheet keeps users' text inert in files that a spreadsheet may open.
package spreadsheet

import "strings"

// Cell guards text that would be run as a formula.
func Cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
