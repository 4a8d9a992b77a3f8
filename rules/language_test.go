package rules_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

func TestAnswers(t *testing.T) {
	const pay = "pay(ann, 10). pay(bob, 10). pay(cy, 2.5). person(ann). person(bob). person(dee). "
	for _, c := range []struct{ name, rules, goal, want string }{
		{"textbook", "\n%% Facts\nfriend(joe, sue)\nfriend(ann, sue)\nfriend(sue, max)\nfriend(max, ann)\n" +
			"fof(X, Y) :-friend(X, Y)\nfof(X, Z) :-friend(X, Y), fof(Y, Z)\nquery(X) :-fof(X, ann)", "query(X)", "ann|joe|max|sue"},
		{"facts that end in a neck", "\nchild(a, b) :-\nchild(b, c) :-\nkin(X, Y) :- child(X, Y)", "kin(X, Y)", "a b|b c"},
		{"capital predicates", "R(1). R(2). S(2). Q(X) :- R(X), NOT S(X)", "Q(X)", "1"},
		{"other spellings", "p(1). p(2). q(2). r(?x) <- p(?x) & \\+ q(?x).", "r(X)", "1"},
		{"quoted predicates", "'/film/genre'(a, 'Film Noir'). \"is a\"(X) :- '/film/genre'(_, X).", "'is a'(X)", "'Film Noir'"},
		{"union and difference", "a(1). a(2). b(2). b(3). c(X) :- a(X), not b(X); b(X), not a(X).", "c(X)", "1|3"},
		{"wildcard in negation", pay, "person(P), not pay(P, _)", "dee"},
		{"sum over distinct tuples", pay, "A = sum{S, P : pay(P, S)}, B = sum{S : pay(_, S)}", "22.5 12.5"},
		{"aggregates of nothing", pay, "person(P), N = count{S : pay(P, S)}, T = sum{S:pay(P, S)}", "ann 1 10|bob 1 10|dee 0 0"},
		{"extremes", pay, "person(P), M = max{S : pay(P, S)}, F = min{Q : pay(Q, _)}", "ann 10 ann|bob 10 ann"},
		{"arithmetic", "", "A = 7 / 2, B = -7 div 2, C = -7 mod 2, D = 1 + 2 * (3 - 5), E = 1 / 3", "3.5 -4 1 -3 0.333333333333333333"},
		{"exact decimals", "", "0.1 + 0.2 = 0.3, 2.0 = 2, X = 1.5 * 2 - 1", "2.0"},
		{"numbers sort by value", "n(10). n(9). n(9.5). n(-1). n(1e1).", "n(X), X > -1", "9|9.5|10|1e1"},
		{"floats are catching", "", "A = 1 / 4e0 + 1, B = 7e0 mod 2", "1.25e+00 1e+00"},
		{"floats equal integers", "n(1e1). m(10).", "n(X), m(Y), X = Y", "1e1 10"},
		{"strings", `s("b"). s("a"). s(c). s(1).`, `s(X), X >= "b"`, `"b"|c`},
		{"arithmetic in atoms", "n(0). n(X + 1) :- n(X), X < 3.", "n(X), not n(X * 2)", "2|3"},
		{"a guard after the division", "n(0). n(4). ok(4). n(x).", "Q = 8 / X, n(X), ok(X)", "2 4"},
		{"a computed guard", "n(0). n(4).", "n(X), Q = 8 / X, D = X - 1, D > 0", "4 2 3"},
		{"alternatives with other variables", "a(1). b(2).", "a(X); b(Y)", "1 -|- 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.Join(ask(t, program(t, c.rules), graph.New(), goal(t, c.goal)), "|"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestRulesOnGraphs(t *testing.T) {
	const family = ":Mother rdfs:subClassOf :Person . :ann a :Mother ; :child :bob ; :age \"041\"^^xsd:int . :bob a :Person ; :age 9.0 . "
	for _, c := range []struct{ name, turtle, rules, goal, want string }{
		{"classes and properties", family, "", ":Person(X), :age(X, A), A > 18", `:ann "041"^^xsd:int`},
		{"literals by value", family, "", ":age(X, 41); :age(X, 9)", ":ann|:bob"},
		{"any triple", family, "", "triple(:bob, P, O)", "rdf:type :Person|:age 9.0"},
		{"two variable properties", family, "", "triple(:ann, P, X), triple(X, Q, 9)", ":child :bob :age"},
		{"no triple", family, "", ":Person(X), not triple(_, _, X)", ":ann"},
		{"a derived class", family + ":Leaf rdfs:subClassOf :Thing .", ":Leaf(X) :- :Person(X), not :child(X, _).", ":Thing(X)", ":bob"},
		{"negations in the order of the schema", family + ":Leaf rdfs:subClassOf :Thing .",
			":Other(X) :- :Person(X), not :Thing(X). :Leaf(X) :- :Person(X), not :child(X, _).", ":Other(X)", ":ann"},
		{"a derived schema", family, "rdfs:subClassOf(C, :Animal) :- rdf:type(:bob, C).", ":Animal(X)", ":ann|:bob"},
		{"a derived list", ":U owl:unionOf :l . :l rdf:first :A . :x a :A .", "rdf:rest(L, rdf:nil) :- rdf:first(L, _).", ":U(X)", ":x"},
		{"equal names count once", ":a :p :b, :c . :b owl:sameAs :c .", "", "N = count{X : :p(:a, X)}", "1"},
		{"equal names do not differ", ":f a owl:FunctionalProperty . :m :f :b, :c .", ":twin(X, Y) :- :f(M, X), :f(M, Y), X != Y.", ":twin(X, Y)", ""},
		{"a constant under another name", ":f a owl:FunctionalProperty . :m :f :b, :c . :x :p :b .", "q(X) :- :p(X, :c).", "q(X)", ":x"},
		{"plain facts under another name", ":b owl:sameAs :c .", "q(:c).", "q(X)", ":b|:c"},
		{"keys by value", ":C owl:hasKey (:id) . :a a :C ; :id 1 . :b a :C ; :id \"01\"^^xsd:byte . :c a :C ; :id 2 .", "", "owl:sameAs(:a, X)", ":a|:b"},
		{"a datatype in a restriction", ":N owl:onProperty :p ; owl:someValuesFrom xsd:byte . :a :p 5 . :b :p 500 .", "", ":N(X)", ":a"},
		{"times", `:a :t "2020-01-01T01:00:00+02:00"^^xsd:dateTime . :b :t "2019-12-31T23:30:00Z"^^xsd:dateTime .`, "",
			":t(X, _), :t(X, S), :t(_, T), S < T", `:a "2020-01-01T01:00:00+02:00"^^xsd:dateTime "2019-12-31T23:30:00Z"^^xsd:dateTime`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ask(t, program(t, c.rules, "owl-rl"), turtle(t, c.turtle), goal(t, c.goal))
			sameSet(t, c.goal, got, slices.DeleteFunc(strings.Split(c.want, "|"), func(s string) bool { return s == "" }))
		})
	}
}

func TestInconsistencies(t *testing.T) {
	for rule, text := range map[string]string{
		"dt-diff":      ":p a owl:FunctionalProperty . :a :p \"0.0\"^^xsd:float, \"-0.0\"^^xsd:float .",
		"dt-not-type":  ":p rdfs:range xsd:integer . :a :p \"one\" .",
		"dt-ill-typed": ":a :p \"300\"^^xsd:byte .",
		"eq-diff1":     ":a owl:sameAs :b . :b owl:sameAs :c . :a owl:differentFrom :c .",
		"eq-diff3":     "[] a owl:AllDifferent ; owl:distinctMembers (:a :b) . :a owl:sameAs :b .",
		"prp-adp":      "[] a owl:AllDisjointProperties ; owl:members (:p :q) . :a :p :b ; :q :b .",
		"prp-npa2":     "[] owl:sourceIndividual :a ; owl:assertionProperty :p ; owl:targetValue 1 . :a :p 1.0 .",
		"cls-maxqc1":   ":R owl:onProperty :p ; owl:maxQualifiedCardinality \"0\"^^xsd:nonNegativeInteger ; owl:onClass :C . :a a :R ; :p :b . :b a :C .",
		"cax-dw":       ":A owl:disjointWith :B . :p rdfs:domain :A . :x :p :y ; a :B .",
	} {
		g := turtle(t, text+" :other :q 5 .")
		found := must(must(rules.Materialize(ctx, program(t, "", "owl-rl"), g, rules.Options{}))(t).Inconsistencies(ctx, 1))(t)
		if len(found) != 1 || found[0].RuleName() != rule {
			t.Fatalf("%s: found %v", rule, found)
		}
		causes := found[0].Examples[0].Inputs()
		if text := fmt.Sprint(causes); len(causes) < len(g.Triples)-2 || strings.Contains(text, "other") {
			t.Errorf("%s: the causes are %s", rule, text)
		}
	}
}

func TestOutputKeepsSpellingsAndHasNoNoise(t *testing.T) {
	g := turtle(t, ":p rdfs:range xsd:integer ; owl:inverseOf :q . :a :p 1 . :b :p \"01\"^^xsd:int, 1.0 . :a owl:sameAs :c .")
	closure := must(rules.Materialize(ctx, program(t, "", "owl-rl"), g, rules.Options{}))(t)
	input := tripleTexts(g, slices.Values(g.Triples))
	sameSet(t, "expanded", tripleTexts(g, closure.TriplesIn(rules.View{Expand: true})), append(input, ":c :p 1", ":c owl:sameAs :a"))
	sameSet(t, "linked", tripleTexts(g, closure.TriplesIn(rules.View{Links: true})), append(input[:len(input)-1], ":c owl:sameAs :a"))
	if got := closure.CountTriples(rules.View{Expand: true}); got != len(g.Triples)+2 {
		t.Errorf("counts %d triples", got)
	}
}

func TestAskingAClosure(t *testing.T) {
	g := turtle(t, "[] owl:sameAs :b . :b owl:sameAs :c . :p rdfs:domain :C .")
	name := func(local string) graph.ID { return g.Terms.Intern(graph.Name, ex+local) }
	two := g.Terms.Intern(graph.Literal, syntax.Typed("2.0", rdf.XSD+"decimal").Text)
	facts := []rules.Relation{{Predicate: "triple", Arity: 3, Tuples: []graph.ID{name("c"), name("p"), two}}}
	closure := must(rules.Materialize(ctx, program(t, "q(X, 2) :- :C(X). ok.", "owl-rl"), g, rules.Options{Facts: facts}))(t)
	if blank := g.Triples[0].Head; closure.Representative(blank) != name("b") || closure.Representative(name("c")) != name("b") {
		t.Error("the representative is not the first name")
	}
	if !closure.Holds(graph.Triple{Head: name("b"), Relation: name("p"), Tail: two}) || closure.Holds(graph.Triple{Head: two, Relation: name("p"), Tail: two}) {
		t.Error("Holds is wrong")
	}
	if !closure.Contains("q", name("c"), two) || closure.Contains("q", two, two) || !closure.Contains("ok") || closure.Contains("other") {
		t.Error("Contains is wrong")
	}
	if got := maps.Collect(closure.Predicates()); !maps.Equal(got, map[string]int{"q": 2, "ok": 0}) {
		t.Errorf("the predicates are %v", got)
	}
}

func TestTables(t *testing.T) {
	g := graph.New()
	for _, row := range [][3]string{{"7", "father", "007"}, {"007", "born in", "New York"}, {"007", "age", "31"}} {
		g.Triples = append(g.Triples, graph.Triple{
			Head: g.Terms.Intern(graph.Name, row[0]), Relation: g.Terms.Intern(graph.Name, row[1]), Tail: g.Terms.Intern(graph.Name, row[2]),
		})
	}
	p := program(t, `child(Y, X) :- father(X, Y), 'born in'(Y, "New York"), age(Y, A), A > 30. father(X, X) :- father(7, X), age(007, _).`)
	for newRelations, want := range map[bool][]string{false: {"'007' father '007'"}, true: {"'007' father '007'", "'007' child '7'", "'007' child '007'"}} {
		closure := must(rules.Materialize(ctx, p, g, rules.Options{NewRelations: newRelations}))(t)
		sameSet(t, "new triples", tripleTexts(g, closure.TriplesIn(rules.View{OnlyNew: true})), want)
		sameSet(t, "child", texts(g, closure.Tuples("child")), []string{"'007' '7'", "'007' '007'"})
	}
}

func TestMistakesNameTheRuleAndLine(t *testing.T) {
	for rule, want := range map[string]string{
		"q(X, Y) :- p(X).":                                          "unsafe variable Y",
		"q(X) :- p(X), not p(Y).":                                   "unsafe variable Y: it is negated",
		"q(X) :- p(X), X < Y.":                                      "unsafe variable Y",
		"q(_) :- p(X).":                                             "unsafe variable _",
		"q(N) :- N = count{X : p(Y)}.":                              "unsafe variable X",
		"q(X, N) :- N = count{Y : p(Y), X < Y}.":                    "unsafe variable X",
		"q(X) :- rdfs:subclassOf(X, _).":                            "unknown predicate rdfs:subclassOf: no fact, rule or triple has it; did you mean rdfs:subClassOf?",
		"has_child(Alice, Bob) :-":                                  "a fact cannot hold the variable Alice: a name that starts with a capital letter",
		"Q(x1) :- p(x1), NOT p(x1)":                                 "a variable starts with a capital letter",
		"q(person) :- p(person).":                                   "write Person",
		"q(X) :- p(X), not q(X).":                                   "negation through recursion: q",
		"q(N) :- N = count{X : r(X)}. r(X) :- q(X).":                "aggregation through recursion: r",
		":A(X) :- p(X), not :B(X). rdfs:subClassOf(:A, :B).":        "negation through recursion",
		"owl:sameAs(X, :b) :- :A(X), not :B(X). :A(:a). :B(:b).":    "negation through recursion",
		"q(X) :- p(X, X).":                                          "p has 2 arguments here, but 1 in test.dl:1",
		":p(1, 2, 3).":                                              "an IRI is a class",
		"q(X) :- pp(X).":                                            "unknown predicate pp: no fact, rule or triple has it; did you mean p",
		"q(X) :- :Nothing(X).":                                      "unknown predicate :Nothing",
		"q(Y) :- p(X), Y = 1 / (X - 1).":                            "division by zero",
		"q(Y) :- p(X), Y = X mod 0.":                                "division by zero",
		"q(X + 9223372036854775807) :- p(X).":                       "overflow",
		"q(2). q(X * X) :- q(X).":                                   "overflow",
		"q(a). r(S) :- S = sum{X : q(X)}.":                          "cannot compute with a, which is not a number",
		"p(X + 1) :- p(X).":                                         "stopped at the limit of",
		"p(X + 1) :- p(X), X < 99. q(A, B, C) :- p(A), p(B), p(C).": "this rule was growing; if it does end, raise --max-facts from 10000\n  in: q(A, B, C)",
	} {
		p, err := rules.Parse("test.dl", "@prefix : <"+ex+"> . p(1).\n"+rule)
		if err == nil {
			_, err = rules.Materialize(ctx, must(rules.Combine(p, must(rules.Load("owl-rl"))(t)))(t), graph.New(), rules.Options{MaxFacts: 10_000})
		}
		if err == nil || !strings.HasPrefix(err.Error(), "test.dl:2: ") || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "\n  in: ") {
			t.Errorf("%s\ngave %v\nwant %s", rule, err, want)
		}
	}
}

