package focl

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/kge/graph"
	"example.com/kge/internal/suggest"
)

// Two constants of FOIL's format belong to no type.
const (
	missingValue = "?"
	outOfWorld   = "^" // stands for a result beyond the listed constants
)

// ReadFOIL reads a task in the format of FOIL's .d files. The name stands in error messages.
func ReadFOIL(name, text string) (*Task, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	r := foilReader{task: newTask(), rest: text, types: map[string]*domain{}}
	if err := r.read(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, max(1, r.line), err)
	}
	return r.task, nil
}

type foilReader struct {
	task   *Task
	rest   string
	line   int // the last that was read, or that an error is about
	types  map[string]*domain
	fields []string
	tuple  []constant
}

// next returns the next line that is not blank, or "" at the end.
func (r *foilReader) next() string {
	for r.rest != "" {
		var line string
		line, r.rest, _ = strings.Cut(r.rest, "\n")
		r.line++
		if line = strings.TrimSpace(line); line != "" {
			return line
		}
	}
	return ""
}

// read tells the sections apart by their first lines, so blank lines do not matter.
func (r *foilReader) read() error {
	for line := r.next(); line != ""; line = r.next() {
		var err error
		switch mark := indexUnescaped(line, ":("); {
		case mark >= 0 && line[mark] == ':':
			err = r.readType(line[:mark], line[mark+1:])
		case mark >= 0:
			err = r.readRelation(line[:mark], line[mark+1:])
		default:
			err = r.readTests(line)
		}
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(r.task.relations, func(r *relation) bool { return r.target }) {
		return errors.New(`the task has no target: a relation whose header does not start with "*"`)
	}
	for _, d := range r.task.domains {
		if d.continuous {
			d.sortBy(func(c constant) float64 { return r.task.numbers[c] })
		}
	}
	return nil
}

func (r *foilReader) readType(name, list string) error {
	d := &domain{name: strings.TrimSpace(name)}
	if name, ok := strings.CutPrefix(d.name, "*"); ok {
		d.name, d.ordering = name, declared
	} else if name, ok := strings.CutPrefix(d.name, "#"); ok {
		d.name, d.ordering = name, unordered
	}
	if d.name = strings.TrimSpace(d.name); d.name == "" || r.types[d.name] != nil {
		return fmt.Errorf("each type needs a name of its own, and %q is none", d.name)
	}
	r.types[d.name], r.task.domains = d, append(r.task.domains, d)
	if strings.EqualFold(strings.Trim(list, " \t."), "continuous") {
		d.continuous, d.numeric, d.ordering = true, true, declared
		return nil
	}
	for first := r.line; ; {
		list = strings.TrimSpace(list)
		last := strings.HasSuffix(list, ".") && !strings.HasSuffix(list, `\.`)
		if last {
			list = list[:len(list)-1]
		}
		for _, field := range r.split(list) {
			text, nameable := strings.CutPrefix(field, "*")
			if text = unescape(strings.TrimSpace(text)); text == "" || text == missingValue || text == outOfWorld {
				continue
			}
			if c := r.task.internName(text); d.add(c) && nameable {
				d.nameable = append(d.nameable, c)
			}
		}
		if last {
			return nil
		}
		before := list
		list = r.next()
		if list == "" || indexUnescaped(list, "(") >= 0 || strings.Contains(list, ":") && before != "" && !strings.HasSuffix(before, ",") {
			r.line = first
			return fmt.Errorf("the constants of type %s do not end with a full stop", d.name)
		}
	}
}

func (r *foilReader) readRelation(name, header string) error {
	name, background := strings.CutPrefix(name, "*")
	types, keys, closed := strings.Cut(header, ")")
	if name = predicateName(name); name == "" || !closed {
		return errors.New("expected a header such as parent(Person, Person)")
	}
	if r.task.relation(name) != nil {
		return fmt.Errorf("there is already a relation %s; a first letter's case does not tell two apart", name)
	}
	var domains []*domain
	for _, typeName := range r.split(types) {
		if r.types[typeName] == nil {
			return fmt.Errorf("no type %q is declared above%s", typeName, suggest.Hint(typeName, maps.Keys(r.types)))
		}
		domains = append(domains, r.types[typeName])
	}
	if len(domains) > MaxArity {
		return fmt.Errorf("a relation has at most %d arguments", MaxArity)
	}
	rel := newRelation(name, domains)
	rel.target = !background
	rel.classifies = slices.ContainsFunc(domains, func(d *domain) bool { return d.continuous })
	for key := range strings.FieldsFuncSeq(keys, func(c rune) bool { return c == '/' || unicode.IsSpace(c) }) {
		if err := rel.addMode(key); err != nil {
			return err
		}
	}
	r.task.relations = append(r.task.relations, rel)
	return r.readTuples(rel)
}

// addMode reads a key such as ##-, where # marks an argument that must be bound.
func (r *relation) addMode(key string) error {
	if len(key) != r.arity() || strings.Trim(key, "#-") != "" {
		return fmt.Errorf(`the key %q of %s needs a "#" (bound) or a "-" (free) for each of its %d arguments`, key, r.name, r.arity())
	}
	var mode positions
	for p := range key {
		if key[p] == '#' {
			mode = mode.with(p)
		}
	}
	r.modes = append(r.modes, mode)
	return nil
}

func (r *foilReader) readTuples(rel *relation) error {
	first, into := r.line, &rel.tuples
	for line := r.next(); line != "."; line = r.next() {
		switch {
		case line == "" || indexUnescaped(line, "(") >= 0:
			r.line = first
			return fmt.Errorf(`the tuples of %s do not end with a "." on a line of its own`, rel.name)
		case line == ";" && rel.negatives == nil:
			into = new(newTable(rel.arity()))
			rel.negatives = into
		default:
			if err := r.readTuple(rel, line, into); err != nil {
				return err
			}
		}
	}
	rel.setTuples(rel.tuples)
	if rel.negatives != nil {
		*rel.negatives = rel.negatives.distinct()
	}
	if err := rel.checkWorld(); err != nil && rel.target {
		r.line = first
		return err
	}
	return nil
}

// checkWorld requires that a target's negatives are listed or can be enumerated.
func (r *relation) checkWorld() error {
	if r.classifies && r.negatives == nil {
		return fmt.Errorf(`%s has continuous or missing values, so its world cannot be closed; list negatives after a ";"`, r.name)
	}
	return nil
}

func (r *foilReader) readTuple(rel *relation, line string, into *table) error {
	fields := r.split(line)
	if len(fields) != rel.arity() {
		return fmt.Errorf("%s has %d arguments, but this tuple has %d", rel.name, rel.arity(), len(fields))
	}
	r.tuple = r.tuple[:0]
	for p, field := range fields {
		var c constant
		switch d := rel.domains[p]; {
		case field == outOfWorld:
			return nil
		case field == missingValue:
			c, rel.classifies = r.task.internName(field), true
		case d.continuous:
			number, err := strconv.ParseFloat(unescape(field), 64)
			if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
				return fmt.Errorf(`%.40q is not a number, as type %s needs; a missing value is written "?"`, field, d.name)
			}
			c = r.task.internName(strconv.FormatFloat(number+0, 'f', -1, 64)) // adding 0 turns -0 into 0
			d.add(c)
		default:
			var known bool
			if c, known = r.task.constants.Lookup(graph.Name, unescape(field)); !known || !d.has(c) {
				return fmt.Errorf("%.40q is not among the constants of type %s%s", field, d.name, suggest.Hint(field, slices.Values(r.task.texts(d.members))))
			}
		}
		r.tuple = append(r.tuple, c)
	}
	into.add(r.tuple)
	return nil
}

