package run

import (
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/suggest"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// Labels goes between the rows of a run and what people type and read. It serves one goroutine.
type Labels struct {
	Entities, Relations *Lexicon
}

// NewLabels takes readable names from the run's names file, and else from rdfs:label.
func NewLabels(d *Data) Labels {
	stated := statedLabels(d)
	lexicon := func(noun string, terms []graph.ID) *Lexicon {
		x := &Lexicon{noun: noun, data: d, terms: terms, stated: stated}
		if len(terms) > 0 {
			x.rows = make([]graph.ID, slices.Max(terms)+1)
		}
		for row, term := range terms {
			x.rows[term] = graph.ID(row) + 1
		}
		return x
	}
	return Labels{lexicon("entity", d.Entities), lexicon("relation", d.Relations)}
}

// statedLabels returns, for each term, the id of its rdfs:label plus one. An English one is
// preferred, and then one without a language.
func statedLabels(d *Data) []graph.ID {
	label, used := d.Terms.Lookup(graph.Name, rdf.RDFS+"label")
	if !used {
		return nil
	}
	merit := func(literal graph.ID) int {
		language, _, _ := strings.Cut(graph.SplitLiteral(d.Terms.Text(literal)).Language, "-")
		return slices.Index([]string{"", "en"}, language)
	}
	stated := make([]graph.ID, d.Terms.Len())
	for _, t := range d.Background {
		if t.Relation == label && d.Terms.Kind(t.Tail) == graph.Literal && (stated[t.Head] == 0 || merit(t.Tail) > merit(stated[t.Head]-1)) {
			stated[t.Head] = t.Tail + 1
		}
	}
	return stated
}

// Lexicon holds the labels and names of a run's entities, or of its relations.
type Lexicon struct {
	noun   string
	data   *Data
	terms  []graph.ID // by row
	rows   []graph.ID // by term, plus one
	stated []graph.ID

	scans   int
	byAlias map[string][]graph.ID // in lower case; built once scans have cost as much
}

// Label returns the label that the data has for a row.
func (x *Lexicon) Label(row graph.ID) string { return x.data.Terms.Text(x.terms[row]) }

// Name returns the readable name of a row, or "".
func (x *Lexicon) Name(row graph.ID) string {
	term := x.terms[row]
	if name := x.data.Names.Of(term); name != "" || int(term) >= len(x.stated) || x.stated[term] == 0 {
		return name
	}
	return graph.SplitLiteral(x.data.Terms.Text(x.stated[term] - 1)).Lexical
}

// Display returns the name of a row, or else its label.
func (x *Lexicon) Display(row graph.ID) string { return cmp.Or(x.Name(row), x.Label(row)) }

// Short is for a row inside a rule. It returns its name, or else the last part of its IRI. Relations
// that would look alike keep their labels.
func (x *Lexicon) Short(row graph.ID) string {
	label, short := x.Label(row), x.Name(row)
	if short == "" && rdf.IsIRI(label) {
		short = lastPart(label)
	}
	if short == "" || x.noun == "relation" && len(x.withAlias(short)) > 1 {
		return label
	}
	return short
}

// Row returns the row of a term of the run's dictionary, if it has one.
func (x *Lexicon) Row(term graph.ID) (graph.ID, bool) {
	if int(term) >= len(x.rows) {
		return 0, false
	}
	return x.rows[term] - 1, x.rows[term] != 0
}

// Find returns the row that a text means, as [Lexicon.Matches] has it. The error lists the rows of
// an ambiguous name, or what is close to an unknown one.
func (x *Lexicon) Find(typed string) (graph.ID, error) {
	const mostShown = 10
	rows := x.Matches(typed)
	if len(rows) == 1 {
		return rows[0], nil
	}
	if len(rows) == 0 {
		return 0, fmt.Errorf("the run has no %s %q%s", x.noun, typed, x.hint(typed))
	}
	var list strings.Builder
	for _, row := range rows[:min(len(rows), mostShown)] {
		list.WriteString("\n  " + x.describe(row))
	}
	if len(rows) > mostShown {
		fmt.Fprintf(&list, "\n  and %d more", len(rows)-mostShown)
	}
	return 0, fmt.Errorf("%q is ambiguous; give the label of the %s that you mean:%s", typed, x.noun, &list)
}

// Matches returns the rows that a text fits best: as a label, perhaps written as in RDF; else as a
// name; else as the last part of a label. Letter case counts only where it decides.
func (x *Lexicon) Matches(typed string) []graph.ID {
	for label := range spellings(typed) {
		for _, kind := range []graph.Kind{graph.Name, graph.Blank} {
			if term, ok := x.data.Terms.Lookup(kind, label); ok {
				if row, ok := x.Row(term); ok {
					return []graph.ID{row}
				}
			}
		}
	}
	if typed = strings.TrimSpace(typed); typed == "" {
		return nil
	}
	similar := x.withAlias(typed)
	for at := range len(aliases{}) {
		for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
			if rows := slices.DeleteFunc(slices.Clone(similar), func(row graph.ID) bool { return !equal(x.aliases(row)[at], typed) }); len(rows) > 0 {
				return rows
			}
		}
	}
	return nil
}

