package syntax_test

import (
	"fmt"
	"log"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/kge/rules/syntax"
)

func ExampleParse() {
	file, err := syntax.Parse("pay.dl", "rich(P) :- pay(P,S), NOT poor(P), S>2*(1+2)")
	if err != nil {
		log.Fatal(err)
	}
	rule := file.Rules[0]
	fmt.Println(rule.Head.Predicate, syntax.Variables(rule.Body))
	fmt.Println(rule)
	// Output:
	// rich [P S]
	// rich(P) :- pay(P, S), not poor(P), S > 2 * (1 + 2).
}

var readings = map[string]string{
	"p(a)\n:- q(X)":                               "p(a). :- q(X).",
	"p(X)\n:- q(X)":                               "p(X) :- q(X).",
	"p(a)\n  :- q(a),\n r\ns":                     "p(a) :- q(a), r. s.",
	"p(a) :-\r\np(b) :-\r\n":                      "p(a). p(b).",
	"P(007, 0.07, '7')":                           "P('007', 0.07, '7').",
	"p(X) :-\nq(X)":                               "p(X) :- q(X).",
	"/* a\nb */ p(1).p(2.5). % c\rp(-3e2)":        "p(1). p(2.5). p(-3e2).",
	"[r-1] a, b :- c; d.":                         "[r-1] a :- c. [r-1] a :- d. [r-1] b :- c. [r-1] b :- d.",
	"p(X-1, X - (Y - 2), -X) :- q(X), Y is X<Y":   "",
	"p(X-1, X - (Y - 2), -X) :- q(X), X<Y, Y>X":   "p(X - 1, X - (Y - 2), 0 - X) :- q(X), X < Y, Y > X.",
	"PREFIX e: <http://e/>\ne:a-b(<http://e/c>)":  "<http://e/a-b>(<http://e/c>).",
	`p('it\'s', "a\tb"@EN, "1"^^xsd:int, 'not')`:  `p('it\'s', "a\tb"@en, "1"^^xsd:int, 'not').`,
	"p(N) :- N=count{X,Y:q(X,Y)}, not(r(N)), !s":  "p(N) :- N = count{X, Y : q(X, Y)}, not r(N), not s.",
	"p(X) :- l(L), each{M in L:rdf:type(X, M)}":   "p(X) :- l(L), each{M in L : rdf:type(X, M)}.",
	"größe(Ärger, ünd) :- _rel(Ärger), ?x = _:b1": "größe(Ärger, ünd) :- _rel(Ärger), ?x = _:b1.",
}

func TestReadings(t *testing.T) {
	for text, want := range readings {
		var rules []string
		if file, err := syntax.Parse("", text); err == nil {
			for _, r := range file.Rules {
				rules = append(rules, r.String())
			}
		}
		if got := strings.Join(rules, " "); got != want {
			t.Errorf("%q reads as %s, want %s", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"p(a":                                `f:1:4: expected a comma or ")", but the text ends`,
		"p(a) q(b)":                          "f:1:6: expected a comma, a full stop or a new line",
		"p(X) :- q(X)\n  r(X).":              "f:2:3: expected a comma or a full stop before this indented line",
		"p(X) :- q(X)\nr(X).":                "",
		"p(a) :-\np(b)\n":                    "f:2:1: this could be a fact, or the body",
		"p(f(x))":                            "no nested terms",
		"e:p(a)":                             "the prefix e: is not declared",
		"p('a)":                              "is not closed",
		"p(3rd)":                             "needs quotes: '3rd'",
		"p(N) :- N = avg{X : q(X)}":          "count, sum, min or max",
		"p :- 1 < count{X : q(X)}":           "an aggregate follows =",
		"?- p(X).":                           "--goal",
		"p(" + strings.Repeat("(", 1e6):      "nest at most",
		"p(1" + strings.Repeat("+1", 1e6):    "nest at most",
		"p :- q" + strings.Repeat(",q", 1e6): "at most 1000 conditions",
	} {
		if _, err := syntax.Parse("f", text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzPrintedRulesParseBack(f *testing.F) {
	for text := range readings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := syntax.Parse("", text)
		if err != nil || !utf8.ValidString(text) || len(text) > 200 {
			return
		}
		for _, rule := range file.Rules {
			again, err := syntax.Parse("", rule.String())
			if err != nil || len(again.Rules) != 1 {
				t.Fatalf("%s does not parse back: %v", rule, err)
			}
			if again.Rules[0].Position = rule.Position; !reflect.DeepEqual(again.Rules[0], rule) {
				t.Fatalf("%s parses back as %s", rule, again.Rules[0])
			}
		}
	})
}

func TestTextThatWouldBeMisread(t *testing.T) {
	for text, want := range map[string]string{
		"q(Y) :- p(X), Y = X % 2.":          "write mod",
		"q(Y) :- p(X, N), Y = (X + 1) % N":  "write mod",
		"q(X) :- p(X), X % 2 = 0.":          "write mod",
		"born(ann, 2020-01-15).":            "2020-01-15 would be computed",
		"q(X) :- born(X, D), D > 1/2/2020.": "1/2/2020 would be computed",
		"phone(ann, 555-1234).":             "555-1234 would be computed",

		"q(X) :- p(X), X > 2 % 2 is too small": "",
		"q(X) :- p(X), X > 2 % Large":          "",
		"p(1) % 1\np(2). % 2.":                 "",
		"p(X-1, 3 - 1) :- p(X, _), X > 5-1.":   "",
		"p(rdf:v1.2, rdf:St._Louis).p(a, b).":  "",
		`q(X) :- p(X), X = "a"@en.p(1).`:       "",
	} {
		if _, err := syntax.Parse("t.dl", text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
