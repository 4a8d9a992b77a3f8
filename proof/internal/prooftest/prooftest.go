// Package prooftest gives tests checked proofs to work on.
package prooftest

import (
	"path/filepath"
	"testing"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/proof"
	"example.com/kge/proof/simulate"
	"example.com/kge/proof/source"
)

// Check loads files and judges their proofs.
func Check(t testing.TB, paths ...string) []*proof.Report {
	t.Helper()
	collection, err := source.Load(t.Context(), paths, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	reports, err := proof.Check(t.Context(), collection.Proofs...)
	if err != nil {
		t.Fatal(err)
	}
	return reports
}

// CheckClass judges a synthetic class by way of its files.
func CheckClass(t testing.TB, class *simulate.Class) []*proof.Report {
	t.Helper()
	folder := t.TempDir()
	for _, file := range class.Files() {
		if err := atomicfile.Write(filepath.Join(folder, file.Name), file.Write); err != nil {
			t.Fatal(err)
		}
	}
	return Check(t, folder)
}
