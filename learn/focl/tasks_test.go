package focl

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/learn/focl/focltest"
)

func learnFile(t *testing.T, name string) (*Task, *Result) {
	t.Helper()
	text, err := os.ReadFile(testenv.Path(t, "ilp", "foil", name))
	if err != nil {
		t.Fatal(err)
	}
	task := readTask(t, string(text))
	return task, learn(t, task, Options{})
}

// checkDerivesPositives runs the written program, which must give each target its positives and no more.
func checkDerivesPositives(t *testing.T, task *Task, result *Result) {
	t.Helper()
	text := programText(t, result)
	for i, target := range task.targets() {
		d := result.Definitions[i]
		if got, want := runProgram(t, text, target.name), task.lines(target.tuples); !slices.Equal(got, want) || !d.Exact() {
			t.Errorf("%s derives %d tuples for %d positives, and calls that exact: %t\n%s", target.name, len(got), len(want), d.Exact(), clauseText(d))
		}
		if stated := strings.Count("\n"+text, "\n"+target.name+"("); !d.Given && stated != len(d.Clauses) {
			t.Errorf("the program has %d lines for the %d clauses of %s", stated, len(d.Clauses), target.name)
		}
	}
}

func TestAckermann(t *testing.T) {
	larger := focltest.Numbers("ack succ", 0, 130)
	for _, name := range []string{"ackermann.d", "ackermann-unmarked.d", "ackermann-keyed-unmarked.d"} {
		task, result := learnFile(t, name)
		checkDerivesPositives(t, task, result)
		d := result.Definitions[0]
		if len(d.Clauses) != 3 || len(d.Order) != 2 || d.Order[0].Argument != 1 || d.Order[1].Argument != 2 {
			t.Errorf("%s: got %d descents for\n%s", name, len(d.Order), clauseText(d))
		}
		got := runProgram(t, programText(t, result)+larger.Relations[1].Facts(), "ackermann")
		if !slices.Contains(got, "3,3,61") || !slices.Equal(got, tupleLines(larger.Relations[0])) {
			t.Errorf("%s: the clauses are wrong beyond the examples:\n%s", name, clauseText(d))
		}
	}
}

func TestClosedWorlds(t *testing.T) {
	for _, name := range []string{"qs44.d", "sort.d", "path.d", "andersen.d"} {
		task, result := learnFile(t, name)
		checkDerivesPositives(t, task, result)
	}
}

func TestLeafOf(t *testing.T) {
	task := readTask(t, leafOf)
	result := learn(t, task, Options{})
	checkDerivesPositives(t, task, result)
	if d := result.Definitions[0]; len(d.Order) != 1 || !d.Order[0].Discovered {
		t.Errorf("no discovered order for\n%s", clauseText(d))
	}
}

func TestMember(t *testing.T) {
	_, result := learnFile(t, "member.d")
	memberships := runProgram(t, programText(t, result), "member")
	wrong := slices.ContainsFunc(memberships, func(line string) bool { return !strings.Contains(line[2:], line[:1]) })
	if d := result.Definitions[0]; len(memberships) != 75 || wrong || d.Tests != 4 || d.TestErrors != 0 {
		t.Errorf("%d memberships and %d errors in %d tests from\n%s", len(memberships), d.TestErrors, d.Tests, clauseText(d))
	}
}

func TestAnimals(t *testing.T) {
	task, result := learnFile(t, "animals.d")
	for _, target := range task.targets() {
		derived := runProgram(t, programText(t, result), target.name)
		isDerived := func(line string) bool { return slices.Contains(derived, line) }
		if missed := slices.DeleteFunc(task.lines(target.tuples), isDerived); len(missed) > 0 || slices.ContainsFunc(task.lines(*target.negatives), isDerived) {
			t.Errorf("%s derives %v", target.name, derived)
		}
	}
}

func TestHinton(t *testing.T) {
	task, result := learnFile(t, "hinton.d")
	checkDerivesPositives(t, task, result)
	if given := slices.DeleteFunc(result.Definitions, func(d Definition) bool { return !d.Given }); len(given) > 4 {
		t.Errorf("%d relations stay as facts", len(given))
	}
}

func TestNoMoreTestErrorsThanFOIL(t *testing.T) {
	for name, foil := range map[string]int{"krk.d": 38, "crx.d": 41} {
		task, result := learnFile(t, name)
		target, d := task.targets()[0], result.Definitions[0]
		derived, errors := runProgram(t, programText(t, result), target.name), 0
		for side, tests := range target.tests {
			for _, line := range task.lines(tests) {
				if _, found := slices.BinarySearch(derived, line); found != (side == testsTrue) {
					errors++
				}
			}
		}
		if errors > foil || errors != d.TestErrors {
			t.Errorf("%s: %d test errors, reported as %d; FOIL has %d", name, errors, d.TestErrors, foil)
		}
	}
}

