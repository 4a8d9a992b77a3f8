package source_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kge/proof"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/source"
)

// outcome loads files, given as names and contents in turn. It returns the error or, for each
// proof, the verdict, the number of steps and the first thing that is wrong.
func outcome(t *testing.T, options source.Options, files ...string) string {
	t.Helper()
	folder := t.TempDir() + string(filepath.Separator)
	var paths, results []string
	for i := 0; i < len(files); i += 2 {
		paths = append(paths, folder+files[i])
		if err := os.WriteFile(folder+files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	collection, err := source.Load(t.Context(), paths, options)
	if err != nil {
		return strings.ReplaceAll(err.Error(), folder, "")
	}
	reports, err := proof.Check(t.Context(), collection.Proofs...)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range reports {
		result := fmt.Sprint(r.Verdict, " ", r.Steps)
		if len(r.Proof.Defects) > 0 {
			result += ": " + strings.ReplaceAll(r.Proof.Defects[0], folder, "")
		} else if len(r.Findings) > 0 {
			result += ": " + r.Explain(r.Findings[0])
		}
		results = append(results, result)
	}
	return strings.Join(results, " | ")
}

const (
	nodes = "proof,node,clause,deleted\np,1,\"{A, B}\",\np,2,{~A},0\np,3,{B},no\np,4,{-B},\np,5,[],\n"
	edges = "proof,parent,child,deleted\np,1,3,\np,2,3,\np,3,5,\np,4,5,\n"
	// A second proof, which must not suffer from the first one's faults.
	moreNodes, moreEdges = "q,1,{A},\nq,2,{!A},\nq,3,⊥,\n", "q,1,3,\nq,2,3,\n"
)

func TestTablesAsUsersSaveThem(t *testing.T) {
	unquoted := strings.ReplaceAll(nodes, `"`, "")
	for name, text := range map[string]string{
		"clean":         nodes,
		"no quotes":     unquoted,
		"short rows":    strings.Replace(unquoted, "{A, B},", "{A, B}", 1),
		"semicolons":    strings.ReplaceAll(strings.ReplaceAll(unquoted, ",", ";"), "A; B", "A, B"),
		"tabs":          strings.ReplaceAll(strings.ReplaceAll(unquoted, ",", "\t"), "A\t B", "A, B"),
		"title":         "\uFEFFProofs, \"spring\n\n" + nodes,
		"other names":   strings.Replace(nodes, "proof,node,clause,deleted", "Graph ID, ID, Label, Is deleted", 1),
		"Windows":       strings.ReplaceAll(nodes, "\n", ",,\r\n,,,\r\n"),
		"old Mac":       strings.ReplaceAll(nodes, "\n", "\r"),
		"decimals":      strings.NewReplacer(",2,", ",2.0,", ",0", ",0.0").Replace(nodes),
		"header again":  nodes + "proof,node,clause,deleted\n",
		"deleted nodes": nodes + "p,5,{oops,TRUE\np,6,{C},x\n",
	} {
		if got := outcome(t, source.Options{}, "e.csv", edges, "n.csv", text); got != "correct 2" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestFaultsInTables(t *testing.T) {
	const other = " | correct 1"
	for _, test := range []struct{ node, edge, want string }{
		{"p,6,{C},1\n", "p,6,5,\np,1,5,yes\np,1,3,\n", "correct 2" + other},
		{"p,6,{C,\n", "", `incorrect 2: node 6: "{C" is unallowed: a comma or the closing } is missing at the end` + other},
		{"", "p,9,5,\n", `broken 0: e.csv:6: the edge from "9" to "5" dangles: there is no node "9"` + other},
		{"", "p,5,1,\n", `broken 0: e.csv:2: the edge from "1" to "3" closes a cycle` + other},
		{"", "p,2,2,\n", `broken 0: e.csv:6: the edge from "2" to "2" closes a cycle` + other},
		{"p,2,{C},\n", "", `broken 0: n.csv:7: the id "2" is repeated; line 3 has it too` + other},
		{"p,6,{C},maybe\n", "", `broken 0: n.csv:7: deleted is "maybe"; write 1, true or yes, or else 0, false, no or nothing` + other},
		{",6,{C},\n", "", "n.csv:7: the row names no proof"},
		{"p,6,\"{C},\n", "", "n.csv:7: a quote is out of place or not closed"},
		{"p,6,{\xacC},\n", "", `n.csv:7: the clause "{\xacC}" is not UTF-8; save the table as UTF-8`},
		{"p,6,{C},0,1\n", "", "n.csv:7: the row has 5 fields, but the header 4; put a field that holds ',' in quotes"},
	} {
		if got := outcome(t, source.Options{}, "n.csv", nodes+test.node+moreNodes, "e.csv", edges+test.edge+moreEdges); got != test.want {
			t.Errorf("%q %q:\n got %s\nwant %s", test.node, test.edge, got, test.want)
		}
	}
}

func TestQuestionsAndColumns(t *testing.T) {
	options := source.Options{Columns: []string{"clause=Klauzule", "question=úloha", "parent=od", "child=do"}}
	files := []string{"n.csv", "proof,id,klauzule,Úloha\na,1,[A],7\na,2,[-A],7\na,3,□,7\nb,1,[A],8\nb,2,[-A],8\nb,3,□,8\nc,1,□,9\n",
		"e.csv", "proof,od,do\na,1,3\na,2,3\nb,1,3\nb,2,3\n", "q.csv", "id;resolution;premises\n7;SLD-resolution;[A], [¬A]\n8;sld;[A]\n"}
	want := "correct 1 | incorrect 1: node 2: [¬A] has no parents, but it is not one of the question's premises | " +
		`broken 0: n.csv:8: the table of questions has no question "9"`
	if got := outcome(t, options, files...); got != want {
		t.Error(got)
	}
	if got := outcome(t, source.Options{}, files...); !strings.Contains(got, "n.csv: this is no") {
		t.Error(got)
	}
	if got := outcome(t, options, files[:2]...); got != "n.csv is a table of nodes, but its table of edges is missing" {
		t.Error(got)
	}
}

const graphML = `<?xml version="1.0" encoding="ISO-8859-1"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="d0" for="node" attr.name="clause"/><key id="d1" for="node" yfiles.type="nodegraphics"/>
<key id="d2" for="all" attr.name="deleted"><default>false</default></key>
<key id="d3" for="graph" attr.name="resolution"><default>SLD</default></key>
<graph id="one" edgedefault="directed">
<edge source="a" target="c"/><edge source="b" target="c"/><edge source="c" target="a"><data key="d2">true</data></edge>
<node id="a"><data key="d1"><y:ShapeNode> <y:NodeLabel>[A]</y:NodeLabel> </y:ShapeNode></data></node>
<node id="b"><data key="d0">[` + "\xac" + `A]</data></node><node id="c"><data key="d0">[]</data></node>
</graph>
<graph id="two"><node id="a"><data key="d0">{A}</data></node></graph>
<graph id="three">
<edge source="a" target="b"/></graph>
</graphml>`

func TestGraphML(t *testing.T) {
	want := "correct 1 | incorrect 0: node a: SLD resolution works on ordered lists, so write [A], not the set {A} | " +
		`broken 0: g.xml:13: the edge from "a" to "b" dangles: there is no node "a"`
	if got := outcome(t, source.Options{}, "g.xml", graphML); got != want {
		t.Error(got)
	}
	if got := outcome(t, source.Options{}, "g.graphml", `<graphml><key id="text"/><graph/></graphml>`); !strings.Contains(got, "no <key> is called clause") {
		t.Error(got)
	}
	if got := outcome(t, source.Options{}, "g.graphml", graphML[:len(graphML)-20]); got != "g.graphml:13: unexpected EOF" {
		t.Error(got)
	}
}

func TestPremisesCountWhateverTheFilesAreCalled(t *testing.T) {
	const drawn = `<graphml><key id="clause"/><graph><node id="a"><data key="clause">{B}</data></node></graph></graphml>`
	for _, files := range [][]string{
		{"proof.txt", "1 2 0 0\n2 -2 0 0\n3 0 1 2 0\n", "formula.txt", "p cnf 2 1\n-2 0\n"},
		{"proof.xml", drawn, "questions.txt", "question,premises\nq,{A}\n"},
	} {
		if got := outcome(t, source.Options{}, files...); !strings.Contains(got, "not one of the question's premises") {
			t.Errorf("%s: %s", files[0], got)
		}
	}
}

func TestTheEmptyClauseIsNoRATStep(t *testing.T) {
	if got := outcome(t, source.Options{}, "f.cnf", "1 0\n", "f.lrat", "2 0 -1 0\n"); !strings.HasPrefix(got, "incorrect") {
		t.Error(got)
	}
}

func FuzzLoad(f *testing.F) {
	endings := []string{".csv", ".graphml", ".trace", ".lrat", ".tstp", ".asc"}
	for i, seed := range []string{nodes, graphML, "1 1 2 0 0\n2 -1 0 0\n3 -2 0 0\n4 * 1 2 0\n5 0 4 3 1 0", "4 2 0 1 2 0\n4 d 1 0\n5 0 3 4 0",
		"cnf(a,axiom,p(X)|X=b).fof(b,axiom,![Y]:~p(Y)).cnf(c,plain,Z=b,inference(resolution,[],[a,b])).", "0 0 3 1 2 -1"} {
		f.Add(uint8(i), seed)
	}
	folder := f.TempDir()
	for name, text := range map[string]string{"e.csv": edges, "p.cnf": "1 2 0 -1 0 -2 0"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		paths := []string{filepath.Join(folder, "p"+endings[int(format)%len(endings)])}
		if err := os.WriteFile(paths[0], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(paths[0], ".csv") {
			paths = append(paths, filepath.Join(folder, "e.csv"))
		}
		collection, err := source.Load(t.Context(), paths, source.Options{Resolution: "sld"})
		if err != nil {
			return
		}
		reports, err := proof.Check(t.Context(), collection.Proofs...)
		if err != nil {
			t.Fatalf("what was loaded cannot be checked: %v", err)
		}
		if err := proof.WriteGrades(io.Discard, reports); err != nil {
			t.Fatal(err)
		}
	})
}

func TestProofsOfOneIDAreToldApart(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.graphml": `<graphml><key id="group"/><key id="clause"/><graph id="p"><data key="group">x</data></graph><graph id="q"/><graph id="r"/><graph id="r"/></graphml>`,
		"b.graphml": `<graphml><key id="group"/><key id="clause"/><graph id="p"><data key="group">y</data></graph><graph id="q"/></graphml>`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var ids []string
	for _, r := range prooftest.Check(t, ".") {
		ids = append(ids, r.Proof.ID)
	}
	if got := strings.Join(ids, " "); got != "x/p a.graphml/q r#3 r#4 y/p b.graphml/q" {
		t.Error(got)
	}
}

func TestSkippedFilesAreMentioned(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("ada.xml", []byte(graphML), 0o666); err != nil {
		t.Fatal(err)
	}
	for paths, want := range map[string]bool{".": true, ". ada.xml": false} {
		collection, err := source.Load(t.Context(), strings.Fields(paths), source.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(fmt.Sprint(collection.Notes), "such as ada.xml") != want {
			t.Errorf("%s: %q", paths, collection.Notes)
		}
	}
}
