package source_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/proof"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/source"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// countsByName reads the rows of a counts.tsv.
func countsByName(t *testing.T, folder string) map[string][]string {
	counts := map[string][]string{}
	for line := range strings.Lines(readFile(t, filepath.Join(folder, "counts.tsv"))) {
		counts[strings.Fields(line)[0]] = strings.Fields(line)
	}
	return counts
}

func TestSolversProofsAreCorrect(t *testing.T) {
	folder := testenv.Path(t, "proofs", "tracecheck")
	counts, reports := countsByName(t, folder), prooftest.Check(t, folder)
	if len(reports) != 60 {
		t.Errorf("%d proofs", len(reports))
	}
	for _, r := range reports {
		if r.Verdict != proof.Correct || len(r.Proof.Question.Premises) == 0 {
			t.Errorf("%s is %v: %v", r.Proof.ID, r.Verdict, r.Findings)
		}
		if want := counts[r.Proof.Question.ID][5]; r.Proof.Group == "TraceCheck" && strconv.Itoa(r.Steps) != want {
			t.Errorf("%s unfolds into %d steps, want %s", r.Proof.ID, r.Steps, want)
		}
	}
}

func TestTSTPResolutionIsCheckedAndTheRestIsNot(t *testing.T) {
	folder := testenv.Path(t, "proofs", "tstp")
	counts, reports := countsByName(t, folder), prooftest.Check(t, folder)
	if len(reports) != 56 {
		t.Errorf("%d proofs", len(reports))
	}
	for _, r := range reports {
		text := readFile(t, r.Proof.File)
		name, prover, _ := strings.Cut(r.Proof.ID, ".")
		inline := strings.Count(text, "[fof(") // the table counts lines
		if want := counts[name][1+strings.Count(prover, "pyres")]; strconv.Itoa(len(r.Proof.Nodes)-inline) != want {
			t.Errorf("%s has %d formulas, want %s", r.Proof.ID, len(r.Proof.Nodes)-inline, want)
		}
		want := strings.Count(text, "inference(resolution,") + strings.Count(text, "inference(factor,")
		if r.Verdict != proof.Unchecked || r.Steps-r.UncheckedSteps != want {
			t.Errorf("%s is %v with %d checked steps, want %d: %v", r.Proof.ID, r.Verdict, r.Steps-r.UncheckedSteps, want, r.Findings)
		}
	}
}

// holds is a plain checker: by unit propagation, does each derived clause follow from its antecedents?
func holds(cnf string, lines []string) bool {
	numbers := func(line string) (all []int) {
		for word := range strings.FieldsSeq(line) {
			n, _ := strconv.Atoi(word)
			all = append(all, n)
		}
		return all
	}
	clauses := map[int][]int{}
	for id, line := range strings.Split(strings.TrimSpace(cnf), "\n")[1:] {
		clauses[id+1] = numbers(strings.TrimSuffix(line, "0"))
	}
	for _, line := range lines {
		if line == "" || strings.Contains(line, "d") {
			continue
		}
		all := numbers(line)
		end := slices.Index(all, 0)
		clause, antecedents := all[1:end], all[end+1:len(all)-1]
		if len(antecedents) == 0 && !slices.Equal(slices.Sorted(slices.Values(clause)), slices.Sorted(slices.Values(clauses[all[0]]))) {
			return false
		}
		falses, conflict := slices.Clone(clause), len(antecedents) == 0
		for _, a := range slices.Repeat(antecedents, len(antecedents)) {
			open := slices.DeleteFunc(slices.Clone(clauses[a]), func(l int) bool { return slices.Contains(falses, l) })
			if conflict = conflict || len(open) == 0; len(open) == 1 {
				falses = append(falses, -open[0])
			}
		}
		if clauses[all[0]] = clause; !conflict {
			return false
		}
	}
	return true
}

