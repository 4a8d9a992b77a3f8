package rules_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
	"pgregory.net/rapid"
)

func oneOf[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "") }

func upTo(t *rapid.T, most int) int { return rapid.IntRange(0, most).Draw(t, "") }

// randomProgram is a stratified program over small integers. Its bodies can be read from left to right.
type randomProgram struct {
	facts      []syntax.Atom
	strata     [][]syntax.Rule
	predicates []syntax.Atom // patterns, by stratum
}

const predicatesPerStratum = 3

func drawProgram(t *rapid.T, withNegation bool) randomProgram {
	var p randomProgram
	constant := func() string { return strconv.Itoa(upTo(t, 3)) }
	atom := func(among []syntax.Atom, argument func() string) string {
		pattern := oneOf(t, among...)
		args := make([]string, len(pattern.Args))
		for i := range args {
			args[i] = argument()
		}
		return pattern.Predicate + "(" + strings.Join(args, ", ") + ")"
	}
	parse := func(text string) syntax.Rule { return must(syntax.Parse("random", text))(t).Rules[0] }
	for stratum := range 3 {
		lower := slices.Clone(p.predicates)
		for i := range predicatesPerStratum {
			pattern := syntax.Atom{Predicate: fmt.Sprintf("p%d%d", stratum, i)}
			for _, name := range []string{"A", "B", "C", "D"}[:oneOf(t, 2, 1, 2, 2, 3, 0, 4)] {
				pattern.Args = append(pattern.Args, syntax.Variable(name))
			}
			p.predicates = append(p.predicates, pattern)
			for range 1 + upTo(t, 8>>stratum) {
				p.facts = append(p.facts, *parse(atom([]syntax.Atom{pattern}, constant)).Head)
			}
		}
		p.strata = append(p.strata, nil)
		for range upTo(t, 4) {
			bound := []string{constant()}
			known := func() string { return bound[len(bound)-1-upTo(t, len(bound)-1)] }
			var body []string
			for range 1 + upTo(t, 3) {
				body = append(body, atom(p.predicates, func() string {
					term := oneOf(t, "X", "Y", "Z", "W", "X", "Y", "_", constant())
					if term != "_" {
						bound = append(bound, term)
					}
					return term
				}))
			}
			for i := range upTo(t, 2) {
				result := fmt.Sprint("V", i)
				switch kind := upTo(t, 4); {
				case kind == 0:
					body = append(body, known()+oneOf(t, " < ", " != ", " = ", " >= ")+known()+oneOf(t, "", " + 1"))
				case kind == 1 || stratum == 0 || !withNegation:
					body = append(body, result+" = "+oneOf(t, known(), "("+known()+oneOf(t, " + ", " * ", " - ")+known()+") mod 4"))
					bound = append(bound, result)
				case kind == 2:
					inner := atom(lower, func() string { return oneOf(t, "L", "_", known()) })
					terms := known()
					if strings.Contains(inner, "L") {
						terms = oneOf(t, "L", "L, "+known())
						inner += oneOf(t, "", ", L < "+known(), ", not "+atom(lower, func() string { return oneOf(t, "L", "_", known()) }))
					}
					body = append(body, fmt.Sprintf("%s = %s{%s : %s}", result, oneOf(t, "count", "sum", "min", "max"), terms, inner))
					bound = append(bound, result)
				default:
					body = append(body, "not "+atom(lower, func() string { return oneOf(t, known(), known(), "_") }))
				}
			}
			// Sums of recursive facts stay finite, as an aggregate reads only lower strata.
			p.strata[stratum] = append(p.strata[stratum], parse(atom(p.predicates[len(lower):], known)+" :- "+strings.Join(body, ", ")))
		}
		if pattern := p.predicates[len(lower)]; len(pattern.Args) == 2 && upTo(t, 2) == 0 {
			p.strata[stratum] = append(p.strata[stratum], parse(fmt.Sprintf("%s(X, Z) :- %[1]s(X, Y), %[1]s(Y, Z)", pattern.Predicate)))
		}
	}
	return p
}

