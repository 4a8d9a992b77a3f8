package paths

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/rules"
)

func randomFacts(seed uint64, entities, relations, triples int) Facts {
	random, f := rand.New(rand.NewPCG(seed, 0)), Facts{Entities: entities, Relations: relations}
	for range triples {
		f.Triples = append(f.Triples, graph.Triple{Head: random.Uint32N(uint32(entities)), Relation: random.Uint32N(uint32(relations)), Tail: random.Uint32N(uint32(entities))})
	}
	return f
}

func mustMine(t *testing.T, f Facts, o Options) *Model {
	t.Helper()
	n := NewNetwork(f)
	set, _, err := Mine(t.Context(), n, o)
	if err != nil {
		t.Fatal(err)
	}
	m, err := NewModel(set, n)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

type tripleSet map[graph.Triple]bool

func setOf(f Facts) tripleSet {
	set := tripleSet{}
	for _, t := range f.Triples {
		set[t] = true
	}
	return set
}

// plainPredictions tries all ways to give a clause's variables entities that differ from each other
// and from its constants.
func plainPredictions(c eval.Clause, entities int, facts tripleSet) tripleSet {
	var (
		variables []string
		taken     = make([]bool, entities)
		values    [128]graph.ID // by a variable's letter
		found     = tripleSet{}
	)
	for _, a := range append(slices.Clone(c.Body), c.Head) {
		for _, t := range []eval.Term{a.Head, a.Tail} {
			if t.Variable == "" {
				taken[t.Entity] = true
			} else if !slices.Contains(variables, t.Variable) {
				variables = append(variables, t.Variable)
			}
		}
	}
	value := func(t eval.Term) graph.ID {
		if t.Variable == "" {
			return t.Entity
		}
		return values[t.Variable[0]]
	}
	ground := func(a eval.Atom) graph.Triple {
		return graph.Triple{Head: value(a.Head), Relation: a.Relation, Tail: value(a.Tail)}
	}
	var assign func(open []string)
	assign = func(open []string) {
		for _, a := range c.Body {
			if !slices.Contains(open, a.Head.Variable) && !slices.Contains(open, a.Tail.Variable) && !facts[ground(a)] {
				return
			}
		}
		if len(open) == 0 {
			found[ground(c.Head)] = true
			return
		}
		for entity := range taken {
			if !taken[entity] {
				taken[entity], values[open[0][0]] = true, graph.ID(entity)
				assign(open[1:])
				taken[entity] = false
			}
		}
	}
	assign(variables)
	return found
}

func plainCounts(c eval.Clause, entities int, facts tripleSet) (counts Counts) {
	for t := range plainPredictions(c, entities, facts) {
		counts.Predictions++
		counts.Support += uint32(oneIf(facts[t]))
		for _, side := range []graph.Side{graph.TailSide, graph.HeadSide} {
			anchor, _ := side.Ends(t)
			for other := range graph.ID(entities) {
				if facts[side.Triple(anchor, t.Relation, other)] && (other != anchor || t.Head == t.Tail) {
					counts.Judged[side]++
					break
				}
			}
		}
	}
	return counts
}

func numbered(prefix string) func(graph.ID) string {
	return func(id graph.ID) string { return fmt.Sprint(prefix, id) }
}

func text(c eval.Clause) string { return c.Text(numbered("e"), numbered("r")) }

// allClauses lists every rule that mining could find.
func allClauses(f Facts, length int) (clauses []eval.Clause) {
	var grow func(r PathRule)
	grow = func(r PathRule) {
		if r.Length != 1 || r.Steps[0] != StepOf(r.Relation, graph.TailSide) {
			clauses = append(clauses, r.Clause())
		}
		for step := Step(0); int(step) < 2*f.Relations && int(r.Length) < length; step++ {
			longer := r
			longer.Steps[r.Length], longer.Length = step, r.Length+1
			grow(longer)
		}
	}
	for question := range Step(2 * f.Relations) {
		if question.Side() == graph.TailSide {
			grow(PathRule{Relation: question.Relation()})
		}
		for answer := range graph.ID(f.Entities) {
			clauses = append(clauses, (&ConstantRule{Question: question, Step: NoStep, End: AnyEntity, Answer: answer}).Clause())
			for step := range Step(2 * f.Relations) {
				for end := AnyEntity; end != graph.ID(f.Entities); end++ {
					clauses = append(clauses, (&ConstantRule{Question: question, Step: step, End: end, Answer: answer}).Clause())
				}
			}
		}
	}
	return clauses
}

func TestRulesAndCountsAreThoseOfBruteForce(t *testing.T) {
	for length := 1; length <= MaxLength; length++ {
		f := randomFacts(uint64(length), 9, 2-length/5, 30-2*length)
		facts, want, got := setOf(f), map[string]Counts{}, map[string]Counts{}
		for _, c := range allClauses(f, length) {
			hasConstant := c.Head.Head.Variable == "" || c.Head.Tail.Variable == ""
			if counts := plainCounts(c, f.Entities, facts); counts.Support >= 2 && (!hasConstant || len(c.Body) == 0 || counts.Support < counts.Predictions) {
				want[text(c)] = counts
			}
		}
		for _, r := range mustMine(t, f, Options{Config: Config{MaxLength: length, Effort: 100}}).Rules.Select(Selection{}) {
			if got[text(r.Clause)] = r.Counts; r.Sampled {
				t.Errorf("%s is sampled", text(r.Clause))
			}
		}
		for rule, counts := range want {
			if got[rule] != counts {
				t.Errorf("length %d: %s has %v, want %v", length, rule, got[rule], counts)
			}
		}
		if len(got) != len(want) || len(want) < 20 {
			t.Errorf("length %d: %d rules, want %d", length, len(got), len(want))
		}
	}
}

func TestRecountingGivesTheCountsOfBruteForce(t *testing.T) {
	f := randomFacts(5, 10, 1, 24)
	m := mustMine(t, f, Options{Config: Config{MaxLength: 4}})
	rules := slices.DeleteFunc(m.Rules.Paths, func(r PathRule) bool { return r.Length == 0 })
	for i := range rules {
		rules[i].Counts, rules[i].Seen = Counts{}, 1
	}
	newMeasurer(m.Network).recount(rules, 1<<30)
	for _, r := range rules {
		if want := plainCounts(r.Clause(), f.Entities, setOf(f)); r.Counts != want || r.Seen != 0 || len(rules) < 10 {
			t.Errorf("%s, one of %d, has %+v, want %v", text(r.Clause()), len(rules), r, want)
		}
	}
}

func TestPredictionsAndReasonsAreThoseOfBruteForce(t *testing.T) {
	f := randomFacts(7, 10, 2, 24)
	m, facts := mustMine(t, f, Options{Config: Config{MaxLength: 4}}), setOf(f)
	predictedBy := map[graph.Triple][]eval.Clause{}
	for _, r := range m.Rules.Select(Selection{}) {
		for triple := range plainPredictions(r.Clause, f.Entities, facts) {
			predictedBy[triple] = append(predictedBy[triple], r.Clause)
		}
	}
	rows, scores := eval.NewRows(m, f.Entities), make([]float32, f.Entities)
	for question := range Step(2 * f.Relations) {
		for anchor := range graph.ID(f.Entities) {
			q := eval.Query{Anchor: anchor, Relation: question.Relation(), Side: question.Side()}
			if err := rows.Score([]eval.Query{q}, scores); err != nil {
				t.Fatal(err)
			}
			for ; int(q.Answer) < f.Entities; q.Answer++ {
				var got, want []string
				for _, c := range predictedBy[question.fact(anchor, q.Answer)] {
					asked := [...]eval.Term{graph.TailSide: c.Head.Tail, graph.HeadSide: c.Head.Head}[q.Side]
					if len(c.Body) > 0 || asked.Variable == "" || c.Head.Head == c.Head.Tail {
						want = append(want, text(c))
					}
				}
				for _, reason := range m.Explain(q, 1<<30) {
					got = append(got, text(reason.Rule))
					checkGrounding(t, reason, question.fact(anchor, q.Answer), facts)
				}
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) {
					t.Fatalf("%+v is explained by %q, want %q", q, got, want)
				}
				if score := scores[q.Answer]; score > 1 || (score > 0) != (len(want) > 0) {
					t.Fatalf("%+v has %d rules and the score %v", q, len(want), score)
				}
			}
		}
	}
}

