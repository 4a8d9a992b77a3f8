package focl

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/rules/syntax"
)

// flawedPolicy has four planted mistakes.
const flawedPolicy = `
no_payment_due(S) :- continuously_enrolled(S).
no_payment_due(S) :- deferred(S).
continuously_enrolled(S) :- longest_absense_from_school(S, M), M < 6, enrolled(S, _, _).  % lacks: over 5 units
deferred(S) :- enlist(S, O), armed_force(O).
deferred(S) :- enlist(S, peace_corps).
deferred(S) :- enlist(S, fire_department).                                                % no such deferment
deferred(S) :- filed_for_bankrupcy(S).
deferred(S) :- unemployed(S), male(S).                                                    % sex is no condition
deferred(S) :- enrolled(S, _, U), U > 11.
                                                                                          % lacks: disability
armed_force(army). armed_force(navy). armed_force(air_force). armed_force(marines).
`

func withTheory(t *testing.T, task *Task, text string) *Task {
	t.Helper()
	if err := addTheory(task, text); err != nil {
		t.Fatal(err)
	}
	return task
}

func addTheory(task *Task, text string) error {
	file, err := syntax.Parse("theory.dl", text)
	if err != nil {
		return err
	}
	return task.AddTheory(context.Background(), file.Rules)
}

// loans is the student loan data: the background as facts, and each student's label.
type loans struct {
	background string
	labels     [][]string
}