// compile prints the program with its bodies shuffled, and parses that.
func (p randomProgram) compile(t *rapid.T, extra ...syntax.Rule) *rules.Program {
	var text strings.Builder
	for _, fact := range p.facts {
		fmt.Fprintln(&text, syntax.Rule{Head: &fact})
	}
	for _, r := range append(slices.Concat(p.strata...), extra...) {
		r.Body = rapid.Permutation(r.Body).Draw(t, "")
		fmt.Fprintln(&text, r)
	}
	t.Log(text.String())
	return must(rules.Parse("random.dl", text.String()))(t)
}

func (p randomProgram) model(extra ...syntax.Atom) *model {
	m := newModel()
	for _, fact := range slices.Concat(p.facts, extra) {
		m.addFact(fact)
	}
	for _, stratum := range p.strata {
		m.run(stratum, m)
	}
	return m
}

// drawGoal returns an atom with some arguments bound.
func (p randomProgram) drawGoal(t *rapid.T) syntax.Atom {
	a := p.predicates[len(p.predicates)-1-upTo(t, len(p.predicates)-1)]
	a.Args = slices.Clone(a.Args)
	for i := range a.Args {
		number, _ := syntax.Number(strconv.Itoa(upTo(t, 3)))
		a.Args[i] = oneOf(t, number, a.Args[i], number, syntax.Variable("A"))
	}
	return a
}

func (m *model) answers(body ...syntax.Literal) []string {
	var lines []string
	m.solve(body, binding{}, m, func(b binding) {
		var values []string
		for _, name := range syntax.Variables(body) {
			values = append(values, shorten(b[name]))
		}
		lines = append(lines, strings.Join(values, " "))
	})
	slices.Sort(lines)
	return slices.Compact(lines)
}

func shorten(text string) string {
	if _, isNumber := syntax.Number(text); isNumber {
		return text
	}
	return prefixes.Format(syntax.Name(text))
}

func TestRandomProgramsAgreeWithNaiveEvaluation(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		random := drawProgram(t, true)
		p, want, g := random.compile(t), random.model(), graph.New()
		closure := must(rules.Materialize(ctx, p, g, rules.Options{}))(t)
		for _, pattern := range random.predicates {
			sameSet(t, pattern.Predicate, texts(g, closure.Tuples(pattern.Predicate)), want.answers(pattern))
		}
		for range 6 {
			a := random.drawGoal(t)
			sameSet(t, a.String(), ask(t, p, graph.New(), goal(t, a.String())), want.answers(a))
		}
	})
}

// checkExplanation applies each step's rule to its premises alone, and compares its depth with that of naive rounds.
// Negations and aggregates are looked up in the whole model.
func checkExplanation(t fataler, x *rules.Explanation, whole, rounds *model, equality []syntax.Rule) {
	t.Helper()
	for _, step := range x.Steps() {
		if step.Rule == nil {
			if depth, known := whole.depth[keyOf(step.Fact)]; !known || depth != 0 || len(step.Premises) > 0 {
				t.Fatalf("%s is no input", step.Fact)
			}
			continue
		}
		rule, premises, depth, follows := *step.Rule, newModel(), 0, false
		if rule.Head == nil {
			rule = equality[slices.IndexFunc(equality, func(r syntax.Rule) bool { return r.Name == rule.Name })]
		}
		for _, premise := range step.Premises {
			premises.addFact(premise.Fact)
			depth = max(depth, premise.Depth)
		}
		head := asTriple(*rule.Head)
		premises.solve(leftToRight(rule.Body), binding{}, whole, func(b binding) {
			follows = follows || key(head.Predicate, b.tuple(head.Args)) == keyOf(step.Fact)
		})
		if !follows || step.Depth != depth+1 {
			t.Fatalf("%s at depth %d does not follow by %s from %v", step.Fact, step.Depth, rule, premises.depth)
		}
		holds := false
		if whole.solve(step.Conditions, binding{}, whole, func(binding) { holds = true }); !holds {
			t.Fatalf("the conditions %v of %s do not hold", step.Conditions, step.Fact)
		}
	}
	if root := x.Facts[0]; rounds != nil && (!x.Shallowest || root.Depth != rounds.depth[keyOf(root.Fact)]) {
		t.Fatalf("%s has depth %d, but follows in %d rounds", root.Fact, root.Depth, rounds.depth[keyOf(root.Fact)])
	}
}

