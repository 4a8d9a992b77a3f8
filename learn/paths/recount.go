package paths

import (
	"cmp"
	"slices"

	"example.com/kge/graph"
)

// recount replaces estimates by exact counts for as many of a relation's rules as the budget allows.
// It takes the most confident first: they are those that people read and export, those that owe
// most to a lucky sample, and the cheapest to count.
func (m *measurer) recount(rules []PathRule, budget int) {
	var estimated []numberedBody
	for i, r := range rules {
		if r.Seen > 0 {
			estimated = append(estimated, numberedBody{r.Body, int32(i)})
		}
	}
	slices.SortStableFunc(estimated, func(a, b numberedBody) int {
		return cmp.Compare(rules[b.number].Confidence(), rules[a.number].Confidence())
	})
	m.work = 0
	for size := 8; len(estimated) > 0; size *= 3 {
		batch := estimated[:min(size, len(estimated))]
		counts := m.countAll(rules[0].Relation, batch, len(rules), budget)
		if counts == nil {
			return
		}
		for _, b := range batch {
			rules[b.number].Counts, rules[b.number].Seen = counts[b.number], 0
		}
		estimated = estimated[len(batch):]
	}
}

// countAll returns the exact counts of some bodies, by their numbers, or nil if that is too much work.
func (m *measurer) countAll(relation graph.ID, bodies []numberedBody, numbers, budget int) []Counts {
	own, t, counts := StepOf(relation, graph.TailSide), newTree(bodies), make([]Counts, numbers)
	m.tails.set(m.holders[own.Reverse()])
	m.starts.reset()
	m.cut = false
	for _, first := range t.children {
		for _, head := range m.holders[first.step] {
			if m.starts.has(head) {
				continue
			}
			m.starts.add(head)
			answers := m.Follow(head, own)
			m.answers.set(answers)
			m.walk(t, head, func(body int32, ends []graph.ID) {
				c := &counts[body]
				c.Support, c.Predictions = c.Support+uint32(m.answers.count(ends)), c.Predictions+uint32(len(ends))
				c.Judged[graph.TailSide] += uint32(len(ends) * oneIf(answers != nil))
				c.Judged[graph.HeadSide] += uint32(m.tails.count(ends))
				m.cut = m.cut || c.Predictions < uint32(len(ends)) // it has overflowed
			})
			if m.work > budget || m.cut {
				return nil
			}
		}
	}
	return counts
}
