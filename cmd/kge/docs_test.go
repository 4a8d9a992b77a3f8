package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// pages returns the text of each page by its path.
func pages(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(top, docs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	if len(docs) == 0 {
		t.Fatal("there are no pages")
	}
	return texts
}

// TestDocumentedCommands follows each page from top to bottom, among the files of testdata/help and
// testdata/docs. It saves a block that has a file name after its language, and runs the kge commands
// of sh blocks. Package cli parses those of other blocks.
func TestDocumentedCommands(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	block := regexp.MustCompile("(?s)```(\\w*) ?(\\S*)\n(.*?)```")
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, files := range []string{"testdata/help", "testdata/docs"} {
				if err := os.CopyFS(dir, os.DirFS(files)); err != nil {
					t.Fatal(err)
				}
			}
			for _, match := range block.FindAllStringSubmatch(text, -1) {
				switch language, name, body := match[1], match[2], strings.ReplaceAll(match[3], "\\\n", " "); {
				case name != "":
					save(t, dir, name, body)
				case language == "sh" && strings.HasPrefix(body, "$ "):
					replay(t, dir, body)
				case language == "sh":
					for line := range strings.Lines(body) {
						if strings.HasPrefix(line, "kge proof check") {
							shell(t, dir, checking(line))
						} else if strings.HasPrefix(line, "kge ") {
							shell(t, dir, line)
						}
					}
				}
			}
		})
	}
}

// checking lets a command find faults, for which its status is 1 and it has no error to tell.
func checking(line string) string {
	return "{ " + line + "} 2>errors || { test $? = 1 && ! grep '^kge:' errors; }"
}

// replay checks a transcript's output. What it shows with cat becomes that file.
func replay(t *testing.T, dir, transcript string) {
	for _, step := range strings.Split("\n"+strings.TrimSpace(transcript), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step+"\n", "\n")
		if name, ok := strings.CutPrefix(command, "cat "); ok {
			save(t, dir, name, want)
		} else if got := shell(t, dir, command+" --quiet"); got != want {
			t.Errorf("%s prints\n%s\nand the page shows\n%s", command, got, want)
		}
	}
}

func save(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestDocumentLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	for path, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(path), match[1])
			}
		}
	}
}
