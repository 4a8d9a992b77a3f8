package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocumentedCommandsParse covers the commands that are too slow or too needy to run, and those
// within sentences, which may lack arguments but not have wrong flags.
func TestDocumentedCommandsParse(t *testing.T) {
	var (
		inBlock  = regexp.MustCompile(`(?m)^(?:\$ )?(?:\w+=\S+ )*(?:kge|go run \./cmd/kge) (.*)`)
		block    = regexp.MustCompile("(?s)```.*?```")
		inText   = regexp.MustCompile("`kge ([^`]*)`")
		word     = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
		unquote  = strings.NewReplacer(`'`, "", `"`, "")
		top, _   = filepath.Glob("../../../*.md")
		pages, _ = filepath.Glob("../../../docs/*.md")
		parsed   = 0
	)
	parse := func(line string) error {
		var args []string
		for _, w := range word.FindAllString(line, -1) {
			if strings.ContainsAny(w[:1], "#|<>&;") || w == "--help" || w == "--version" { // the last two would exit
				break
			}
			args = append(args, unquote.Replace(w))
		}
		parser, err := newParser(t.Context(), &globals{})
		if parsed++; err == nil && len(args) > 0 {
			_, err = parser.Parse(args)
		}
		return err
	}
	if parse("train --epoch 5") == nil || parse("export my-run --format pdf --out x") == nil {
		t.Fatal("mistakes pass")
	}
	for _, page := range append(top, pages...) {
		if filepath.Base(page) == "CHANGELOG.md" {
			continue // it may name what is gone
		}
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := strings.ReplaceAll(strings.Join(block.FindAllString(string(text), -1), "\n"), "\\\n", " ")
		for _, match := range inBlock.FindAllStringSubmatch(blocks, -1) {
			if err := parse(match[1]); err != nil {
				t.Errorf("%s: %s: %v", page, match[0], err)
			}
		}
		for _, match := range inText.FindAllStringSubmatch(string(text), -1) {
			if err := parse(match[1]); err != nil && strings.Contains(err.Error(), "unknown flag") {
				t.Errorf("%s: %s: %v", page, match[0], err)
			}
		}
	}
	if parsed < 50 {
		t.Errorf("found only %d commands", parsed)
	}
}