// checkGrounding fails unless a reason's path and the triple are an instance of its rule.
func checkGrounding(t *testing.T, r eval.Reason, triple graph.Triple, facts tripleSet) {
	t.Helper()
	values, ok := map[eval.Term]graph.ID{}, len(r.Path) == len(r.Rule.Body)
	match := func(a eval.Atom, fact graph.Triple) {
		for term, entity := range map[eval.Term]graph.ID{a.Head: fact.Head, a.Tail: fact.Tail} {
			earlier, bound := values[term]
			values[term], ok = entity, ok && a.Relation == fact.Relation && (!bound || earlier == entity) && (term.Variable != "" || term.Entity == entity)
		}
	}
	match(r.Rule.Head, triple)
	for i := 0; ok && i < len(r.Path); i++ {
		ok = facts[r.Path[i]]
		match(r.Rule.Body[i], r.Path[i])
	}
	if !ok || len(slices.Compact(slices.Sorted(maps.Values(values)))) != len(values) {
		t.Fatalf("%v is no instance of %s for %v", r.Path, text(r.Rule), triple)
	}
}

// labelled names the entities and relations of some facts in ways that need quoting.
func labelled(f Facts) *graph.Splits {
	s, forms := &graph.Splits{Terms: graph.NewDict()}, []string{"Name %d", "/m/0%d", "%d", "0%d", "http://example.org/x%d", "it's%d"}
	for i := range f.Entities {
		s.Entities = append(s.Entities, s.Terms.Intern(graph.Name, fmt.Sprintf(forms[i%len(forms)], i)))
	}
	for i := range f.Relations {
		s.Relations = append(s.Relations, s.Terms.Intern(graph.Name, fmt.Sprintf(forms[i%len(forms)], 100+i)))
	}
	return s
}

