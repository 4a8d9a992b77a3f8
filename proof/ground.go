package proof

// marks says, for each literal, which clauses of one step hold it. It is all zero between calls,
// which makes each comparison linear in the clauses' lengths.
type marks []uint8

const (
	inLeft = 1 << iota
	inRight
	inResolvent
	inParents = inLeft | inRight
	visited   = 8
)

func (m marks) set(clauses ...Clause) {
	for i, clause := range clauses {
		for _, l := range clause {
			m[l] |= 1 << i
		}
	}
}

func (m marks) clear(clauses ...Clause) {
	for _, clause := range clauses {
		for _, l := range clause {
			m[l] = 0
		}
	}
}

func (m marks) firstRepeat(clause Clause) (Literal, bool) {
	defer m.clear(clause)
	for _, l := range clause {
		if m[l] != 0 {
			return l, true
		}
		m[l] = visited
	}
	return 0, false
}

// findPivot returns the literal p of left for which, as sets, resolvent = (left − p) ∪ (right − ¬p).
func (m marks) findPivot(left, right, resolvent Clause) (Literal, bool) {
	m.set(left, right, resolvent)
	defer m.clear(left, right, resolvent)
	for _, l := range resolvent {
		if m[l]&inParents == 0 {
			return 0, false
		}
	}
	dropped := 0
	for _, parent := range [...]Clause{left, right} {
		for _, l := range parent {
			if m[l]&(inResolvent|visited) == 0 {
				m[l] |= visited
				dropped++
			}
		}
	}
	for _, l := range left {
		own, other := m[l], m[l.Complement()]
		if other&inRight == 0 {
			continue
		}
		// Either half of the pair stays exactly when the other parent has it too.
		ownGoes, otherGoes := own&inRight == 0, other&inLeft == 0
		if ownGoes == (own&inResolvent == 0) && otherGoes == (other&inResolvent == 0) &&
			dropped == count(ownGoes)+count(otherGoes) {
			return l, true
		}
	}
	return 0, false
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// difference is how a resolvent differs from the union of its parents.
type difference struct {
	added, dropped Clause
	// Of the complementary pairs that were dropped, within has those that one parent holds whole,
	// and across the others, each by its positive literal.
	across, within Clause
	shared         Clause // dropped though both parents have it
}

func (m marks) compare(left, right, resolvent Clause) (d difference) {
	m.set(left, right, resolvent)
	defer m.clear(left, right, resolvent)
	for _, clause := range [...]Clause{left, right, resolvent} {
		for _, l := range clause {
			if m[l]&visited != 0 {
				continue
			}
			own, other := m[l], m[l.Complement()]&^visited
			m[l] |= visited
			if own == inResolvent {
				d.added = append(d.added, l)
			}
			if own&inResolvent != 0 {
				continue
			}
			d.dropped = append(d.dropped, l)
			if own == inParents {
				d.shared = append(d.shared, l)
			}
			switch {
			case l.Negated() || other == 0 || other&inResolvent != 0:
			case own&other != 0:
				d.within = append(d.within, l)
			default:
				d.across = append(d.across, l)
			}
		}
	}
	return d
}
