package subtree

import (
	"cmp"
	"errors"
	"slices"
	"sort"
)

// level holds the ways in which one pattern can grow.
type level struct {
	// extensions are the frequent, canonical next nodes, greatest first. After one of them only it
	// and later ones can follow, besides its own children.
	extensions  []extension
	occurrences []occurrence // in the order of their trees
	candidates  []candidate
	places      []place // the candidates again, grouped by extension
}

type extension struct {
	Node
	support    int32
	start, end int32 // in places
}

type occurrence struct{ tree, start, end int32 } // a range of candidates

type candidate struct{ node, extension int32 }

type place struct{ occurrence, node int32 }

type tally struct {
	support, places int32
	lastTree        int32 // plus one
	renumbered      int32 // plus one; 0 if the extension is dropped
}

func (l *level) placesOf(e int32) []place { return l.places[l.extensions[e].start:l.extensions[e].end] }

func (m *miner) newLevel(inherited int) *level {
	if need := inherited + len(m.labels); len(m.tallies) < need {
		m.tallies = make([]tally, need+inherited)
	}
	if len(m.spare) == 0 {
		return new(level)
	}
	l := m.spare[len(m.spare)-1]
	m.spare = m.spare[:len(m.spare)-1]
	l.extensions, l.occurrences, l.candidates = l.extensions[:0], l.occurrences[:0], l.candidates[:0]
	return l
}

// roots returns the level of the empty pattern.
func (m *miner) roots() *level {
	l := m.newLevel(0)
	l.candidates, l.occurrences = make([]candidate, 0, len(m.nodes)), make([]occurrence, 0, len(m.starts))
	for tree := range int32(len(m.starts) - 1) {
		start := int32(len(l.candidates))
		for i := m.starts[tree]; i < m.starts[tree+1]; i++ {
			if label := m.nodes[i].label; label != infrequent {
				l.candidates = append(l.candidates, candidate{i, label})
			}
		}
		l.occurrences = append(l.occurrences, occurrence{tree, start, int32(len(l.candidates))})
	}
	m.settle(l, nil, 0)
	return l
}

// project returns the level of the current pattern, which is that of from plus extension e.
// Until settle renumbers them, inherited extensions keep their numbers, and a child of the new node
// is numbered by its label, after those.
func (m *miner) project(from *level, e int32) *level {
	inherited, depth := int32(len(from.extensions)), from.extensions[e].Depth
	l := m.newLevel(int(inherited))
	siblingsEnd := e + int32(sort.Search(int(inherited-e), func(i int) bool { return from.extensions[int(e)+i].Depth != depth }))
	// If the new node must stay a leaf, so must later siblings of its label; they are then
	// interchangeable, and taking them from left to right loses nothing.
	staysLeaf := ceiling(m.pattern).Depth <= depth
	nodes, candidates := m.nodes, l.candidates
	places := from.placesOf(e)
	l.occurrences = slices.Grow(l.occurrences, len(places))
	for i, p := range places {
		x, o := nodes[p.node], from.occurrences[p.occurrence]
		if x.twin >= 0 && offers(places[:i], place{p.occurrence, x.twin}) {
			continue // the twin leads to the same patterns
		}
		start := len(candidates)
		if depth > 0 {
			for _, c := range from.candidates[o.start:o.end] {
				switch {
				case c.extension < e:
				case c.extension >= siblingsEnd || c.node >= x.end ||
					nodes[c.node].end <= p.node && !(staysLeaf && c.extension == e):
					candidates = append(candidates, c)
				}
			}
		}
		for child := p.node + 1; child < x.end && !staysLeaf; {
			if label := nodes[child].label; label != infrequent {
				candidates = append(candidates, candidate{child, inherited + label})
			}
			if m.Embedded {
				child++
			} else {
				child = nodes[child].end
			}
		}
		if len(candidates) > min(maxCandidates+8*len(nodes), 1<<30) {
			m.fail(errors.New("a subtree occurs in too many ways; raise the minimum support or limit the size of subtrees"))
			l.occurrences = l.occurrences[:0]
			break
		}
		if len(candidates) > start {
			l.occurrences = append(l.occurrences, occurrence{o.tree, int32(start), int32(len(candidates))})
		}
	}
	l.candidates = candidates
	m.settle(l, from.extensions, depth+1)
	return l
}

// offers reports whether the places, which ascend, include one.
func offers(places []place, wanted place) bool {
	_, found := slices.BinarySearchFunc(places, wanted, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.occurrence, b.occurrence), cmp.Compare(a.node, b.node))
	})
	return found
}

// settle counts the candidates of a new level, and keeps those of frequent, canonical extensions.
func (m *miner) settle(l *level, inherited []extension, childDepth int32) {
	tallies, touched := m.tallies, m.touched[:0]
	for _, o := range l.occurrences {
		for _, c := range l.candidates[o.start:o.end] {
			t := &tallies[c.extension]
			if t.places++; t.places == 1 {
				touched = append(touched, c.extension)
			}
			if t.lastTree != o.tree+1 {
				t.lastTree = o.tree + 1
				t.support++
			}
		}
	}
	limit := ceiling(m.pattern)
	for _, e := range touched {
		next := Node{childDepth, e - int32(len(inherited))}
		if next.Label < 0 {
			next = inherited[e].Node
		}
		if support := tallies[e].support; int(support) >= m.MinSupport && compareNodes(next, limit) <= 0 {
			l.extensions = append(l.extensions, extension{Node: next, support: support, end: e})
		}
	}
	slices.SortFunc(l.extensions, func(a, b extension) int { return compareNodes(b.Node, a.Node) })
	places := int32(0)
	for i := range l.extensions {
		t := &tallies[l.extensions[i].end]
		t.renumbered = int32(i) + 1
		l.extensions[i].start, l.extensions[i].end = places, places
		places += t.places
	}
	l.places = slices.Grow(l.places[:0], int(places))[:places]
	if places > 0 {
		m.compact(l)
	} else {
		l.candidates = l.candidates[:0]
	}
	for _, e := range touched {
		tallies[e] = tally{}
	}
	m.touched = touched
}

// compact drops the candidates of dropped extensions and the occurrences that add nothing, and
// fills in the places.
func (m *miner) compact(l *level) {
	kept, end := l.occurrences[:0], int32(0)
	for _, o := range l.occurrences {
		start := end
		for _, c := range l.candidates[o.start:o.end] {
			if e := m.tallies[c.extension].renumbered; e != 0 {
				l.candidates[end] = candidate{c.node, e - 1}
				end++
			}
		}
		if start == end || covered(l.candidates, kept, occurrence{o.tree, start, end}) {
			end = start
			continue
		}
		for _, c := range l.candidates[start:end] {
			e := &l.extensions[c.extension]
			l.places[e.end] = place{int32(len(kept)), c.node}
			e.end++
		}
		kept = append(kept, occurrence{o.tree, start, end})
	}
	l.occurrences, l.candidates = kept, l.candidates[:end]
}

// covered reports whether a recent occurrence in the same tree has all of o's candidates. Dropping
// such occurrences keeps repeated labels from multiplying them.
func covered(candidates []candidate, kept []occurrence, o occurrence) bool {
	const recent = 32
	for i := len(kept) - 1; i >= max(0, len(kept)-recent) && kept[i].tree == o.tree; i-- {
		missing := candidates[o.start:o.end]
		for _, c := range candidates[kept[i].start:kept[i].end] {
			if c == missing[0] {
				if missing = missing[1:]; len(missing) == 0 {
					return true
				}
			}
		}
	}
	return false
}
