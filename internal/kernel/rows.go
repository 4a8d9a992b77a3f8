// Package kernel is the vector arithmetic of training and ranking.
//
// Each function works on many rows in one call. Its body is a plain Go loop, which says what it
// computes and runs wherever the generated assembly cannot: on other processors, under the purego
// build tag, and on rows whose width is no multiple of [Lanes].
//
// The assembly checks no bounds. Callers pass ids that they have validated.
package kernel

//go:generate go run -C gen .

import (
	"unsafe"

	"example.com/kge/internal/grow"
)

// Lanes is the number of floats that the assembly takes at once: one cache line.
const Lanes = 16

// Pad rounds a width up to whole lanes.
func Pad(width int) int { return (width + Lanes - 1) &^ (Lanes - 1) }

// Rows is a view of Len rows of Width floats. Row i starts at Data[Stride*i], or, with an index,
// at Data[Stride*Index[i]]. A row may occur more than once; kernels go through rows in order.
type Rows struct {
	Data               []float32
	Index              []uint32
	Len, Width, Stride int
}

// NewRows returns zeroed rows that start on a cache line.
func NewRows(count, width int) Rows {
	return Rows{Data: aligned(count * width), Len: count, Width: width, Stride: width}
}

// Repeat returns a view in which every row is the same memory.
func Repeat(row []float32, count int) Rows { return Rows{Data: row, Len: count, Width: len(row)} }

// Row returns row i.
func (r *Rows) Row(i int) []float32 {
	if r.Index != nil {
		i = int(r.Index[i])
	}
	return r.Data[i*r.Stride:][:r.Width]
}

// Pick returns a view of the given rows of r, which must have no index itself.
func (r Rows) Pick(index []uint32) Rows {
	r.Index, r.Len = index, len(index)
	return r
}

// Slice returns a view of the rows from from up to to.
func (r Rows) Slice(from, to int) Rows {
	if r.Index != nil {
		r.Index = r.Index[from:to]
	} else if from < to {
		r.Data = r.Data[from*r.Stride:]
	}
	r.Len = to - from
	return r
}

// Buffer is scratch memory that grows as needed. Its zero value is ready.
type Buffer struct{ data []float32 }

// Rows returns rows with stale contents, which replace those of the last call.
func (b *Buffer) Rows(count, width int) Rows {
	if count*width > len(b.data) {
		b.data = aligned(max(count*width, len(b.data)*3/2))
	}
	return Rows{Data: b.data[:count*width], Len: count, Width: width, Stride: width}
}

// Zeros is [Buffer.Rows] with the contents cleared.
func (b *Buffer) Zeros(count, width int) Rows {
	rows := b.Rows(count, width)
	clear(rows.Data)
	return rows
}

// Floats is [Buffer.Rows] for a single row.
func (b *Buffer) Floats(count int) []float32 { return b.Rows(1, count).Data }

func aligned(floats int) []float32 {
	data := grow.Make[float32](floats + Lanes)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) % (4 * Lanes) / 4)
	return data[skip : skip+floats : skip+floats]
}