// spellings yields a text, and the labels that it may stand for in RDF.
func spellings(typed string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(typed) {
			return
		}
		iri := strings.TrimSuffix(strings.TrimPrefix(typed, "<"), ">")
		if encoded, ok := strings.CutPrefix(iri, rdf.LabelBase); ok {
			iri, _ = url.PathUnescape(encoded)
		} else if prefix, local, ok := strings.Cut(typed, ":"); ok && syntax.StandardPrefixes()[prefix] != "" {
			iri = syntax.StandardPrefixes()[prefix] + local
		}
		yield(iri)
	}
}

// aliases are a row's name, its label, and the last part of that.
type aliases [3]string

func (x *Lexicon) aliases(row graph.ID) aliases {
	label := x.Label(row)
	return aliases{x.Name(row), label, lastPart(label)}
}

func lastPart(label string) string {
	start := len(label)
	for start > 0 && label[start-1] != '/' && label[start-1] != '#' {
		start--
	}
	return label[start:]
}

// withAlias returns the rows that have an alias in any letter case.
func (x *Lexicon) withAlias(typed string) (rows []graph.ID) {
	const scansPerIndex = 20
	if x.scans++; x.scans <= scansPerIndex {
		for row := range graph.ID(len(x.terms)) {
			if a := x.aliases(row); strings.EqualFold(a[0], typed) || strings.EqualFold(a[1], typed) || strings.EqualFold(a[2], typed) {
				rows = append(rows, row)
			}
		}
		return rows
	}
	if x.byAlias == nil {
		x.byAlias = make(map[string][]graph.ID, len(x.terms))
		for row := range graph.ID(len(x.terms)) {
			for _, alias := range x.aliases(row) {
				key := strings.ToLower(alias)
				if rows := x.byAlias[key]; alias != "" && (len(rows) == 0 || rows[len(rows)-1] != row) {
					x.byAlias[key] = append(rows, row)
				}
			}
		}
	}
	return x.byAlias[strings.ToLower(typed)]
}

func (x *Lexicon) describe(row graph.ID) string {
	if name := x.Name(row); name != "" {
		return fmt.Sprintf("%q (%s)", x.Label(row), strings.Trim(strconv.Quote(name), `"`))
	}
	return strconv.Quote(x.Label(row))
}

// hint names the aliases that are a few letters off, or else the shortest that contain the text.
func (x *Lexicon) hint(typed string) string {
	typed = strings.TrimSuffix(strings.TrimPrefix(typed, "<"), ">")
	all := func(yield func(string) bool) {
		for row := range graph.ID(len(x.terms)) {
			a := x.aliases(row)
			if a[0] != "" && !yield(a[0]) || !yield(a[1]) || a[2] != a[1] && !yield(a[2]) {
				return
			}
		}
	}
	if hint := suggest.Hint(typed, all); hint != "" || len(typed) < 3 {
		return hint
	}
	var longer []string
	typed = strings.ToLower(typed)
	for alias := range all {
		if strings.Contains(strings.ToLower(alias), typed) {
			longer = append(longer, strconv.Quote(alias))
		}
	}
	if len(longer) == 0 {
		return ""
	}
	slices.SortFunc(longer, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	longer = slices.Compact(longer)
	return "; did you mean " + strings.Join(longer[:min(3, len(longer))], " or ") + "?"
}
