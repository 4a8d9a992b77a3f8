package focl

import (
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

func readTask(t testing.TB, text string) *Task {
	t.Helper()
	task, err := ReadFOIL("task.d", text)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func factsTask(t testing.TB, facts string, roles Roles) *Task {
	t.Helper()
	task, err := FromFacts(context.Background(), parse(t, facts), graph.New(), rules.Options{}, roles)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func learn(t testing.TB, task *Task, options Options) *Result {
	t.Helper()
	result, err := Learn(context.Background(), task, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func parse(t testing.TB, text string) *rules.Program {
	t.Helper()
	program, err := rules.Parse("program.dl", text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func programText(t testing.TB, result *Result) string {
	t.Helper()
	var text strings.Builder
	if err := result.WriteProgram(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func clauseText(d Definition) string {
	var text strings.Builder
	for _, clause := range d.Clauses {
		text.WriteString(clause.String() + "\n")
	}
	return text.String()
}

// runProgram returns a predicate's tuples as sorted lines such as "1,2". It shares nothing with the
// learner's own way of running a definition.
func runProgram(t testing.TB, text, predicate string) (tuples []string) {
	t.Helper()
	g := graph.New()
	closure, err := rules.Materialize(context.Background(), parse(t, text), g, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for tuple := range closure.Tuples(predicate) {
		var fields []string
		for _, id := range tuple {
			term := syntax.Constant(g.Terms, id)
			if term.Kind == syntax.LiteralTerm {
				term.Text = graph.SplitLiteral(term.Text).Lexical
			}
			fields = append(fields, term.Text)
		}
		tuples = append(tuples, strings.Join(fields, ","))
	}
	slices.Sort(tuples)
	return tuples
}

// lines returns a table's rows as runProgram does.
func (t *Task) lines(tuples table) (lines []string) {
	for row := range tuples.rows {
		lines = append(lines, strings.Join(t.texts(slices.Concat(tuples.pick([]uint32{uint32(row)}).columns...)), ","))
	}
	slices.Sort(lines)
	return lines
}
