package focl

import (
	"math/bits"
	"slices"
)

// edge says that one member of a type precedes another. Members go by their places in its list.
type edge struct{ from, to uint32 }

// maxOrderWork bounds, in edges visited, the search for the largest acyclic set of pairs, which is
// exponential at worst. Past it, the remaining pairs are taken greedily.
const maxOrderWork = 1 << 24

// discoverOrder sorts a type's constants so that as many pairs of arguments as possible, of any
// relation, read as inequalities.
func (t *Task) discoverOrder(d *domain) {
	o := orderSearch{size: len(d.members)}
	if o.findPairs(t, d, false); len(o.pairs) == 0 {
		o.findPairs(t, d, true)
	}
	o.choose(0, 0, nil)
	if !d.startsLow(o.best) {
		o.best = reversed(o.best)
	}
	preceding := countPreceding(o.size, o.best)
	keys := make([]float64, len(d.rank))
	for i, c := range d.members {
		keys[c] = float64(preceding[i])
	}
	d.sortBy(func(c constant) float64 { return keys[c] })
	d.ordering = discovered
	d.hasLeast = o.size > 1 && keys[d.members[1]] > 0
}

// orderIdentifiers discovers an order for recursive calls on numbers that only name things: some
// pairs of arguments have no cycle, but none runs with or against the numbers' values.
func (t *Task) orderIdentifiers(d *domain) {
	o := orderSearch{size: len(d.members)}
	o.findPairs(t, d, true)
	byValue := func(edges []edge) bool {
		rises := edges[0].from < edges[0].to
		return !slices.ContainsFunc(edges, func(e edge) bool { return e.from < e.to != rises })
	}
	// A relation of very few tuples runs by value by chance.
	largest := 0
	for _, edges := range o.pairs {
		largest = max(largest, len(edges))
	}
	if largest == 0 || slices.ContainsFunc(o.pairs, func(edges []edge) bool { return byValue(edges) && len(edges) >= min(largest, 8) }) {
		return
	}
	d.structure = &domain{name: d.name, members: slices.Clone(d.members), rank: slices.Clone(d.rank)}
	t.discoverOrder(d.structure)
}

// findPairs collects the pairs of arguments whose tuples have no cycle. With orEqual they are read
// as "at most", which still orders numbers where all that is known of them is plus, with zero.
func (o *orderSearch) findPairs(t *Task, d *domain, orEqual bool) {
	for _, r := range slices.Concat(t.background(), t.targets()) { // of equally large sets, the first wins
		for p := range r.domains {
			for q := range p {
				if !d.compatible(r.domains[p]) || !d.compatible(r.domains[q]) {
					continue
				}
				if edges := d.edges(r.tuples.columns[q], r.tuples.columns[p], orEqual); len(edges) > 0 && o.acyclic(edges) {
					o.pairs = append(o.pairs, edges)
				}
			}
		}
	}
}

// edges reads two columns as inequalities. It returns none if a constant would precede itself.
func (d *domain) edges(from, to []constant, orEqual bool) []edge {
	var edges []edge
	for i := range from {
		switch a, b := d.rankOf(from[i]), d.rankOf(to[i]); {
		case a == 0 || b == 0:
		case a != b:
			edges = append(edges, edge{a - 1, b - 1})
		case !orEqual:
			return nil
		}
	}
	return edges
}

func reversed(edges []edge) []edge {
	flipped := make([]edge, len(edges))
	for i, e := range edges {
		flipped[i] = edge{e.to, e.from}
	}
	return flipped
}

// startsLow reports whether the edges run the way that people would write the order, since its
// reverse fits the tuples as well. Low is the end with the nameable constants (0, the empty list),
// or else the end with a single constant, or else the one listed first.
func (d *domain) startsLow(edges []edge) bool {
	const precedes, follows = 1, 2
	roles := make([]uint8, len(d.members))
	asListed := 0
	for _, e := range edges {
		roles[e.from] |= precedes
		roles[e.to] |= follows
		if e.from < e.to {
			asListed++
		}
	}
	var all, nameable [4]int
	for _, role := range roles {
		all[role]++
	}
	for _, c := range d.nameable {
		nameable[roles[d.rank[c]-1]]++
	}
	switch {
	case nameable[precedes] != nameable[follows]:
		return nameable[precedes] > nameable[follows]
	case (all[precedes] == 1) != (all[follows] == 1):
		return all[precedes] == 1
	}
	return 2*asListed >= len(edges)
}

type orderSearch struct {
	size      int
	pairs     [][]edge
	best      []edge
	bestCount int
	work      int
}

// choose tries pair i in each direction and left out, given the edges of count earlier pairs.
func (o *orderSearch) choose(i, count int, edges []edge) {
	if count > o.bestCount {
		o.best, o.bestCount = edges, count
	}
	if count+len(o.pairs)-i <= o.bestCount {
		return
	}
	ways := [][]edge{o.pairs[i]}
	if count > 0 {
		ways = append(ways, reversed(o.pairs[i]))
	}
	for _, way := range ways {
		if joined := slices.Concat(edges, way); o.acyclic(joined) {
			if o.choose(i+1, count+1, joined); o.work > maxOrderWork {
				return
			}
		}
	}
	o.choose(i+1, count, edges)
}

func (o *orderSearch) acyclic(edges []edge) bool {
	o.work += o.size + len(edges)
	return len(topological(o.size, edges)) == len(edges)
}

// topological lists the edges so that all those into a member come before any out of it. Edges on
// or after a cycle are left out.
func topological(size int, edges []edge) []edge {
	waiting := make([]uint32, size)
	first, next := make([]int32, size), make([]int32, len(edges)) // lists of edges out, each plus one
	for i, e := range edges {
		waiting[e.to]++
		next[i], first[e.from] = first[e.from], int32(i+1)
	}
	var ready []uint32
	for member, n := range waiting {
		if n == 0 {
			ready = append(ready, uint32(member))
		}
	}
	sorted := make([]edge, 0, len(edges))
	for at := 0; at < len(ready); at++ {
		for i := first[ready[at]]; i != 0; i = next[i-1] {
			e := edges[i-1]
			sorted = append(sorted, e)
			if waiting[e.to]--; waiting[e.to] == 0 {
				ready = append(ready, e.to)
			}
		}
	}
	return sorted
}

// maxCountedMembers is the largest type whose transitive closure, which is quadratic, is counted.
const maxCountedMembers = 1 << 15

// countPreceding returns how many members precede each in the transitive closure of acyclic edges.
// In a larger type it counts those on the longest chain, which respects the edges as well.
func countPreceding(size int, edges []edge) []int {
	edges = topological(size, edges)
	counts := make([]int, size)
	if size > maxCountedMembers {
		for _, e := range edges {
			counts[e.to] = max(counts[e.to], counts[e.from]+1)
		}
		return counts
	}
	reached := make([]uint64, size) // by which of 64 members, itself included
	for block := 0; block < size; block += 64 {
		clear(reached)
		for member := block; member < min(block+64, size); member++ {
			reached[member] = 1 << (member - block)
			counts[member]--
		}
		for _, e := range edges {
			reached[e.to] |= reached[e.from]
		}
		for member, word := range reached {
			counts[member] += bits.OnesCount64(word)
		}
	}
	return counts
}
