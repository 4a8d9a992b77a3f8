package focl

import "math/bits"

// positions is a set of a relation's arguments, one bit each.
type positions uint64

func (s positions) has(p int) bool       { return s>>p&1 != 0 }
func (s positions) with(p int) positions { return s | 1<<p }
func (s positions) count() int           { return bits.OnesCount64(uint64(s)) }

// group numbers the tuples of a relation that agree on some arguments.
type group = uint32

const (
	noTuples  group = 0 // every step from it leads back to it, so loops need no branch
	allTuples group = 1 // the one group of an index on no arguments
)

// maxDenseSteps is the largest table of steps that is an array rather than a hash table.
const maxDenseSteps = 1 << 18

// index groups a relation's tuples by their values at some arguments. Indexes form a tree: a child
// binds one more argument, to the right of its parent's, and maps a group of the parent and a
// constant to a group of its own. Candidate literals that start alike thus share their lookups.
type index struct {
	relation *relation
	children []*index
	groupOf  []group  // by tuple
	starts   []uint32 // group g is members[starts[g]:starts[g+1]]
	members  []uint32

	width uint32   // of a row of steps, if keys is nil
	steps []group  // by parent group and constant, or by slot
	keys  []uint64 // by slot; open addressing, at most half full
	shift uint8
}

// root returns the index on no arguments.
func (r *relation) root() *index {
	if r.index == nil {
		r.index = &index{relation: r, groupOf: make([]group, r.tuples.rows)}
		for i := range r.index.groupOf {
			r.index.groupOf[i] = allTuples
		}
		r.index.collect(allTuples + 1)
	}
	return r.index
}

// indexOn returns the index on a set of arguments.
func (r *relation) indexOn(bound positions) *index {
	x := r.root()
	for p := range r.domains {
		if bound.has(p) {
			x = x.child(p)
		}
	}
	return x
}

func (x *index) child(p int) *index {
	if c := x.children[p]; c != nil {
		return c
	}
	values := x.relation.tuples.columns[p]
	c := &index{relation: x.relation, groupOf: make([]group, len(values))}
	for _, v := range values {
		c.width = max(c.width, v+1)
	}
	if size := x.groups() * int(c.width); size <= max(maxDenseSteps, 8*len(values)) {
		c.steps = make([]group, size)
	} else {
		log := bits.Len(uint(2 * len(values)))
		c.steps, c.keys, c.shift = make([]group, 1<<log), make([]uint64, 1<<log), uint8(64-log)
	}
	next := noTuples + 1
	for i, v := range values {
		slot := x.groupOf[i]*c.width + v
		if c.keys != nil {
			key := stepKey(x.groupOf[i], v)
			slot = c.slot(key)
			c.keys[slot] = key
		}
		if c.steps[slot] == noTuples {
			c.steps[slot] = next
			next++
		}
		c.groupOf[i] = c.steps[slot]
	}
	c.collect(next)
	x.children[p] = c
	return c
}

// collect lists the members of each group.
func (x *index) collect(groups group) {
	x.children = make([]*index, len(x.relation.domains))
	x.starts = make([]uint32, groups+2)
	for _, g := range x.groupOf {
		x.starts[g+2]++
	}
	for g := 2; g < len(x.starts); g++ {
		x.starts[g] += x.starts[g-1]
	}
	x.members = make([]uint32, len(x.groupOf))
	for tuple, g := range x.groupOf {
		x.members[x.starts[g+1]] = uint32(tuple)
		x.starts[g+1]++
	}
	x.starts = x.starts[:groups+1]
}

func (x *index) groups() int      { return len(x.starts) - 1 }
func (x *index) size(g group) int { return int(x.starts[g+1] - x.starts[g]) }

// unique reports whether no group has two tuples.
func (x *index) unique() bool { return x.groups()-1 >= len(x.members) }

// fanOut is the mean size of a group.
func (x *index) fanOut() float64 { return float64(len(x.members)) / float64(max(1, x.groups()-1)) }

func stepKey(from group, value constant) uint64 { return uint64(from)<<32 | uint64(value) }

func (x *index) slot(key uint64) uint32 {
	slot := uint32(key * 0x9e3779b97f4a7c15 >> x.shift)
	for x.keys[slot] != key && x.keys[slot] != 0 {
		slot = (slot + 1) & uint32(len(x.keys)-1)
	}
	return slot
}

// narrow sets to[i] to the tuples of the parent's group from[i] that have values[i] at this
// index's last argument, and returns how many of those groups are not empty.
func (x *index) narrow(to, from []group, values []constant) (hits int) {
	from, values = from[:len(to)], values[:len(to)]
	if x.keys != nil {
		for i, v := range values {
			g := from[i]
			if g != noTuples {
				g = x.steps[x.slot(stepKey(g, v))]
			}
			to[i] = g
			hits += int(min(g, 1))
		}
		return hits
	}
	steps, width := x.steps, x.width
	if width == 0 {
		clear(to)
		return 0
	}
	for i, v := range values {
		if v >= width {
			v = absent
		}
		g := steps[from[i]*width+v]
		to[i] = g
		hits += int(min(g, 1))
	}
	return hits
}

// lookUp fills groups with the tuples that match each row, from row first on. There is one column
// an argument, nil where it is free. It returns the index that the groups belong to.
func (r *relation) lookUp(groups []group, columns [][]constant, first int) *index {
	for i := range groups {
		groups[i] = allTuples
	}
	x := r.root()
	if r.tuples.rows == 0 {
		clear(groups)
	}
	for p, column := range columns {
		if column != nil {
			x = x.child(p)
			x.narrow(groups, groups, column[first:])
		}
	}
	return x
}
