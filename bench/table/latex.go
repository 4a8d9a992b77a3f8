package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// rowsAPage is where a table is cut, since a tabular cannot break across pages.
const rowsAPage = 45

// LaTeX returns a whole document. Its table environments need only booktabs and graphicx.
func (d Document) LaTeX() string {
	var b strings.Builder
	b.WriteString(`\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
`)
	fmt.Fprintf(&b, "\\section*{%s}\n\\begin{flushleft}\n", latexText(d.Title))
	for _, note := range d.Notes {
		fmt.Fprintf(&b, "%s\\par\n", latexText(note))
	}
	b.WriteString("\\end{flushleft}\n")
	for _, t := range d.Tables {
		var lines []string
		for _, group := range t.Groups {
			for i, row := range group {
				if line := latexRow(row); i == 0 || len(lines)%rowsAPage == 0 {
					lines = append(lines, "\\midrule\n"+line)
				} else {
					lines = append(lines, line)
				}
			}
		}
		for page := range slices.Chunk(lines, rowsAPage) {
			fmt.Fprintf(&b, latexTable, latexText(strings.TrimSpace(t.Title+". "+t.Caption)),
				strings.Repeat("l", t.TextColumns)+strings.Repeat("r", len(t.Header)-t.TextColumns),
				latexRow(TextRow(t.Header...)), strings.Join(page, ""))
			if len(lines) > rowsAPage {
				b.WriteString("\\clearpage\n") // LaTeX holds back only so many floats
			}
		}
	}
	b.WriteString("\\end{document}\n")
	return b.String()
}

const latexTable = `
\begin{table}[!htbp]
\centering\small
\caption{%s}\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s%s\bottomrule
\end{tabular}}
\end{table}
`

// longestCell keeps a table below the greatest width that TeX can measure.
const longestCell = 200

func latexRow(row Row) string {
	var cells []string
	for _, cell := range row.Cells {
		if utf8.RuneCountInString(cell.Text) > longestCell {
			cell.Text = string([]rune(cell.Text)[:longestCell]) + "…"
		}
		text := latexText(cell.Text)
		if cell.Best {
			text = `\textbf{` + text + "}"
		} else if row.Quoted && text != "" {
			text = `\textit{` + text + "}"
		}
		if cell.Spread != "" {
			text += `\,{\scriptsize$\pm$` + cell.Spread + "}"
		}
		cells = append(cells, text)
	}
	return strings.Join(cells, " & ") + " \\\\\n"
}

// latexText uses only what the default fonts have. Any other character is written as its number.
func latexText(text string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(oneLine(text)) {
		b.WriteString(latexCharacter(r))
	}
	return strings.ReplaceAll(b.String(), "--", "-{}-{}")
}

func latexCharacter(r rune) string {
	switch {
	case strings.ContainsRune("#$%&_{}", r):
		return `\` + string(r)
	case strings.ContainsRune("[]*", r): // or the command before would take it for its own
		return "{" + string(r) + "}"
	case strings.ContainsRune("\\^~<>|\"`", r):
		return fmt.Sprintf(`\texttt{\char%d}`, r)
	case r < utf8.RuneSelf:
		return string(r)
	}
	if i := slices.Index([]rune("±×–…ßæÆøØłŁ"), r); i >= 0 {
		return [...]string{`$\pm$`, `$\times$`, `\textendash{}`, `\dots{}`, `{\ss}`, `{\ae}`, `{\AE}`, `{\o}`, `{\O}`, `{\l}`, `{\L}`}[i]
	}
	if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 && 'A' <= parts[0] && parts[0] <= 'z' {
		if i := slices.Index([]rune("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"), parts[1]); i >= 0 {
			return fmt.Sprintf(`\%c{%c}`, "`'^~=u.\"rHvc"[i], parts[0])
		}
	}
	return fmt.Sprintf("{[U+%04X]}", r)
}