func (t *Task) texts(constants []constant) []string {
	texts := make([]string, len(constants))
	for i, c := range constants {
		texts[i] = t.constants.Text(c)
	}
	return texts
}

func (r *foilReader) readTests(name string) error {
	rel := r.task.relation(predicateName(name))
	if rel == nil || !rel.target {
		return fmt.Errorf(`expected a type ("Name: a, b."), a header ("name(Type, Type)") or a target's name before its tests, but found %.40q`, name)
	}
	for line := r.next(); line != "." && line != ""; line = r.next() {
		colon := strings.LastIndexByte(line, ':')
		side := slices.Index([]string{testsFalse: "-", testsTrue: "+"}, strings.TrimSpace(line[colon+1:]))
		if colon < 0 || side < 0 {
			return errors.New(`a test tuple ends with ": +" or ": -"`)
		}
		if err := r.readTuple(rel, line[:colon], &rel.tests[side]); err != nil {
			return err
		}
	}
	return rel.checkWorld()
}

// split cuts a list at its unescaped commas. The fields last until the next call.
func (r *foilReader) split(list string) []string {
	r.fields = r.fields[:0]
	for {
		comma := indexUnescaped(list, ",")
		if comma < 0 {
			r.fields = append(r.fields, strings.TrimSpace(list))
			return r.fields
		}
		r.fields, list = append(r.fields, strings.TrimSpace(list[:comma])), list[comma+1:]
	}
}

// indexUnescaped finds the first of one or two marks that no backslash precedes.
func indexUnescaped(text, marks string) int {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '\\' {
			i++
		} else if c == marks[0] || c == marks[len(marks)-1] {
			return i
		}
	}
	return -1
}

func unescape(text string) string {
	before, after, found := strings.Cut(text, `\`)
	if !found {
		return text
	}
	plain := []byte(before)
	for ; found && after != ""; plain = append(plain, before...) {
		plain = append(plain, after[0])
		before, after, found = strings.Cut(after[1:], `\`)
	}
	return string(plain)
}

// predicateName gives a relation's name a lower-case first letter, as Datalog's predicates have.
func predicateName(name string) string {
	name = unescape(strings.TrimSpace(name))
	if first, size := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
		return string(unicode.ToLower(first)) + name[size:]
	}
	return name
}
