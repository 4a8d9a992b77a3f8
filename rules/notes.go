package rules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

// noteFindings tells the user what a finished run has shown about the rules and the input.
func (r *run) noteFindings(ctx context.Context) error {
	unordered := r.NeverOrdered()
	for _, c := range unordered[:min(maxNotes, len(unordered))] {
		r.notes = append(r.notes, fmt.Sprintf("%s: %s was always false, as its sides were of different sorts, such as a number and a string",
			c.Where(), r.prefixes.Format(c.Comparison)))
	}
	if r.program.has("rdfs.dl") || r.program.has("owl-rl.dl") {
		r.noteMadeUpTerms()
	}
	return r.noteOntology(ctx)
}

// noteMadeUpTerms names the properties and classes that look standard but are not, and so make no axioms.
func (r *run) noteMadeUpTerms() {
	r.hints = 0
	for _, listing := range []string{"property", "class"} {
		for row := range r.Tuples(syntax.KGE+listing, engine.View{}) {
			if name := r.Terms.Text(row[0]); isMadeUp(name) && r.hints < maxNotes {
				r.notes = append(r.notes, fmt.Sprintf("%s is no term of RDF, RDFS or OWL, so it has no meaning to the rules%s",
					r.prefixes.Format(syntax.Name(name)), r.hint(name, standardNames())))
			}
		}
	}
}

// noteOntology tells the user what of an ontology the rules could not use.
func (r *run) noteOntology(ctx context.Context) error {
	if broken := r.BrokenLists(); len(broken) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("left out: %s with a cycle or a missing rdf:first or rdf:rest, starting at %s",
			counted(len(broken), "RDF list", "RDF lists"), r.examples(broken)))
	}
	if !r.program.has("owl-rl.dl") {
		return nil
	}
	var imports []graph.ID
	for row := range r.Tuples(rdf.OWL+"imports", engine.View{}) {
		if id := row[len(row)-1]; !r.Contains(rdf.OWL+"Ontology", row[len(row)-1:]) {
			imports = append(imports, id)
		}
	}
	if len(imports) > 0 {
		r.notes = append(r.notes, "owl:imports is not followed; to use "+r.examples(imports)+", give the files as input")
	}
	return r.noteProfile(ctx)
}

// noteProfile counts and names the parts of axioms that lie outside OWL 2 RL.
func (r *run) noteProfile(ctx context.Context) error {
	e := r.OnAxioms()
	if err := e.Add((&Program{[]part{builtInPart("profile.dl")}}).sources()); err != nil {
		return err
	}
	if err := e.Run(ctx); err != nil {
		return err
	}
	owners := map[string][]graph.ID{}
	for row := range e.Tuples(syntax.KGE+"outside", engine.View{}) {
		what := r.Terms.Text(row[0])
		owners[what] = append(owners[what], row[2])
	}
	for _, what := range slices.SortedFunc(maps.Keys(owners), func(a, b string) int {
		return cmp.Or(len(owners[b])-len(owners[a]), strings.Compare(a, b))
	}) {
		r.notes = append(r.notes, fmt.Sprintf("outside OWL 2 RL, so not fully used: %s of %s, on %s",
			counted(len(owners[what]), "use", "uses"), what, r.examples(owners[what])))
	}
	return nil
}

// examples lists the first few of some terms, names before blank nodes.
func (r *run) examples(ids []graph.ID) string {
	const shown = 3
	ids = slices.Compact(slices.SortedFunc(slices.Values(ids), func(a, b graph.ID) int {
		return cmp.Or(cmp.Compare(r.Terms.Kind(a), r.Terms.Kind(b)), cmp.Compare(a, b))
	}))
	var names []string
	for _, id := range ids[:min(shown, len(ids))] {
		names = append(names, r.prefixes.Format(syntax.Constant(r.Terms, id)))
	}
	if len(ids) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(ids)-shown)
	}
	return strings.Join(names, ", ")
}
