package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func want(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	if len(entries) != len(files) {
		t.Errorf("the folder holds %v, want %v", entries, files)
	}
	for name, content := range files {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != content {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, content)
		}
	}
}

func TestOneFailureKeepsAllOldFiles(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("no more to say")
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	if err := WriteAll(File{a, Bytes([]byte("old a"))}, File{b, Bytes([]byte("old b"))}); err != nil {
		t.Fatal(err)
	}
	if err := WriteAll(File{a, Bytes([]byte("new a"))}, File{b, func(io.Writer) error { return failure }}); err != failure {
		t.Errorf("got %v", err)
	}
	want(t, dir, map[string]string{"a": "old a", "b": "old b"})
}

func TestOfTwoWritersOneWinsWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the earlier one wins")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	err := Write(path, func(w io.Writer) error {
		io.WriteString(w, "earlier")
		return WriteBytes(path, []byte("later"))
	})
	if !errors.Is(err, errRival) {
		t.Errorf("the earlier writer got %v", err)
	}
	want(t, dir, map[string]string{"a": "later"})
}

func TestAPrivateFileStaysPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	if err := WriteBytes(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
}
