package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/kge/internal/ingest"
	"example.com/kge/internal/suggest"
	"example.com/kge/proof"
)

// field is something that a table's column or a GraphML key can hold.
type field int

const (
	proofField field = iota
	groupField
	questionField
	resolutionField
	premisesField
	nodeField
	clauseField
	parentField
	childField
	deletedField
	fieldCount
)

// fieldNames has each field's name, and then others by which a column is recognized.
var fieldNames = [fieldCount][]string{
	proofField:      {"proof", "graph"},
	groupField:      {"group", "semester"},
	questionField:   {"question"},
	resolutionField: {"resolution", "resolutiontype", "resolutionkind"},
	premisesField:   {"premises"},
	nodeField:       {"node"},
	clauseField:     {"clause", "label"},
	parentField:     {"parent", "source", "from"},
	childField:      {"child", "target", "to", "resolvent"},
	deletedField:    {"deleted", "isdeleted", "removed"},
}

func (f field) String() string { return fieldNames[f][0] }

// columns maps the user's own names, folded, to fields.
type columns map[string]field

func newColumns(mapping []string) (columns, error) {
	var names []string
	for f := range fieldCount {
		names = append(names, f.String())
	}
	c := columns{}
	for _, pair := range mapping {
		name, column, _ := strings.Cut(pair, "=")
		f := slices.Index(names, fold(name))
		if f < 0 || fold(column) == "" {
			return nil, fmt.Errorf("%w: %q is not FIELD=COLUMN with one of the fields %s%s", ErrOptions, pair,
				strings.Join(names, ", "), suggest.Hint(name, slices.Values(names)))
		}
		c[fold(column)] = field(f)
	}
	return c, nil
}

// fold drops letter case and everything but letters and digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// match says how surely a name means a field. Of two columns for one field, the surer counts.
type match int

const (
	noMatch match = iota
	otherName
	ownName
	mappedName
)

// field recognizes a column's name, such as "Proof ID".
func (c columns) field(name string) (field, match) {
	name = fold(name)
	if f, mapped := c[name]; mapped {
		return f, mappedName
	}
	for f, names := range fieldNames {
		switch slices.IndexFunc(names, func(n string) bool { return name == n || name == n+"id" }) {
		case -1:
		case 0:
			return field(f), ownName
		default:
			return field(f), otherName
		}
	}
	return 0, noMatch
}

// record is a table's row, or an element of GraphML.
type record struct {
	values [fieldCount]string
	line   int32
}

// isDeleted reads the mark. One that is neither yes nor no is a defect, since either guess could
// change a grade.
func (d *draft) isDeleted(file string, r *record) bool {
	switch mark := r.values[deletedField]; strings.ToLower(mark) {
	case "1", "true", "t", "yes", "y", "x", "deleted":
		return true
	case "", "0", "false", "f", "no", "n", "null", `\n`:
	default:
		d.defect(file, r.line, "deleted is %s; write 1, true or yes, or else 0, false, no or nothing", ingest.Excerpt(mark))
	}
	return false
}

func (d *draft) addNodeRecord(r *record) {
	switch id := r.values[nodeField]; {
	case d.isDeleted(d.File, r):
		d.addDeleted(id)
	case id == "":
		d.defect(d.File, r.line, "the node has no id")
	default:
		d.addTyped(id, r.values[clauseField], r.line)
	}
}

func (d *draft) addEdgeRecord(r *record) {
	if !d.isDeleted(d.edgeFile, r) {
		d.addEdge(d.id(r.values[parentField]), d.id(r.values[childField]), r.line)
	}
}

// about holds the fields that describe a whole proof, which any of its nodes may give.
type about struct{ record }

func (a *about) merge(d *draft, r *record) {
	a.line = cmp.Or(a.line, r.line)
	for _, f := range [...]field{groupField, questionField, resolutionField, premisesField} {
		if old, value := a.values[f], r.values[f]; old == "" {
			a.values[f] = value
		} else if value != "" && value != old {
			d.defect(d.File, r.line, "the %s is %s, but %s elsewhere in this proof", f, ingest.Excerpt(value), ingest.Excerpt(old))
		}
	}
}

// addDrawn finishes a student's proof, and gives it its question.
func (l *loader) addDrawn(d *draft, a *about) {
	d.Group = a.values[groupField]
	question, err := l.question(&a.record)
	if err != nil {
		d.defect(d.File, a.line, "%v", err)
	}
	if len(l.questions) > 0 {
		listed, known := l.questions[question.ID]
		if question.ID == "" && len(l.questions) == 1 {
			for _, listed = range l.questions {
				known = true
			}
		}
		if !known && len(question.Premises) == 0 {
			d.defect(d.File, a.line, "the table of questions has no question %q", question.ID)
		}
		question.ID, question.Resolution = cmp.Or(listed.ID, question.ID), cmp.Or(listed.Resolution, question.Resolution)
		if len(question.Premises) == 0 {
			question.Premises, question.Notation = listed.Premises, listed.Notation
		}
	}
	question.Resolution = cmp.Or(question.Resolution, l.resolution)
	if d.Question = question; len(question.Premises) == 0 && len(d.Defects) == 0 {
		l.withoutPremises++
	}
	l.proofs = append(l.proofs, d.finish())
}

func (l *loader) question(r *record) (proof.Question, error) {
	q := proof.Question{ID: r.values[questionField], Resolution: l.parseResolution(r.values[resolutionField])}
	var err error
	if q.Premises, q.Notation, err = l.terms.ParseClauses(r.values[premisesField]); err != nil {
		return q, fmt.Errorf("the premises are malformed: %w", err)
	}
	return q, nil
}

func (l *loader) parseResolution(name string) proof.Resolution {
	kind, known := proof.ParseResolution(name)
	if !known {
		l.notef("%q is none of general, unit, linear, linear input, LD and SLD resolution; it is taken to work on sets, and its shape is not checked", string(kind))
	}
	return kind
}
