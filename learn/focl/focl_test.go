package focl

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/internal/testenv"
	"example.com/kge/learn/focl/focltest"
)

// family states parent, and derives the examples of ancestor from it.
const family = `parent(a, b). parent(b, c). parent(c, d). parent(d, e). parent(b, f). parent(g, c). parent(f, h).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).
`

// endlessCalls counts the examples from which the definition's recursive calls can go on for ever.
// The rule engine finds them, as cycles among the calls.
func endlessCalls(t *testing.T, result *Result, examples string) int {
	d := result.Definitions[0]
	program := programText(t, result) + examples + "endless(X, Y) :- calls(X, Y, X, Y).\ncalls(0, 0, 1, 1).\n" +
		"calls(A, B, E, F) :- calls(A, B, C, D), calls(C, D, E, F).\n"
	for _, clause := range d.Clauses {
		head, body, _ := strings.Cut(clause.String(), " :- ")
		for _, literal := range clause.Body {
			if args, recursive := strings.CutPrefix(literal.String(), d.Target+"("); recursive {
				from, to := strings.TrimSuffix(strings.TrimPrefix(head, d.Target), ")"), strings.Replace(args, "_", "Any", 1)
				program += fmt.Sprintf("calls%s, %s :- %s(%[2]s, %[4]s\n", from, to, d.Target, body)
			}
		}
	}
	return len(runProgram(t, program, "endless"))
}

func TestOrderOnCallsPreventsEndlessRecursion(t *testing.T) {
	task := focltest.Numbers("lt succ", 0, 7)
	text := task.FOIL(focltest.Hints{Order: true})
	examples := task.Relations[0].Facts()

	result := learn(t, readTask(t, text), Options{unconstrained: true})
	if d := result.Definitions[0]; endlessCalls(t, result, examples) == 0 {
		t.Errorf("without the constraint, every call ends in\n%s", clauseText(d))
	} else if d.MissedPositives == 0 {
		t.Errorf("running the clauses does not show that they define nothing:\n%s", clauseText(d))
	}

	result = learn(t, readTask(t, text), Options{})
	if d := result.Definitions[0]; endlessCalls(t, result, examples) > 0 || !d.Exact() || len(d.Order) == 0 {
		t.Errorf("with the constraint, got\n%s", clauseText(d))
	}
}

// Whatever the task, no call is endless, and the reported errors are those of the written program.
func TestRandomTasks(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(rt *rapid.T) {
		constant := rapid.SampledFrom(strings.Fields("a b c d e f"))
		relation := func(name string) focltest.Relation {
			tuples := rapid.SliceOfN(rapid.SliceOfN(constant, 2, 2), 1, 9).Draw(rt, name)
			return focltest.Relation{Name: name, Types: "T,T", Tuples: tuples}
		}
		p, q, target := relation("p"), relation("q"), relation("t")
		if rapid.Bool().Draw(rt, "closure") {
			for _, line := range runProgram(t, p.Facts()+"t(X, Y) :- p(X, Y).\nt(X, Y) :- p(X, Z), t(Z, Y).", "t") {
				target.Tuples = append(target.Tuples, strings.Split(line, ","))
			}
		}
		task := focltest.Task{Types: []focltest.Type{{Name: "T", Constants: strings.Fields("a b c d e f"), Nameable: 1}}, Relations: []focltest.Relation{target, p, q}}
		result := learn(t, readTask(t, task.FOIL(focltest.Hints{Order: rapid.Bool().Draw(rt, "order")})), Options{Budget: 3e6, Threads: 1})

		d, positives := result.Definitions[0], slices.Compact(tupleLines(target))
		derived := runProgram(t, programText(t, result), "t")
		wrong := slices.DeleteFunc(slices.Clone(derived), func(line string) bool { return slices.Contains(positives, line) })
		if d.CoveredNegatives != len(wrong) || d.MissedPositives != len(positives)-len(derived)+len(wrong) {
			rt.Fatalf("reports %d missed and %d covered, but derives %v from\n%s", d.MissedPositives, d.CoveredNegatives, derived, clauseText(d))
		}
		if endlessCalls(t, result, target.Facts()) > 0 {
			rt.Fatalf("a call never ends in\n%s", clauseText(d))
		}
	})
}

func TestSparseExamples(t *testing.T) {
	// No example's tail is an example, so looking recursive calls up would find nothing.
	examples := `member(a, '[a]'). member(b, '[bc]'). member(c, '[cab]'). member(a, '[abb]'). member(b, '[ab]'). member(c, '[acb]').
		member(a, '[bca]'). member(b, '[ccb]'). member(c, '[bbc]'). member(a, '[cac]'). member(a, '[cba]'). member(c, '[aac]').
		absent(a, '[]'). absent(a, '[b]'). absent(b, '[ac]'). absent(c, '[ab]'). absent(a, '[bcb]'). absent(b, '[cca]').
		absent(c, '[aba]'). absent(a, '[ccc]'). absent(b, '[aac]'). absent(c, '[bba]'). absent(b, '[c]'). absent(a, '[cb]').`
	lists := focltest.Lists("member components", 3, 3)
	task := factsTask(t, examples+"\n"+lists.Relations[1].Facts(), Roles{Targets: []string{"member"}, Negatives: map[string]string{"member": "absent"}})
	result := learn(t, task, Options{})
	if got := runProgram(t, programText(t, result), "member"); !slices.Equal(got, tupleLines(lists.Relations[0])) {
		t.Errorf("got\n%s", clauseText(result.Definitions[0]))
	}
}

