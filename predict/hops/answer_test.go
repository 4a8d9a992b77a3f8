package hops_test

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/predict/hops"
	"example.com/kge/rules/syntax"
)

// In these goals, every link leads to X from a constant, and is written from its source to its target.
// The relation "inverse p" is p with its ends swapped.
var anchoredGoals = []string{
	"p(e0, X)",
	"'inverse q'(e1, X)",
	"p(e0, Y), q(Y, X)",
	"r(Y, X), p(e0, Z), 'inverse q'(Z, Y)",
	"p(e0, X), q(e1, X), 'inverse r'(e2, X)",
	"p(e0, Y), q(Y, X), r(e3, X)",
	"p(e0, Y), q(e1, Y), r(Y, X), p(e2, Z), q(Z, X)",
	"p(e0, Y), r(Y, X); q(e1, Y), r(Y, X); p(e2, X)",
	"p(e0, X), not q(e1, X)",
	"p(e0, Y), not q(e1, Y), r(Y, X)",
	"p(e0, X), 0 = count{Y : q(e1, Y), r(Y, X)}",
	"p(e0, X), 0 = count{Y : q(e1, Y), not p(e2, Y), r(Y, X)}",
	"p(e0, Y), 'inverse p'(Y, X), X != e0, e1 != Y",
}

// plain rewrites the inverse relations of a goal.
func plain(goal string) string {
	for {
		before, rest, found := strings.Cut(goal, "'inverse ")
		if !found {
			return goal
		}
		args, after, _ := strings.Cut(rest[3:], ")")
		from, to, _ := strings.Cut(args, ", ")
		goal = before + rest[:1] + "(" + to + ", " + from + ")" + after
	}
}

// link is the plain twin of a link's score.
func (w *world) link(side graph.Side, source, relation, target graph.ID) float64 {
	if slices.Contains(w.Train, side.Triple(source, relation, target)) {
		return 1
	}
	var sources, targets []graph.ID
	for _, t := range w.Train {
		if from, to := side.Ends(t); t.Relation == relation {
			sources, targets = append(sources, from), append(targets, to)
		}
	}
	room := func(ends []graph.ID, entity graph.ID) float64 {
		if !slices.Contains(ends, entity) {
			return 1
		}
		return float64(len(ends)-len(slices.Compact(slices.Sorted(slices.Values(ends))))+1) / float64(len(ends)+1)
	}
	weight := func(entity graph.ID) float64 {
		if entity == source && !slices.ContainsFunc(w.Train, func(t graph.Triple) bool { return t.Relation == relation && t.Head == t.Tail }) {
			return 0
		}
		return room(targets, entity) * math.Exp(2*float64(w.model(side.Triple(source, relation, entity))))
	}
	known, sum := 0.0, 0.0
	for other := range graph.ID(w.Candidates) {
		if slices.Contains(w.Train, side.Triple(source, relation, other)) {
			known++
		} else {
			sum += weight(other)
		}
	}
	odds := 0.02 * math.Pow(known+0.5, 1.25) * room(sources, source) * weight(target) / sum
	return 0.9999 * odds / (1 + odds)
}

// best tries every way to give the body's other variables values.
func (w *world) best(body []syntax.Literal, values map[string]graph.ID) (best float64) {
	for _, name := range syntax.Variables(body) {
		if _, bound := values[name]; !bound {
			values = maps.Clone(values)
			for entity := range graph.ID(w.Candidates) {
				values[name] = entity
				best = max(best, w.best(body, values))
			}
			return best
		}
	}
	value := func(t syntax.Term) graph.ID {
		if t.Kind == syntax.VariableTerm {
			return values[t.Text]
		}
		id, _ := names{&w.Splits}.Entity(t)
		return id
	}
	best = 1
	for _, literal := range body {
		switch l := literal.(type) {
		case syntax.Atom:
			label, inverse := strings.CutPrefix(l.Predicate, "inverse ")
			relation, _ := names{&w.Splits}.Relation(label)
			side := map[bool]graph.Side{false: graph.TailSide, true: graph.HeadSide}[inverse]
			best *= w.link(side, value(l.Args[0]), relation, value(l.Args[1]))
		case syntax.Negation:
			best *= 1 - w.best([]syntax.Literal{l.Atom}, values)
		case syntax.Aggregate:
			best *= 1 - w.best(l.Body, values)
		case syntax.Comparison:
			if value(l.Left) == value(l.Right) {
				return 0
			}
		}
	}
	return best
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-3*max(a, b) }

