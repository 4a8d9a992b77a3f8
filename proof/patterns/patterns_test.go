package patterns_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/kge/internal/testenv"
	"example.com/kge/proof"
	"example.com/kge/proof/classify"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/patterns"
	"example.com/kge/proof/simulate"
	"pgregory.net/rapid"
)

// leastRenaming tries every renaming of three letters, and both orders of the parents.
func leastRenaming(step [3]proof.Clause) string {
	var all []string
	for _, to := range [][]proof.Literal{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		var renamed [3]proof.Clause
		for i, clause := range step {
			for _, l := range clause {
				renamed[i] = append(renamed[i], to[l.Atom()]<<1|l&1)
			}
			slices.Sort(renamed[i])
		}
		all = append(all, fmt.Sprint(renamed[0], renamed[1], renamed[2]), fmt.Sprint(renamed[1], renamed[0], renamed[2]))
	}
	return slices.Min(all)
}

func TestStepsShareAFormExactlyWhenOneRenamesTheOther(t *testing.T) {
	p := &proof.Proof{Terms: new(proof.Terms)}
	for _, letter := range []string{"A", "B", "C"} {
		p.Terms.Apply(letter)
	}
	clause := rapid.SliceOfN(rapid.SampledFrom([]proof.Literal{0, 1, 2, 3, 4, 5}), 0, 3)
	var g patterns.Generalizer
	formOf, renamingOf := map[string]patterns.Forms{}, map[string]string{}
	testenv.SeedProperties(t)
	rapid.Check(t, func(r *rapid.T) {
		for range 100 {
			step := [3]proof.Clause{clause.Draw(r, "left"), clause.Draw(r, "right"), clause.Draw(r, "resolvent")}
			p.Nodes = []proof.Node{{Clause: step[0]}, {Clause: step[1]}, {Clause: step[2], Parents: []int32{0, 1}}}
			forms, _ := g.Generalize(p, &p.Nodes[2])
			least := leastRenaming(step)
			if known, ok := formOf[least]; ok && known != forms {
				r.Fatalf("%s is both %v and %v", least, known, forms)
			}
			if known, ok := renamingOf[forms.Step]; ok && known != least {
				r.Fatalf("%s is both %s and %s", forms.Step, known, least)
			}
			formOf[least], renamingOf[forms.Step] = forms, least
		}
	})
}

func TestFeaturesAreThoseOfMiningTheTrainingRowsAlone(t *testing.T) {
	reports := patterns.Select(prooftest.CheckClass(t, simulate.New(400, 1)), false).Kept
	options := patterns.Options{Kinds: []patterns.Kind{patterns.Step, patterns.Change, patterns.Induced, patterns.Embedded}, MinSupport: 4, MaxSize: 4}
	names := func(reports []*proof.Report, training []int) (names []string) {
		found, err := patterns.Mine(t.Context(), reports, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range patterns.Features(reports, found, training, patterns.Support{Amount: 4}).Attributes {
			names = append(names, a.Name)
		}
		return names
	}
	training := classify.Training(classify.Folds(patterns.Features(reports, nil, nil, patterns.Support{}).Rows, 3, 1), 0)
	var alone []*proof.Report
	for _, i := range training {
		alone = append(alone, reports[i])
	}
	got, want, whole := names(reports, training), names(alone, nil), names(reports, nil)
	if !slices.Equal(got, want) || len(got) >= len(whole) {
		t.Errorf("%d features, but %d from the training rows alone and %d from all", len(got), len(want), len(whole))
	}
}

func TestSupport(t *testing.T) {
	for text, want := range map[string]int{"0": 1, "35": 35, "1%": 2, "35%": 70, "0.6%": 2, "0.5": 0, "-1": 0, "101%": 0, "NaN": 0} {
		var s patterns.Support
		if err := s.UnmarshalText([]byte(text)); (err != nil) != (want == 0) || err == nil && s.Of(200) != want {
			t.Errorf("%s of 200 is %d, want %d (%v)", text, s.Of(200), want, err)
		}
	}
}
