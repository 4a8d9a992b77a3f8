// Package value gives literals their meaning: which are equal, how they are ordered, and arithmetic.
package value

import (
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/rdf"
)

// Table knows the values of a dictionary's terms. Of the terms that have one value, one is canonical,
// so that joins on ids are joins on values.
//
// A table's label that is the shortest spelling of a number, such as 7, is that number. Other numerals,
// such as 007 and 2.50, stay labels of their own, but compare and compute as numbers.
type Table struct {
	terms       *graph.Dict
	entryOf     []uint32 // for each term, its place in entries; 0 for plain strings and most names
	entries     []entry
	values      []value    // of the entries that are no small integers
	small       []graph.ID // the literals of the smaller whole numbers, plus one
	integers    map[int64]graph.ID
	others      map[identity]graph.ID
	hasNumerals bool // among the names
	// Respelled says that some term is not canonical.
	Respelled bool
	// Loose says that two canonical terms may be equal as numbers, as 1 and 1e0 are.
	Loose bool
	// IllTyped lists the literals whose datatype does not allow their text.
	IllTyped []graph.ID
}

// entry is a term's value. Most are small integers, which need no more than the entry itself.
type entry struct {
	space     space
	isOther   bool // whole is a place in the table's values
	canonical graph.ID
	whole     int64
}

type identity struct {
	space space
	key   string
}

// NewTable reads the values of all terms.
func NewTable(terms *graph.Dict) *Table {
	t := &Table{
		terms: terms, entryOf: make([]uint32, terms.Len()), entries: make([]entry, 1),
		integers: map[int64]graph.ID{}, others: map[identity]graph.ID{},
	}
	// Names go first, so that an entity of a table never gives way to a literal.
	for _, kind := range []graph.Kind{graph.Name, graph.Literal} {
		for id := range graph.ID(terms.Len()) {
			if terms.Kind(id) == kind {
				t.read(id)
			}
		}
	}
	return t
}

const integerSuffix = `"^^<` + rdf.XSD + "integer>"

func (t *Table) read(id graph.ID) {
	text := t.terms.Text(id)
	if t.IsLiteral(id) {
		if lexical, ok := strings.CutSuffix(strings.TrimPrefix(text, `"`), integerSuffix); ok && len(lexical) < 19 && isDecimal(lexical) && !strings.Contains(lexical, ".") {
			n, _ := parseDecimal(lexical)
			t.record(id, value{space: decimals, number: n}, true)
		} else if strings.HasSuffix(text, ">") {
			t.record(id, parse(graph.SplitLiteral(text)), true)
		}
	} else if n, ok := parseDecimal(text); ok {
		var room [24]byte
		t.hasNumerals = true
		t.record(id, value{space: decimals, number: n}, string(n.appendText(room[:0])) == text)
	}
}

// record notes the value of a term, and whether the term is the same as others of that value.
func (t *Table) record(id graph.ID, v value, identifies bool) {
	canonical := id
	switch {
	case v.space == unknown:
		return
	case v.space == illTyped:
		t.IllTyped = append(t.IllTyped, id)
	case identifies:
		canonical = t.firstWith(v, id)
	}
	t.Respelled = t.Respelled || canonical != id
	t.Loose = t.Loose || !identifies || v.number.inexact
	t.entryOf[id] = uint32(len(t.entries))
	e := entry{space: v.space, canonical: canonical, whole: v.number.whole}
	if v.space != decimals || !v.number.isInt64() {
		e.isOther, e.whole = true, int64(len(t.values))
		t.values = append(grow.By(t.values, 1), v)
	}
	t.entries = append(grow.By(t.entries, 1), e)
}

// firstWith returns the first term with a value, which is id if there was none.
// Only literals are listed by value, as the dictionary finds a name by its one spelling.
func (t *Table) firstWith(v value, id graph.ID) graph.ID {
	if first, ok := t.listed(v); ok {
		return first
	} else if !t.IsLiteral(id) {
		return id
	}
	untyped, ok := graph.ID(0), false
	if v.space == texts {
		untyped, ok = t.terms.Lookup(graph.Literal, `"`+v.key+`"`)
	} else if v.space == decimals && t.hasNumerals {
		untyped, ok = t.terms.Lookup(graph.Name, v.number.String())
	}
	if ok {
		id = untyped
	}
	switch whole := v.number.whole; {
	case v.space != decimals || !v.number.isInt64():
		t.others[identityOf(v)] = id
	case whole < 0 || whole > 16*int64(t.terms.Len()):
		t.integers[whole] = id
	default:
		if missing := int(whole) + 1 - len(t.small); missing > 0 {
			t.small = grow.By(t.small, missing)[:whole+1]
		}
		t.small[whole] = id + 1
	}
	return id
}

// listed returns the canonical term of a value that some literal has.
func (t *Table) listed(v value) (id graph.ID, ok bool) {
	switch whole := v.number.whole; {
	case v.space != decimals || !v.number.isInt64():
		id, ok = t.others[identityOf(v)]
	case uint64(whole) < uint64(len(t.small)) && t.small[whole] != 0:
		id, ok = t.small[whole]-1, true
	default:
		id, ok = t.integers[whole]
	}
	return id, ok
}