func TestUnknownNamesInGoals(t *testing.T) {
	for text, want := range map[string]string{
		":knws(X, Y)":                  "unknown predicate :knws: no fact, rule or triple has it; did you mean :knows?",
		"knows(X, Y)":                  "did you mean :knows?",
		":knows(:an, Y)":               "unknown name :an: no fact has it; did you mean :ann?",
		":knows(x, Y)":                 "a variable starts with a capital letter",
		"likes(anne)":                  "did you mean",
		"likes(X, Y)":                  "likes has 2 arguments here, but 1",
		"likes(X), not :knows(:an, X)": "unknown name :an",
		"rdf:type(X, owl:Clas)":        "did you mean owl:Class",
		":knows(X)":                    ":knows has 1 argument here, but the input has it as a property, with 2",
		":Person(X, Y)":                ":Person has 2 arguments here, but the input has it as a class, with 1",
		":Agent(X, Y)":                 "as a class",
		":ok(X, true)":                 `did you mean "true"^^xsd:boolean?`,
		`likes("tee")`:                 `unknown name "tee": no fact has it; did you mean tea?`,
	} {
		_, err := rules.Ask(ctx, program(t, "likes(tea)."), turtle(t, ":ann :knows :bob ; a :Person ; :ok true . :Person rdfs:subClassOf :Agent ."), goal(t, text), rules.QueryOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestEmptyAnswersGetTheirCause(t *testing.T) {
	const people = `:ann :name "Ann"@en, "Annie" ; :height 1.7e0 ; :born "2001-02-03"^^xsd:date ; :knows :bob ; :since "2005"^^xsd:gYear .`
	for _, c := range [][3]string{
		{"", `:name(X, "Ann")`, `the input does not have "Ann"; did you mean "Ann"@en?`},
		{"", `:name(X, "Anie")`, `did you mean "Annie"?`},
		{"", ":height(X, 1.7)", "did you mean 1.7e0?"},
		{"", ":knows(X, Y), Y = :bobb", "did you mean :bob"},
		{"", `:born(X, D), D > "2000-01-01"`, `goal: D > "2000-01-01" was always false`},
		{`q(X) :- :name(X, "Ann").`, "q(X)", `test.dl:1: no fact has "Ann"; did you mean "Ann"@en?`},
		{"", `:since(X, Y), Y > "2000"^^xsd:gYear, Y < "2005-02"^^xsd:gYearMonth`, ""},
		{`n(1). n('?'). q(X) :- n(X), X < 5.`, "q(X)", ""},
	} {
		answers := must(rules.Ask(ctx, program(t, c[0]), turtle(t, people), goal(t, c[1]), rules.QueryOptions{}))(t)
		notes := strings.Join(answers.Notes, "\n")
		if !strings.Contains(notes, c[2]) || (notes == "") != (c[2] == "") || (answers.Count() > 0) != (c[2] == "") {
			t.Errorf("%s has %d answers and the notes %q, want %q", c[1], answers.Count(), notes, c[2])
		}
	}
}

func TestGoalThatNamesARelationCopiesNothing(t *testing.T) {
	p, g := program(t, "e(1, 2). e(2, 2). r(X, Y) :- e(Y, X)."), graph.New()
	if answers := must(rules.Ask(ctx, p, g, goal(t, "r(A, B)"), rules.QueryOptions{}))(t); answers.Derived != 2 {
		t.Errorf("derived %d facts for 2 answers", answers.Derived)
	}
	sameSet(t, "all", ask(t, p, g, goal(t, "r(A, B)")), []string{"2 1", "2 2"})
	sameSet(t, "repeated variable", ask(t, p, g, goal(t, "r(A, A)")), []string{"2"})
	sameSet(t, "union", ask(t, p, g, goal(t, "r(A, B); e(A, B)")), []string{"1 2", "2 1", "2 2"})
	g = turtle(t, ":a :p :b . :p owl:sameAs :q . :b owl:sameAs :c .")
	sameSet(t, "equal terms", ask(t, program(t, "", "owl-rl"), g, goal(t, ":q(A, B)")), []string{":a :b", ":a :c"})
}

func TestNotesOnOntologies(t *testing.T) {
	g := turtle(t, `:o owl:imports :missing . :A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ], [ owl:onProperty :p ; owl:allValuesFrom :B ] .
		[ owl:onProperty :p ; owl:someValuesFrom :B ] rdfs:subClassOf :C . :p a owl:ReflexiveProperty .
		[ owl:unionOf :l ] rdfs:subClassOf :D . :l rdf:first :A ; rdf:rest [ rdf:first :B ; rdf:rest :l ] . :C rdfs:subclassOf :D .`)
	sameSet(t, "notes", must(rules.Materialize(ctx, program(t, "", "owl-rl"), g, rules.Options{}))(t).Notes, []string{
		"left out: 1 RDF list with a cycle or a missing rdf:first or rdf:rest, starting at :l",
		"rdfs:subclassOf is no term of RDF, RDFS or OWL, so it has no meaning to the rules; did you mean rdfs:subClassOf?",
		"owl:imports is not followed; to use :missing, give the files as input",
		"outside OWL 2 RL, so not fully used: 1 use of owl:ReflexiveProperty, on :p",
		"outside OWL 2 RL, so not fully used: 1 use of owl:someValuesFrom in a superclass, on :A",
	})
}