// A change can leave a proof sound, as when an unused lemma becomes another true one.
func TestChangingALiteralOfAChainFailsUnlessItStaysSound(t *testing.T) {
	folder := testenv.Path(t, "proofs", "tracecheck")
	random := rand.New(rand.NewPCG(1, 1))
	changes, sound := 0, 0
	for _, name := range slices.Sorted(maps.Keys(countsByName(t, folder))) {
		for _, ending := range []string{".trace", ".lrat"} {
			text, err := os.ReadFile(filepath.Join(folder, name+ending))
			if err != nil || len(text) > 2000 {
				continue
			}
			cnf, path, lines := filepath.Join(folder, name+".cnf"), filepath.Join(t.TempDir(), name+ending), strings.Split(string(text), "\n")
			for i, line := range lines {
				words := strings.Fields(line)
				if len(words) < 2 || words[1] == "d" || words[1] == "0" {
					continue
				}
				at := 1 + random.IntN(slices.Index(words, "0")-1)
				old, _ := strconv.Atoi(words[at])
				words[at] = strconv.Itoa([]int{-old, max(old, -old) + 1}[i%2])
				changed := slices.Replace(slices.Clone(lines), i, i+1, strings.Join(words, " "))
				if err := os.WriteFile(path, []byte(strings.Join(changed, "\n")), 0o666); err != nil {
					t.Fatal(err)
				}
				want := proof.Incorrect
				if changes++; holds(readFile(t, cnf), changed) {
					want, sound = proof.Correct, sound+1
				}
				if r := prooftest.Check(t, path, cnf)[0]; r.Verdict != want {
					t.Errorf("%s%s is %v with %q for %q", name, ending, r.Verdict, changed[i], line)
				}
			}
		}
	}
	if changes < 500 || sound > changes/100 {
		t.Errorf("%d of %d changes were sound", sound, changes)
	}
}

func TestChangingALiteralOfAFirstOrderStepFails(t *testing.T) {
	changes := 0
	for _, r := range prooftest.Check(t, testenv.Path(t, "proofs", "tstp")) {
		p := r.Proof
		for i, n := range p.Nodes {
			if n.Rule != proof.Resolve && n.Rule != proof.Factor {
				continue
			}
			for k, l := range n.Clause {
				// The same predicate with the opposite sign, and with a new constant for each argument.
				other, _, _ := p.Terms.ParseClause("{" + regexp.MustCompile(`\w+([,)])`).ReplaceAllString(p.Terms.FormatLiteral(l), "new$1") + "}")
				for _, n.Clause[k] = range []proof.Literal{l.Complement(), other[0]} {
					if reports, _ := proof.Check(t.Context(), p); n.Clause[k] != l && reports[0].Nodes[i].Verdict != proof.Incorrect {
						t.Errorf("%s: %s passes as %s", p.ID, n.ID, p.Label(&n))
					}
					changes++
				}
				n.Clause[k] = l
			}
		}
	}
	if changes < 100 {
		t.Errorf("only %d changes were tried", changes)
	}
}

