package embed

import (
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Domain says what the rows of a table stand for.
type Domain int

// The domains.
const (
	PerEntity Domain = iota
	PerRelation
)

// Limit bounds the length of a table's vectors after each step, unless [Config.Unconstrained] is set.
type Limit int

// The limits.
const (
	NoLimit Limit = iota
	UnitLength
	AtMostUnitLength
)

// TableSpec declares one table of parameters. Vectors start in random directions, and matrices as
// the identity.
type TableSpec struct {
	Name   string
	Domain Domain
	// Width counts the floats of a vector, or the columns of a matrix.
	Width int
	// Height counts the rows of a matrix, and is 0 for a vector.
	Height int
	// Complex says that the floats are real and imaginary parts in turn.
	Complex bool
	Limit   Limit
	// Direction marks vectors whose length means nothing. Regularizers skip them, and matrices.
	Direction bool
}

// Table holds a vector or a matrix for each entity or relation.
type Table struct {
	TableSpec
	// Rows has a row for each id. Vectors, and the rows of matrices, are padded with zeros.
	Rows Matrix
}

func newTable(spec TableSpec, count int) *Table {
	return &Table{spec, kernel.NewRows(count, max(spec.Height, 1)*kernel.Pad(spec.Width))}
}

// Vector returns the vector of an id, without its padding and without copying it.
func (t *Table) Vector(id graph.ID) []float32 { return t.Rows.Row(int(id))[:t.Width] }

// AsMatrix views a row of this table, or of its gradients, as the matrix that it holds.
func (t *Table) AsMatrix(row []float32) Matrix {
	width := kernel.Pad(t.Width)
	return Matrix{Data: row, Len: len(row) / width, Width: width, Stride: width}
}

// Lines views the whole table without padding: each vector, or each row of each matrix, in turn.
func (t *Table) Lines() Matrix {
	lines := t.AsMatrix(t.Rows.Data)
	lines.Width = t.Width
	return lines
}

// Shape returns the table's dimensions in floats: ids, a matrix's rows, and width.
func (t *Table) Shape() []int {
	if t.Height > 0 {
		return []int{t.Rows.Len, t.Height, t.Width}
	}
	return []int{t.Rows.Len, t.Width}
}

// overflowed reports whether the squared length of any row is infinite or NaN.
func (t *Table) overflowed() bool {
	var squares [256]float32
	for from := 0; from < t.Rows.Len; from += len(squares) {
		part := t.Rows.Slice(from, min(from+len(squares), t.Rows.Len))
		kernel.Dot.Pairs(squares[:], part, part)
		if !(slices.Max(squares[:part.Len]) <= math.MaxFloat32) {
			return true
		}
	}
	return false
}

func (t *Table) enforceLimit(rows Matrix) {
	switch t.Limit {
	case UnitLength:
		kernel.Normalize(rows)
	case AtMostUnitLength:
		kernel.Clip(rows)
	}
}

// initialize draws each vector uniformly from a cube and scales it to the given length.
// A row's numbers depend on the seed and its id alone.
func (t *Table) initialize(seed stream, length float32) {
	for id := range t.Rows.Len {
		if t.Height > 0 {
			matrix := t.AsMatrix(t.Rows.Row(id))
			for i := range min(t.Height, t.Width) {
				matrix.Row(i)[i] = 1
			}
			continue
		}
		random, vector := seed.branch(uint64(id)), t.Vector(graph.ID(id))
		for k := range vector {
			vector[k] = float32(int32(random.next())) / (1 << 31)
		}
	}
	if t.Height == 0 {
		kernel.Normalize(t.Rows)
		kernel.Scale(t.Rows, t.Rows, []float32{length})
	}
}
