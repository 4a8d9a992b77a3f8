package paths

import (
	"cmp"
	"slices"

	"example.com/kge/graph"
)

// traits numbers the bodies of rules with constants. The body "a step leads to an end" has the
// number of the fan that leads back from that end, whose edges reach just the entities with the
// trait. The body "a step leads anywhere" has the number of fans plus the step.
type traits struct {
	*Network
	backFans  []uint32   // by edge: the fan that holds the same fact from its other end
	owners    []graph.ID // by fan
	uncounted []bool     // by fan
}

func newTraits(n *Network) *traits {
	t := &traits{n, make([]uint32, len(n.targets)), make([]graph.ID, len(n.fanSteps)), make([]bool, len(n.fanSteps))}
	for entity := range graph.ID(n.entities) {
		for fan, last := n.fans(entity); fan < last; fan++ {
			t.owners[fan] = entity
			for edge := n.firstEdge[fan]; edge < n.firstEdge[fan+1]; edge++ {
				from, to := n.fans(n.targets[edge])
				i, _ := slices.BinarySearch(n.fanSteps[from:to], n.fanSteps[fan].Reverse())
				t.backFans[edge] = from + uint32(i)
				if len(n.ends(fan)) > mostTraits {
					t.uncounted[t.backFans[edge]] = true
				}
			}
		}
	}
	return t
}

// census counts how many of some entities have each trait.
type census struct {
	counts  []uint32
	present []uint32
}

// mostTraits is the most edges of one fan that count as traits of its entity. Those of a wider fan
// would make the work grow with the square of a hub's degree, so they are the body of no rule.
const mostTraits = 1024

func (c *census) take(t *traits, entities []graph.ID) {
	for _, trait := range c.present {
		c.counts[trait] = 0
	}
	c.present = c.present[:0]
	add := func(trait uint32) {
		if c.counts[trait]++; c.counts[trait] == 1 {
			c.present = append(c.present, trait)
		}
	}
	for _, entity := range entities {
		for fan, last := t.fans(entity); fan < last; fan++ {
			add(uint32(len(t.fanSteps)) + uint32(t.fanSteps[fan]))
			if back := t.backFans[t.firstEdge[fan]:t.firstEdge[fan+1]]; len(back) <= mostTraits {
				for _, trait := range back {
					add(trait)
				}
			}
		}
	}
}

// constantMiner counts rules with constants, for one goroutine.
type constantMiner struct {
	*traits
	// asked is of the entities that have an answer to the question, and answered of those that have
	// the answer at hand.
	asked, answered     census
	isAsked, isAnswered marks
	// excluded is, by trait, what a body loses because a variable cannot stand for the answer.
	excluded   map[uint32]exclusion
	isExcluded marks
	found      []weighedRule
}

type exclusion struct{ all, asked, answered uint32 }

type weighedRule struct {
	ConstantRule
	merit float32
}

func newConstantMiner(t *traits) *constantMiner {
	size := len(t.fanSteps) + t.steps
	return &constantMiner{
		traits: t, asked: census{counts: make([]uint32, size)}, answered: census{counts: make([]uint32, size)},
		isAsked: newMarks(t.entities), isAnswered: newMarks(t.entities), excluded: map[uint32]exclusion{}, isExcluded: newMarks(size),
	}
}

// mine returns the rules for a question, in order. most gives the limit for an answer that so many
// entities have.
func (m *constantMiner) mine(question Step, minSupport int, most func(entities int) int) (rules []ConstantRule) {
	m.asked.take(m.traits, m.holders[question])
	m.isAsked.set(m.holders[question])
	for _, answer := range m.holders[question.Reverse()] {
		entities := m.Follow(answer, question.Reverse())
		if len(entities) < minSupport {
			continue
		}
		rule := ConstantRule{Question: question, Step: NoStep, End: AnyEntity, Answer: answer}
		rule.count(uint32(len(entities)), uint32(m.entities-1), uint32(len(m.holders[question])-oneIf(m.isAsked.has(answer))))
		rules = append(rules, rule)
		m.findBodies(rule, entities, uint32(minSupport))
		if limit := most(len(entities)); len(m.found) > limit {
			slices.SortFunc(m.found, func(a, b weighedRule) int {
				if a.merit != b.merit {
					return cmp.Compare(b.merit, a.merit)
				}
				return cmp.Compare(a.body(), b.body())
			})
			m.found = m.found[:limit]
		}
		for _, r := range m.found {
			rules = append(rules, r.ConstantRule)
		}
	}
	slices.SortFunc(rules, compareConstants)
	return rules
}

func (r *ConstantRule) count(support, predictions, judged uint32) {
	r.Counts = Counts{support, predictions, [2]uint32{predictions, predictions}}
	r.Judged[r.Question.Side()] = judged
}

// findBodies lists the rules for the head of one without a body, which holds for the given entities.
func (m *constantMiner) findBodies(rule ConstantRule, entities []graph.ID, minSupport uint32) {
	m.answered.take(m.traits, entities)
	m.isAnswered.set(entities)
	m.exclude(rule.Answer)
	m.found = m.found[:0]
	for _, trait := range m.answered.present {
		support := m.answered.counts[trait]
		if support < minSupport {
			continue
		}
		var (
			lost exclusion
			all  int
		)
		if m.isExcluded.has(trait) {
			lost = m.excluded[trait]
		}
		if fans := uint32(len(m.fanSteps)); trait >= fans {
			rule.Step, rule.End = Step(trait-fans), AnyEntity
			all = len(m.holders[rule.Step])
		} else if m.uncounted[trait] {
			continue
		} else {
			rule.Step, rule.End, all = m.fanSteps[trait].Reverse(), m.owners[trait], len(m.ends(trait))
		}
		rule.count(support-lost.answered, uint32(all)-lost.all, m.asked.counts[trait]-lost.asked)
		if rule.Support < minSupport || rule.Support == rule.Predictions { // it must predict something new
			continue
		}
		merit := float32(rule.Support) / (float32(rule.Judged[0]+rule.Judged[1])/2 + meritDoubt)
		if merit >= leastWeight {
			m.found = append(m.found, weighedRule{rule, merit})
		}
	}
}

// meritDoubt is above constantDoubt, so that the few places of a head go to rules that apply often.
const meritDoubt = 20

// exclude finds the entities that have a trait, but not in a rule with this answer: the answer
// itself, and for "a step leads anywhere" those whose step leads only to the answer.
func (m *constantMiner) exclude(answer graph.ID) {
	clear(m.excluded)
	m.isExcluded.reset()
	add := func(trait uint32, entity graph.ID) {
		e := m.excluded[trait]
		e.all++
		e.asked += uint32(oneIf(m.isAsked.has(entity)))
		e.answered += uint32(oneIf(m.isAnswered.has(entity)))
		m.excluded[trait] = e
		m.isExcluded.add(trait)
	}
	fans := uint32(len(m.fanSteps))
	for fan, last := m.fans(answer); fan < last; fan++ {
		step, ends := m.fanSteps[fan], m.ends(fan)
		add(fans+uint32(step), answer)
		for i, back := range m.backFans[m.firstEdge[fan]:m.firstEdge[fan+1]] {
			if m.answered.counts[back] > 0 {
				add(back, answer)
			}
			if len(m.ends(back)) == 1 {
				add(fans+uint32(step.Reverse()), ends[i])
			}
		}
	}
}