func TestDatalogDerivesWhatWasCounted(t *testing.T) {
	f := randomFacts(3, 9, 3, 36)
	labels, tried := labelled(f), 0
	for _, r := range mustMine(t, f, Options{Config: Config{MaxLength: 3}}).Rules.Select(Selection{}) {
		// A rule that feeds itself derives more than one application of it does.
		if slices.ContainsFunc(r.Body, func(a eval.Atom) bool { return a.Relation == r.Head.Relation }) || len(r.Body) == 0 {
			continue
		}
		var source bytes.Buffer
		if _, err := WriteDatalog(&source, []Rule{r}, labels); err != nil {
			t.Fatal(err)
		}
		program, err := rules.FromSets(rules.Set{Name: "mined.dl", Text: source.String()})
		if err != nil {
			t.Fatal(err)
		}
		g, want := &graph.Graph{Terms: labels.Terms}, tripleSet{}
		for _, triple := range f.Triples {
			g.Triples, want[labels.AsTerms(triple)] = append(g.Triples, labels.AsTerms(triple)), true
		}
		for triple := range plainPredictions(r.Clause, f.Entities, setOf(f)) {
			want[labels.AsTerms(triple)] = true
		}
		closure, err := rules.Materialize(t.Context(), program, g, rules.Options{Threads: 1})
		if err != nil {
			t.Fatal(err)
		}
		if got := setOf(Facts{Triples: slices.Collect(closure.Triples())}); !maps.Equal(got, want) {
			t.Fatalf("%s gives %d triples, want %d", &source, len(got), len(want))
		}
		tried++
	}
	if tried < 50 {
		t.Errorf("only %d rules were tried", tried)
	}
}

