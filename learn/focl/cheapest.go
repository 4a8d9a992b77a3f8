package focl

import (
	"cmp"
	"slices"
)

// maxCombinations bounds the search for the cheapest subset of the pool.
const maxCombinations = 2000

// cheapest returns the cheapest set of the pool's clauses that covers what d does. This is how
// clauses that later ones make needless are pruned, and how passes improve on each other.
func (s *search) cheapest(d definition) definition {
	best, tries := d, 0
	var extend func(chosen definition, wanted bitset)
	extend = func(chosen definition, wanted bitset) {
		first := wanted.firstCommon(wanted, 1)
		if len(first) == 0 {
			best = slices.Clone(chosen)
			return
		}
		options := slices.DeleteFunc(slices.Clone(s.pool), func(c *clause) bool { return !c.positives.has(first[0]) })
		value := make(map[*clause]float64, len(options))
		for _, c := range options {
			value[c] = float64(c.positives.common(wanted)) / c.cost
		}
		slices.SortStableFunc(options, func(a, b *clause) int { return cmp.Compare(value[b], value[a]) })
		for _, c := range options {
			if with := append(chosen, c); tries < maxCombinations && with.cost() < best.cost()-1e-9 && s.hasOrder(with) {
				tries++
				extend(with, wanted.without(c.positives))
			}
		}
	}
	extend(nil, s.allPositives().without(s.missed(d)))
	for i := len(best) - 1; i >= 0; i-- {
		if rest := best.without(i); s.missed(rest).count() == s.missed(best).count() {
			best = rest
		}
	}
	return best
}

func (s *search) hasOrder(d definition) bool {
	_, ok := lexicographicOrder(d.calls())
	return ok || s.options.unconstrained
}
