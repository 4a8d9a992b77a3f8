// Package draw shows a checked proof as a picture, premises at the top and wrong steps marked.
package draw

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kge/proof"
)

// MaxNodes is the most that one picture shows.
const MaxNodes = 20_000

const boxWidth = 40 // characters

// Options narrows a picture to part of a proof.
type Options struct {
	Node  string // show only this node and what it is derived from
	Depth int    // show only so many steps back from that node or the roots; 0 for all
}

// Picture is a proof, or part of one, ready to be written.
type Picture struct {
	title string
	boxes []box // parents first
	notes []string
}

type box struct {
	name    string
	caption string // the node's name, with its errors or its rule
	lines   []string
	verdict proof.Verdict
	premise bool
	repeat  bool // stands for a node that is drawn elsewhere
	parents []int
}

// New prepares the picture of a proof.
func New(report *proof.Report, options Options) (*Picture, error) {
	p := report.Proof
	shown, err := choose(p, options)
	if err != nil {
		return nil, err
	}
	picture := &Picture{title: title(report), notes: slices.Clone(p.Defects)}
	errors := map[int][]string{}
	for _, f := range report.Findings {
		if f.Node < 0 || shown[f.Node] {
			picture.notes = append(picture.notes, report.Explain(f))
			errors[f.Node] = append(errors[f.Node], f.Error.String())
		}
	}
	boxOf := map[int32]int{}
	for i := range p.Nodes {
		if !shown[i] {
			continue
		}
		if len(picture.boxes) == MaxNodes {
			return nil, fmt.Errorf("proof %s has more than %d nodes to draw; choose a node and a depth", p.ID, MaxNodes)
		}
		n, judgement := &p.Nodes[i], report.Nodes[i]
		b := box{name: n.Name(), caption: n.Name(), lines: wrap(p.Label(n), boxWidth), verdict: judgement.Verdict, premise: n.IsPremise()}
		switch {
		case len(errors[i]) > 0:
			b.caption += " ✗ " + strings.Join(errors[i], ", ")
		case judgement.Verdict == proof.Unchecked:
			b.caption += strings.TrimRight(" unchecked "+string(n.Rule), " ")
		case n.Rule == proof.Factor || n.Rule == proof.Weakening:
			b.caption += " " + string(n.Rule)
		case judgement.HasPivot:
			b.caption += " on " + wrap(p.Terms.FormatLiteral(proof.Positive(judgement.Pivot)), boxWidth)[0]
		}
		for _, parent := range n.Parents {
			if shown[parent] {
				b.parents = append(b.parents, boxOf[parent])
			}
		}
		if len(b.parents) < len(n.Parents) {
			b.caption += " (parents not shown)"
		}
		boxOf[int32(i)] = len(picture.boxes)
		picture.boxes = append(picture.boxes, b)
	}
	return picture, nil
}

func title(report *proof.Report) string {
	p := report.Proof
	title := "Proof " + p.ID
	if p.Question.ID != "" {
		title += ", question " + p.Question.ID
	}
	if p.Question.Resolution != "" {
		title += ", " + string(p.Question.Resolution) + " resolution"
	}
	if report.Verdict == proof.Unchecked {
		return title + ": no error found, but partly unchecked"
	}
	return title + ": " + report.Verdict.String()
}

// choose returns which nodes the options show.
func choose(p *proof.Proof, options Options) ([]bool, error) {
	reach := make([]int, len(p.Nodes)) // how many more nodes a path through this one may show
	limit := len(p.Nodes)
	if options.Depth > 0 {
		limit = min(limit, options.Depth) + 1
	}
	for i, uses := range p.Uses() {
		if options.Node == "" && uses == 0 || options.Node != "" && p.Nodes[i].Name() == options.Node {
			reach[i] = limit
		}
	}
	if options.Node != "" && !slices.Contains(reach, limit) {
		return nil, fmt.Errorf("proof %s has no node %q", p.ID, options.Node)
	}
	shown := make([]bool, len(p.Nodes))
	for i := range slices.Backward(p.Nodes) {
		shown[i] = reach[i] > 0
		for _, parent := range p.Nodes[i].Parents {
			reach[parent] = max(reach[parent], reach[i]-1)
		}
	}
	return shown, nil
}

// wrap breaks text into a few lines, at spaces where it can, and cuts off what is left.
func wrap(text string, width int) []string {
	const mostLines = 8
	var lines []string
	for rest := []rune(strings.Join(strings.Fields(text), " ")); ; {
		if len(rest) <= width {
			return append(lines, string(rest))
		}
		if len(lines) == mostLines-1 {
			return append(lines, string(rest[:width-1])+"…")
		}
		end := width
		for i := width; i > width/2; i-- {
			if rest[i] == ' ' {
				end = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
		if rest[0] == ' ' {
			rest = rest[1:]
		}
	}
}

// colours returns the fill and the outline of a box.
func (b *box) colours() (fill, outline string) {
	switch {
	case b.verdict == proof.Incorrect:
		return "#fde3e0", "#c0261b"
	case b.verdict == proof.Unchecked:
		return "#fff6dc", "#8a6d1a"
	case b.repeat:
		return "#f1f1f1", "#707070"
	case b.premise:
		return "#e6eef8", "#55657a"
	}
	return "#ffffff", "#55657a"
}
