package table

import (
	"fmt"
	"slices"
	"strings"
)

// Markdown returns the document in the dialect that has tables.
func (d Document) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", markdownText(d.Title))
	for _, t := range d.Tables {
		fmt.Fprintf(&b, "\n## %s\n\n", markdownText(t.Title))
		if t.Caption != "" {
			fmt.Fprintf(&b, "%s\n\n", markdownText(t.Caption))
		}
		b.WriteString(markdownRow(TextRow(t.Header...)))
		fmt.Fprintf(&b, "|%s%s\n", strings.Repeat(" --- |", t.TextColumns), strings.Repeat(" ---: |", len(t.Header)-t.TextColumns))
		for _, row := range slices.Concat(t.Groups...) {
			b.WriteString(markdownRow(row))
		}
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&b, "\n%s\n", markdownText(note))
	}
	return b.String()
}

func markdownRow(row Row) string {
	line := "|"
	for _, cell := range row.Cells {
		text := markdownText(cell.Text)
		if cell.Best {
			text = "**" + text + "**"
		} else if row.Quoted && text != "" {
			text = "*" + text + "*"
		}
		line += " " + Cell{Text: text, Spread: cell.Spread}.String() + " |"
	}
	return line + "\n"
}

func markdownText(text string) string {
	var b strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
