package embed

import (
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// order decides which triples each block of an epoch holds. Every triple occurs once.
//
// The triples are shuffled once. An epoch rotates each group of them (all, or one relation's) by an
// offset of its own, cuts it into blocks, and shuffles the blocks. So workers read triples in
// sequence, and next to nothing is shuffled while they wait. A batch is a fixed number of blocks;
// one that holds the end of a group is smaller than the others.
type order struct {
	triples      []graph.Triple
	groups       []group
	blocksInStep int
	seed         stream

	cuts   []stretch // the blocks, before shuffling
	epoch  int       // the one that is laid out
	blocks []stretch // this epoch's
	done   []int     // the triples in this epoch's batches before each one
}

type group struct{ start, size, offset int }

// stretch is some consecutive triples of one rotated group.
type stretch struct{ group, from, size int }

func newOrder(triples []graph.Triple, relations int, byRelation bool, batchSize, blockSize int, seed stream) *order {
	o := &order{triples: grow.Make[graph.Triple](len(triples)), blocksInStep: batchSize / blockSize, seed: seed.branch(forOrder)}
	sizes := []int{len(triples)}
	if byRelation {
		sizes = o.sortByRelation(triples, relations)
	} else {
		copy(o.triples, triples)
	}
	start := 0
	for _, size := range sizes {
		if size == 0 {
			continue
		}
		shuffle(seed.branch(forShuffle).branch(uint64(start)), o.triples[start:start+size])
		for from := 0; from < size; from += blockSize {
			o.cuts = append(o.cuts, stretch{len(o.groups), from, min(blockSize, size-from)})
		}
		o.groups = append(o.groups, group{start: start, size: size})
		start += size
	}
	return o
}

func (o *order) sortByRelation(triples []graph.Triple, relations int) (sizes []int) {
	sizes, next := make([]int, relations), make([]int, relations)
	for _, t := range triples {
		sizes[t.Relation]++
	}
	for r := 1; r < relations; r++ {
		next[r] = next[r-1] + sizes[r-1]
	}
	for _, t := range triples {
		o.triples[next[t.Relation]] = t
		next[t.Relation]++
	}
	return sizes
}

func (o *order) batchCount() int { return (len(o.cuts) + o.blocksInStep - 1) / o.blocksInStep }

// batch returns the first block of a batch, and how many it has.
func (o *order) batch(index int) (first, blocks int) {
	first = index * o.blocksInStep
	return first, min(o.blocksInStep, len(o.cuts)-first)
}

// plan lays out the blocks of an epoch.
func (o *order) plan(epoch int) {
	if o.blocks != nil && o.epoch == epoch {
		return
	}
	o.epoch = epoch
	random := o.seed.branch(uint64(epoch))
	for i := range o.groups {
		o.groups[i].offset = random.below(o.groups[i].size)
	}
	o.blocks, o.done = append(o.blocks[:0], o.cuts...), append(o.done[:0], 0)
	shuffle(random, o.blocks)
	for batch := range slices.Chunk(o.blocks, o.blocksInStep) {
		done := o.done[len(o.done)-1]
		for _, block := range batch {
			done += block.size
		}
		o.done = append(o.done, done)
	}
}

// gather appends the triples of a block.
func (o *order) gather(triples []graph.Triple, block int) []graph.Triple {
	s := o.blocks[block]
	g := o.groups[s.group]
	members := o.triples[g.start : g.start+g.size]
	from := (g.offset + s.from) % g.size
	beforeEnd := min(s.size, g.size-from)
	return append(append(triples, members[from:from+beforeEnd]...), members[:s.size-beforeEnd]...)
}
