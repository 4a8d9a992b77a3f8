package simulate_test

import (
	"testing"

	"example.com/kge/proof"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/patterns"
	"example.com/kge/proof/simulate"
)

func TestCheckFindsExactlyThePlantedErrors(t *testing.T) {
	for seed := range uint64(4) {
		class := simulate.New(simulate.StudyProofs, seed)
		planted, reports := class.Planted(), prooftest.CheckClass(t, class)
		var seen proof.ErrorSet
		for _, r := range reports {
			if seen |= r.Errors; r.Errors != planted[r.Proof.ID] || r.Errors == 0 && r.Verdict != proof.Correct {
				t.Errorf("seed %d, %s: planted %q, but it is %v with %v", seed, r.Proof.ID, planted[r.Proof.ID], r.Verdict, r.Findings)
			}
		}
		_, all := proof.Overview(reports)
		_, trees := proof.Overview(patterns.Select(reports, false).Kept)
		got := [...]int{all.Proofs, all.Verdicts[proof.Incorrect], trees.Proofs, trees.Verdicts[proof.Incorrect]}
		if got != [...]int{1795, 387, 1466, 187} || seen != proof.AllErrors {
			t.Errorf("seed %d: proofs, wrong ones, trees and wrong trees are %v, with the errors %v", seed, got, seen)
		}
	}
}