func identityOf(v value) identity {
	if v.isNumber() {
		return identity{v.space, v.number.String()}
	}
	return identity{v.space, v.key}
}

// Intern adds a term to the dictionary, and returns the canonical term of its value.
func (t *Table) Intern(kind graph.Kind, text string) graph.ID {
	if kind == graph.Literal && strings.HasSuffix(text, `"`) {
		if typed, ok := t.others[identity{texts, text[1 : len(text)-1]}]; ok {
			return typed
		}
	}
	id := t.terms.Intern(kind, text)
	for len(t.entryOf) < t.terms.Len() {
		t.entryOf = append(t.entryOf, 0)
		t.read(graph.ID(len(t.entryOf) - 1))
	}
	return t.Canonical(id)
}

// InternNumber returns the canonical term of a number.
func (t *Table) InternNumber(n Number) graph.ID {
	datatype := "decimal"
	if n.inexact {
		datatype = "double"
	} else if n.isInt64() {
		if id, ok := t.listed(value{space: decimals, number: n}); ok {
			return id
		}
		datatype = "integer"
	}
	return t.Intern(graph.Literal, `"`+n.String()+`"^^<`+rdf.XSD+datatype+">")
}

// entry returns what is known of a term, which is nothing for one that others have interned since.
func (t *Table) entry(id graph.ID) *entry {
	if int(id) >= len(t.entryOf) {
		return &t.entries[0]
	}
	return &t.entries[t.entryOf[id]]
}

// Canonical returns the one term that stands for all with the value of id.
func (t *Table) Canonical(id graph.ID) graph.ID {
	if !t.Respelled {
		return id
	}
	if e := t.entry(id); e.space != unknown {
		return e.canonical
	}
	return id
}

// Number returns the number that a term is, if it is one.
func (t *Table) Number(id graph.ID) (Number, bool) {
	e := t.entry(id)
	if !e.isOther {
		return Int(e.whole), e.space == decimals
	}
	return t.values[e.whole].number, t.values[e.whole].isNumber()
}

func (t *Table) valueOf(id graph.ID) value {
	if e := t.entry(id); e.isOther {
		return t.values[e.whole]
	} else if e.space != unknown {
		return value{space: e.space, number: Int(e.whole)}
	}
	if text := t.terms.Text(id); t.IsLiteral(id) && !strings.HasSuffix(text, ">") {
		return parse(graph.SplitLiteral(text))
	}
	return value{}
}

// Compare orders two numbers, two times, two truth values, or two terms that are strings or names.
// Other pairs have no order.
func (t *Table) Compare(a, b graph.ID) (order int, ordered bool) {
	if x, ok := t.Number(a); ok {
		y, ok := t.Number(b)
		order, ordered = x.Compare(y)
		return order, ordered && ok
	}
	x, y := t.sortable(a), t.sortable(b)
	return strings.Compare(x.key, y.key), x.space == y.space && x.space > illTyped
}

// Sort is a total order that agrees with [Table.Compare], and puts numbers first.
func (t *Table) Sort(a, b graph.ID) int {
	order, ordered := t.Compare(a, b)
	if !ordered {
		order = int(t.sortable(a).space) - int(t.sortable(b).space)
	}
	if order == 0 {
		return strings.Compare(t.terms.Text(a), t.terms.Text(b))
	}
	return order
}

func (t *Table) sortable(id graph.ID) value {
	v := t.valueOf(id)
	switch {
	case v.space == unknown && !t.IsLiteral(id):
		return value{space: texts, key: t.terms.Text(id)}
	case v.space == unknown:
		return startOfPeriod(graph.SplitLiteral(t.terms.Text(id)))
	case v.space == taggedTexts || v.space == uris:
		v.space = texts
	case v.space == localTimes || v.space == dates:
		v.space = instants
	}
	return v
}

// IsLiteral reports whether a term is a literal.
func (t *Table) IsLiteral(id graph.ID) bool { return t.terms.Kind(id) == graph.Literal }

// HasValue reports whether a term is a literal whose value is known.
func (t *Table) HasValue(id graph.ID) bool { return t.IsLiteral(id) && t.valueOf(id).space > illTyped }

// Differ reports whether two terms are literals that are known to have different values.
func (t *Table) Differ(a, b graph.ID) bool {
	return t.Canonical(a) != t.Canonical(b) && t.HasValue(a) && t.HasValue(b)
}

// InDatatype reports whether a term is a literal whose value belongs to a datatype, and whether that is known.
func (t *Table) InDatatype(id, datatype graph.ID) (in, known bool) {
	if !t.IsLiteral(id) {
		return false, false
	}
	v, iri := t.valueOf(id), t.terms.Text(datatype)
	d := datatypeOf(iri)
	switch {
	case iri == rdf.RDFS+"Literal":
		return true, true
	case v.space == unknown:
		in = graph.SplitLiteral(t.terms.Text(id)).Datatype == iri
		return in, in
	case v.space == illTyped:
		return false, false
	case iri == rdf.RDF+"PlainLiteral":
		return v.space == texts || v.space == taggedTexts, true
	case iri == rdf.XSD+"dateTime" && v.space == localTimes:
		return true, true
	}
	return v.space == d.space && (d.holds == nil || d.holds(v)), d.space != unknown
}
