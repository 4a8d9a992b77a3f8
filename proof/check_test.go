package proof

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"pgregory.net/rapid"
)

// build makes a proof of nodes such as "{B} < 0 1", whose parents are given by their places.
func build(kind Resolution, premises string, nodes ...string) *Proof {
	p := &Proof{Terms: new(Terms), Question: Question{Resolution: kind}}
	p.Question.Premises, p.Question.Notation, _ = p.Terms.ParseClauses(premises)
	for i, node := range nodes {
		text, parents, _ := strings.Cut(node, "<")
		n := Node{ID: strconv.Itoa(i), Text: text}
		n.Clause, n.Notation, _ = p.Terms.ParseClause(text)
		for parent := range strings.FieldsSeq(parents) {
			place, _ := strconv.Atoi(parent)
			n.Parents = append(n.Parents, int32(place))
		}
		p.Nodes = append(p.Nodes, n)
	}
	return p
}

func check(t *testing.T, p *Proof) *Report {
	t.Helper()
	reports, err := Check(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return reports[0]
}

// stepErrors checks a step by itself.
func stepErrors(t *testing.T, clauses ...string) string {
	t.Helper()
	last := len(clauses) - 1
	clauses[last] += " < 0 1 2"[:2+2*last]
	return (check(t, build("", "", clauses...)).Errors &^ ErrorSet(0).With(NoRefutation)).String()
}

func TestSteps(t *testing.T) {
	for step, want := range map[string]string{
		"{A, B} + {¬A, C} + {C, B}":                      "",
		"{A, B} + {¬A, ¬B} + {B, ¬B}":                    "",
		"{A, ¬A} + {¬A, B} + {¬A, B}":                    "",
		"[¬A, ¬A] + [A] + [¬A]":                          "",
		"{A, B} + {B}":                                   "missing-parent",
		"{A, ¬A, B} + {B}":                               "missing-parent within-clause",
		"{A, B} + {¬A, ¬B} + □":                          "several-pivots",
		"{A, B, ¬B} + {¬A} + □":                          "several-pivots",
		"{A, B} + {¬A, B} + {B, B}":                      "repeated-literal",
		"{A, B} + {A, C} + {B, C}":                       "same-literal",
		"{A, B} + {¬A, C} + {B, D}":                      "stray-literal",
		"{A, B} + {¬A, C} + {B, ¬C}":                     "stray-literal",
		"{A, B} + {¬A, ¬B} + {C}":                        "stray-literal",
		"{A, ¬A, B} + {C} + {B, C}":                      "within-clause",
		"{A, ¬A, B} + {A, C} + {B, C}":                   "within-clause",
		"{A, B} + {¬A, C} + {A, ¬A, B, C}":               "no-resolution",
		"{A, B} + {¬A, C} + {B}":                         "wrong-step",
		"{A, B} + {¬A, B} + □":                           "wrong-step",
		"{A, B} + {¬A, C} + {A, B, C}":                   "wrong-step",
		"{A} + {¬A, B} + {¬B} + □":                       "wrong-step",
		"{A, B + {¬A} + {B}":                             "unallowed",
		"{P(x), Q(x)} + {¬P(f(x))} + {Q(f(y))}":          "",
		"{p(X, Y), q(X, Y)} + {¬p(Tail, a)} + {q(Z, a)}": "",
		"{P(x), P(y)} + {¬P(u), ¬P(v)} + □":              "",
		"{P(x), P(a), Q(x)} + {P(a), Q(a)}":              "",
		"{P(x), Q(x)} + {P(a), Q(a)}":                    "missing-parent",
		"{P(x, x)} + {¬P(y, f(y))} + □":                  "wrong-step", // the occurs check
		"{P(a)} + {¬P(b)} + □":                           "wrong-step",
		"{P(x), Q(x)} + {¬P(y)} + {Q(a)}":                "wrong-step", // not most general
		"{P(x), Q(x)} + {¬P(a)} + {Q(x)}":                "wrong-step",
		"{P(x), Q(x)} + {¬P(y), R(z)} + {Q(x), R(x)}":    "wrong-step",
		"{P(x), Q(x)} + {¬P(y), R(y)} + {Q(x), R(y)}":    "wrong-step",
		"{P(x), Q(x)} + {¬P(a)} + {R(a)}":                "stray-literal",
		"{P(x), Q(x)} + {P(a)} + {Q(a)}":                 "same-literal",
	} {
		if got := stepErrors(t, strings.Split(step, " + ")...); got != want {
			t.Errorf("%s: errors %q, want %q", step, got, want)
		}
	}
}

func TestWholeProofs(t *testing.T) {
	const square, program = "{A,B} {¬A,B} {A,¬B} {¬A,¬B}", "[¬A,¬B] [A,¬C] [B] [C] [B,C]"
	bushy := []string{"{A,B}", "{¬A,B}", "{B} < 0 1", "{A,¬B}", "{¬A,¬B}", "{¬B} < 3 4", "□ < 2 5"}
	line := []string{"{A,B}", "{¬A,B}", "{B} < 0 1", "{A,¬B}", "{A} < 3 2", "{¬A,¬B}", "{¬B} < 4 5"}
	secondFirst := []string{"[¬A,¬B]", "[B]", "[¬A] < 1 0", "[A,¬C]", "[¬C] < 2 3", "[C]", "□ < 4 5"}
	goalReversed := []string{"[¬B,¬A]", "[B]", "[¬A] < 1 0", "[¬C,A]", "[¬C] < 2 3", "[C]", "□ < 4 5"}
	circle := []string{"{B} < 0 1", "{¬B,A}", "{A} < 2 3", "{B} < 4 1", "{¬A,¬B}", "{¬A} < 5 6", "□ < 7 0"}
	for i, test := range []struct {
		proof *Proof
		want  string
	}{
		{build(General, square, bushy...), ""},
		{build(Linear, square, bushy...), "6 wrong-shape"},
		{build(Unit, square, bushy...), "2 wrong-shape 5 wrong-shape"},
		{build(Linear, square, append(line, "□ < 6 2")...), ""},
		{build(Linear, square, append(line, "{B}", "□ < 6 7")...), ""},
		{build(General, square, append(line, "{B}", "□ < 6 7")...), "7 not-a-premise"},
		{build(LinearInput, square, append(line, "□ < 6 2")...), "7 wrong-shape"},
		{build(Linear, square, line...), "6 no-refutation"},
		{build(General, square, append(bushy, "{A,B}")...), ""},
		{build(General, "", "□"), "0 not-a-premise"},
		{build(General, ""), "-1 no-refutation"},
		{build(General, "", "[A]", "[¬A]", "[] < 0 1"), "0 clause-kind"},
		{build(SLD, "", "{A}", "{¬A}", "{} < 0 1"), "0 clause-kind"},
		{build(LD, program, secondFirst...), ""},
		{build(SLD, program, secondFirst...), "2 wrong-shape"},
		{build(SLD, program, "[¬A,¬B]", "[A,¬C]", "[¬C,¬B] < 0 1", "[C]", "[¬B] < 2 3", "[B]", "□ < 4 5"), ""},
		{build(SLD, program, "[¬A,¬B]", "[A,¬C]", "[¬B,¬C] < 0 1", "[B]", "[¬C] < 2 3", "[C]", "□ < 4 5"), "2 wrong-shape"},
		{build(SLD, "", "[A,¬C]", "[C]", "[A] < 0 1", "[¬A]", "□ < 2 3"), "2 wrong-shape 4 wrong-shape"},
		{build(SLD, "[¬p(a)] [p(X),¬q(X,Y)] [q(a,b)]", "[¬p(a)]", "[p(U),¬q(U,V)]", "[¬q(a,W)] < 0 1", "[q(a,b)]", "□ < 2 3"), ""},
		{build(General, "{P(x,x)} {¬P(a,b)}", "{P(x,y)}", "{¬P(a,b)}", "□ < 0 1"), "0 not-a-premise"},
		// These premises are satisfiable: the leaf {A} is derived only from itself.
		{build(Linear, "{¬A,B} {¬B,A} {¬A,¬B}", append([]string{"{A}", "{¬A,B}"}, circle...)...), "0 not-a-premise"},
		{build(Linear, "{¬A,B} {¬B,A} {¬A,¬B}", "{¬A,B}", "{A}", "{B} < 0 1", "{¬B,A}", "{A} < 2 3", "{B} < 4 0", "{¬A,¬B}", "{¬A} < 5 6", "□ < 7 1"), "1 not-a-premise"},
		{build(Linear, "{P(x),P(y)} {¬P(x),¬P(y)}", "{P(x),P(y)}", "{P(x)} < 0", "{¬P(u),¬P(v)}", "{¬P(u)} < 2", "□ < 1 3"), ""},
		{build(LinearInput, "", "{P(x),P(y)}", "{P(x)} < 0", "{Q}", "{¬Q,¬P(a)}", "{¬P(a)} < 2 3", "□ < 1 4"), ""},
		{build(SLD, program, goalReversed...), "0 not-a-premise"},
		{build(SLD, "{¬A,¬B} {A,¬C} {B} {C}", goalReversed...), ""},
	} {
		var got []string
		for _, f := range check(t, test.proof).Findings {
			got = append(got, fmt.Sprint(f.Node, " ", f.Error))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("proof %d: findings %q, want %q", i, got, test.want)
		}
	}
}

func TestStepsAgreeWithTheDefinition(t *testing.T) {
	literal := rapid.SampledFrom([]string{"A", "¬A", "B", "¬B", "C", "¬C"})
	set := rapid.SliceOfNDistinct(literal, 0, 4, rapid.ID)
	without := func(clause []string, l string) []string {
		return slices.DeleteFunc(slices.Clone(clause), func(other string) bool { return other == l })
	}
	sorted := func(clause []string) string { return fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(clause)))) }
	testenv.SeedProperties(t)
	rapid.Check(t, func(r *rapid.T) {
		left, right := set.Draw(r, "left"), set.Draw(r, "right")
		resolvents := map[string]bool{}
		for _, l := range left {
			if complement := strings.TrimPrefix("¬"+l, "¬¬"); slices.Contains(right, complement) {
				resolvents[sorted(append(without(left, l), without(right, complement)...))] = true
			}
		}
		for chosen := range 64 {
			var stated []string
			for i, l := range []string{"A", "¬A", "B", "¬B", "C", "¬C"} {
				if chosen>>i&1 == 1 {
					stated = append(stated, l)
				}
			}
			p := build("", "", Enclose(left, Set), Enclose(right, Set), Enclose(stated, Set)+"< 0 1")
			u := unifier{terms: p.Terms}
			_, unified := u.findPivot(p.Nodes[0].Clause, p.Nodes[1].Clause, p.Nodes[2].Clause)
			_, marked := make(marks, 2*p.Terms.Len()).findPivot(p.Nodes[0].Clause, p.Nodes[1].Clause, p.Nodes[2].Clause)
			if want := resolvents[sorted(stated)]; unified != want || marked != want || check(t, p).Nodes[2].HasPivot != want {
				r.Fatalf("%v: sound is %v, but unification says %v and marks say %v", stated, want, unified, marked)
			}
		}
	})
}

