package focl

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxCategories is the most constants of an inferred type that clauses may all mention.
	maxCategories = 32
	// maxMissingMarks is the most constants, such as NA, that may stand for missing values among numbers.
	maxMissingMarks = 4
)

// inferTypes gives types to relations that have none: arguments that share a constant, directly
// or through other arguments, have one type.
func (t *Task) inferTypes() {
	sets := make([]constant, t.constants.Len()) // union-find; absent marks a root
	find := func(c constant) constant {
		for sets[c] != absent {
			if up := sets[sets[c]]; up != absent {
				sets[c] = up
			}
			c = sets[c]
		}
		return c
	}
	eachColumn := func(visit func(r *relation, p int, values []constant)) {
		for _, r := range slices.Concat(t.targets(), t.background()) {
			for p, values := range r.tuples.columns {
				if r.negatives != nil {
					values = slices.Concat(values, r.negatives.columns[p])
				}
				visit(r, p, values)
			}
		}
	}
	eachColumn(func(_ *relation, _ int, values []constant) {
		for _, c := range values {
			if a, b := find(values[0]), find(c); a != b {
				sets[max(a, b)] = min(a, b)
			}
		}
	})
	byRoot := map[constant]*domain{}
	eachColumn(func(r *relation, p int, values []constant) {
		root := absent
		if len(values) > 0 {
			root = find(values[0])
		}
		if byRoot[root] == nil {
			byRoot[root] = t.newDomain(r, p)
		}
		r.domains[p] = byRoot[root]
		for _, c := range values {
			r.domains[p].add(c)
		}
	})
	for _, d := range t.domains {
		t.characterize(d)
	}
}

// newDomain adds an empty type that is named after an argument, such as parent_1.
func (t *Task) newDomain(r *relation, p int) *domain {
	local := r.name[strings.LastIndexFunc(r.name, func(c rune) bool { return unicode.IsPunct(c) && c != '_' && c < unicode.MaxASCII })+1:]
	d := &domain{name: local + "_" + strconv.Itoa(p+1)}
	t.domains = append(t.domains, d)
	return d
}

// characterize decides from an inferred type's constants and uses how it is ordered, and which of
// its constants clauses may mention.
func (t *Task) characterize(d *domain) {
	numbers, whole := 0, true
	for _, c := range d.members {
		if n := t.numbers[c]; !math.IsNaN(n) {
			numbers, whole = numbers+1, whole && n == math.Trunc(n)
		}
	}
	selfRelated, subject := false, false
	for _, r := range t.relations {
		first := slices.Index(r.domains, d)
		if first < 0 {
			continue
		}
		selfRelated = selfRelated || r.arity() <= maxRelating && slices.Contains(r.domains[first+1:], d)
		subject = subject || !r.isRecord() && r.target && first == 0
		r.classifies = r.classifies || r.negatives != nil && (!whole || r.isRecord() && numbers > maxCategories)
	}
	switch {
	case numbers > 0 && len(d.members)-numbers <= min(1+numbers/10, maxMissingMarks):
		d.numeric, d.ordering = true, declared
		d.sortBy(func(c constant) float64 { return t.numbers[c] })
		d.nameable = slices.DeleteFunc(slices.Clone(d.members), func(c constant) bool { return t.numbers[c] != 0 && t.numbers[c] != 1 })
		if selfRelated && whole {
			t.orderIdentifiers(d)
		}
	case selfRelated:
		if t.discoverOrder(d); d.hasLeast {
			d.nameable = []constant{d.members[0]}
		}
	case !subject && len(d.members) <= maxCategories:
		d.nameable = slices.Clone(d.members)
	}
}

// typeOf returns the smallest type that has all the values of an argument, or else a new one.
func (t *Task) typeOf(r *relation, p int) *domain {
	var best *domain
	values := r.tuples.columns[p]
	for _, d := range t.domains {
		if d.hasAll(values) && (best == nil || len(d.members) < len(best.members)) {
			best = d
		}
	}
	if best == nil {
		best = t.newDomain(r, p)
		for _, c := range values {
			best.add(c)
		}
		t.characterize(best)
	}
	return best
}
