package focl

import (
	"context"
	"slices"
	"strings"
	"testing"
)

const smallTask = `*N: *0, 1, 2.
Size: continuous.

*succ(N, N) #-/-#
0, 1
1, 2
.
Even(N)
0
2
;
1
.

Even
1: -
.
`

func TestMalformedTaskNamesTheLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"1, 2.", "1, 2", "task.d:1: the constants of type N do not end with a full stop"},
		{"Size:", "N:", "task.d:2: each type needs a name of its own"},
		{"succ(N, N)", "succ(N, n)", `task.d:4: no type "n" is declared above; did you mean "N"?`},
		{"succ(N, N)", "succ(N, N", "task.d:4: expected a header"},
		{"#-/-#", "#-/#", `task.d:4: the key "#" of succ needs`},
		{"\n1, 2\n", "\n1, 3\n", `task.d:6: "3" is not among the constants of type N`},
		{"\n1, 2\n", "\n1\n", "task.d:6: succ has 2 arguments, but this tuple has 1"},
		{"1, 2\n.\n", "1, 2\n", `task.d:4: the tuples of succ do not end with a "."`},
		{"Even(N)", "Succ(N)", "task.d:8: there is already a relation succ"},
		{"Even(N)\n0", "Even(Size)\nbig", `task.d:9: "big" is not a number`},
		{"Even(N)\n0\n2\n;", "Even(Size)\n0\n2", "task.d:8: even has continuous or missing values"},
		{"Even\n1", "Odd\n1", "task.d:15: expected a type"},
		{"1: -", "1", `task.d:16: a test tuple ends with ": +" or ": -"`},
		{smallTask, "", "task.d:1: the task has no target"},
	} {
		_, err := ReadFOIL("task.d", strings.Replace(smallTask, c.old, c.new, 1))
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestLayoutDoesNotMatter(t *testing.T) {
	want := programText(t, learn(t, readTask(t, smallTask), Options{}))
	for name, text := range map[string]string{
		"CRLF":           strings.ReplaceAll(smallTask, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(smallTask, "\n", "\r"),
		"empty lines":    strings.ReplaceAll(smallTask, "\n", "\n \n"),
		"no empty lines": strings.ReplaceAll(smallTask, "\n\n", "\n"),
		"no spaces":      strings.ReplaceAll(smallTask, ", ", ","),
		"repeats":        strings.Replace(smallTask, "0\n2\n", "0\n2\n0\n", 1),
		"out of world":   strings.Replace(smallTask, "1, 2\n", "1, 2\n2, ^\n", 1),
	} {
		if got := programText(t, learn(t, readTask(t, text), Options{})); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAwkwardNamesSurviveTheProgram(t *testing.T) {
	const tuples = "a\\,b\nf\\(x\\)\nIt's\n007\n1\\.5\nnot\n%\n.\n"
	task := readTask(t, `T: a\,b, f\(x\), It's, 007, 7, 1\.5, not, %.`+"\n*Is odd+(T)\n"+tuples+"Copy(T)\n"+tuples)
	got := runProgram(t, programText(t, learn(t, task, Options{})), "copy")
	if want := []string{"%", "007", "1.5", "It's", "a,b", "f(x)", "not"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzLearn checks that whatever is read can be learned, and gives a program that parses.
func FuzzLearn(f *testing.F) {
	f.Add(smallTask)
	f.Add(leafOf)
	f.Add("#C: *a, *b.\nX: continuous.\n\nt(C,X,X)\na,1,2\n?,3,?\n;\nb,2,1\n.\n")
	f.Fuzz(func(t *testing.T, text string) {
		task, err := ReadFOIL("task.d", text)
		if err != nil {
			return
		}
		result, err := Learn(context.Background(), task, Options{Budget: 1e6, Threads: 1})
		if err != nil {
			t.Fatal(err)
		}
		parse(t, programText(t, result))
	})
}
