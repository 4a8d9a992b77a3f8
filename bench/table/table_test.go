package table

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func ExampleDocument_Markdown() {
	row := Row{Cells: []Cell{{Text: "a|b"}, {Text: "0.31", Spread: "0.01", Best: true}}}
	fmt.Print(Document{Title: "Trial", Tables: []Table{{Title: "Results", Header: []string{"Data", "MRR"}, TextColumns: 1, Groups: [][]Row{{row}}}}}.Markdown())
	// Output:
	// # Trial
	//
	// ## Results
	//
	// | Data | MRR |
	// | --- | ---: |
	// | a\|b | **0.31** ± 0.01 |
}

func TestMarkdownKeepsText(t *testing.T) {
	got := markdownRow(TextRow("<img src=x>\n[a](b) *c* `d` \\|"))
	if want := "| \\<img src=x\\> \\[a\\](b) \\*c\\* \\`d\\` \\\\\\| |\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLaTeXCompilesAndKeepsText(t *testing.T) {
	for _, program := range []string{"pdflatex", "pdftotext"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
	var ascii []rune
	for r := range rune(128) {
		ascii = append(ascii, r)
	}
	hostile := []string{`\input{missing}`, "[2em]", "*", "50% & #1 }{", "^^5cpar", "Ångström Łódź Šč 知識 🙂 \xff", string(ascii), strings.Repeat("W", 5000)}
	d := Document{Title: hostile[3], Notes: hostile}
	for _, text := range hostile {
		d.Tables = append(d.Tables, Table{Title: text[:min(len(text), 200)], Header: []string{text, "x"}, TextColumns: 1, Groups: [][]Row{{TextRow(text, "1"), TextRow(text, "2")}}})
	}
	long := Table{Title: "Long", Header: []string{"Row"}, Groups: make([][]Row, 1)}
	for i := range 1000 {
		long.Groups[0] = append(long.Groups[0], TextRow(fmt.Sprint("row", i)))
	}
	d.Tables = append(d.Tables, long)

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.tex"), []byte(d.LaTeX()), 0o666); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, args := range [][]string{{"pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"}, {"pdftotext", "t.pdf", "-"}} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		var err error
		if output, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	for _, want := range []string{`\input{missing}`, "[2em]", "50% & #1 }{", "^^5cpar", "[U+77E5]", "row44\n", "row999\n"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the PDF lacks %q", want)
		}
	}
}