func TestExponentialUnifierIsUncheckedNotCorrect(t *testing.T) {
	var left, right []string
	for i := range 60 {
		left, right = append(left, fmt.Sprintf("x%d, x%[1]d", i+1)), append(right, fmt.Sprintf("y%d, f(y%d, y%[2]d)", i+1, i))
	}
	r := check(t, build("", "", "{P("+strings.Join(left, ",")+")}", "{¬P("+strings.Join(right, ",")+")}", "□ < 0 1"))
	if r.Verdict != Unchecked || r.UncheckedSteps != 1 {
		t.Errorf("verdict %v with %d unchecked steps", r.Verdict, r.UncheckedSteps)
	}
}

func TestParseClause(t *testing.T) {
	for text, want := range map[string]string{
		" { A ,¬B, ~C;-D, !E, not F, NOT(G), notH, − I } ": "{A, ¬B, ¬C, ¬D, ¬E, ¬F, ¬G, ¬H, ¬I}",
		"[note, not nothing, p1', ž]":                      "[note, ¬nothing, p1', ž]",
		"{P( x , f(a) )}":                                  "{P(x,f(a))}",
		"□":                                                "□", "{ }": "□", "[]": "□", "⊥": "□",
		"":                                       "a clause is written as",
		"A, B":                                   "a clause is written as",
		"{A, B":                                  "a comma or the closing } is missing at the end",
		"{A, B]":                                 `a comma or the closing } is missing before "]"`,
		"{A B}":                                  `a comma or the closing } is missing before "B}"`,
		"{A,,B}":                                 "a letter is missing",
		"{¬¬A}":                                  "a letter is missing",
		"{not}":                                  "a letter is missing",
		"{A} {B}":                                `"{B}" follows the end`,
		"{P(a}":                                  "a comma or the closing ) is missing",
		"{" + strings.Repeat("f(", MaxNesting+1): "a term is nested",
	} {
		var terms Terms
		clause, notation, err := terms.ParseClause(text)
		got := terms.Format(clause, notation)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || (err != nil) != (notation == Unallowed) {
			t.Errorf("%.40q: got %q, want %q", text, got, want)
		}
	}
}

func TestParseClauses(t *testing.T) {
	for _, text := range []string{"{A, B}; {¬A}", "{{A, B}, {¬A}}", "[A, B]\n[¬A]", "{ [A, B] , [¬A] }"} {
		if clauses, _, err := new(Terms).ParseClauses(text); err != nil || fmt.Sprint(clauses) != "[[0 2] [1]]" {
			t.Errorf("%q: %v (%v)", text, clauses, err)
		}
	}
}

func TestNormalize(t *testing.T) {
	var terms Terms
	for _, text := range []string{"{Q(y, x), ¬P(x), A, A}", "[A, ¬P(z), Q(u, z)]"} {
		clause, _, _ := terms.ParseClause(text)
		if got := terms.Format(terms.Normalize(clause), Set); got != "{A, ¬P(X1), Q(X2,X1)}" {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestParentsMustComeFirst(t *testing.T) {
	if _, err := Check(t.Context(), build("", "", "{A} < 0")); err == nil {
		t.Error("a node was accepted as its own parent")
	}
}
