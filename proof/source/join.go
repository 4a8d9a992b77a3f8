package source

import (
	"errors"
	"fmt"
	"slices"
)

func (l *loader) addQuestions(t *table) error {
	return t.each(l.ctx, func(r *record) error {
		q, err := l.question(r)
		switch old, repeated := l.questions[q.ID]; {
		case err != nil:
			return err
		case q.ID == "":
			return errors.New("the question has no id")
		case repeated && (old.Resolution != q.Resolution || !slices.EqualFunc(old.Premises, q.Premises, slices.Equal)):
			return fmt.Errorf("question %q is there already, with other premises or another kind of resolution; give each question one row, with all its premises", q.ID)
		}
		l.questions[q.ID] = q
		return nil
	})
}

// joinAll pairs the tables of nodes with the tables of edges, in the order in which they were given.
func (l *loader) joinAll(nodes, edges []*table) error {
	switch {
	case len(nodes) > len(edges):
		return fmt.Errorf("%s is a table of nodes, but its table of edges is missing", nodes[len(edges)].path)
	case len(edges) > len(nodes):
		return fmt.Errorf("%s is a table of edges, but its table of nodes is missing", edges[len(nodes)].path)
	}
	for i := range nodes {
		if err := l.join(nodes[i], edges[i]); err != nil {
			return err
		}
	}
	return nil
}

// join makes proofs of a table of nodes and its table of edges.
func (l *loader) join(nodes, edges *table) error {
	if nodes.has(proofField) != edges.has(proofField) {
		return fmt.Errorf("only one of %s and %s has a proof column; add it, or name it as in --column proof=graph_no", nodes.path, edges.path)
	}
	type key struct{ group, id string }
	type unfinished struct {
		*draft
		about about
	}
	byKey := map[key]*unfinished{}
	var all []*unfinished
	proofOf := func(r *record) (*unfinished, error) {
		k := key{id: r.values[proofField]}
		switch {
		case !nodes.has(proofField):
			k.id = stem(nodes.path)
		case k.id == "":
			return nil, errors.New("the row names no proof")
		}
		if nodes.has(groupField) && edges.has(groupField) { // ids may then start again in each group
			k.group = r.values[groupField]
		}
		if byKey[k] == nil {
			byKey[k] = &unfinished{draft: newDraft(k.id, nodes.path, l.terms)}
			byKey[k].edgeFile, all = edges.path, append(all, byKey[k])
		}
		return byKey[k], nil
	}
	for _, t := range [...]*table{nodes, edges} {
		err := t.each(l.ctx, func(r *record) error {
			p, err := proofOf(r)
			if err == nil && t == nodes {
				p.about.merge(p.draft, r)
				p.addNodeRecord(r)
			} else if err == nil {
				p.addEdgeRecord(r)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, p := range all {
		l.addDrawn(p.draft, &p.about)
	}
	return nil
}
