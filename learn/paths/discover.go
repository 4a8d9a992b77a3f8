package paths

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"example.com/kge/graph"
)

// widestFan is the most edges of a fan that the search for bodies follows. A body through a wider
// one says little about any one fact, and is still found if it holds for many.
const widestFan = 64

// discoverer finds the bodies that link the ends of facts. It grows half paths from both ends of a
// fact, and joins those that meet.
type discoverer struct {
	*Network
	length   int
	stepBits int
	random   *rand.Rand

	halves  []half
	reached marks
	latest  []int32  // by reached entity: the last half that ends there
	other   graph.ID // the end of the fact that paths are not growing from
	flipped bool     // whether the joining paths start at the fact's tail

	places map[uint64]int32 // of the leads, by their keys
	leads  []lead
	fact   int32
	work   int
}

// half is a path from one end of a fact.
type half struct {
	visited [MaxLength / 2]graph.ID
	length  int
	// out has the steps from the fact's end, and back those to it, as in a key.
	out, back uint64
	// chance is that of a random walk along the steps taking this path.
	chance  float32
	earlier int32 // another half with the same end, or -1
}

// lead is a body that links some facts.
type lead struct {
	key             uint64 // each step plus one, the last in the lowest bits
	facts, lastFact int32
	// merit sums the chances of the paths, and so favours bodies that are both common and precise.
	merit float32
}

func stepBits(steps int) int { return bits.Len(uint(steps)) }

func newDiscoverer(n *Network, length int) *discoverer {
	return &discoverer{Network: n, length: length, stepBits: stepBits(n.steps), reached: newMarks(n.entities), latest: make([]int32, n.entities)}
}

// discover returns the most promising bodies for a relation, from as many of its facts as the
// budget allows. reach tells how far each entity's paths spread.
func (d *discoverer) discover(relation graph.ID, reach []float64, random *rand.Rand, budget, minSupport, most int) []Body {
	own := StepOf(relation, graph.TailSide)
	var facts [][2]graph.ID
	for _, head := range d.holders[own] {
		for _, tail := range d.Follow(head, own) {
			facts = append(facts, [2]graph.ID{head, tail})
		}
	}
	random.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
	d.places = map[uint64]int32{}
	d.random, d.leads, d.work, d.fact = random, d.leads[:0], 0, 0
	for ; int(d.fact) < len(facts) && d.work < budget; d.fact++ {
		near, far := facts[d.fact][0], facts[d.fact][1]
		if d.flipped = reach[near] > reach[far]; d.flipped {
			near, far = far, near
		}
		d.link(near, far)
	}

	needed := int32(min(minSupport, 2)) // in a sample; measuring applies the real limit
	leads := slices.DeleteFunc(d.leads, func(l lead) bool { return l.facts < needed || l.key == uint64(own)+1 })
	slices.SortFunc(leads, func(a, b lead) int { return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.key, b.key)) })
	bodies := make([]Body, min(len(leads), most))
	for i := range bodies {
		b := &bodies[i]
		for key := leads[i].key; key != 0; key >>= d.stepBits {
			b.Steps[b.Length] = Step(key&(1<<d.stepBits-1) - 1)
			b.Length++
		}
		slices.Reverse(b.steps())
	}
	return bodies
}

// link records the bodies between two entities. A path is cut in the middle, and its odd step goes
// to the near half.
func (d *discoverer) link(near, far graph.ID) {
	d.reached.reset()
	d.halves, d.other = d.halves[:0], near
	start, allowance := half{chance: 1}, d.work+workForOneFact
	d.keep(&start, far)
	d.spread(&start, far, far, d.length/2, allowance, d.keep)
	d.other = far
	d.spread(&start, near, near, (d.length+1)/2, allowance+workForOneFact, d.join)
}

// workForOneFact keeps a fact between hubs from using up its relation's budget.
const workForOneFact = 1 << 21

// spread calls visit for each path that goes on from h, which ends at an entity. It visits the
// fact's other end only by a single step, and never goes through it.
func (d *discoverer) spread(h *half, origin, at graph.ID, length, allowance int, visit func(*half, graph.ID)) {
	if h.length == length {
		return
	}
	next := *h
	next.length++
	for fan, last := d.fans(at); fan < last && d.work < allowance; fan++ {
		step, ends := d.fanSteps[fan], d.ends(fan)
		next.out = h.out<<d.stepBits | uint64(step+1)
		next.back = h.back | uint64(step.Reverse()+1)<<(h.length*d.stepBits)
		next.chance = h.chance / float32(len(ends))
		if h.length == 0 && len(ends) > widestFan && d.has(at, step, d.other) {
			next.visited[0] = d.other
			visit(&next, d.other)
		}
		if len(ends) > widestFan {
			next.chance, ends = h.chance/float32(widestFan), ends[d.random.IntN(len(ends)-widestFan+1):][:widestFan]
		}
		d.work += len(ends)
		for _, end := range ends {
			if end == origin || end == d.other && h.length > 0 || slices.Contains(h.visited[:h.length], end) {
				continue
			}
			next.visited[h.length] = end
			if visit(&next, end); end != d.other && next.length < length {
				d.spread(&next, origin, end, length, allowance, visit)
			}
		}
	}
}

// keep remembers a far half.
func (d *discoverer) keep(h *half, end graph.ID) {
	if end == d.other {
		return
	}
	if h.earlier = -1; d.reached.has(end) {
		h.earlier = d.latest[end]
	}
	d.reached.add(end)
	d.latest[end], d.halves = int32(len(d.halves)), append(d.halves, *h)
	d.work += 2
}

// join records the paths that a near half makes with the far halves that end where it does.
func (d *discoverer) join(near *half, end graph.ID) {
	if !d.reached.has(end) {
		return
	}
	for i := d.latest[end]; i >= 0; i = d.halves[i].earlier {
		far := &d.halves[i]
		if d.work++; far.length != near.length && far.length != near.length-1 || cross(near, far) {
			continue
		}
		first, second := near, far
		if d.flipped {
			first, second = far, near
		}
		key := first.out<<(second.length*d.stepBits) | second.back
		place, known := d.places[key]
		if !known {
			place = int32(len(d.leads))
			d.places[key], d.leads = place, append(d.leads, lead{key: key, lastFact: -1})
		}
		l := &d.leads[place]
		l.facts += int32(oneIf(l.lastFact != d.fact))
		l.lastFact, l.merit = d.fact, l.merit+near.chance*far.chance
		d.work += 4
	}
}

// cross reports whether two halves share an entity before their common end.
func cross(near, far *half) bool {
	for _, entity := range far.visited[:max(far.length-1, 0)] {
		if slices.Contains(near.visited[:near.length-1], entity) {
			return true
		}
	}
	return false
}
