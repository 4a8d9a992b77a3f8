package focl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
)

func TestWhatAnOntologyDerivesFromExamplesIsNoBackground(t *testing.T) {
	const turtle = `@prefix : <http://e.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
		@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
		:father owl:inverseOf :hasFather ; rdfs:domain :Dad . :Dad rdfs:subClassOf :Sire . :son rdfs:subPropertyOf :parent .
		:a a :Man ; :parent :b ; :son :c ; :father :b, :c . :b :parent :d, :e . :c a :Man ; :son :f ; :father :f .
		:d a :Man . :e :parent :g . :f a :Man .`
	g := graph.New()
	if _, err := rdf.Read(t.Context(), g, strings.NewReader(turtle), rdf.Options{Format: rdf.Turtle}); err != nil {
		t.Fatal(err)
	}
	ontology, err := rules.Load("owl-rl")
	if err != nil {
		t.Fatal(err)
	}
	task, err := FromFacts(t.Context(), ontology, g, rules.Options{}, Roles{Targets: []string{"http://e.org/father"}})
	if err != nil {
		t.Fatal(err)
	}
	d := learn(t, task, Options{}).Definitions[0]
	if text := clauseText(d); !d.Exact() || len(d.Clauses) != 1 || !strings.Contains(text, "/parent>") || !strings.Contains(text, "/Man>") {
		t.Errorf("got\n%s", text)
	}
	if _, err := task.find("father"); err == nil || !strings.HasSuffix(err.Error(), "did you mean http://e.org/father?") {
		t.Errorf("for a local name, got %v", err)
	}
}

func TestRulesMayMentionATargetOfTheGraph(t *testing.T) {
	g := graph.New()
	for triple := range strings.SplitSeq("a up b,b up c,b down a,c down b", ",") {
		var ids []graph.ID
		for label := range strings.FieldsSeq(triple) {
			ids = append(ids, g.Terms.Intern(graph.Name, label))
		}
		g.Triples = append(g.Triples, graph.Triple{Head: ids[0], Relation: ids[1], Tail: ids[2]})
	}
	program := parse(t, "alias(X, Y) :- up(X, Y).\nany(X, Y) :- triple(X, P, Y), P != down.")
	task, err := FromFacts(t.Context(), program, g, rules.Options{}, Roles{Targets: []string{"up"}})
	if err != nil {
		t.Fatal(err)
	}
	if text := programText(t, learn(t, task, Options{})); !strings.Contains(text, "up(A, B) :- down(B, A).") || strings.Contains(text, "any(") {
		t.Errorf("got\n%s", text)
	}
}

func TestRecursionOnNumbersThatOnlyNameThings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ids, facts := random.Perm(500), "ancestor(X, Y) :- parent(X, Y).\nancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).\n"
	for i := 8; i < 80; i++ {
		facts += fmt.Sprintf("parent(%d, %d).\n", ids[i-1-random.IntN(8)], ids[i])
	}
	d := learn(t, factsTask(t, facts, Roles{Targets: []string{"ancestor"}}), Options{}).Definitions[0]
	if !d.Exact() || len(d.Clauses) != 2 || len(d.Order) != 1 || !d.Order[0].Discovered {
		t.Errorf("got\n%s", clauseText(d))
	}
}

func TestThresholdAmongSeveralMarksForMissing(t *testing.T) {
	facts := "age(x, 'NA'). age(y, '?'). age(z, unknown).\n"
	for age := range 60 {
		if facts += fmt.Sprintf("age(p%d, %[1]d).\n", age); age > 17 {
			facts += fmt.Sprintf("adult(p%d).\n", age)
		}
	}
	d := learn(t, factsTask(t, facts, Roles{Targets: []string{"adult"}}), Options{}).Definitions[0]
	if text := clauseText(d); !d.Exact() || text != "adult(A) :- age(A, B), B > 17.\n" {
		t.Errorf("got\n%s", text)
	}
}

func TestThresholdOnLabelsWithTrailingZeros(t *testing.T) {
	var facts string
	for i := range 60 {
		if facts += fmt.Sprintf("price(p%d, '%.2f').\n", i, float64(i)/10); i > 25 {
			facts += fmt.Sprintf("dear(p%d).\n", i)
		}
	}
	result := learn(t, factsTask(t, facts, Roles{Targets: []string{"dear"}}), Options{})
	if d := result.Definitions[0]; len(d.Clauses) != 1 || len(runProgram(t, programText(t, result), "dear")) != 34 {
		t.Errorf("got\n%s", clauseText(d))
	}
}

func TestTheoryMayCompareDates(t *testing.T) {
	for _, date := range []string{`'2020-01-%02d'`, `"2020-01-%02d"^^xsd:date`} {
		var facts string
		for i := range 25 {
			due, paid := 1+i*7%25, 1+i*11%23
			if facts += fmt.Sprintf("due(b%d, "+date+"). paid(b%d, "+date+").\n", i, due, i, paid); due < paid {
				facts += fmt.Sprintf("late(b%d).\n", i)
			}
		}
		task := factsTask(t, facts, Roles{Targets: []string{"late"}})
		if err := task.AddTheory(t.Context(), parse(t, "late(B) :- due(B, D), paid(B, P), P > D.").Rules()); err != nil {
			t.Fatal(err)
		}
		if d := learn(t, task, Options{}).Definitions[0]; !d.Exact() || clauseText(d) != "late(A) :- due(A, B), paid(A, C), B < C.\n" {
			t.Errorf("%s: got\n%s", date, clauseText(d))
		}
	}
}

func TestProgramRunsWithEmptyRelations(t *testing.T) {
	task := readTask(t, "P: a, b, c.\n*banned(P)\n.\n*ok(P)\na\nb\n.\nadmit(P)\na\nb\n.\nexpelled(P)\n.\n")
	if err := task.AddTheory(t.Context(), parse(t, "admit(X) :- ok(X), not banned(X).").Rules()); err != nil {
		t.Fatal(err)
	}
	text := programText(t, learn(t, task, Options{}))
	if got := runProgram(t, text, "admit"); !slices.Equal(got, []string{"a", "b"}) || !strings.Contains(text, "not banned") {
		t.Errorf("got %v from\n%s", got, text)
	}
	if got := runProgram(t, text+"out(X) :- ok(X), expelled(X).", "out"); len(got) > 0 {
		t.Errorf("a target without clauses derives %v", got)
	}
}
