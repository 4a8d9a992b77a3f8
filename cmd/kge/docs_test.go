package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocumentedCommands runs the sh blocks of the pages whose commands need no files of the reader's.
func TestDocumentedCommands(t *testing.T) {
	block, scripts := regexp.MustCompile("(?s)```sh\n(.*?)```"), t.TempDir()
	for _, page := range []string{"README.md", "docs/training.md", "docs/evaluation.md", "docs/runs.md", "docs/predicting.md", "docs/exporting.md", "docs/multi-hop.md", "docs/mining.md", "docs/blending.md"} {
		text, err := os.ReadFile(filepath.Join("../..", page))
		if err != nil {
			t.Fatal(err)
		}
		var script strings.Builder
		for _, match := range block.FindAllStringSubmatch(string(text), -1) {
			for line := range strings.Lines(match[1]) {
				if strings.HasPrefix(line, "kge ") {
					script.WriteString("exec " + line)
				}
			}
		}
		if script.Len() == 0 {
			t.Errorf("%s shows no command", page)
		}
		if err := os.WriteFile(filepath.Join(scripts, filepath.Base(page)+".txt"), []byte(script.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: scripts})
}

func TestDocumentLinks(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	link := regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	for _, page := range append(pages, "../../README.md", "../../DESIGN.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(page), match[1])
			}
		}
	}
}
