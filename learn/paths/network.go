package paths

import (
	"slices"

	"example.com/kge/graph"
)

// Facts are what rules are mined from and applied to.
type Facts struct {
	// Entities and Relations are above every id of Triples.
	Entities, Relations int
	Triples             []graph.Triple
	// Same, if set, gives each entity the representative that stands for it in Triples.
	Same graph.Aliases
}

// Step follows a relation towards one of its ends. It also names the question for that end.
type Step uint32

// StepOf returns the step that leads to the given side of a relation.
func StepOf(relation graph.ID, to graph.Side) Step { return Step(relation<<1) | Step(to) }

// Relation returns the relation that the step follows.
func (s Step) Relation() graph.ID { return graph.ID(s >> 1) }

// Side returns the end that the step leads to.
func (s Step) Side() graph.Side { return graph.Side(s & 1) }

// Reverse returns the step that leads back.
func (s Step) Reverse() Step { return s ^ 1 }

// Network holds each fact as two edges, one from either end. A fan is the edges that leave one
// entity by one step. Facts that link an entity to itself have no edges, since the terms of a rule
// all differ.
type Network struct {
	entities, steps int
	same            graph.Aliases
	firstFan        []uint32     // by entity, and one more
	fanSteps        []Step       // by fan; ascending within an entity
	firstEdge       []uint32     // by fan, and one more
	targets         []graph.ID   // by edge; ascending within a fan
	holders         [][]graph.ID // by step: the entities that have a fan of it, ascending
	loops           [][]graph.ID // by relation: the entities that it links to themselves
}

// NewNetwork indexes facts.
func NewNetwork(f Facts) *Network {
	n := &Network{
		entities: f.Entities, steps: 2 * f.Relations, same: f.Same,
		firstFan: make([]uint32, 1, f.Entities+1), targets: make([]graph.ID, 0, 2*len(f.Triples)),
		holders: make([][]graph.ID, 2*f.Relations), loops: make([][]graph.ID, f.Relations),
	}
	indexes := graph.NewIndexes(f.Entities, f.Triples)
	for entity := range graph.ID(f.Entities) {
		var relations, answers [2][]graph.ID
		for side, index := range indexes {
			relations[side], answers[side] = index.Edges(entity)
		}
		for last := ^Step(0); len(relations[0])+len(relations[1]) > 0; {
			side := graph.TailSide
			if len(relations[0]) == 0 || len(relations[1]) > 0 && relations[1][0] < relations[0][0] {
				side = graph.HeadSide
			}
			step, target := StepOf(relations[side][0], side), answers[side][0]
			relations[side], answers[side] = relations[side][1:], answers[side][1:]
			if target == entity {
				if side == graph.TailSide {
					n.loops[step.Relation()] = append(n.loops[step.Relation()], entity)
				}
				continue
			}
			if step != last {
				n.fanSteps, n.firstEdge = append(n.fanSteps, step), append(n.firstEdge, uint32(len(n.targets)))
				n.holders[step], last = append(n.holders[step], entity), step
			}
			n.targets = append(n.targets, target)
		}
		n.firstFan = append(n.firstFan, uint32(len(n.fanSteps)))
	}
	n.firstEdge = append(n.firstEdge, uint32(len(n.targets)))
	return n
}

// Representative returns the entity that stands for one in the facts.
func (n *Network) Representative(entity graph.ID) graph.ID { return n.same.Entity(entity) }

// ShareScores gives each entity the score of its representative.
func (n *Network) ShareScores(row []float32) {
	for entity, representative := range n.same {
		row[entity] = row[representative]
	}
}

// Neighbours returns the other representatives that share a fact with one, with repeats.
// The caller must not change them.
func (n *Network) Neighbours(entity graph.ID) []graph.ID {
	from, to := n.fans(entity)
	return n.targets[n.firstEdge[from]:n.firstEdge[to]]
}

// Follow returns the other representatives to which a step leads from one, sorted.
// The caller must not change them.
func (n *Network) Follow(entity graph.ID, step Step) []graph.ID {
	from, to := n.fans(entity)
	if i, found := slices.BinarySearch(n.fanSteps[from:to], step); found {
		return n.ends(from + uint32(i))
	}
	return nil
}

// Holders returns the representatives from which a step leads anywhere, sorted.
// The caller must not change them.
func (n *Network) Holders(step Step) []graph.ID { return n.holders[step] }

// fans returns the range of an entity's fans.
func (n *Network) fans(entity graph.ID) (from, to uint32) {
	return n.firstFan[entity], n.firstFan[entity+1]
}

// ends returns where a fan's edges lead.
func (n *Network) ends(fan uint32) []graph.ID { return n.targets[n.firstEdge[fan]:n.firstEdge[fan+1]] }

func (n *Network) has(from graph.ID, step Step, to graph.ID) bool {
	_, found := slices.BinarySearch(n.Follow(from, step), to)
	return found
}

// walks returns, by entity, how many walks of one more step there are than the given ones count.
// With nil, it counts walks of one step.
func (n *Network) walks(shorter []float64) []float64 {
	counts := make([]float64, n.entities)
	for entity := range counts {
		neighbours := n.Neighbours(graph.ID(entity))
		if shorter == nil {
			counts[entity] = float64(len(neighbours))
			continue
		}
		for _, next := range neighbours {
			counts[entity] += shorter[next]
		}
	}
	return counts
}

// marks is a set of entities that is emptied in constant time.
type marks struct {
	stamps []uint32
	now    uint32 // never 0, so that a stamp of 0 is never in the set
}

func newMarks(size int) marks { return marks{make([]uint32, size), 1} }

func (m *marks) reset() {
	if m.now++; m.now == 0 {
		clear(m.stamps)
		m.now = 1
	}
}

func (m *marks) has(id graph.ID) bool { return m.stamps[id] == m.now }

func (m *marks) add(id graph.ID) { m.stamps[id] = m.now }

// set makes the set hold just these.
func (m *marks) set(ids []graph.ID) {
	m.reset()
	for _, id := range ids {
		m.add(id)
	}
}

// count returns how many of these are in the set.
func (m *marks) count(ids []graph.ID) (found int) {
	for _, id := range ids {
		found += oneIf(m.has(id))
	}
	return found
}

// oneIf compiles without a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
