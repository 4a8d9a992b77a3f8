package ingest

import (
	"strings"

	"example.com/kge/graph"
)

// Blanks is the scope of blank node labels: in one scope, one label is one node. It serves one
// dictionary. The zero value is an empty scope.
type Blanks struct {
	labels    *graph.Dict
	nodes     []graph.ID // by label
	anonymous int
}

// NextAnonymous numbers the nodes that have no label. Only the parser's goroutine may call it.
func (b *Blanks) NextAnonymous() int {
	b.anonymous++
	return b.anonymous
}

// node returns the node of a label. A label that starts with "_:" is kept if no other scope has it.
func (b *Blanks) node(terms *graph.Dict, label string) graph.ID {
	if b.labels == nil {
		b.labels = graph.NewDict()
	}
	local := b.labels.Intern(graph.Blank, label)
	if int(local) == len(b.nodes) {
		id := graph.ID(terms.Len())
		if !strings.HasPrefix(label, "_:") || terms.Intern(graph.Blank, label) != id {
			id = terms.NewBlank()
		}
		b.nodes = append(b.nodes, id)
	}
	return b.nodes[local]
}