func TestTargetsBuildOnEachOther(t *testing.T) {
	task := readTask(t, focltest.Numbers("times even odd plus succ", 0, 16).FOIL(focltest.Hints{Order: true, Keys: true}))
	if err := task.SetTargets("times", "even", "odd", "plus"); err != nil {
		t.Fatal(err)
	}
	result := learn(t, task, Options{})
	checkDerivesPositives(t, task, result)
	for _, d := range result.Definitions {
		if d.Given {
			t.Errorf("%s stays as facts", d.Target)
		}
	}
}

func TestEasyTargetGoesFirst(t *testing.T) {
	task := readTask(t, focltest.Lists("reverse append components", 2, 4).FOIL(focltest.Hints{}))
	if err := task.SetTargets("reverse", "append"); err != nil {
		t.Fatal(err)
	}
	if d := learn(t, task, Options{}).Definitions[0]; !d.Exact() || len(d.Clauses) != 2 || !strings.Contains(clauseText(d), "append(") {
		t.Errorf("got\n%s", clauseText(d))
	}
}

func TestOneOfTwoInversesStaysAsFacts(t *testing.T) {
	task := factsTask(t, "husband(a, b). husband(c, d). husband(e, f).\nwife(X, Y) :- husband(Y, X).", Roles{Targets: []string{"husband", "wife"}})
	result := learn(t, task, Options{})
	checkDerivesPositives(t, task, result)
	if result.Definitions[0].Given == result.Definitions[1].Given {
		t.Errorf("got\n%s", programText(t, result))
	}
}

func TestWhatIsDerivedFromExamplesIsNoBackground(t *testing.T) {
	task := factsTask(t, family+"descendant(X, Y) :- ancestor(Y, X).", Roles{Targets: []string{"ancestor"}})
	if text := programText(t, learn(t, task, Options{})); strings.Contains(text, "descendant") {
		t.Errorf("got\n%s", text)
	}
}

func TestPartialDefinitionDespiteWrongExamples(t *testing.T) {
	task := focltest.Family("grandparent parent", 60, 10)
	examples := &task.Relations[0].Tuples
	*examples = append((*examples)[2:], []string{"p59", "p0"})
	d := learn(t, readTask(t, task.FOIL(focltest.Hints{})), Options{Budget: 2e8}).Definitions[0]
	if d.Exact() || d.MissedPositives+d.CoveredNegatives > 3 {
		t.Errorf("%d missed and %d covered by\n%s", d.MissedPositives, d.CoveredNegatives, clauseText(d))
	}
}

// measurements is a synthetic task with two numbers and a colour, in which the label is flipped
// with the given chance. Its tests are free of noise.
func measurements(noise float64) string {
	random := rand.New(rand.NewPCG(1, 1))
	var sides [2]strings.Builder
	var tests strings.Builder
	for i := range 1500 {
		x, y, colour := random.Float64()*10, random.Float64()*10, []string{"red", "green", "blue"}[random.IntN(3)]
		tuple, label := fmt.Sprintf("%.2f,%.2f,%s", x, y, colour), x > 6 && y <= 7 || colour == "red" && y <= 3
		if i%3 == 0 {
			fmt.Fprintf(&tests, "%s: %s\n", tuple, map[bool]string{true: "+", false: "-"}[label])
		} else if label != (random.Float64() < noise) {
			fmt.Fprintln(&sides[0], tuple)
		} else {
			fmt.Fprintln(&sides[1], tuple)
		}
	}
	return fmt.Sprintf("X: continuous.\nY: continuous.\n#C: *red, *green, *blue.\n\nok(X,Y,C)\n%s;\n%s.\n\nok\n%s.\n", &sides[0], &sides[1], &tests)
}

func TestThresholdsAndNoise(t *testing.T) {
	clean := learn(t, readTask(t, measurements(0)), Options{}).Definitions[0]
	if !clean.Exact() || len(clean.Clauses) != 2 || clean.TestErrors > 5 || clean.Input != "ok_input" {
		t.Errorf("%d test errors from\n%s", clean.TestErrors, clauseText(clean))
	}
	noisy := learn(t, readTask(t, measurements(0.1)), Options{}).Definitions[0]
	if !noisy.Pruned && noisy.Exact() || len(noisy.Clauses) > 3 || noisy.TestErrors > 15 {
		t.Errorf("with noise, %d test errors from\n%s", noisy.TestErrors, clauseText(noisy))
	}
	fitted := learn(t, readTask(t, measurements(0.1)), Options{Exact: true}).Definitions[0]
	if fitted.CoveredNegatives > 0 || fitted.MissedPositives > 10 {
		t.Errorf("asked to fit, it misses %d and covers %d", fitted.MissedPositives, fitted.CoveredNegatives)
	}
}

func TestBudgetStopsWithWhatThereIs(t *testing.T) {
	text := focltest.Numbers("gcd plus succ", 0, 20).FOIL(focltest.Hints{})
	d := learn(t, readTask(t, text), Options{Budget: 1e6}).Definitions[0]
	if !d.Stopped || d.Exact() || len(d.Clauses) == 0 || d.MissedPositives == d.Positives {
		t.Errorf("stopped: %t, with\n%s", d.Stopped, clauseText(d))
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	task := readTask(t, focltest.Numbers("ack succ", 0, 20).FOIL(focltest.Hints{}))
	if _, err := Learn(ctx, task, Options{Progress: func(string, int64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRepeatable(t *testing.T) {
	text := focltest.Lists("sort components before", 3, 4).FOIL(focltest.Hints{Keys: true})
	task := readTask(t, text)
	want := programText(t, learn(t, task, Options{Threads: 1}))
	for _, again := range []*Task{task, readTask(t, text)} {
		if got := programText(t, learn(t, again, Options{Threads: 3})); got != want {
			t.Errorf("got\n%s\nand then\n%s", want, got)
		}
	}
}
