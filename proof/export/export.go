// Package export turns checked proofs into RDF. Equal clauses, literals and patterns are one
// resource across all proofs, and across exports, since their IRIs come from their content.
package export

import (
	"context"
	_ "embed"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/proof"
	"example.com/kge/proof/patterns"
	"example.com/kge/rdf"
)

const (
	// Vocabulary starts the IRIs of the ontology's classes and properties.
	Vocabulary = "https://example.com/kge/proof#"
	// Resources starts all other IRIs.
	Resources = "https://example.com/kge/"
)

// Ontology is the schema, in Turtle, with which every export starts.
//
//go:embed ontology.ttl
var Ontology string

// Graph returns the ontology and the proofs. Of a proof with defects it has only the verdict.
func Graph(ctx context.Context, reports []*proof.Report) (*graph.Graph, error) {
	e := exporter{Graph: graph.New()}
	if _, err := rdf.Read(ctx, e.Graph, strings.NewReader(Ontology), rdf.Options{Format: rdf.Turtle, Threads: 1}); err != nil {
		return nil, err
	}
	e.is, e.label = e.Terms.Intern(graph.Name, rdf.RDF+"type"), e.Terms.Intern(graph.Name, rdf.RDFS+"label")
	e.words = map[string]graph.ID{}
	for _, r := range reports {
		if err := e.addProof(ctx, r); err != nil {
			return nil, err
		}
	}
	return e.Graph, nil
}

type exporter struct {
	*graph.Graph
	is, label   graph.ID
	words       map[string]graph.ID
	generalizer patterns.Generalizer
	iri         []byte

	terms    *proof.Terms
	literals []knownLiteral // by literal of terms
}

// word returns a term of the vocabulary.
func (e *exporter) word(name string) graph.ID {
	id, known := e.words[name]
	if !known {
		id = e.Terms.Intern(graph.Name, Vocabulary+name)
		e.words[name] = id
	}
	return id
}

func (e *exporter) add(subject, property, object graph.ID) {
	e.Triples = append(grow.By(e.Triples, 1), graph.Triple{Head: subject, Relation: property, Tail: object})
}

func (e *exporter) link(subject graph.ID, property string, object graph.ID) {
	e.add(subject, e.word(property), object)
}

func (e *exporter) addProof(ctx context.Context, r *proof.Report) error {
	p := r.Proof
	self := e.shared("proof", "Proof", p.ID)
	e.link(self, "verdict", e.word(r.Verdict.String()))
	for _, about := range [...]struct{ property, class, name string }{
		{"group", "Group", p.Group}, {"question", "Question", p.Question.ID}, {"resolution", "Resolution", string(p.Question.Resolution)},
	} {
		if about.name != "" {
			e.link(self, about.property, e.shared(about.property, about.class, about.name))
		}
	}
	for kind := range r.Errors.All() {
		e.link(self, "error", e.word(kind.String()))
	}
	if r.Verdict == proof.Broken || len(p.Nodes) == 0 {
		return nil
	}
	if e.terms != p.Terms {
		e.terms, e.literals = p.Terms, nil
	}
	room := 0 // about the most that the nodes can add; what is not used takes no memory
	for i := range p.Nodes {
		room += 12 + len(p.Nodes[i].Clause)
	}
	e.Triples = grow.By(e.Triples, room)
	nodes, prefix := make([]graph.ID, len(p.Nodes)), e.Terms.Text(self)+"/"
	for i := range p.Nodes {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		e.iri = appendSegment(append(e.iri[:0], prefix...), p.Nodes[i].Name())
		nodes[i] = e.Terms.InternBytes(graph.Name, e.iri)
		e.link(nodes[i], "inProof", self)
		e.addNode(r, i, nodes)
	}
	e.link(self, "root", nodes[p.Root()])
	for _, f := range r.Findings {
		e.link(nodes[f.Node], "error", e.word(f.Error.String()))
	}
	return nil
}

func (e *exporter) addNode(r *proof.Report, i int, nodes []graph.ID) {
	n, self := &r.Proof.Nodes[i], nodes[i]
	var content graph.ID
	switch n.Notation {
	case proof.Formula:
		content = e.shared("formula", "Formula", n.Text)
		e.link(self, "formula", content)
	case proof.Unallowed:
		content = e.word("unallowedClause")
		e.link(self, "clause", content)
	default:
		content = e.clause(n.Clause)
		e.link(self, "clause", content)
	}
	if n.IsPremise() {
		e.add(self, e.is, e.word("Premise"))
		e.link(self, "assumes", content)
		return
	}
	e.add(self, e.is, e.word("Step"))
	for k, parent := range n.Parents {
		if k == 0 || parent != n.Parents[k-1] {
			e.link(self, "parent", nodes[parent])
		}
	}
	judgement := r.Nodes[i]
	if judgement.Verdict != proof.Correct {
		e.link(self, "verdict", e.word(judgement.Verdict.String()))
	}
	if judgement.HasPivot {
		e.link(self, "pivot", e.atom(proof.Positive(judgement.Pivot)))
	}
	if n.Rule != proof.Drawn && n.Rule != proof.Resolve {
		e.link(self, "rule", e.shared("rule", "Rule", string(n.Rule)))
	}
	if forms, ok := e.generalizer.Generalize(r.Proof, n); ok {
		e.link(self, "pattern", e.shared("pattern", "StepPattern", forms.Step))
		e.link(self, "change", e.shared("change", "ChangePattern", forms.Change))
	}
}
