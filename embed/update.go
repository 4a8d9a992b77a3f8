package embed

import (
	"math"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// The constants of the optimizers, as in PyTorch.
const (
	adagradEpsilon = 1e-10
	adamEpsilon    = 1e-8
	adamBeta1      = 0.9
	adamBeta2      = 0.999
)

// momentsEach counts the floats that an optimizer keeps for each parameter.
var momentsEach = map[Optimizer]int{Adagrad: 1, Adam: 2}

// newMoments returns the optimizer's state for each table.
func newMoments(e *Embedding) (moments []*Table) {
	perParameter := momentsEach[e.Config.Optimizer]
	if perParameter == 0 {
		return nil
	}
	for _, t := range e.Tables {
		spec := TableSpec{Name: t.Name + ".moments", Domain: t.Domain, Width: perParameter * t.Rows.Width}
		moments = append(moments, newTable(spec, t.Rows.Len))
	}
	return moments
}

// owner applies the gradients of its share of the ids, in every table.
type owner struct {
	*Trainer
	share, shares      uint64
	claims             *claims // nil where entities are shared out by their ids
	touched            *rowSet // in the table at hand
	constrained        *rowSet // the relations touched in any table
	factorMemory, sums kernel.Buffer

	ids             []graph.ID
	places, numbers []uint32
	parts           []logPart
	_               [64]byte // owners write these at the same time
}

// logPart is the part of ids and places that comes from one worker's arena.
type logPart struct {
	arena Matrix
	span
}

func (o *owner) update(outcomes []outcome, rate float32, step int) {
	constrainer, _ := o.embedding.Model.(Constrainer)
	for i, table := range o.embedding.Tables {
		o.collect(i, outcomes)
		o.updateTable(i, rate, step)
		if constrainer != nil && table.Domain == PerRelation {
			o.numbers = o.constrained.add(o.numbers[:0], o.ids)
		}
	}
	if constrainer != nil {
		constrainer.Constrain(o.embedding, o.constrained.rows)
		o.constrained.reset()
	}
}

// collect finds the owner's gradients for a table, in the order of the blocks.
func (o *owner) collect(table int, outcomes []outcome) {
	o.ids, o.places, o.parts = o.ids[:0], o.places[:0], o.parts[:0]
	byClaim := o.claims != nil && o.embedding.Tables[table].Domain == PerEntity
	if byClaim {
		o.findClaims(table, outcomes)
	}
	for first := 0; first < len(outcomes); {
		worker, from, to := outcomes[first].worker, outcomes[first].logged[table].from, outcomes[first].logged[table].to
		// Mostly, a worker has logged many neighbouring blocks one after the other.
		for first++; first < len(outcomes) && outcomes[first].worker == worker && outcomes[first].logged[table].from == to; first++ {
			to = outcomes[first].logged[table].to
		}
		log := &o.workers[worker].gradients.tables[table]
		start, count := len(o.ids), len(o.ids)
		ids, places := append(o.ids, log.ids[from:to]...), append(o.places, log.ids[from:to]...)
		for i, id := range log.ids[from:to] {
			ids[count], places[count] = id, uint32(from+i)
			share := uint64(id*0x9e3779b1) * o.shares >> 32
			if byClaim {
				share = uint64(*o.claims.of(id))
			}
			if share == o.share {
				count++
			}
		}
		o.ids, o.places = ids[:count], places[:count]
		o.parts = append(o.parts, logPart{log.arena, span{start, count}})
	}
}

// claims gives a row to a worker that has logged a gradient for it, or for another of its hash.
// In a large table that is mostly the only such worker, whose cache has both row and gradient.
// Each owner has a copy of its own, and they all agree.
type claims [1 << 17]uint16

func (c *claims) of(id graph.ID) *uint16 { return &c[id*0x9e3779b1>>15] }

func (o *owner) findClaims(table int, outcomes []outcome) {
	for i := range outcomes {
		worker, logged := outcomes[i].worker, outcomes[i].logged[table]
		for _, id := range o.workers[worker].gradients.tables[table].ids[logged.from:logged.to] {
			*o.claims.of(id) = uint16(worker)
		}
	}
}

func (o *owner) updateTable(index int, rate float32, step int) {
	table, config, touched := o.embedding.Tables[index], &o.embedding.Config, o.touched
	touched.reset()
	o.numbers = touched.add(o.numbers[:0], o.ids)
	rows := table.Rows.Pick(touched.rows)

	// SGD adds the gradients straight to the table. The others need each row's sum first.
	target, targets, factor := table.Rows, o.ids, -rate
	if config.Optimizer != SGD {
		target, targets, factor = o.sums.Zeros(rows.Len, rows.Width), o.numbers, 1
	}
	for _, part := range o.parts {
		dst := target.Pick(targets[part.from:part.to])
		kernel.Accumulate(dst, part.arena.Pick(o.places[part.from:part.to]), o.factors(factor, table.Domain, part.span))
	}
	switch config.Optimizer {
	case Adagrad:
		kernel.Adagrad(rows, target, o.moments[index].Rows.Pick(touched.rows), rate, adagradEpsilon)
	case Adam:
		first, second := 1-math.Pow(adamBeta1, float64(step)), math.Sqrt(1-math.Pow(adamBeta2, float64(step))) // the biases
		kernel.Adam(rows, target, o.moments[index].Rows.Pick(touched.rows), rate*float32(second/first), float32(adamEpsilon*second), adamBeta1, adamBeta2)
	}
	if !config.Unconstrained {
		table.enforceLimit(rows)
	}
}

// factors returns what a part of the owner's gradients is multiplied by: one number, or one each.
func (o *owner) factors(common float32, domain Domain, part span) []float32 {
	crowding := o.crowding[domain]
	if crowding == nil {
		return append(o.factorMemory.Floats(1)[:0], common)
	}
	factors := o.factorMemory.Floats(part.to - part.from)
	for i, id := range o.ids[part.from:part.to] {
		factors[i] = common * crowding[id]
	}
	return factors
}
