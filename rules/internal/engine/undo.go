package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/store"
	"example.com/kge/rules/syntax"
)

// Mark is a moment at which a forward run was complete. Rows and rules are only ever appended, so
// the engine can go back to it by cutting its lists.
type Mark struct {
	relations          []relationMark // in the order of the catalog
	equality           equality
	running            []*rule // the definitions that had not retired
	lists              lists
	shapes             map[shape]bool
	instances, derived int
}

type relationMark struct {
	rows, moved, readers, edgesTaken int
	listed                           bool
	edges                            *relation
}

// Mark returns the present moment.
func (e *Engine) Mark() *Mark {
	m := &Mark{equality: e.equality, lists: e.lists, shapes: maps.Clone(e.shapes), instances: e.instances, derived: e.derived}
	m.equality.representatives, m.equality.nextEqual = slices.Clone(e.representatives), slices.Clone(e.nextEqual)
	m.lists.cells, m.lists.unread = maps.Clone(e.cells), slices.Clone(e.unread)
	m.running = slices.DeleteFunc(slices.Clone(e.definitions), func(r *rule) bool { return r.retired })
	m.relations = make([]relationMark, len(e.relations))
	for i, r := range e.relations {
		m.relations[i] = relationMark{r.Len(), r.moved, len(r.readers), r.edgesTaken, r.listed, r.edges}
	}
	return m
}

// Suppose adds a triple at a mark, and derives what follows. The result is exact unless that changes
// what a negation, an aggregate or an inequality has read, since no fact is ever retracted.
func (e *Engine) Suppose(ctx context.Context, m *Mark, t graph.Triple) (exact bool, err error) {
	t = e.canonical(t)
	r, row := e.place(graph.Triple{Head: e.Representative(t.Head), Relation: e.Representative(t.Relation), Tail: e.Representative(t.Tail)})
	e.insert(r, row...)
	if err := e.Run(ctx); ctx.Err() != nil || errors.Is(err, ErrLimit) {
		return false, err
	} else if err != nil {
		return false, nil // the triple has reached a sealed relation
	}
	for i, r := range e.relations {
		if r.sealedBy != nil && r.Len() > 0 && (i >= len(m.relations) || r.Len() > m.relations[i].rows) {
			return false, nil
		}
	}
	hasInequality := func(r *rule) (found bool) {
		walk(r.body, true, func(l *literal, _ bool) { found = found || l.op == "!=" })
		return found
	}
	return e.rewrites == m.equality.rewrites || !slices.ContainsFunc(e.rules, hasInequality), nil
}

// Undo goes back to a mark. Later marks are then void.
func (e *Engine) Undo(m *Mark) {
	for _, r := range e.relations[len(m.relations):] {
		if r.kind == property {
			delete(e.byProperty, r.selector)
		} else if r.kind == class {
			delete(e.byClass, r.selector)
		}
	}
	e.relations = e.relations[:len(m.relations)]
	if e.readLists.Len() > m.relations[slices.Index(e.relations, e.readLists)].rows || len(e.unread)+len(m.lists.unread) > 0 {
		e.lists = m.lists
		e.cells, e.unread = maps.Clone(m.lists.cells), slices.Clone(m.lists.unread)
	}
	for i, r := range e.relations {
		was := &m.relations[i]
		r.readers, r.moved, r.edgesTaken, r.listed, r.edges = r.readers[:was.readers], was.moved, was.edgesTaken, was.listed, was.edges
		r.settled, r.changed = was.rows, false
		if r.Len() > was.rows {
			r.cut(was.rows)
		}
	}
	if rewrites := e.rewrites; rewrites != m.equality.rewrites {
		e.representatives = append(e.representatives[:0], m.equality.representatives...)
		e.nextEqual = append(e.nextEqual[:0], m.equality.nextEqual...)
		for _, r := range m.running {
			r.retired = false
		}
		m.equality.rewrites = rewrites // the count goes on, so that many small merges get their indexes
	}
	if len(e.shapes) > len(m.shapes) {
		e.shapes = maps.Clone(m.shapes)
	}
	for level, awake := range e.awake {
		for _, in := range awake {
			in.awake = false
		}
		e.awake[level] = awake[:0]
	}
	e.definitions, e.newlyStale, e.deferred, e.failure = e.definitions[:len(m.equality.definitions)], nil, nil, nil
	e.instances, e.derived = m.instances, m.derived
}

// cut takes back a relation's latest rows, also from what its readers have seen.
func (r *relation) cut(rows int) {
	r.Truncate(rows)
	for _, in := range r.readers {
		for _, at := range in.atoms {
			if in.body[at].relation == r {
				in.seen[at] = min(in.seen[at], rows)
			}
		}
	}
}

// Cases holds the cases in which the constraints are broken, a list of rows for each.
type Cases [][][]graph.ID

// Cases returns those of the present moment.
func (e *Engine) Cases() Cases {
	cases := make(Cases, len(e.constraints))
	for i, r := range e.constraints {
		for row := range r.head.relation.Rows(0, r.head.relation.Len()) {
			cases[i] = append(cases[i], slices.Clone(row))
		}
	}
	return cases
}

// NewlyBroken returns a constraint that is broken in a case besides some earlier ones, or nil. Those
// may come from another engine with the same rules and terms; if they are this one's, continued
// spares the work for constraints that have gained nothing.
func (e *Engine) NewlyBroken(earlier Cases, continued bool) *syntax.Rule {
	for i, r := range e.constraints {
		broken, first := r.head.relation, 0
		if continued {
			first = len(earlier[i])
		}
		if broken.Len() == first {
			continue
		} else if continued && !e.HasEqualities() {
			return r.source.Rule
		}
		old, current := store.NewSet(broken.Arity()), make([]graph.ID, broken.Arity())
		for _, row := range earlier[i] {
			for k, id := range row {
				current[k] = e.Representative(id)
			}
			old.Add(current)
		}
		for row := range broken.Rows(first, broken.Len()) {
			if !e.anyStale(row) && !old.Contains(row) {
				return r.source.Rule
			}
		}
	}
	return nil
}
