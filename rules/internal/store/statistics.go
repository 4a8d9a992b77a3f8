package store

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"example.com/kge/graph"
)

// Bounds is a range of ids, both ends included.
type Bounds struct{ Low, High graph.ID }

// NoIDs is the range that is empty until it is widened.
var NoIDs = Bounds{Low: math.MaxUint32}

// With returns the range widened to hold an id.
func (b Bounds) With(id graph.ID) Bounds { return Bounds{min(b.Low, id), max(b.High, id)} }

// NoteBounds records the range of each column in each full page. Ids are given out in the order of the
// input, so in its rows a page's subjects are close together.
func (r *Relation) NoteBounds() {
	for page := len(r.bounds) / r.arity; page < r.rows/PageRows; page++ {
		for column := range r.arity {
			b, ids := NoIDs, r.pages[page]
			for at := column; at < len(ids); at += r.arity {
				b = b.With(ids[at])
			}
			r.bounds = append(r.bounds, b)
		}
	}
}

// MayHold reports whether a column of a row's page could have an id in a range.
func (r *Relation) MayHold(row, column int, wanted Bounds) bool {
	at := row/PageRows*r.arity + column
	return at >= len(r.bounds) || r.bounds[at].Low <= wanted.High && wanted.Low <= r.bounds[at].High
}

type fanout struct {
	columns []int
	rows    int // of the relation when it was sampled
	share   float64
}

// Fanout estimates how many rows agree with a random row in the given columns, which weighs hubs as
// a join meets them. It counts the agreeing pairs in a sample, and depends only on the rows.
func (r *Relation) Fanout(columns []int) float64 {
	at := slices.IndexFunc(r.fanouts, func(f fanout) bool { return slices.Equal(f.columns, columns) })
	if at < 0 {
		at = len(r.fanouts)
		r.fanouts = append(r.fanouts, fanout{columns: slices.Clone(columns)})
	}
	f := &r.fanouts[at]
	if r.rows > 2*f.rows {
		f.rows, f.share = r.rows, r.agreeingShare(columns)
	}
	return 1 + f.share*float64(max(0, r.rows-1))
}

// agreeingShare samples about twice the root of the rows, which is enough to meet a few pairs of a key with two rows.
func (r *Relation) agreeingShare(columns []int) float64 {
	gap := max(1, r.rows>>((bits.Len(uint(r.rows))+3)/2))
	random := rand.NewPCG(1, 2)
	sample := make([]uint64, 0, 2*r.rows/gap)
	for number := 0; number < r.rows; number += 1 + int(uint32(random.Uint64())%uint32(2*gap-1)) {
		var hash uint64
		for _, column := range columns {
			hash = mix(hash, r.Row(number)[column])
		}
		sample = append(sample, finish(hash))
	}
	var counts table
	counts.resize(2*len(sample), 1, 2)
	agreeing := 0
	for _, hash := range sample {
		slot := counts.find(hash, []uint32{uint32(hash >> 32)}, 2)
		agreeing += int(slot[1])
		slot[0], slot[1] = uint32(hash>>32), slot[1]+1
	}
	return float64(agreeing) / float64(max(1, len(sample)*(len(sample)-1)/2))
}
