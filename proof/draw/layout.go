package draw

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// Sizes in pixels. The fonts are monospaced, with characters 0.6 times as wide as the font's size.
const (
	clauseFont, captionFont = 14, 11
	lineHeight              = 18
	padding, gap, rowGap    = 8, 16, 34
	margin                  = 20
)

type frame struct{ x, y, width, height float64 } // x is the centre, y the top

func textWidth(text string, font float64) float64 {
	return 0.61 * font * float64(utf8.RuneCountInString(text))
}

// asForest gives each further use of a node a box of its own, so that no edges cross.
func asForest(boxes []box) (forest []box) {
	places, used := make([]int, len(boxes)), make([]bool, len(boxes))
	for i, b := range boxes {
		b.parents = slices.Clone(b.parents)
		for k, parent := range b.parents {
			if b.parents[k] = places[parent]; used[parent] {
				b.parents[k] = len(forest)
				forest = append(forest, box{caption: boxes[parent].name + " again", lines: boxes[parent].lines, repeat: true})
			}
			used[parent] = true
		}
		places[i], forest = len(forest), append(forest, b)
	}
	return forest
}

// layout places the boxes of a forest in rows, each node just above its child.
func layout(boxes []box) (frames []frame, width, height float64) {
	frames = make([]frame, len(boxes))
	rows, child := make([]int, len(boxes)), slices.Repeat([]int{-1}, len(boxes))
	for i, b := range slices.Backward(boxes) {
		for _, parent := range b.parents {
			rows[parent], child[parent] = rows[i]+1, i
		}
		frames[i].width = textWidth(b.caption, captionFont)
		for _, line := range b.lines {
			frames[i].width = max(frames[i].width, textWidth(line, clauseFont))
		}
		frames[i].width += 2 * padding
		frames[i].height = float64(lineHeight*(len(b.lines)+1) + padding)
	}

	outlines := make([]outline, len(boxes))
	var roots []int
	for i, b := range boxes {
		// The taller side goes left, so that a linear proof reads as one line with its side clauses.
		parents := slices.SortedStableFunc(slices.Values(b.parents), func(a, b int) int { return cmp.Compare(len(outlines[b]), len(outlines[a])) })
		outlines[i] = append(join(parents, outlines, frames), span{-frames[i].width / 2, frames[i].width / 2})
		if child[i] < 0 {
			roots = append(roots, i)
		}
	}
	whole := join(roots, outlines, frames)
	var extent span
	for _, s := range whole {
		extent = span{min(extent.left, s.left), max(extent.right, s.right)}
	}

	bottoms := make([]float64, len(whole)) // first each row's height, then its lower edge
	for i := range boxes {
		bottoms[rows[i]] = max(bottoms[rows[i]], frames[i].height)
	}
	for row := range slices.Backward(bottoms) {
		bottoms[row] += height
		height = bottoms[row] + rowGap
	}
	for i := range slices.Backward(boxes) {
		frames[i].y = bottoms[rows[i]] - frames[i].height
		if child[i] < 0 {
			frames[i].x -= extent.left
		} else {
			frames[i].x += frames[child[i]].x
		}
	}
	return frames, extent.right - extent.left, max(0, height-rowGap)
}

// outline is the extent of a subtree in each of its rows, the root's last, relative to the root.
type outline []span

type span struct{ left, right float64 }

// join sets subtrees side by side, as close as their outlines allow, and centres their roots on 0.
// It sets each root's x, takes over their outlines, and returns the outline of them all.
func join(roots []int, outlines []outline, frames []frame) (all outline) {
	if len(roots) == 0 {
		return nil
	}
	all = outlines[roots[0]]
	for _, root := range roots[1:] {
		next, shift := outlines[root], 0.0
		common := min(len(all), len(next))
		for k := 1; k <= common; k++ {
			shift = max(shift, all[len(all)-k].right+gap-next[len(next)-k].left)
		}
		next.move(shift)
		for k := 1; k <= common; k++ {
			both := span{all[len(all)-k].left, next[len(next)-k].right}
			all[len(all)-k], next[len(next)-k] = both, both
		}
		if frames[root].x = shift; len(next) > len(all) {
			all = next
		}
	}
	middle := frames[roots[len(roots)-1]].x / 2
	for _, root := range roots {
		frames[root].x -= middle
	}
	all.move(-middle)
	return all
}

func (o outline) move(by float64) {
	for i := range o {
		o[i] = span{o[i].left + by, o[i].right + by}
	}
}
