package rules_test

import (
	"context"
	"testing"
	"time"

	"example.com/kge/graph"
	"example.com/kge/rules"
)

// FuzzProgramsNeverPanic runs any text that parses in every way that a program can run.
func FuzzProgramsNeverPanic(f *testing.F) {
	for _, seed := range [][2]string{
		{"p(X, N) :- :a(X, _), N = count{P : triple(X, P, _), not :C(P)}.", "p(X, 1)"},
		{"q(1). q(X + 1) :- q(X), X < 3, not r(X, _). r(2, a). :- q(9).", "q(X), Y = 6 / X; r(X, Y)"},
		{"triple(X, P, C) :- :l(X, L), P = rdf:type, kge:item(L, _, C), each{M in L : triple(X, M, Z)}.", "rdf:type(X, C)"},
		{"owl:sameAs(X, Y) :- :l(_, L), kge:path(L, X, Y), X != Y.", "triple(:x, P, O), S = sum{V, P : :b(O, V)}"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, question string) {
		own, err := rules.Parse("fuzz.dl", "@prefix : <"+ex+"> . "+text)
		if err != nil {
			return
		}
		limited, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		p, o := must(rules.Combine(own, must(rules.Load("owl-rl"))(t)))(t), rules.Options{MaxFacts: 2000}
		data := func() *graph.Graph { return turtle(t, ":x :a :y ; :l (:a :b) ; a :C . :y :b 1.5 ; owl:sameAs :z .") }
		if closure, err := rules.Materialize(limited, p, data(), o); err == nil {
			_, _ = closure.Inconsistencies(limited, 1) // errors are fine here
		}
		if q, err := rules.ParseGoal(question, prefixes); err == nil {
			if answers, err := rules.Ask(limited, p, data(), q, rules.QueryOptions{Options: o}); err == nil {
				answers.Rewritten()
			}
			_, _ = rules.Explain(limited, p, data(), q, o)
			_, _ = rules.Abduce(limited, p, data(), q, rules.AbduceOptions{Options: o, Assume: []string{ex + "a"}, MaxSize: 1})
		}
	})
}