func TestProversFiles(t *testing.T) {
	const cnf = "c a comment\np cnf 2 3\n1 2 0\n-1\n0 -2 0\n"
	const axioms = "cnf(a, axiom, p(X) | f(X) = b).\ncnf('b', axiom, ~p(c)).\ncnf(3, axiom, b != f(c)).\n"
	for _, test := range []struct {
		files []string
		want  string
	}{
		{[]string{"p.trace", "4 0 3 1 2 0\n1 1 2 0 0\n2 -1 0 0\n3 -2 0 0"}, "correct 2"},
		{[]string{"p.out", "1 1 2 0 0\n2 -1 0 0\n3 -2 0 0\n4 * 1 2 0\n5 * 4 3 0"}, "correct 2"},
		{[]string{"p.trace", "1 1 0 0\n2 -1 0 0\n3 0 1 2 0", "f.cnf", cnf}, "incorrect 1: node 1: {1} has no parents"},
		{[]string{"p.trace", "1 1 2 0 0\n2 -1 0 0\n3 -3 0 0\n4 0 1 2 3 0"}, "incorrect 1: node 4: □ does not follow from its antecedents (1, 2 and 3)"},
		{[]string{"p.trace", "1 1 0 0\n2 0 1 3 0"}, `broken 0: p.trace:2: the edge from "3" to "2" dangles`},
		{[]string{"p.trace", "1 1 0 0\n2 * 1 3 0\n3 * 2 1 0"}, `broken 0: p.trace:3: the edge from "2" to "3" closes a cycle`},
		{[]string{"p.trace", "1 1 0 0\n2 0 1"}, "p.trace:2: the file ends in the middle of a clause"},
		{[]string{"p.trace", "1 1 x 0 0"}, `p.trace:1: expected a number, not "x"`},
		{[]string{"p.lrat", "4 0 2 3 1 0", "p.cnf", cnf}, "correct 2"},
		{[]string{"p.lrat", "4 2 -1 0 2 0\n5 0 3 4 1 0", "p.cnf", cnf}, "correct 3"},
		{[]string{"p.lrat", "4 3 0 0\n5 -4 1 0 -2 1 0\n6 0 2 3 1 0", "p.cnf", cnf}, "unchecked 4"},
		{[]string{"p.lrat", "4 0 0", "p.cnf", cnf}, "incorrect 1: node 4: □ does not follow from its antecedents (none)"},
		{[]string{"p.lrat", "3 d 2 0\n4 0 2 3 1 0", "p.cnf", cnf}, "broken 0: p.lrat:2: step 4 uses clause 2, which line 1 deleted"},
		{[]string{"p.lrat", "4 0 2 3 1 0"}, "p.lrat: an LRAT proof needs its formula"},
		{[]string{"p.lrat", "a\x08\x00\x04\x00", "p.cnf", cnf}, "p.lrat:1: the file is binary"},
		{[]string{"p.tstp", axioms + "fof(d, plain, (b = f(c)), inference(resolution, [], [a, b])).\n/* the\nend */" +
			"cnf(e, plain, $false, inference(binary_resolution, [status(thm)], [d:[bind(X, c)], 3]))."}, "correct 2"},
		{[]string{"log", "banner (\n% SZS output start Proof\nfof(1, axiom, ( ! [X0] : (p(X0)) ), file('x', u)).\nfof(2, axiom, (~p(a))).\n" +
			"fof(3, plain, ($false), inference(resolution, [], [1, 2])).\n% SZS output end Proof\n)"}, "correct 1"},
		{[]string{"p.tstp", "fof(1, axiom, ?[X]: p(X)).\ncnf(2, axiom, ~p(a)).\ncnf(3, plain, $false, inference(resolution, [], [1, 2]))."}, "unchecked 1"},
		{[]string{"p.tstp", "fof(1, conjecture, p).\ncnf(2, axiom, ~p).\ncnf(3, plain, $false, inference(resolution, [], [1, 2]))."}, "unchecked 1"},
		{[]string{"p.tstp", axioms + "cnf(e, plain, $false, inference(resolution, [], [inference(resolution, [], [a, b]), 3]))."}, "unchecked 1"},
		{[]string{"p.tstp", axioms + "cnf(e, plain, $false, introduced(definition))."}, "unchecked 1"},
		{[]string{"p.tstp", axioms + "cnf(e, plain, $false, inference(resolution, [], [a, b]))."}, "incorrect 1: node e: □ loses"},
		{[]string{"p.tstp", axioms + "cnf(a, axiom, q)."}, `broken 0: p.tstp:4: the id "a" is repeated; line 1 has it too`},
		{[]string{"p.tstp", axioms + "cnf(e, plain, $false, inference("}, "p.tstp:4: expected the name of a rule, but the file ends"},
		{[]string{"p.tstp", "cnf(a, axiom, " + strings.Repeat("f(", 20_000)}, "p.tstp:1: a term or an inference is nested more than"},
	} {
		if got := outcome(t, source.Options{}, test.files...); !strings.HasPrefix(got, test.want) {
			t.Errorf("%.200q:\n got %s\nwant %s", test.files, got, test.want)
		}
	}
}

func TestLongProofsNeedNoDeepStack(t *testing.T) {
	const steps = 50_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	var backwards, oneChain, antecedents strings.Builder
	fmt.Fprintf(&backwards, "%d 0 %d %d 0\n%[3]d -%d 0 0\n1 1 0 0\n", 2*steps+1, 2*steps-1, 2*steps, steps)
	fmt.Fprintf(&oneChain, "1 1 0 0\n%d -%d 0 0\n", steps+1, steps)
	for i := steps - 1; i > 0; i-- {
		fmt.Fprintf(&backwards, "%d %d 0 %d %d 0\n%[4]d -%d %[2]d 0 0\n", 2*i+1, i+1, 2*i-1, 2*i, i)
		fmt.Fprintf(&oneChain, "%d -%d %[1]d 0 0\n", i+1, i)
		fmt.Fprint(&antecedents, " ", i+1)
	}
	fmt.Fprintf(&oneChain, "%d 0 1 %d%s 0\n", steps+2, steps+1, &antecedents)
	for _, trace := range []string{backwards.String(), oneChain.String()} {
		if got := outcome(t, source.Options{}, "p.trace", trace); got != fmt.Sprint("correct ", steps) {
			t.Error(got)
		}
	}
}

func TestAChainThatUnfoldsQuadraticallyIsRefused(t *testing.T) {
	var units, wide, antecedents strings.Builder
	for i := 1; i <= 40_000; i++ {
		fmt.Fprintf(&units, "%d -%[1]d 0 0\n", i)
		fmt.Fprint(&wide, " ", i)
		fmt.Fprint(&antecedents, " ", i)
	}
	got := outcome(t, source.Options{}, "p.trace", fmt.Sprintf("%s50000%s 0 0\n50001 0 50000%s 0", &units, &wide, &antecedents))
	if !strings.Contains(got, "unfold into more than") {
		t.Error(got)
	}
}
