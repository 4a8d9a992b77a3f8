package engine

import (
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules/syntax"
)

// maxJoinedList bounds the lists that become a join with a variable for each member: chains and keys.
const maxJoinedList = 1000

// lists reads the RDF lists that rules ask for.
type lists struct {
	firsts, rests *relation
	wantedLists   *relation
	readLists     *relation
	items         *relation // kge:item(List, Cell, Member)
	cells         map[graph.ID][]cell
	// unread holds the lists that do not end in rdf:nil. They are tried again when there are more cells.
	unread     []graph.ID
	cellsTried int
	rdfNil     graph.ID
}

type cell struct{ node, member graph.ID }

func (e *Engine) openLists() {
	e.firsts, e.rests = e.property(e.name(rdf.RDF+"first")), e.property(e.name(rdf.RDF+"rest"))
	e.rdfNil = e.name(rdf.RDF + "nil")
	e.items = e.named(syntax.KGE+"item", 3)
	e.wantedLists, e.readLists = e.newRelation(helper, "wanted list", 1), e.newRelation(helper, "list", 1)
	e.wantedLists.onRow = func(row []graph.ID) { e.readList(row[0]) }
	e.cells = map[graph.ID][]cell{}
}

func (e *Engine) readList(list graph.ID) {
	var cells []cell
	landmark := e.rdfNil // moves on at each power of two, so a cycle soon comes back to it
	for node := list; node != e.rdfNil; {
		member, hasFirst := e.objectOf(e.firsts, node)
		next, hasRest := e.objectOf(e.rests, node)
		if !hasFirst || !hasRest || node == landmark {
			e.unread = append(e.unread, list)
			return
		}
		if cells = append(cells, cell{node, member}); len(cells)&(len(cells)-1) == 0 {
			landmark = node
		}
		node = next
	}
	e.cells[list] = cells
	e.insert(e.readLists, list)
	for _, c := range cells {
		e.insert(e.items, list, c.node, c.member)
	}
}

func (e *Engine) objectOf(r *relation, subject graph.ID) (graph.ID, bool) {
	index := r.Index([]int{0})
	index.Update()
	for _, number := range index.Find([]graph.ID{subject}) {
		return e.Representative(r.Row(int(number))[1]), true
	}
	return 0, false
}

func (e *Engine) retryLists() {
	if cells := e.firsts.Len() + e.rests.Len(); cells > e.cellsTried {
		unread := e.unread
		e.unread, e.cellsTried = nil, cells
		for _, list := range unread {
			e.readList(list)
		}
	}
}

// BrokenLists returns the lists that rules needed, but that are cyclic or lack a part.
func (e *Engine) BrokenLists() []graph.ID {
	return slices.DeleteFunc(slices.Clone(e.unread), e.isStale)
}

// expandLists writes out each{…} and kge:path for the lists that are constants.
// It returns nil if such a list is empty or broken, so that the rule cannot hold.
func (e *Engine) expandLists(r *rule) *rule {
	at := slices.IndexFunc(r.body, func(l literal) bool { return (l.kind == each || l.kind == path) && l.right.isConstant() })
	if at < 0 {
		return r
	}
	l, list := r.body[at], r.body[at].right.id()
	if _, read := e.cells[list]; !read {
		e.readList(list)
	}
	cells := e.cells[list]
	if len(cells) == 0 {
		return nil
	}
	r = r.with(r.head, slices.Delete(slices.Clone(r.body), at, at+1)...)
	variables := r.variables
	for i, c := range cells {
		member := term(e.Representative(c.member))
		if l.kind == each {
			r.body = append(r.body, e.substitute(l.body, renameLocals(r, &l, member))...)
			continue
		}
		from, to := l.args[0], l.args[1]
		if i > 0 {
			from = variable(r.variables - 1)
		}
		if i < len(cells)-1 {
			to = r.newVariable()
		}
		r.body = append(r.body, holds(e.close(atom{args: []term{from, member, to}})))
	}
	if r.variables > variables && len(cells) > maxJoinedList {
		e.fail(r.source.Errorf("the list %s has %d members, but a chain or key may have at most %d",
			e.Terms.Text(list), len(cells), maxJoinedList))
		return nil
	}
	return e.expandLists(r)
}

// renameLocals returns the substitution that makes the copy of an each's body for one member.
func renameLocals(r *rule, l *literal, member term) substitution {
	renamed := map[term]term{l.left.term: member}
	return func(t term) term {
		if !t.isVariable() || slices.Contains(l.outer, t) {
			return t
		}
		if _, ok := renamed[t]; !ok {
			renamed[t] = r.newVariable()
		}
		return renamed[t]
	}
}
