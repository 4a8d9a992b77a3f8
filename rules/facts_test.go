package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rules"
)

// readFolder reads pairs of name and content, and returns the facts as "predicate: terms" with bars between.
func readFolder(t *testing.T, header string, pairs ...string) (string, error) {
	dir, g, files := t.TempDir(), graph.New(), fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	relations, _, err := rules.FactsOptions{Header: header}.Read(dir, g.Terms)
	var facts []string
	for _, r := range relations {
		for _, tuple := range texts(g, slices.Chunk(r.Tuples, max(1, r.Arity))) {
			facts = append(facts, r.Predicate+": "+tuple)
		}
	}
	return strings.Join(facts, " | "), err
}

func TestFactsAsUsersSaveThem(t *testing.T) {
	const ages = "p: ann 41 | p: 'Bo, Jr' 9"
	for _, c := range [][]string{
		{"p: 1 '007' | p: -2.50 'New York' | p: '12e3' ''", "", "p.TSV", "\ufeff1\t007\r\n\r\n-2.50 \t\"New York\"\r\n12e3\t\r\n", "none.facts", ""},
		{"p: 1 2 | p: 0 10 | p: '01' 3 | p: 123456789012 4 | p: 5 6", "", "p.tsv", "1\t2\n0\t10\r\n01\t3\n123456789012\t4\n5\t6"},
		{"p: 1 2 | p: 3 4 | p: 5 6", "", "p.tsv", "1\t2\r3\t4\r5\t6\r"},
		{ages, "", "p.csv", "ann,41\n\"Bo, Jr\", 9\n"},
		{ages, "", "p.csv", "Who,Age\r\nann,41\r\n,\r\n\"Bo, Jr\",9\r\n"},
		{ages, "", "p.csv", "who;age\nann;41\nBo, Jr;9\n"},
		{ages, "yes", "p.tsv", "who\tage\nann\t41\nBo, Jr\t9\n"},
		{ages + " | q: cy", "", "p.csv", "who;age\nann;41\nBo, Jr;9\n", "q.csv", "who\ncy\n"},
		{"p: tom bob | p: bob ann | q: pam", "", "p.csv", "tom,bob\nbob,ann\n", "q.csv", "pam\n"},
		{"p: a b", "", "p.csv", "source,target\na,b\n"},
		{"p: from to | p: a b", "no", "p.tsv", "from\tto\na\tb\n"},
	} {
		if got, err := readFolder(t, c[1], c[2:]...); err != nil || got != c[0] {
			t.Errorf("%q: got %q, %v; want %q", c[3], got, err, c[0])
		}
	}
}

func TestBadFactsNameTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"p.tsv", "a\tb\nc\n", "p.tsv:2: the number of fields is 1 here, but 2 in line 1"},
		{"p.tsv", strings.Repeat("1\t2\n", 100_000) + "1\t2\t3\n", "p.tsv:100001: the number of fields is 3"},
		{"p.tsv", "who\tage\nann\t41\nbob\t9\n", "p.tsv:1: this line looks like a header"},
		{"p.tsv", "From\tTo\na\tb\n", "p.tsv:1: this line looks like a header"},
		{"p.csv", "Ages,\nwho,age\nann,41\n", "p.csv:1: this line looks like a title"},
		{"p.csv", "cat,dog\na,b\n", "p.csv:1: this line could be a header or a fact"},
		{"p.csv", "a;1,5\n", "p.csv:1: both commas and semicolons"},
		{"p.csv", "a,1\n\"b,2\n", "p.csv:2: a quote is out of place"},
		{"p.tsv", "a\nK\xf6ln\n", "p.tsv:2: this line is not UTF-8"},
	} {
		if _, err := readFolder(t, "", c[0], c[1]); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

// The published theory of the student loan data gives exactly its 643 positive labels.
func TestStudentLoans(t *testing.T) {
	g := graph.New()
	facts, _, err := rules.ReadFacts(testenv.Path(t, "ilp", "student-loan"), g.Terms)
	if err != nil {
		t.Fatal(err)
	}
	closure := must(rules.Materialize(ctx, program(t, `
		serves(army). serves(navy). serves(air_force). serves(marines). serves(peace_corps).
		free(S) :- longest_absense_from_school(S, M), M < 6, enrolled(S, _, U), U > 5; enrolled(S, _, U), U > 11;
			enlist(S, O), serves(O); filed_for_bankrupcy(S); unemployed(S); disabled(S).
		right(S) :- free(S), no_payment_due(S, pos).`), g, rules.Options{Facts: facts}))(t)
	for predicate, want := range map[string]int{"person": 1000, "free": 643, "right": 643} {
		if got := closure.CountTuples(predicate, rules.View{}); got != want {
			t.Errorf("%d facts of %s, want %d", got, predicate, want)
		}
	}
}

// FuzzFacts checks that whatever is read makes whole tuples of known terms.
func FuzzFacts(f *testing.F) {
	f.Add("1\t2\r\n3\t4\n", false)
	f.Add("name;age\n\"a;b\";1\nc;2\n", true)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, isCSV bool) {
		path, g := filepath.Join(dir, map[bool]string{false: "p.tsv", true: "p.csv"}[isCSV]), graph.New()
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(path)
		relations, _, _ := rules.ReadFacts(dir, g.Terms)
		for _, r := range relations {
			if len(r.Tuples) > 0 && (len(r.Tuples)%r.Arity != 0 || int(slices.Max(r.Tuples)) >= g.Terms.Len()) {
				t.Errorf("%d ids of %d terms, for arity %d", len(r.Tuples), g.Terms.Len(), r.Arity)
			}
		}
	})
}
