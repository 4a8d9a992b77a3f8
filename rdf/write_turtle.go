package rdf

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
)

// WriteTurtle writes a graph as Turtle: without repeats, grouped by subject, and with prefixes for
// its commonest namespaces.
func WriteTurtle(w io.Writer, g *graph.Graph) error {
	out := bufio.NewWriterSize(w, 1<<16)
	prefixes := choosePrefixes(out, g)
	term := func(before string, id graph.ID) {
		text := append(out.AvailableBuffer(), before...)
		if namespace, local := splitName(g.Terms, id); prefixes[namespace] != "" {
			text = append(append(text, prefixes[namespace]...), local...)
		} else {
			text = AppendTerm(text, g.Terms, id)
		}
		out.Write(text) // Flush reports errors
	}
	index := graph.NewIndex(graph.TailSide, g.Terms.Len(), g.Triples)
	for subject := range graph.ID(g.Terms.Len()) {
		predicates, objects := index.Edges(subject)
		if len(objects) == 0 {
			continue
		}
		term("\n", subject)
		separator := "\n\t"
		for i, predicate := range predicates {
			if i > 0 && predicate == predicates[i-1] {
				term(" ,\n\t\t", objects[i])
				continue
			}
			if g.Terms.Text(predicate) == RDF+"type" {
				out.WriteString(separator + "a")
			} else {
				term(separator, predicate)
			}
			term(" ", objects[i])
			separator = " ;\n\t"
		}
		if _, err := out.WriteString(" .\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}

// splitName cuts a name where a prefix could end. The namespace is "" if there is no such place.
func splitName(terms *graph.Dict, id graph.ID) (namespace, local string) {
	text := terms.Text(id)
	cut := len(text)
	for cut > 0 && classes[text[cut-1]]&inName != 0 {
		cut--
	}
	if terms.Kind(id) != graph.Name || cut == 0 || text[cut-1] != '/' && text[cut-1] != '#' || strings.HasPrefix(text[cut:], "-") {
		return "", ""
	}
	return text[:cut], text[cut:]
}

// choosePrefixes declares prefixes, and returns each with its colon by its namespace.
func choosePrefixes(out io.Writer, g *graph.Graph) map[string]string {
	const most, worthwhile = 64, 3
	usesOfTerm := make([]int, g.Terms.Len())
	for _, t := range g.Triples {
		usesOfTerm[t.Head]++
		usesOfTerm[t.Relation]++
		usesOfTerm[t.Tail]++
	}
	uses := map[string]int{}
	for id, n := range usesOfTerm {
		namespace, _ := splitName(g.Terms, graph.ID(id))
		uses[namespace] += n
	}
	maps.DeleteFunc(uses, func(namespace string, n int) bool {
		return n < worthwhile || len(namespace) > MaxAbbreviation || !IsIRI(namespace)
	})
	namespaces := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	standard := map[string]string{RDF: "rdf", RDFS: "rdfs", OWL: "owl", XSD: "xsd"}
	prefixes := map[string]string{}
	for i, namespace := range namespaces[:min(most, len(namespaces))] {
		prefixes[namespace] = cmp.Or(standard[namespace], "ns"+strconv.Itoa(i+1)) + ":"
		fmt.Fprintf(out, "@prefix %s <%s> .\n", prefixes[namespace], namespace)
	}
	return prefixes
}
