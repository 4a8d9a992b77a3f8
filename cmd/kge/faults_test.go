//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// site is a folder in which a test runs kge as a child process. Commands are split at spaces.
type site struct {
	*testing.T
	dir string
}

// newSite holds a small synthetic graph in g.tsv, a larger state of it in grown.tsv, and files that
// use them. Any user may enter it.
func newSite(t *testing.T, commands ...string) site {
	t.Parallel()
	dir, err := os.MkdirTemp("", "kge-faults")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := site{t, dir}
	s.must(os.Chmod(dir, 0o755))
	ring := func(size int) string {
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "n%d\tnext\tn%d\nn%[2]d\tback\tn%[1]d\nn%[1]d\tskip\tn%[3]d\n", i, i+1, i+2)
		}
		return text.String()
	}
	s.write("g.tsv", ring(100))
	s.write("grown.tsv", ring(120))
	s.write("reach.dl", "reach(X, Y) :- next(X, Y).\nreach(X, Z) :- reach(X, Y), next(Y, Z).\n")
	s.write("grid.toml", "data = 'g.tsv'\nmodel = ['transe', 'transh']\nseed = [1, 2]\ndim = 16\nepochs = 2\n")
	for _, command := range commands {
		s.ok(command)
	}
	return s
}

// Commands that tests share. Each lacks only --out.
const (
	train = "train --data g.tsv --dim 16 --epochs 4 --validate-every 1"
	mine  = "mine --data g.tsv --max-length 2 --effort 0.1"
)

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(name, content string) { s.must(os.WriteFile(s.path(name), []byte(content), 0o666)) }

func (s site) copy(from, to string) {
	s.must(os.RemoveAll(s.path(to)))
	s.must(os.CopyFS(s.path(to), os.DirFS(s.path(from))))
}

func (s site) command(line string) *exec.Cmd {
	child := exec.Command("kge", append(strings.Fields(line), "--threads=2")...)
	child.Dir = s.dir
	return child
}

// run returns what a child printed on standard error, and its status.
func (s site) run(child *exec.Cmd) (complaint string, status int) {
	s.Helper()
	var stderr strings.Builder
	if child.Stderr == nil {
		child.Stderr = &stderr
	}
	if err := child.Run(); child.ProcessState == nil {
		s.Fatal(err)
	}
	return stderr.String(), child.ProcessState.ExitCode()
}

func (s site) ok(line string) {
	s.Helper()
	if complaint, status := s.run(s.command(line)); status != 0 {
		s.Fatalf("kge %s ends with status %d:\n%s", line, status, complaint)
	}
}

// fails runs a child that must end with status 1, and say all of the causes.
func (s site) fails(child *exec.Cmd, causes ...string) {
	s.Helper()
	complaint, status := s.run(child)
	for _, cause := range causes {
		if status != 1 || !strings.Contains(complaint, cause) || strings.Contains(complaint, ".partial") {
			s.Fatalf("%s ends with status %d, want 1 and %q:\n%s", child, status, cause, complaint)
		}
	}
}

// tree is the content of each file in a folder, and has an entry for each subfolder too.
type tree map[string]string

// walk visits all below a path, while a child may be changing it.
func (s site) walk(root string, visit func(name string, entry fs.DirEntry)) {
	_ = fs.WalkDir(os.DirFS(s.path(root)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != "." {
			visit(name, entry)
		}
		return nil
	})
}

func (s site) tree(root string) tree {
	files := tree{}
	s.walk(root, func(name string, _ fs.DirEntry) {
		content, _ := os.ReadFile(s.path(filepath.Join(root, name)))
		files[name] = string(content)
	})
	return files
}

// visible leaves out what is hidden.
func (t tree) visible() tree {
	files := maps.Clone(t)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains("/"+name, "/.") })
	return files
}

func (s site) same(got, want tree) {
	s.Helper()
	if names, wanted := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(names, wanted) {
		s.Fatalf("the folder holds %q, want %q", names, wanted)
	}
	for name, content := range got {
		if content != want[name] {
			s.Fatalf("%s has other bytes", name)
		}
	}
}