// leftToRight undoes the shuffling of a body: atoms, then what gives V0, then V1, and last the tests.
func leftToRight(body []syntax.Literal) []syntax.Literal {
	place := func(l syntax.Literal) int {
		if _, isAtom := l.(syntax.Atom); isAtom {
			return 0
		} else if _, isEach := l.(syntax.Each); isEach {
			return 0
		} else if text := l.String(); strings.HasPrefix(text, "V0 = ") && !strings.Contains(text, "V1") {
			return 1 + strings.Count(text, "V0")
		}
		return 9
	}
	return slices.SortedStableFunc(slices.Values(body), func(a, b syntax.Literal) int { return place(a) - place(b) })
}

func TestRandomExplanationsAreRightAndShallowest(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		random := drawProgram(t, true)
		whole, rounds := random.model(), newModel()
		all := slices.Concat(random.strata...)
		for _, fact := range random.facts {
			rounds.addFact(fact)
			all = append(all, syntax.Rule{Head: &fact})
		}
		rounds.run(all, whole)
		p := must(rules.FromRules(all...))(t)
		for _, pattern := range random.predicates {
			tuples := whole.tuples[pattern.Predicate]
			text := pattern.Predicate + "(" + strings.Join(tuples[len(tuples)-1], ", ") + ")"
			checkExplanation(t, must(rules.Explain(ctx, p, graph.New(), goal(t, text), rules.Options{}))(t), whole, rounds, nil)
		}
		if a := random.drawGoal(t); len(whole.answers(a)) == 0 {
			if _, err := rules.Explain(ctx, p, graph.New(), goal(t, a.String()), rules.Options{}); !errors.Is(err, rules.ErrDoesNotHold) {
				t.Fatalf("explaining %s, which is false, gave %v", a, err)
			}
		}
	})
}

func TestRandomAbductionsAgreeWithTryingEverySet(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		random := drawProgram(t, rapid.Bool().Draw(t, "negation"))
		if text := fmt.Sprint(random.strata); strings.Contains(text, "sum{") || strings.Contains(text, "count{") {
			random.strata = random.strata[:1] // their results would be individuals that the program does not name
		}
		var assumable []syntax.Atom
		for i := range 4 {
			number, _ := syntax.Number(strconv.Itoa(i))
			random.facts = append(random.facts, syntax.Atom{Predicate: "individual", Args: []syntax.Term{number}})
			assumable = append(assumable, syntax.Atom{Predicate: "may", Args: []syntax.Term{number}})
		}
		for i, pattern := range random.predicates[:predicatesPerStratum] {
			pattern.Args = slices.Clone(pattern.Args)
			r := syntax.Rule{Head: &pattern}
			for at := range pattern.Args {
				pattern.Args[at] = syntax.Variable([]string{"X", "Y"}[at*i%2])
			}
			r.Body = must(syntax.ParseGoal(oneOf(t, "may(X), may(Y), X < Y", "may(X), Y = (X + 1) mod 4"), nil))(t)[0]
			random.strata[0] = append(random.strata[0], r)
		}
		observed := random.drawGoal(t)
		constraint := syntax.Rule{Body: []syntax.Literal{oneOf(t, assumable...), oneOf(t, assumable...)}}

		var want []string
		var explaining []int
		for set := range 16 { // a subset comes before its supersets
			var facts []syntax.Atom
			for i, fact := range assumable {
				if set>>i&1 != 0 {
					facts = append(facts, fact)
				}
			}
			if m := random.model(facts...); len(m.answers(observed)) > 0 && !slices.ContainsFunc(explaining, func(e int) bool { return e&set == e }) {
				if explaining = append(explaining, set); len(m.answers(constraint.Body...)) == 0 {
					want = append(want, fmt.Sprint(facts))
				}
			}
		}
		found := must(rules.Abduce(ctx, random.compile(t, constraint), graph.New(), goal(t, observed.String()),
			rules.AbduceOptions{Assume: []string{"may"}}))(t)
		var got []string
		for _, facts := range found.Hypotheses {
			got = append(got, fmt.Sprint(facts))
		}
		sameSet(t, observed.String(), got, want)
		if !slices.IsSortedFunc(found.Hypotheses, func(a, b []syntax.Atom) int { return len(a) - len(b) }) || found.CutBySize || found.CutByEffort {
			t.Fatalf("not smallest first, or cut: %+v", found)
		}
	})
}
