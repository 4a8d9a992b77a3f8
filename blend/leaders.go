package blend

import (
	"cmp"
	"math"
	"slices"

	"example.com/kge/graph"
)

// leaders keeps the candidates with the highest scores.
type leaders struct {
	most int
	// bar is what a score must exceed to be worth adding.
	bar  float32
	list []leader
}

type leader struct {
	candidate graph.ID
	score     float32
}

func (l *leaders) reset(most int) { l.most, l.bar, l.list = most, float32(math.Inf(-1)), l.list[:0] }

func (l *leaders) add(candidate graph.ID, score float32) {
	if l.list = append(l.list, leader{candidate, score}); len(l.list) == 2*l.most {
		l.bar = l.sorted()[l.most-1].score
	}
}

// sorted returns the leaders, the best first.
func (l *leaders) sorted() []leader {
	slices.SortFunc(l.list, func(a, b leader) int { return cmp.Compare(b.score, a.score) })
	l.list = l.list[:min(len(l.list), l.most)]
	return l.list
}
