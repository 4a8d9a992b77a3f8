package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// TestImportsPointDown holds the code to the table in DESIGN.md, in which each package must have a row.
func TestImportsPointDown(t *testing.T) {
	root := os.DirFS("../..")
	_, layout, _ := strings.Cut(pages(t)["../../DESIGN.md"], "\n## Layout\n")
	layout, _, _ = strings.Cut(layout, "\n## ")
	rows := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(layout, -1) {
		for _, match := range regexp.MustCompile("`([^`]*)/`").FindAllStringSubmatch(cell, -1) {
			rows[match[1]] = row
		}
	}
	rowOf := func(pkg string) int {
		for dir := pkg; dir != "."; dir = path.Dir(dir) {
			if row, ok := rows[dir]; ok {
				return row
			}
		}
		t.Fatalf("the table has no row for %s", pkg)
		return 0
	}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := rowOf(path.Dir(name))
		for _, spec := range file.Imports {
			if pkg, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "example.com/kge/"); ours && rowOf(pkg) < own {
				t.Errorf("%s imports %s, which stands above it", name, pkg)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
