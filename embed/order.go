package embed

import (
	"slices"

	"example.com/kge/graph"
)

// order decides which triples each block of an epoch holds. Every triple occurs once.
//
// The triples are shuffled once. An epoch rotates each group of them (all, or one relation's) by an
// offset of its own, cuts it into runs, and shuffles the runs. So workers read triples in sequence,
// and next to nothing is shuffled while they wait.
type order struct {
	triples   []graph.Triple
	groups    []group
	batchSize int
	seed      stream

	runs    []stretch // the groups, cut so that each fits a block
	blocks  []stretch // this epoch's
	batches []int     // batch i is blocks[batches[i]:batches[i+1]]
}

type group struct{ start, size, offset int }

// stretch is some consecutive triples of one rotated group.
type stretch struct{ group, from, size int }

func newOrder(triples []graph.Triple, relations int, byRelation bool, batchSize, blockSize int, seed stream) *order {
	o := &order{triples: slices.Clone(triples), batchSize: batchSize, seed: seed.branch(forOrder)}
	sizes := []int{len(triples)}
	if byRelation {
		sizes = o.sortByRelation(triples, relations)
	}
	start := 0
	for _, size := range sizes {
		if size == 0 {
			continue
		}
		shuffle(seed.branch(forShuffle).branch(uint64(start)), o.triples[start:start+size])
		for from := 0; from < size; from += blockSize {
			o.runs = append(o.runs, stretch{len(o.groups), from, min(blockSize, size-from)})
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

// batchCount is the same in every epoch, because all batches but the last are full.
func (o *order) batchCount() int { return (len(o.triples) + o.batchSize - 1) / o.batchSize }

// plan lays out the blocks and batches of an epoch.
func (o *order) plan(epoch int) {
	random := o.seed.branch(uint64(epoch))
	for i := range o.groups {
		o.groups[i].offset = random.below(o.groups[i].size)
	}
	runs := slices.Clone(o.runs)
	if len(o.groups) == 1 {
		shuffle(random, runs[:len(runs)-1]) // with the short run last, batches hold whole runs
	} else {
		shuffle(random, runs)
	}
	o.blocks, o.batches = o.blocks[:0], o.batches[:0]
	room := 0
	for _, run := range runs {
		for run.size > 0 {
			if room == 0 {
				o.batches, room = append(o.batches, len(o.blocks)), o.batchSize
			}
			size := min(run.size, room)
			o.blocks = append(o.blocks, stretch{run.group, run.from, size})
			run.from, run.size, room = run.from+size, run.size-size, room-size
		}
	}
	o.batches = append(o.batches, len(o.blocks))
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