func TestScoresAreThoseOfTheBestOfAllChains(t *testing.T) {
	for seed := range uint64(6) {
		w := newWorld(seed, 9)
		for _, text := range anchoredGoals {
			_, goal := w.compile(t, plain(text))
			bodies, _ := syntax.ParseGoal(text, nil)
			answers, err := w.answerer().Answers(t.Context(), goal, w.Candidates)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.IsSortedFunc(answers, func(a, b hops.Answer) int { return cmp.Compare(b.Score, a.Score) }) {
				t.Errorf("seed %d, %s: the answers are out of order", seed, text)
			}
			for entity := range graph.ID(w.Candidates) {
				got := hops.Answer{Values: map[string]graph.ID{}}
				if at := slices.IndexFunc(answers, func(a hops.Answer) bool { return a.Entity == entity }); at >= 0 {
					got = answers[at]
				}
				var want, shown float64
				for _, body := range bodies {
					want = max(want, w.best(body, map[string]graph.ID{"X": entity}))
					shown = max(shown, w.best(body, got.Values))
				}
				if !got.Known && !near(float64(got.Score), want) || got.Score > 0 && !got.Known && !near(shown, want) {
					t.Errorf("seed %d, %s: e%d scores %g with %v, which score %g; want %g", seed, text, entity, got.Score, got.Values, shown, want)
				}
				if got.Score > 0 {
					w.checkChain(t, got)
				}
			}
		}
	}
}

func (w *world) checkChain(t *testing.T, answer hops.Answer) {
	t.Helper()
	product := 1.0
	for _, step := range answer.Chain {
		if product *= float64(step.Score); step.Denied == nil && (step.Score == 1) != slices.Contains(w.Train, step.Triple) {
			t.Errorf("the step %v scores %g", step.Triple, step.Score)
		}
	}
	if len(answer.Chain) == 0 || !near(product, float64(answer.Score)) {
		t.Errorf("the chain %v does not make the score %g", answer.Chain, answer.Score)
	}
}

func TestKnownAnswersAreTheRuleEngines(t *testing.T) {
	goals := append([]string{
		"p(e0, X), q(X, _)", "p(e0, X), not q(X, _)", "p(e0, X), q(X, Y), r(Z, Y), not p(Z, e1)", "triple(X, p, e0)",
		"p(e0, X), 0 = count{X : q(e1, X), r(e2, X)}", "p(e0, X), 0 = count{Y : q(X, Y)}",
	}, anchoredGoals...)
	for _, text := range goals {
		text, total := plain(text), 0
		for seed := range uint64(40) {
			w := newWorld(seed, 6)
			_, goal := w.compile(t, text)
			a := w.answerer()
			a.Beam = 1 // which known links do not depend on
			answers, err := a.Answers(t.Context(), goal, 3)
			if err != nil {
				t.Fatal(err)
			}
			want := w.ask(t, text, w.Train)
			if again := w.ask(t, w.text(goal), w.Train); !slices.Equal(again, want) {
				t.Errorf("seed %d: %s is spelled %s, which has other answers", seed, text, w.text(goal))
			}
			if total += len(want); len(answers) < len(want) || len(answers) > len(want)+3 {
				t.Fatalf("seed %d, %s: %d answers, where %d are known", seed, text, len(answers), len(want))
			}
			for i, answer := range answers {
				if w.checkChain(t, answer); answer.Known != (i < len(want)) || answer.Known && answer.Entity != want[i] {
					t.Errorf("seed %d, %s: answer %d is %+v; known are %v", seed, text, i, answer, want)
				}
			}
		}
		if total == 0 {
			t.Errorf("%s never had an answer", text)
		}
	}
}