func TestAnyBURLFormat(t *testing.T) {
	path := PathRule{Relation: 1, Body: Body{2, [MaxLength]Step{StepOf(2, graph.HeadSide), StepOf(1, graph.TailSide)}}}
	constant := ConstantRule{Question: StepOf(1, graph.HeadSide), Step: StepOf(2, graph.TailSide), End: AnyEntity, Answer: 1}
	spaced, likeVariable, counts := constant, constant, Counts{Support: 2, Predictions: 8}
	spaced.Answer, likeVariable.Answer = 0, 2
	var list []Rule
	for _, c := range []eval.Clause{path.Clause(), constant.Clause(), spaced.Clause(), likeVariable.Clause(), new(PathRule{Relation: 1}).Clause()} {
		list = append(list, Rule{Clause: c, Counts: counts})
	}
	var got strings.Builder
	written, err := WriteAnyBURL(&got, list, labelled(Facts{Entities: 3, Relations: 3}))
	if want := "8\t2\t0.25\t/m/0101(X,Y) <= 102(A,X), /m/0101(A,Y)\n8\t2\t0.25\t/m/0101(/m/01,Y) <= 102(Y,A)\n"; err != nil || written != 2 || got.String() != want {
		t.Errorf("got %q, %v", &got, err)
	}
}

func TestSampledRulesDependOnTheSeedAlone(t *testing.T) {
	f := randomFacts(1, 1500, 3, 9000)
	for _, triple := range f.Triples[:3000] { // the fourth relation is half of a path
		for _, next := range f.Triples {
			if triple.Relation == 0 && next.Relation == 1 && next.Head == triple.Tail && next.Tail%2 == 0 {
				f.Triples = append(f.Triples, graph.Triple{Head: triple.Head, Relation: 3, Tail: next.Tail})
			}
		}
	}
	f.Relations++
	mine := func(seed uint64, threads int, effort float64) *Set {
		return mustMine(t, f, Options{Config: Config{MaxLength: 3, Effort: effort}, Seed: seed, Threads: threads}).Rules
	}
	sampled := mine(1, 1, 0.002)
	if !reflect.DeepEqual(sampled, mine(1, 3, 0.002)) || reflect.DeepEqual(sampled, mine(2, 1, 0.002)) {
		t.Error("the rules depend on the threads, or not on the seed")
	}
	planted := func(s *Set) PathRule {
		i, _ := slices.BinarySearchFunc(s.Paths, PathRule{Relation: 3, Body: Body{2, [MaxLength]Step{0, 2}}}, comparePaths)
		return s.Paths[i]
	}
	estimate, exact := planted(sampled), planted(mine(1, 0, 1))
	near := func(a, b uint32) bool { return 4*max(a, b) < 5*min(a, b) }
	if estimate.Seen == 0 || exact.Seen != 0 || !near(estimate.Support, exact.Support) || !near(estimate.Predictions, exact.Predictions) || !near(estimate.Judged[0], exact.Judged[0]) {
		t.Errorf("the estimate is %+v, and the count %+v", estimate, exact)
	}
}

func TestForeignIDsAndCancelling(t *testing.T) {
	f := randomFacts(1, 9, 2, 30)
	m := mustMine(t, f, Options{})
	if _, err := NewModel(m.Rules, NewNetwork(randomFacts(1, 4, 2, 30))); err == nil {
		t.Error("rules fit a smaller graph")
	}
	for _, triple := range []graph.Triple{{Head: 9}, {Relation: 2}, {Tail: 9}} {
		if _, err := eval.Scores(t.Context(), m, []graph.Triple{triple}, eval.Options{}); err == nil || m.Explain(eval.Ask(graph.TailSide, triple), 1) != nil {
			t.Errorf("%v is scored or explained", triple)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, _, err := Mine(ctx, m.Network, Options{Progress: func(int, int) { cancel() }}); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}
