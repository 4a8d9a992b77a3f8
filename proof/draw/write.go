package draw

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"example.com/kge/proof"
)

const noteWidth = 100 // characters

// WriteSVG writes the picture with its findings below it. It needs no other program.
func (p *Picture) WriteSVG(w io.Writer) error {
	boxes := asForest(p.boxes)
	frames, graphWidth, graphHeight := layout(boxes)
	var notes []string
	width := max(graphWidth, textWidth(p.title, clauseFont))
	for _, note := range p.notes {
		for i, line := range wrap(note, noteWidth) {
			notes = append(notes, strings.Repeat("\u00a0", min(i, 1)*4)+line)
			width = max(width, textWidth(notes[len(notes)-1], clauseFont))
		}
	}
	const top = margin + 2*lineHeight
	notesTop := top + graphHeight + 2*lineHeight
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="%d">`+"\n",
		width+2*margin, notesTop+float64(len(notes)*lineHeight), clauseFont)
	fmt.Fprintf(out, "<title>%s</title>\n"+`<rect width="100%%" height="100%%" fill="white"/>`+"\n", escape(p.title))
	fmt.Fprintf(out, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", margin, margin+clauseFont, escape(p.title))
	fmt.Fprintf(out, `<g transform="translate(%.1f %d)" text-anchor="middle">`+"\n", margin+(width-graphWidth)/2, top)
	for i, b := range boxes {
		_, colour := b.colours()
		for _, parent := range b.parents {
			from, to := frames[parent], frames[i]
			fmt.Fprintf(out, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`+"\n", from.x, from.y+from.height, to.x, to.y, colour)
		}
	}
	for i := range boxes {
		writeBox(out, &boxes[i], frames[i])
	}
	fmt.Fprintln(out, "</g>")
	for i, note := range notes {
		fmt.Fprintf(out, `<text x="%d" y="%.1f" fill="#c0261b">%s</text>`+"\n", margin, notesTop+float64(i*lineHeight), escape(note))
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func writeBox(out io.Writer, b *box, f frame) {
	fill, outline := b.colours()
	stroke := ""
	class := b.verdict.String()
	switch {
	case b.repeat:
		class = "repeat"
	case b.verdict == proof.Incorrect:
		stroke = ` stroke-width="2.5"`
	case b.verdict == proof.Unchecked:
		stroke = ` stroke-dasharray="5 3"`
	}
	fmt.Fprintf(out, `<g class="%s"><rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="6" fill="%s" stroke="%s"%s/>`,
		class, f.x-f.width/2, f.y, f.width, f.height, fill, outline, stroke)
	fmt.Fprintf(out, `<text x="%.1f" y="%.1f" font-size="%d" fill="%s">%s</text>`, f.x, f.y+lineHeight-3, captionFont, outline, escape(b.caption))
	for i, line := range b.lines {
		fmt.Fprintf(out, `<text x="%.1f" y="%.1f">%s</text>`, f.x, f.y+float64((i+2)*lineHeight-1), escape(line))
	}
	fmt.Fprintln(out, "</g>")
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

// WriteDOT writes the picture for Graphviz, with one box for a node however often it is used.
func (p *Picture) WriteDOT(w io.Writer) error {
	out := bufio.NewWriter(w)
	legend := []string{p.title}
	for _, note := range p.notes {
		legend = append(legend, wrap(note, noteWidth)...)
	}
	fmt.Fprintf(out, "digraph proof {\n\tlabel=%s\n\tnode [shape=box style=\"rounded,filled\"]\n", quoteDOT(legend))
	for i, b := range p.boxes {
		fill, outline := b.colours()
		fmt.Fprintf(out, "\t%d [label=%s fillcolor=%q color=%q]\n", i, quoteDOT(append([]string{b.caption}, b.lines...)), fill, outline)
		for _, parent := range b.parents {
			fmt.Fprintf(out, "\t%d -> %d [color=%q]\n", parent, i, outline)
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func quoteDOT(lines []string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(strings.Join(lines, "\n")) + `"`
}
