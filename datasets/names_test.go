package datasets_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/kge/datasets"
	"example.com/kge/graph"
)

func TestNamesAsUsersSaveThem(t *testing.T) {
	terms := graph.NewDict()
	a, other, b := terms.Intern(graph.Name, "a"), terms.Intern(graph.Name, "other"), terms.Intern(graph.Name, "x:b")
	for name, text := range map[string]string{
		"plain.tsv":   "a\tAnn, \"A\"\ta definition\nx:b\tBob B\na\tsecond\nz\tstranger\n",
		"excel.csv":   "\ufeffPeople\r\n\r\nID;Name\r\n<x:b>;Bob B\r\na;\"Ann, \"\"A\"\"\"\r\nother;\r\n",
		"swapped.csv": "\"Ann, \"\"A\"\"\",a\nBob B,x:b\n",
		"titled.tsv":  "\tNAME\tid\tnote\n0\tAnn, \"A\"\ta\tfirst\n1\tBob B\tx:b\tsecond\n",
		"spaces.txt":  "a Ann, \"A\"\nx:b  Bob B\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		names, named, err := datasets.ReadNames(path, terms, datasets.ReadOptions{})
		if got := [3]string{names.Of(a), names.Of(other), names.Of(b)}; err != nil || named != 2 || got != [3]string{`Ann, "A"`, "", "Bob B"} {
			t.Errorf("%s: got %d names, %q, and the error %v", name, named, got, err)
		}
	}
}
