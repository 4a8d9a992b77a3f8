package paths

import (
	"slices"

	"example.com/kge/graph"
)

// tree holds bodies by their common beginnings, so that those are walked once.
type tree struct {
	step     Step  // that leads here from the parent
	body     int32 // the number of the body that ends here, or -1
	height   int32
	children []tree
}

// numberedBody is a body with the number by which a walk reports it.
type numberedBody struct {
	Body
	number int32
}

// newTree sorts the bodies, which must all differ.
func newTree(bodies []numberedBody) *tree {
	slices.SortFunc(bodies, func(a, b numberedBody) int { return slices.Compare(a.steps(), b.steps()) })
	root := &tree{}
	root.grow(bodies, 0)
	return root
}

func (t *tree) grow(bodies []numberedBody, depth uint32) {
	if t.body = -1; len(bodies) > 0 && bodies[0].Length == depth {
		t.body, bodies = bodies[0].number, bodies[1:]
	}
	for len(bodies) > 0 {
		child, count := tree{step: bodies[0].Steps[depth]}, 1
		for count < len(bodies) && bodies[count].Steps[depth] == child.step {
			count++
		}
		child.grow(bodies[:count], depth+1)
		t.children, t.height, bodies = append(t.children, child), max(t.height, child.height+1), bodies[count:]
	}
}

// mostOpenPaths bounds the paths from one entity that are followed on from one node of a tree, where
// bodies are longer than three steps. Trees of shorter ones are always walked in full.
const mostOpenPaths = 1 << 15

// walker finds where the bodies of a tree lead, by paths that visit no entity twice.
type walker struct {
	*Network
	levels [MaxLength + 1]level
	branch []int32 // by step: one more than its place among the children at hand, or 0
	seen   marks
	twice  marks
	found  []graph.ID
	visit  func(body int32, ends []graph.ID)
	// work counts the fans and edges that were looked at.
	work int
	// cut says that some paths were left out, for mostOpenPaths.
	cut bool
}

// level holds the paths that have come as far as a node of the tree.
type level struct {
	tips     []tip
	branches [][]extension // by child of the node
}

// tip is the last entity of a path, with the place of the rest in the level before.
type tip struct{ entity, parent uint32 }

// extension is a fan by which the path of a tip can go on.
type extension struct{ tip, fan uint32 }

func newWalker(n *Network) *walker {
	return &walker{Network: n, branch: make([]int32, n.steps), seen: newMarks(n.entities), twice: newMarks(n.entities), found: make([]graph.ID, n.entities+1)}
}

// walk calls visit with the distinct ends of each body that leads anywhere from an entity.
func (w *walker) walk(t *tree, from graph.ID, visit func(body int32, ends []graph.ID)) {
	if t.body >= 0 {
		visit(t.body, append(w.found[:0], from))
	}
	w.visit, w.levels[0].tips = visit, append(w.levels[0].tips[:0], tip{entity: from})
	w.descend(t, 0)
}

func (w *walker) descend(t *tree, depth int) {
	for i, extensions := range w.sortFans(t, &w.levels[depth]) {
		if len(extensions) == 0 {
			continue
		}
		child := &t.children[i]
		if child.body >= 0 {
			if ends := w.distinctEnds(extensions, depth); len(ends) > 0 {
				w.visit(child.body, ends)
			}
		}
		if child.height > 0 {
			w.extend(extensions, depth, depth == 1 && child.height == 1)
			w.descend(child, depth+1)
		}
	}
}

// sortFans returns, for each child of a node, the fans of the level's tips that have its step.
func (w *walker) sortFans(t *tree, l *level) [][]extension {
	for i := range t.children {
		if i == len(l.branches) {
			l.branches = append(l.branches, nil)
		}
		w.branch[t.children[i].step], l.branches[i] = int32(i+1), l.branches[i][:0]
	}
	for i, tip := range l.tips {
		from, to := w.fans(tip.entity)
		w.work += int(to - from)
		for j, step := range w.fanSteps[from:to] {
			if branch := w.branch[step]; branch > 0 {
				l.branches[branch-1] = append(l.branches[branch-1], extension{uint32(i), from + uint32(j)})
			}
		}
	}
	for i := range t.children {
		w.branch[t.children[i].step] = 0
	}
	w.work += len(t.children)
	return l.branches[:len(t.children)]
}

// before returns the entities of a path, without its tip. No edge leads from a tip to itself.
func (w *walker) before(path *[MaxLength]graph.ID, at uint32, depth int) []graph.ID {
	for d := depth; d > 0; d-- {
		at = w.levels[d].tips[at].parent
		path[d-1] = w.levels[d-1].tips[at].entity
	}
	return path[:depth]
}

func (w *walker) distinctEnds(extensions []extension, depth int) []graph.ID {
	w.seen.reset()
	var path, saved [MaxLength]uint32
	stamps, now, found, count := w.seen.stamps, w.seen.now, w.found, 0
	for _, e := range extensions {
		// The path's own entities pass for seen while its fan is read.
		visited, ends := w.before(&path, e.tip, depth), w.ends(e.fan)
		for i, entity := range visited {
			saved[i], stamps[entity] = stamps[entity], now
		}
		for _, end := range ends {
			found[count] = end
			count += oneIf(stamps[end] != now)
			stamps[end] = now
		}
		for i, entity := range visited {
			stamps[entity] = saved[i]
		}
		w.work += len(ends) + 4
	}
	return found[:count]
}

// extend fills the next level. With twoEach, it keeps two paths to each entity, which loses nothing
// where paths of two steps have one more to go: its end cannot be the middle of both.
func (w *walker) extend(extensions []extension, depth int, twoEach bool) {
	w.seen.reset()
	w.twice.reset()
	var path [MaxLength]graph.ID
	tips := w.levels[depth+1].tips[:0]
	for _, e := range extensions {
		if !twoEach && depth > 0 && len(tips) >= mostOpenPaths {
			w.cut = true
			break
		}
		visited, ends := w.before(&path, e.tip, depth), w.ends(e.fan)
		for _, end := range ends {
			if w.twice.has(end) || slices.Contains(visited, end) {
				continue
			}
			if twoEach && w.seen.has(end) {
				w.twice.add(end)
			}
			w.seen.add(end)
			tips = append(tips, tip{end, e.tip})
		}
		w.work += len(ends) + 4
	}
	w.levels[depth+1].tips = tips
}
