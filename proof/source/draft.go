package source

import (
	"fmt"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/proof"
)

// draft collects the nodes and edges of one proof, in any order, and makes a sound graph of them.
// Whatever it must leave out to do so becomes a defect of the proof.
type draft struct {
	*proof.Proof
	ids      *graph.Dict
	nodeOf   []int32 // by id: an index into Nodes, or absent, or deleted
	edges    []edge
	edgeFile string
}

const absent, deleted = -1, -2

type edge struct {
	parent, child graph.ID // ids at first, and indexes into Nodes once they are linked
	line          int32
}

func newDraft(id, file string, terms *proof.Terms) *draft {
	return &draft{Proof: &proof.Proof{ID: id, File: file, Terms: terms}, ids: graph.NewDict(), edgeFile: file}
}

func (d *draft) defect(file string, line int32, format string, args ...any) {
	d.Defects = append(d.Defects, fmt.Sprintf("%s:%d: ", file, line)+fmt.Sprintf(format, args...))
}

func (d *draft) id(name string) graph.ID {
	id := d.ids.Intern(graph.Name, name)
	if int(id) == len(d.nodeOf) {
		d.nodeOf = append(d.nodeOf, absent)
	}
	return id
}

// addNode reports whether the node's id is new.
func (d *draft) addNode(n proof.Node) bool {
	id := d.id(n.ID)
	if first := d.nodeOf[id]; first >= 0 {
		d.defect(d.File, n.Line, "the id %q is repeated; line %d has it too", n.ID, d.Nodes[first].Line)
		return false
	}
	n.ID, d.nodeOf[id] = d.ids.Text(id), int32(len(d.Nodes))
	d.Nodes = append(grow.By(d.Nodes, 1), n)
	return true
}

// addTyped adds a node as a student typed it.
func (d *draft) addTyped(id, text string, line int32) {
	clause, notation, _ := d.Terms.ParseClause(text) // the checker says why a node is unallowed
	d.addNode(proof.Node{ID: id, Text: text, Clause: clause, Notation: notation, Line: line})
}

// addDeleted records a node that does not count, so that its edges do not either.
func (d *draft) addDeleted(name string) {
	if id := d.id(name); d.nodeOf[id] == absent {
		d.nodeOf[id] = deleted
	}
}

func (d *draft) addEdge(parent, child graph.ID, line int32) {
	d.edges = append(grow.By(d.edges, 1), edge{parent, child, line})
}

// finish returns the proof, with its nodes linked and in order.
func (d *draft) finish() *proof.Proof {
	lines, ordered := d.link()
	if !ordered {
		d.sort(lines)
	}
	for i := range d.Nodes {
		// An edge that was drawn twice is one edge, unless it makes a clause resolve with itself.
		if n := &d.Nodes[i]; n.Rule == proof.Drawn && len(n.Parents) > 2 {
			n.Parents = slices.Compact(slices.Sorted(slices.Values(n.Parents)))
		}
	}
	return d.Proof
}

// link fills in the parents. It returns the line of each edge, by child, unless all nodes already
// come after their parents.
func (d *draft) link() (lines [][]int32, ordered bool) {
	counts, edges := make([]int32, len(d.Nodes)), d.edges[:0]
	ordered = true
	for _, e := range d.edges {
		switch parent, child := d.nodeOf[e.parent], d.nodeOf[e.child]; {
		case parent == deleted || child == deleted:
		case parent == absent || child == absent:
			missing := e.parent
			if parent != absent {
				missing = e.child
			}
			d.defect(d.edgeFile, e.line, "the edge from %q to %q dangles: there is no node %q",
				d.ids.Text(e.parent), d.ids.Text(e.child), d.ids.Text(missing))
		default:
			edges = append(edges, edge{graph.ID(parent), graph.ID(child), e.line})
			counts[child]++
			ordered = ordered && parent < child
		}
	}
	free := make([]int32, len(edges))
	for i, count := range counts {
		d.Nodes[i].Parents, free = free[:0:count], free[count:]
	}
	if !ordered {
		lines = make([][]int32, len(d.Nodes))
	}
	for _, e := range edges {
		d.Nodes[e.child].Parents = append(d.Nodes[e.child].Parents, int32(e.parent))
		if !ordered {
			lines[e.child] = append(lines[e.child], e.line)
		}
	}
	return lines, ordered
}

// sort puts parents first by a depth-first search, and cuts each edge that closes a cycle.
func (d *draft) sort(lines [][]int32) {
	const unseen, open = 0, -1
	places := make([]int32, len(d.Nodes)) // unseen, open, or the new index plus one
	sorted := make([]proof.Node, 0, len(d.Nodes))
	type visit struct{ node, next, kept int32 }
	var stack []visit
	for start := range d.Nodes {
		if places[start] == unseen {
			stack = append(stack, visit{node: int32(start)})
		}
		for len(stack) > 0 {
			v := &stack[len(stack)-1]
			n := &d.Nodes[v.node]
			places[v.node] = open
			if int(v.next) == len(n.Parents) {
				n.Parents = n.Parents[:v.kept]
				sorted = append(sorted, *n)
				places[v.node], stack = int32(len(sorted)), stack[:len(stack)-1]
				continue
			}
			switch parent := n.Parents[v.next]; places[parent] {
			case unseen:
				stack = append(stack, visit{node: parent})
			case open:
				d.defect(d.edgeFile, lines[v.node][v.next], "the edge from %q to %q closes a cycle", d.Nodes[parent].ID, n.ID)
				v.next++
			default:
				n.Parents[v.kept] = places[parent] - 1
				v.next, v.kept = v.next+1, v.kept+1
			}
		}
	}
	d.Nodes = sorted
}
