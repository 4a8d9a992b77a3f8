package sparql_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/sparql"
	"example.com/kge/rules/syntax"
)

var prefixes = syntax.Prefixes{"": "http://example.org/"}

func answer(text string) (string, error) {
	const turtle = `@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
		:knows rdfs:domain :Person . :name rdfs:range :Text .
		:ann :knows :bob, :cy ; :age 41 ; :name "Ann \"A\""@en . :bob :knows :cy ; :age 9.5 .`
	ctx, g := context.Background(), graph.New()
	if _, err := rdf.Read(ctx, g, strings.NewReader(turtle), rdf.Options{Format: rdf.Turtle}); err != nil {
		return "", err
	}
	rdfs, err := rules.Load("rdfs")
	if err != nil {
		return "", err
	}
	query, err := sparql.Parse("q.rq", text, prefixes)
	if err != nil {
		return "", err
	}
	answers, err := rules.Ask(ctx, rdfs, g, query, rules.QueryOptions{})
	if err != nil {
		return "", err
	}
	var rows [][]string
	for row := range answers.Rows() {
		var terms []string
		for _, id := range row {
			if terms = append(terms, "-"); id != rules.Unbound {
				terms[len(terms)-1] = prefixes.Format(syntax.Constant(g.Terms, id))
			}
		}
		rows = append(rows, terms)
	}
	if len(rows) != answers.Count() {
		return "", fmt.Errorf("%d rows, but a count of %d", len(rows), answers.Count())
	}
	return fmt.Sprint(rows), nil
}

func ExampleParse() {
	query, err := sparql.Parse("adults.rq", "SELECT ?who { ?who :age ?age FILTER (?age >= 18) }", prefixes)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query.Columns, len(query.Branches))
	// Output: [who] 1
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT ?x WHERE { ?x :knows ?y }":                                    "[[:ann] [:ann] [:bob]]",
		"select distinct $x { ?x :knows [] . } # comment":                     "[[:ann] [:bob]]",
		"SELECT * { ?x a :Person ; :knows :bob, ?y ; . } LIMIT 1":             "[[:ann :bob]]",
		"SELECT ?x { ?x :knows [ :knows _:z ] }":                              "[[:ann]]",
		"SELECT ?x ?a { { ?x :knows :bob } UNION { ?x :age ?a } }":            "[[:ann -] [:ann 41] [:bob 9.5]]",
		"SELECT ?x { { ?x :knows :bob } UNION { ?x :age ?a } FILTER(?a>10) }": "[[:ann]]",
		"SELECT ?x { FILTER (?a < 10 || ?a < 50 && ?a != 41) ?x :age ?a }":    "[[:bob]]",
		"SELECT ?x { ?x :age ?a { ?x :knows ?y FILTER (?a = 41) } }":          "[]",
		`SELECT ?x { ?x :name 'Ann "A"'@EN ; :age "41"^^xsd:byte }`:           "[[:ann]]",
		"SELECT ?x { ?x a :Text }":                                            "[]",
		"SELECT ?p { :bob ?p ?o FILTER (?o != :Person) }":                     "[[:age] [:knows]]",
		"BASE <http://example.org/> PREFIX e: <> ASK { e:ann <knows> :cy }":   "[[]]",
		"ASK { :cy :knows ?x }":                                               "[]",
		"ASK {}":                                                              "[[]]",
	} {
		if got, err := answer(text); got != want || err != nil {
			t.Errorf("%s\ngave %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }":                       "q.rq:1: CONSTRUCT is not supported",
		"SELECT ?s FROM <g> { ?s ?p ?o }":                                 "FROM is not",
		"SELECT REDUCED ?s { ?s ?p ?o }":                                  "REDUCED is not",
		"SELECT (COUNT(?s) AS ?n) { ?s ?p ?o }":                           "COUNT is not",
		"SELECT (?s AS ?n) { ?s ?p ?o }":                                  "an expression in SELECT is not",
		"SELECT ?s { ?s ?p ?o\n OPTIONAL { ?s ?q ?r } }":                  "q.rq:2: OPTIONAL is not",
		"SELECT ?s { ?s ?p ?o . MINUS { ?s ?q ?r } }":                     "MINUS is not",
		"SELECT ?s { BIND (1 AS ?s) }":                                    "BIND is not",
		"SELECT ?s { { SELECT ?s { ?s ?p ?o } } }":                        "a nested SELECT is not",
		"SELECT ?s { ?s ?p ?o } ORDER BY ?s":                              "ORDER BY is not",
		"SELECT ?s { ?s ?p ?o } LIMIT 1 OFFSET 1":                         "OFFSET is not",
		"SELECT ?s { ?s :knows+ ?o }":                                     "a property path (+) is not",
		"SELECT ?s { ?s ^:knows ?o }":                                     "a property path (^) is not",
		"SELECT ?s { ?s :p (1 2) }":                                       "a collection is not",
		`SELECT ?s { ?s ?p ?o FILTER regex(?o, "a") }`:                    "the function REGEX is not",
		`SELECT ?s { ?s ?p ?o FILTER (lang(?o) = "a") }`:                  "the function LANG is not",
		"SELECT ?s { ?s ?p ?o FILTER NOT EXISTS { ?o ?p ?s }}":            "NOT EXISTS is not",
		"SELECT ?s { ?s ?p ?o FILTER (?o IN (1)) }":                       "IN is not",
		"SELECT ?s { ?s ?p ?o FILTER (?o+1 > 2) }":                        "arithmetic in FILTER is not",
		"SELECT ?z { ?s ?p ?o }":                                          "?z is selected, but stands in no pattern",
		"ASK { ?s ?p ?o FILTER(?z > 1) }":                                 "?z is in a FILTER, but stands in no pattern",
		"SELECT ?s { ?s e:p ?o }":                                         "the prefix e: is not declared",
		"SELECT ?s { ?s :knws ?o }":                                       "did you mean <http://example.org/knows>?",
		"SELECT ?s { ?s ?p":                                               "but the query ends",
		"ASK " + strings.Repeat("{", 1000):                                "nest at most",
		"ASK {" + strings.Repeat("{?a ?b ?c} UNION {?a ?b ?d}", 40) + "}": "at most 4096 alternatives",
	} {
		if _, err := answer(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\ngave %v, want %s", text, err, want)
		}
	}
}

func FuzzQueriesNeverPanic(f *testing.F) {
	f.Add(`PREFIX e: <e:> SELECT DISTINCT ?x { { ?x a e:C ; :age 1.5, "a"@en } UNION { [ ?p ?x ] } FILTER (?x < 1 || ?x != :a) } LIMIT 2`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := answer(text); err != nil && strings.Contains(err.Error(), "but a count of") {
			t.Fatal(err)
		}
	})
}
