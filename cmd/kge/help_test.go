package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestHelpExamples runs the example of every command in an empty folder, and then what its help
// shows "With files of your own" among the files of testdata/help.
func TestHelpExamples(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	commands := commandsUnder(t, "kge")
	if !slices.Contains(commands, "kge proof check") {
		t.Fatalf("found only the commands %q", commands)
	}
	for _, command := range commands {
		t.Run(strings.TrimPrefix(command, "kge "), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			help := shell(t, dir, command+" --help")
			example := indentedAfter("Example:", help)
			if !strings.Contains(example, command) {
				t.Fatalf("no example of %s in its help:\n%s", command, help)
			}
			if command == "kge data get" && os.Getenv("KGE_TESTDATA") == "" {
				t.Skip("it would download; set KGE_TESTDATA")
			}
			shell(t, dir, example)
			if err := os.CopyFS(dir, os.DirFS("testdata/help")); err != nil {
				t.Fatal(err)
			}
			shell(t, dir, indentedAfter("With files of your own:", help))
		})
	}
}

// commandsUnder lists the commands that a command's help names, and theirs.
func commandsUnder(t *testing.T, parent string) (commands []string) {
	list := indentedAfter("Commands:", shell(t, ".", parent+" --help"))
	for _, match := range regexp.MustCompile(`(?m)^  (\w+(?: \w+)?)  `).FindAllStringSubmatch(list, -1) {
		commands = append(commands, "kge "+match[1])
		commands = append(commands, commandsUnder(t, "kge "+match[1])...)
	}
	return commands
}

// indentedAfter returns the indented lines that follow a heading.
func indentedAfter(heading, help string) string {
	_, rest, _ := strings.Cut(help, "\n"+heading+"\n")
	return regexp.MustCompile(`^(?: .*\n|\n)*`).FindString(rest)
}

// shell runs lines that must all succeed, and returns their output.
func shell(t *testing.T, dir, lines string) string {
	t.Helper()
	bash := exec.Command("bash", "-e", "-o", "pipefail", "-c", lines)
	bash.Dir = dir
	bash.Env = append(os.Environ(), "KGE_MIRROR=off", "KGE_CACHE=cache", "KGE_DATA="+filepath.Join(os.Getenv("KGE_TESTDATA"), "graphs"))
	output, err := bash.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v\n%s", lines, err, output)
	}
	return string(output)
}
