// Package draw shows a checked proof as a picture, premises at the top and wrong steps marked.
package draw

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kge/proof"
)

// MaxNodes is the most that one picture shows.
const MaxNodes = 20_000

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
	caption string // the node's name, with its errors or its rule
	lines   []string
	verdict proof.Verdict
	premise bool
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
		b := box{caption: n.Name(), lines: wrap(p.Label(n), 36), verdict: judgement.Verdict, premise: n.IsPremise()}
		switch {
		case len(errors[i]) > 0:
			b.caption += " ✗ " + strings.Join(errors[i], ", ")
		case judgement.Verdict == proof.Unchecked:
			b.caption += strings.TrimRight(" unchecked "+string(n.Rule), " ")
		case n.Rule == proof.Factor || n.Rule == proof.Weakening:
			b.caption += " " + string(n.Rule)
		case judgement.HasPivot:
			b.caption += " on " + wrap(p.Terms.FormatLiteral(proof.Positive(judgement.Pivot)), 36)[0]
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

// wrap breaks text at spaces into a few lines of about a width, and cuts off what is left.
func wrap(text string, width int) []string {
	const mostLines = 8
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		if utf8.RuneCountInString(word) > 2*width {
			word = fmt.Sprintf("%.*s…", 2*width, word)
		}
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = word
		case utf8.RuneCountInString(*last)+utf8.RuneCountInString(word) < width:
			*last += " " + word
		case len(lines) == mostLines:
			*last += " …"
			return lines
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// colours returns the fill and the outline of a box.
func (b *box) colours() (fill, outline string) {
	switch {
	case b.verdict == proof.Incorrect:
		return "#fde3e0", "#c0261b"
	case b.verdict == proof.Unchecked:
		return "#fff6dc", "#8a6d1a"
	case b.premise:
		return "#e6eef8", "#55657a"
	}
	return "#ffffff", "#55657a"
}
