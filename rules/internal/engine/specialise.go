package engine

import (
	"slices"

	"example.com/kge/graph"
)

// specialise starts a rule. If the rule has open atoms or lists, it starts the part that reads the schema
// instead, and then, for each answer of that part, the rest with the answer filled in. So
//
//	rdf:type(X, C) :- rdfs:domain(P, C), triple(X, P, _).
//
// becomes ex:Person(X) :- ex:knows(X, _), and so on, each reading just one relation.
func (e *Engine) specialise(r *rule) {
	if e.HasEqualities() {
		r = r.with(e.substituteAtom(r.head, e.toRepresentative), e.substitute(r.body, e.toRepresentative)...)
	}
	if r = e.expandLists(r); r == nil {
		return
	}
	selectors, ranges := e.selectors(r)
	if len(selectors.terms()) == 0 {
		if !slices.ContainsFunc(r.body, func(l literal) bool { return l.kind == positive && l.equal(r.head) }) {
			e.define(r)
		}
		return
	}

	schema, rest := schemaPart(r, selectors)
	inSchema := make(variableSet, r.variables)
	for _, l := range schema {
		inSchema.addAll(l.args)
	}
	keys := slices.DeleteFunc(selectors.terms(), func(t term) bool { return !inSchema.has(t) })
	if len(keys) == 0 && len(ranges) == 0 {
		return // the head's class is computed, so it is no class
	} else if len(keys) == 0 {
		keys = ranges[0].args
	}
	template := r.with(r.head, append(stillNeeded(r, schema, rest, keys), rest...)...)
	for _, within := range ranges {
		if slices.Contains(keys, within.args[0]) {
			schema = append(schema, holds(within))
		}
	}
	answers := e.newHelper("schema", keys)
	answers.relation.onRow = func(row []graph.ID) {
		fill := substitution(func(t term) term {
			if at := slices.Index(keys, t); at >= 0 {
				return term(row[at])
			}
			return t
		})
		if !e.anyStale(row) {
			e.specialise(template.with(e.substituteAtom(template.head, fill), e.substitute(template.body, fill)...))
		}
	}
	reader := r.with(answers, schema...)
	reader.level, reader.deferred = r.level-r.level%levelsPerRank+normalLevel, false
	e.define(reader)
	e.want(answers.relation)
}

// selectors returns the variables that keep a rule from running, and atoms that list the values worth trying.
func (e *Engine) selectors(r *rule) (selectors variableSet, ranges []atom) {
	selectors = make(variableSet, r.variables)
	if r.head.isOpen() {
		selectors.add(e.selectorOf(r.head))
	}
	for _, l := range r.body {
		var within atom
		switch {
		case l.kind == each || l.kind == path:
			within = atom{e.readLists, []term{l.right.term}}
		case l.kind != positive || !l.isOpen():
			continue
		case l.args[1].isVariable():
			within = atom{e.properties, l.args[1:2]}
		default:
			within = atom{e.classes, l.args[2:]}
		}
		selectors.add(within.args[0])
		ranges = append(ranges, within)
	}
	return selectors, ranges
}

// schemaPart splits off the closed atoms that bind selectors. In a built-in rule, all closed atoms are about the schema.
func schemaPart(r *rule, selectors variableSet) (schema, rest []literal) {
	for _, l := range r.body {
		if (l.kind == positive || l.op == shortcut) && !l.isOpen() && (r.source.BuiltIn || slices.ContainsFunc(l.args, selectors.has)) {
			schema = append(schema, l)
		} else {
			rest = append(rest, l)
		}
	}
	return schema, rest
}

// stillNeeded returns the schema atoms that a specialised rule must keep, because they bind more than the keys.
func stillNeeded(r *rule, schema, rest []literal, keys []term) []literal {
	used := make(variableSet, r.variables)
	used.addAll(r.head.args)
	for i := range rest {
		rest[i].eachTerm(used.add)
	}
	notKey := func(t term) bool { return t.isVariable() && !slices.Contains(keys, t) }
	for _, l := range schema {
		if slices.ContainsFunc(l.args, func(t term) bool { return notKey(t) && used.has(t) }) {
			return slices.DeleteFunc(slices.Clone(schema), func(l literal) bool { return !slices.ContainsFunc(l.args, notKey) })
		}
	}
	return nil
}
