// Package testenv finds the public data sets that tests read in place.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a path under the folder that KGE_TESTDATA names, and skips the test without one.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("KGE_TESTDATA")
	if root == "" {
		t.Skip("KGE_TESTDATA is not set, so the public data sets are missing")
	}
	return filepath.Join(append([]string{root}, elements...)...)
}