func TestAliasesAreOneAnswer(t *testing.T) {
	w := newWorld(1, 6)
	a := hops.NewAnswerer(6, graph.Aliases{0, 0, 2, 2, 4, 4}, []graph.Triple{{Head: 0, Tail: 3}})
	a.Predictor = w.answerer().Predictor
	_, goal := w.compile(t, "p(e1, X)")
	answers, err := a.Answers(t.Context(), goal, 10)
	if err != nil || len(answers) != 2 || answers[0].Entity != 2 || !answers[0].Known || answers[1].Entity != 4 {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestCalibrationUndoesTheScaleOfScores(t *testing.T) {
	w := newWorld(1, 40)
	sharpness := func(scale, bonus float32) float32 {
		a := w.answerer()
		a.Predictor.Model = model(func(t graph.Triple) float32 {
			if slices.Contains(w.Test, t) {
				return scale * (w.model(t) + bonus)
			}
			return scale * w.model(t)
		})
		if err := a.Calibrate(t.Context(), w.Test); err != nil {
			t.Fatal(err)
		}
		return scale * a.Predictor.Sharpness
	}
	// Where true triples score b deviations more than others, the log odds grow by about b a deviation.
	for _, scale := range []float32{0.01, 1, 100} {
		if got := sharpness(scale, 1.5); got < 0.9 || got > 1.6 {
			t.Errorf("at scale %g, the sharpness is %g", scale, got)
		}
	}
	if got := sharpness(1, 100); got > 0.1 {
		t.Errorf("a perfect model has the sharpness %g, which leaves other links no chance", got)
	}
}

func TestShapesThatCannotBeAnswered(t *testing.T) {
	w := newWorld(1, 4)
	for text, reason := range map[string]string{
		"p(e0, e1)":                                    "no variable",
		"p(e0, X); p(e0, Y)":                           "no variable",
		"p(X, Y)":                                      "from a constant",
		"not p(e0, X)":                                 "from a constant",
		"p(e0, X), q(X, X)":                            "q(X, X) closes a cycle",
		"p(e0, Y), q(Y, X), r(Y, X)":                   "closes a cycle",
		"p(e0, Y), q(Y, Z), r(Z, X), p(X, Y)":          "closes a cycle",
		"p(e0, Y), q(e1, X)":                           "joins p(e0, Y) to X",
		"p(e0, X), q(e1, e2)":                          "joins q(e1, e2) to X",
		"p(e0, Y), q(Y, X), not r(Y, X)":               "is about both",
		"p(e0, Y), q(Y, X), X != Y":                    "is about both",
		"p(e0, X), X < e1":                             "comparison",
		"p(e0, X), 2 = count{Y : q(X, Y)}":             "aggregate",
		"p(e0, X), rich(X)":                            "rich(X) is no link",
		"p(e0, X + 1)":                                 "no link",
		"triple(e0, P, X)":                             "no link",
		"p(e0, X)" + strings.Repeat(", p(e0, X)", 100): "more than 100",
	} {
		bodies, err := syntax.ParseGoal(text, nil)
		if err == nil {
			_, err = hops.Compile(bodies, hops.AnswerVariable(bodies), names{&w.Splits}, nil)
		}
		if !errors.Is(err, hops.ErrShape) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.50s: got %v, want %q", text, err, reason)
		}
	}
}

func TestAnswerVariable(t *testing.T) {
	for _, text := range []string{
		"p(a, Y), q(Y, X)", "p(X, Y), q(Y, a)", "p(a, Y), q(Y, X), r(b, X)", "p(X, _Y), q(_Y, a), r(X, b)",
		"p(a, X), q(X, _Y)", "p(X, Y), q(Y, a), not r(X, b)", "p(X, Y), q(Y, a), r(X, b); p(X, c)",
	} {
		if bodies, _ := syntax.ParseGoal(text, nil); hops.AnswerVariable(bodies) != "X" {
			t.Errorf("%s asks for %q", text, hops.AnswerVariable(bodies))
		}
	}
}