func readLoans(t *testing.T) (l loans) {
	rows := func(name string) (rows [][]string) {
		text, err := os.ReadFile(testenv.Path(t, "ilp", "student-loan", name+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Fields(string(text))[1:] {
			rows = append(rows, strings.Split(line, ","))
		}
		return rows
	}
	var facts strings.Builder
	for _, name := range strings.Fields("disabled enlist enrolled filed_for_bankrupcy longest_absense_from_school male person unemployed") {
		for _, row := range rows(name) {
			fmt.Fprintf(&facts, "%s(%s).\n", name, strings.Join(row, ", "))
		}
	}
	return loans{facts.String(), rows("no_payment_due")}
}

// errors learns from n random students, and counts the program's errors on all the others.
func (l loans) errors(t *testing.T, n int, seed uint64, theory string) (int, Definition) {
	labels := slices.Clone(l.labels)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	facts := l.background
	for _, label := range labels[:n] {
		facts += map[string]string{"pos": "no_payment_due(", "neg": "due("}[label[1]] + label[0] + ").\n"
	}
	task := factsTask(t, facts, Roles{Targets: []string{"no_payment_due"}, Negatives: map[string]string{"no_payment_due": "due"}})
	result := learn(t, withTheory(t, task, theory), Options{})
	derived, errors := runProgram(t, programText(t, result), "no_payment_due"), 0
	for _, label := range labels[n:] {
		if _, found := slices.BinarySearch(derived, label[0]); found != (label[1] == "pos") {
			errors++
		}
	}
	return errors, result.Definitions[0]
}

func TestFlawedTheoryBeatsNone(t *testing.T) {
	loans := readLoans(t)
	const draws = 10
	for _, n := range []int{25, 50, 100} {
		with, without := 0, 0
		for seed := range uint64(draws) {
			errors, _ := loans.errors(t, n, seed, flawedPolicy)
			with += errors
			errors, _ = loans.errors(t, n, seed, "")
			without += errors
		}
		accuracy := func(errors int) float64 { return 100 - 100*float64(errors)/float64(draws*(len(loans.labels)-n)) }
		t.Logf("%d examples: %.1f%% with the theory, %.1f%% without", n, accuracy(with), accuracy(without))
		if with >= without {
			t.Errorf("the theory does not help with %d examples", n)
		}
	}
}

func TestPlantedMistakesAreRepaired(t *testing.T) {
	errors, d := readLoans(t).errors(t, 300, 1, flawedPolicy)
	text := clauseText(d)
	t.Log("\n" + text)
	for _, repair := range []string{"> 5", ":- unemployed(A).", ":- disabled(A)."} {
		if !strings.Contains(text, repair) {
			t.Errorf("no %q in\n%s", repair, text)
		}
	}
	if errors > 0 || strings.Contains(text, "fire_department") || strings.Contains(text, "male") {
		t.Errorf("%d errors on other students from\n%s", errors, text)
	}
}

const divisors = `n(1). n(2). n(3). n(4). n(5). n(6). n(7). n(8). n(9). n(10). n(11). n(12). n(13).
prime(2). prime(3). prime(5). prime(7). prime(11). prime(13).`

func TestPredicateDefinedByRulesCompetes(t *testing.T) {
	task := factsTask(t, divisors, Roles{Targets: []string{"prime"}})
	result := learn(t, withTheory(t, task, `
		divisors(N, K) :- n(N), K = count{D : n(D), N mod D = 0}.
		two_divisors(N) :- divisors(N, 2).
		unused(N) :- n(N), N > 3.`), Options{})
	text := programText(t, result)
	if got := clauseText(result.Definitions[0]); got != "prime(A) :- two_divisors(A).\n" || strings.Contains(text, "unused") {
		t.Errorf("got\n%s", text)
	}
	if got := runProgram(t, text+"n(17). n(18).", "prime"); len(got) != 7 || !slices.Contains(got, "17") {
		t.Errorf("the program does not carry the rules over to new facts: %v", got)
	}
}

func TestRecursiveTheoryIsCompletedAndOrdered(t *testing.T) {
	task := factsTask(t, family, Roles{Targets: []string{"ancestor"}})
	result := learn(t, withTheory(t, task, `
		ancestor(X, Y) :- ancestor(X, Y).
		ancestor(X, Y) :- through_child(X, Y).
		through_child(X, Y) :- parent(X, Z), ancestor(Z, Y).`), Options{})
	want := "ancestor(A, B) :- parent(A, B).\nancestor(A, B) :- parent(A, C), ancestor(C, B).\n"
	if got := clauseText(result.Definitions[0]); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestBadTheoryNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"prime(X) :- m(X).":                              `theory.dl:1: m is neither in the task nor defined here; did you mean "n"?`,
		"\nprime(X) :- n(X, X).":                         "theory.dl:2: n has 2 arguments here, but 1 elsewhere",
		"prime(X) :- n(X), X mod 2 = 1.":                 "theory.dl:1: a target's rule can hold only",
		"prime(X) :- n(X), Y > X.":                       "theory.dl:1: a variable in a negation or comparison is bound by no atom",
		"prime(X) :- n(X), not prime(X).":                "theory.dl:1: prime cannot depend on its own negation",
		"n(X) :- prime(X).":                              "theory.dl:1: n is background, so it cannot rest on a target",
		"p(X) :- prime(X).\nprime(X) :- n(X), not p(X).": "theory.dl:2: p rests on a target",
		":- prime(4).":                                   "theory.dl:1: a domain theory holds no constraints",
	} {
		err := addTheory(factsTask(t, divisors, Roles{Targets: []string{"prime"}}), text)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestWrongThresholdIsRepaired(t *testing.T) {
	task := readTask(t, "P: a, b, c, d, e.\nAge: 40, 12, 18, 17, 25.\n\nadult(P)\nc\nd\ne\n.\n*age(P, Age)\na,12\nb,17\nc,18\nd,25\ne,40\n.\n")
	result := learn(t, withTheory(t, task, "adult(P) :- age(P, Years), Years > 21."), Options{})
	if got := clauseText(result.Definitions[0]); got != "adult(A) :- age(A, B), B > 17.\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestTheoryThatDoublesAtEachLevel(t *testing.T) {
	theory := "prime(X) :- p0(X).\np60(X) :- n(X), X < 4, X > 1.\n"
	for i := range 60 {
		theory += fmt.Sprintf("p%d(X) :- p%d(X), p%[2]d(X).\n", i, i+1)
	}
	result := learn(t, withTheory(t, factsTask(t, divisors, Roles{Targets: []string{"prime"}}), theory), Options{Budget: 1e7})
	if d := result.Definitions[0]; d.MissedPositives > 4 {
		t.Errorf("got\n%s", clauseText(d))
	}
}
