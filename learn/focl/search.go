package focl

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// search learns the definition of one target.
type search struct {
	*learner
	target       *relation
	usable       []*relation // in bodies; the target too if it may recur
	constantArgs []typedConstant
	positives    table // shuffled, so that the first few are a sample
	negatives    table // likewise, if they are listed
	allNegatives float64
	sample       struct{ positives, negatives int }
	rowLimit     int // a clause that takes more bindings to check is not accepted
	random       *rand.Rand
	histogram    []rowCount // by constant; zero between uses

	assessed map[string]*clause
	cached   int       // the size of their witnesses
	pool     []*clause // consistent, pruned and proved, from every pass
	rough    []*clause // cover some negatives, but more positives

	spent, deadline int64 // in steps
	err             error // from the rule engine

	// The current pass.
	strategy  strategy
	uncovered bitset
	accepted  definition
}

type typedConstant struct {
	term   term
	domain *domain
}

// maxRecursiveArity is the most arguments of a target that may call itself.
const maxRecursiveArity = 6

func (l *learner) newSearch(target *relation, usable []*relation) *search {
	s := &search{learner: l, target: target, deadline: l.options.Budget, allNegatives: target.allNegatives(), random: rand.New(rand.NewPCG(1, 2)), assessed: map[string]*clause{}}
	s.histogram = make([]rowCount, l.task.constants.Len())
	s.usable = slices.DeleteFunc(slices.Clone(usable), func(r *relation) bool { return r.tuples.rows == 0 || r.arity() == 0 })
	if !target.classifies && !target.isRecord() && target.arity() <= maxRecursiveArity {
		s.usable = append(s.usable, target)
		for _, d := range target.domains {
			if d.ordering == toDiscover {
				l.task.discoverOrder(d)
			}
		}
	}

	s.positives = s.shuffled(target.tuples)
	if target.negatives != nil {
		s.negatives = s.shuffled(*target.negatives)
	}
	largest := max(s.positives.rows, s.negatives.rows)
	for _, r := range s.usable {
		largest = max(largest, r.tuples.rows)
	}
	s.rowLimit = 1<<15 + min(64*largest, 1<<21+4*largest)
	s.sample.positives, s.sample.negatives = 192, 512
	if target.negatives != nil && slices.ContainsFunc(l.task.domains, func(d *domain) bool { return d.numeric }) {
		s.sample.positives, s.sample.negatives = 4096, 4096 // a threshold is only as exact as the sample is dense
	}

	domains := slices.Clone(l.task.domains)
	slices.SortStableFunc(domains, func(a, b *domain) int { return cmp.Compare(len(a.nameable), len(b.nameable)) })
	for _, d := range domains {
		wanted := slices.ContainsFunc(s.usable, func(r *relation) bool { return slices.Contains(r.domains, d) })
		if !wanted || len(s.constantArgs)+len(d.nameable) > maxConstantArgs {
			continue
		}
		for _, c := range d.nameable {
			if !slices.ContainsFunc(s.constantArgs, func(k typedConstant) bool { return k.term == constantTerm(c) }) {
				s.constantArgs = append(s.constantArgs, typedConstant{constantTerm(c), d})
			}
		}
	}
	return s
}

func (s *search) spend(steps int) { s.spent += int64(steps) }

func (s *search) stopped() bool { return s.spent > s.deadline || s.err != nil || s.ctx.Err() != nil }

// shorten brings the deadline forward, and returns a function that puts it back.
func (s *search) shorten(deadline int64) (restore func()) {
	before := s.deadline
	s.deadline = min(before, deadline)
	return func() { s.deadline = before }
}

func (s *search) mayRecur() bool { return slices.Contains(s.usable, s.target) }

func (s *search) shuffled(t table) table {
	rows := spread(t.rows, t.rows)
	s.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return t.pick(rows)
}
