package embed

import (
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Gradients collects the gradients of the blocks that one worker handles in a batch.
type Gradients struct{ tables []tableGradients }

// tableGradients is a log: vector i of the arena is a gradient of the row ids[i].
type tableGradients struct {
	ids   []graph.ID
	arena Matrix
	// block merges the current block's gradients for a relation, since relations recur so often.
	// It is nil for entities.
	block      *rowSet
	blockStart int
	places     []uint32
	_          [64]byte // workers write these at the same time
}

func newGradients(e *Embedding) *Gradients {
	g := &Gradients{tables: make([]tableGradients, len(e.Tables))}
	for i, t := range e.Tables {
		g.tables[i].arena = kernel.NewRows(0, t.Rows.Width)
		if t.Domain == PerRelation {
			g.tables[i].block = newRowSet(t.Rows.Len)
		}
	}
	return g
}

// For returns a row for each id, to which the caller adds its gradient by that row of a table.
// table is an index of [Embedding.Tables]. Rows of equal ids may be the same memory, and all are
// valid until the next call for the table. For a table of entities they have no index.
func (g *Gradients) For(table int, ids []graph.ID) Matrix {
	t := &g.tables[table]
	start := len(t.ids)
	if t.block == nil {
		t.ids = append(t.ids, ids...)
		t.extend(start)
		return t.arena.Slice(start, len(t.ids))
	}
	t.places = t.block.add(t.places[:0], ids)
	t.ids = append(t.ids, t.block.rows[start-t.blockStart:]...)
	t.extend(start)
	return t.arena.Slice(t.blockStart, len(t.ids)).Pick(t.places)
}

// extend makes room for the ids from start on, and clears it.
func (t *tableGradients) extend(start int) {
	width := t.arena.Width
	if len(t.ids) > t.arena.Len {
		grown := kernel.NewRows(len(t.ids)*3/2, width)
		copy(grown.Data, t.arena.Data[:start*width])
		t.arena = grown
	}
	clear(t.arena.Data[start*width : len(t.ids)*width])
}

// endBlock notes, for each table, the part of its log that the block wrote.
func (g *Gradients) endBlock(parts []span) {
	for i := range g.tables {
		t := &g.tables[i]
		parts[i], t.blockStart = span{t.blockStart, len(t.ids)}, len(t.ids)
		if t.block != nil {
			t.block.reset()
		}
	}
}

func (g *Gradients) reset() {
	for i := range g.tables {
		t := &g.tables[i]
		t.ids, t.blockStart = t.ids[:0], 0
	}
}

type span struct{ from, to int }