func TestListedNegativesWithNestedCalls(t *testing.T) {
	small := focltest.Numbers("ack succ", 0, 30)
	wrong := focltest.Relation{Name: "wrong"}
	for _, tuple := range small.Relations[0].Tuples {
		for _, value := range small.Types[0].Constants {
			if value != tuple[2] {
				wrong.Tuples = append(wrong.Tuples, []string{tuple[0], tuple[1], value})
			}
		}
	}
	facts := small.Relations[0].Facts() + small.Relations[1].Facts() + wrong.Facts()
	d := learn(t, factsTask(t, facts, Roles{Targets: []string{"ack"}, Negatives: map[string]string{"ack": "wrong"}}), Options{}).Definitions[0]
	larger := focltest.Numbers("ack succ", 0, 70)
	if got := runProgram(t, clauseText(d)+larger.Relations[1].Facts(), "ack"); !slices.Equal(got, tupleLines(larger.Relations[0])) {
		t.Errorf("got\n%s", clauseText(d))
	}
}

func tupleLines(r focltest.Relation) (lines []string) {
	for _, tuple := range r.Tuples {
		lines = append(lines, strings.Join(tuple, ","))
	}
	slices.Sort(lines)
	return lines
}

// Each task is learned in four forms, and its clauses must then be right on a larger one.
func TestSyntheticTasks(t *testing.T) {
	type sized struct{ small, large focltest.Task }
	tasks := map[string]sized{}
	for names, bounds := range map[string][2]int{
		"plus succ": {0, 8}, "minus succ": {0, 9}, "times plus succ": {0, 16}, "power times succ": {0, 27},
		"gcd plus": {1, 12}, "gcd minus lt": {1, 10}, "gcd rem": {0, 12}, "gcd plus succ": {0, 12}, "rem plus lt": {0, 10},
		"even succ": {0, 10}, "odd succ": {0, 9}, "lt succ": {0, 6}, "leq succ": {0, 6}, "divides plus": {0, 12},
		"double succ": {0, 12}, "half succ": {0, 12}, "greatest succ": {0, 6}, "least lt": {0, 6}, "ack succ": {0, 25},
		"fact times succ": {0, 120}, "fib plus succ": {0, 55}, "triangle plus succ": {0, 36}, "square plus succ": {0, 49}, "exp2 plus succ": {0, 32},
	} {
		tasks[names] = sized{focltest.Numbers(names, bounds[0], bounds[1]), focltest.Numbers(names, bounds[0], bounds[1]+35)}
	}
	for _, names := range []string{
		"append components", "reverse append components", "reverse snoc components", "length components succ", "last components",
		"member components", "init components", "snoc components", "nth components succ", "select components", "prefix components",
		"suffix components", "take components succ", "drop components succ", "largest components before", "insert components before",
		"sort insert components", "ordered components before", "evenlength components",
	} {
		tasks[names] = sized{focltest.Lists(names, 3, 4), focltest.Lists(names, 4, 5)}
	}
	for _, names := range []string{"ancestor parent", "ancestor father mother", "grandparent father mother", "sibling parent"} {
		tasks[names] = sized{focltest.Family(names, 30, 6), focltest.Family(names, 100, 10)}
	}

	for names, sizes := range tasks {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			var small, large strings.Builder
			for i := range sizes.small.Relations {
				small.WriteString(sizes.small.Relations[i].Facts())
				if i > 0 {
					large.WriteString(sizes.large.Relations[i].Facts())
				}
			}
			target := sizes.large.Relations[0]
			for form, task := range map[string]*Task{
				"order and keys": readTask(t, sizes.small.FOIL(focltest.Hints{Order: true, Keys: true})),
				"keys":           readTask(t, sizes.small.FOIL(focltest.Hints{Keys: true})),
				"no hints":       readTask(t, sizes.small.FOIL(focltest.Hints{})),
				"facts":          factsTask(t, small.String(), Roles{Targets: []string{target.Name}}),
			} {
				result := learn(t, task, Options{})
				d := result.Definitions[0]
				got := runProgram(t, clauseText(d)+large.String()+largerTypes(result, sizes.large), target.Name)
				if want := tupleLines(target); !d.Exact() || len(d.Clauses) > 4 || !slices.Equal(got, want) {
					t.Errorf("with %s: %d tuples instead of %d from\n%s", form, len(got), len(want), clauseText(d))
				}
			}
		})
	}
}

// largerTypes returns facts that extend the program's type predicates to a larger task.
func largerTypes(result *Result, larger focltest.Task) string {
	var facts strings.Builder
	for _, guard := range result.program.guards {
		member := result.program.task.constants.Text(guard.typeOf.members[0])
		for _, typ := range larger.Types {
			if slices.Contains(typ.Constants, member) {
				fmt.Fprintf(&facts, "%s('%s').\n", guard.name, strings.Join(typ.Constants, "'). "+guard.name+"('"))
			}
		}
	}
	return facts.String()
}
