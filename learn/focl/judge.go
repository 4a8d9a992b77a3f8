package focl

import "slices"

// run runs a program on the rule engine, and returns a function that gives what it derives.
func (l *learner) run(p program) (derived func(*relation) table, err error) {
	helpers, reached := p.helpers()
	facts := slices.Concat(p.task.statedBackground(), p.given, p.guards)
	facts = slices.DeleteFunc(facts, func(r *relation) bool { return !reached[r.name] })
	m, err := p.task.materialize(l.ctx, slices.Concat(p.clauses, helpers, p.empties(helpers, reached)), facts, l.options.Threads)
	return func(r *relation) table { return m.tuples(r.name, r.arity()) }, err
}

// derive runs one definition, with the other targets that it calls as they stand.
func (l *learner) derive(target *relation, d definition) (table, error) {
	p := program{task: l.task}
	p.define(target, d)
	for _, c := range d {
		for _, literal := range c.body {
			if r := literal.relation; r != nil && r.target && r != target && !slices.Contains(p.given, r) {
				p.given = append(p.given, r)
			}
		}
	}
	derived, err := l.run(p)
	if err != nil {
		return table{}, err
	}
	return derived(target), nil
}

// judge counts the errors of the tuples that a definition derives.
func (d *Definition) judge(target *relation, derived table) {
	found := &relation{domains: target.domains, tuples: derived}
	hits := len(found.among(target.tuples))
	d.MissedPositives, d.CoveredNegatives = target.tuples.rows-hits, derived.rows-hits
	if target.negatives != nil {
		d.CoveredNegatives = len(found.among(*target.negatives))
	}
	wrong, right := target.tests[testsFalse], target.tests[testsTrue]
	d.Tests, d.TestErrors = wrong.rows+right.rows, len(found.among(wrong))+right.rows-len(found.among(right))
}

// among returns the rows of a table that are tuples of the relation.
func (r *relation) among(t table) (rows []uint32) {
	groups := make([]group, t.rows)
	r.lookUp(groups, t.columns, 0)
	for row, g := range groups {
		if g != noTuples {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}
