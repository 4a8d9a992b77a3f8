package focl

import (
	"math"
	"slices"
)

// bindings are the ways to satisfy a clause so far: a column a variable, and last the column of
// the examples that the rows extend.
type bindings struct {
	table
	weight float64 // how many rows each stands for; above 1, they are a sample
}

// startFrom returns one binding an example, for a clause with this many variables.
func startFrom(examples table, variables int) bindings {
	columns := make([][]constant, variables+1)
	copy(columns, examples.columns)
	columns[variables] = spread(examples.rows, examples.rows)
	return bindings{table{columns, examples.rows}, 1}
}

// startEmpty returns the one binding that binds nothing.
func startEmpty(variables int) bindings {
	return bindings{table{make([][]constant, variables+1), 1}, 1}
}

func (b bindings) examples() []uint32 { return b.columns[len(b.columns)-1] }

// column returns a term's value in each row, or nil if it has none.
func (b bindings) column(t term) []constant {
	switch {
	case t.isVariable():
		return b.columns[t]
	case t.isConstant():
		return slices.Repeat([]constant{t.constant()}, b.rows)
	}
	return nil
}

// join extends the bindings by all the literals, the most selective first. Whenever there would be
// more than limit rows, it goes on with a random sample of them. Only the variables below keep are
// sure to stay: once rows have multiplied, those that differ only in spent variables are merged.
func (s *search) join(b bindings, literals body, keep, limit int) bindings {
	multiplied := false
	bound := make([]bool, len(b.columns))
	for v, column := range b.columns {
		bound[v] = column != nil
	}
	for rest := slices.Clone(literals); len(rest) > 0; {
		s.spend(16 * len(rest))
		next, fewest := 0, math.Inf(1)
		for i, l := range rest {
			if growth := l.growth(bound); growth < fewest {
				next, fewest = i, growth
			}
		}
		l := rest[next]
		rest = slices.Delete(rest, next, next+1)
		l = l.withoutUnused(bound, keep, rest)
		multiplied = multiplied || fewest > 1 && b.rows > 1 && !l.isTest(bound)
		b = s.extend(b, l, limit)
		l.bind(bound)
		if b.forget(keep, rest) && multiplied && len(rest) > 0 {
			s.spend(4 * b.rows * len(b.columns))
			b.table = b.distinct()
		}
	}
	return b
}

// withoutUnused lets anything stand for each new variable, from keep on, that nothing else mentions.
// A literal that is left without new variables only filters rows, where it would have multiplied them.
func (l literal) withoutUnused(bound []bool, keep int, others body) literal {
	args := slices.Clone(l.args)
	for p, arg := range l.args {
		if l.operator == holds && int(arg) >= keep && !bound[arg] && !others.mentions(arg) &&
			!slices.Contains(l.args[:p], arg) && !slices.Contains(l.args[p+1:], arg) {
			args[p] = anything
		}
	}
	l.args = args
	return l
}

// forget unbinds the variables from keep on that no literal mentions, and reports whether any was bound.
func (b *bindings) forget(keep int, literals body) (forgot bool) {
	for v := keep; v < len(b.columns)-1; v++ {
		if b.columns[v] != nil && !literals.mentions(term(v)) {
			if !forgot {
				b.columns, forgot = slices.Clone(b.columns), true
			}
			b.columns[v] = nil
		}
	}
	return forgot
}

// growth estimates by how much the literal multiplies the rows; it is infinite if it must wait.
func (l literal) growth(bound []bool) float64 {
	args := l.boundArgs(bound)
	switch {
	case l.isTest(bound):
		return 0
	case l.operator == equal && args != 0:
		return 0.5
	case l.operator != holds:
		return math.Inf(1)
	case l.relation.typeOf != nil:
		return 1e18 + float64(l.relation.tuples.rows) // enumerating a type is the last resort
	}
	return l.relation.indexOn(args).fanOut()
}

func (s *search) extend(b bindings, l literal, limit int) bindings {
	s.spend(b.rows * len(b.columns))
	args := make([][]constant, len(l.args))
	for p, arg := range l.args {
		args[p] = b.column(arg)
	}
	if l.operator == equal && (args[0] == nil || args[1] == nil) {
		known := 0
		if args[0] == nil {
			known = 1
		}
		b.columns = slices.Clone(b.columns)
		b.columns[l.args[1-known]] = args[known]
		return b
	}
	if l.relation == nil {
		return b.filter(func(row int) bool { return s.task.compare(l.operator, args[0][row], args[1][row]) })
	}
	groups := make([]group, b.rows)
	x := l.relation.lookUp(groups, args, 0)
	if l.operator == fails {
		return b.filter(func(row int) bool { return groups[row] == noTuples })
	}
	if !slices.ContainsFunc(l.args, func(arg term) bool { return arg.isVariable() && b.columns[arg] == nil }) {
		return b.filter(func(row int) bool { return groups[row] != noTuples })
	}

	rows, tuples, weight := s.matches(x, groups, limit)
	s.spend(len(rows) * len(b.columns))
	b = bindings{b.pick(rows), b.weight * weight}
	var repeats body // of a new variable within the literal
	for p, arg := range l.args {
		if args[p] != nil || arg == anything {
			continue
		}
		column := gather(l.relation.tuples.columns[p], tuples)
		if b.columns[arg] == nil {
			b.columns[arg] = column
			continue
		}
		repeats = append(repeats, literal{operator: equal, args: []term{arg, term(len(b.columns) - 1)}})
		b.columns = slices.Insert(b.columns, len(b.columns)-1, column)
	}
	for _, repeat := range repeats {
		b = s.extend(b, repeat, limit)
	}
	last := len(b.columns) - 1
	b.columns = slices.Delete(b.columns, last-len(repeats), last)
	return b
}

// matches pairs each row with the tuples of its group. Of more than limit pairs, it draws one from
// each of limit equal stretches, and returns how many each stands for.
func (s *search) matches(x *index, groups []group, limit int) (rows, tuples []uint32, weight float64) {
	total := 0
	for _, g := range groups {
		total += x.size(g)
	}
	n := min(total, limit)
	rows, tuples = make([]uint32, 0, n), make([]uint32, 0, n)
	if total <= limit {
		for row, g := range groups {
			for _, tuple := range x.members[x.starts[g]:x.starts[g+1]] {
				rows, tuples = append(rows, uint32(row)), append(tuples, tuple)
			}
		}
		return rows, tuples, 1
	}
	weight = float64(total) / float64(limit)
	row, before := 0, 0
	for i := range limit {
		pair := min(int((float64(i)+s.random.Float64())*weight), total-1)
		for pair >= before+x.size(groups[row]) {
			before += x.size(groups[row])
			row++
		}
		rows, tuples = append(rows, uint32(row)), append(tuples, x.members[int(x.starts[groups[row]])+pair-before])
	}
	return rows, tuples, weight
}

func (b bindings) filter(keep func(row int) bool) bindings {
	rows := make([]uint32, 0, b.rows)
	for row := range b.rows {
		if keep(row) {
			rows = append(rows, uint32(row))
		}
	}
	if len(rows) == b.rows {
		return b
	}
	return bindings{b.pick(rows), b.weight}
}
