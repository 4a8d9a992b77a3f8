package datasets

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

const (
	cleanTable   = "NA\tr\t007\nnan\tr\tZoë\n007\ts\tNA\n"
	cleanTriples = "NA|r|007 nan|r|Zoë 007|s|NA"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestTablesAsUsersSaveThem(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(with("\n", "\r\n"))
		return text
	}
	quoted := func(separator string) string {
		return `"` + strings.TrimSuffix(with("\t", `"`+separator+`"`, "\n", "\"\n\""), `"`)
	}
	for _, c := range []struct {
		name, content string
		options       ReadOptions
	}{
		{name: "clean.tsv", content: cleanTable},
		{name: "no-extension", content: strings.TrimSpace(cleanTable)},
		{name: "crlf.tsv", content: with("\n", "\r\n")},
		{name: "cr.tsv", content: with("\n", "\r")},
		{name: "cr.csv", content: "head,relation,tail\r" + with("\t", ",", "\n", "\r")},
		{name: "bom.tsv", content: "\uFEFF" + with("nan", "\uFEFFnan")},
		{name: "utf16le.txt", content: utf16(unicode.LittleEndian)},
		{name: "utf16be.txt", content: utf16(unicode.BigEndian)},
		{name: "latin1.tsv", content: with("ë", "\xeb"), options: ReadOptions{Encoding: "windows-1252"}},
		{name: "empty-rows.tsv", content: "\n" + with("\n", "\n\t\t\n \n")},
		{name: "empty-rows.csv", content: with("\t", ",", "\n", ",,\n,,,,\n")},
		{name: "commas.csv", content: with("\t", ",")},
		{name: "commas.tsv", content: with("\t", ", ")},
		{name: "semicolons.csv", content: with("\t", ";")},
		{name: "sep.csv", content: "sep=;\n" + with("\t", ";")},
		{name: "markdown.txt", content: "| head | relation | tail |\n|:--|---|--:|\n| " + strings.TrimSuffix(with("\t", " | ", "\n", " |\n| "), "| ")},
		{name: "own-words.csv", content: "drug,disease,relation\nNA,007,r\nnan,Zoë,r\n007,NA,s\n", options: ReadOptions{Columns: "htr"}},
		{name: "tabs.csv", content: cleanTable},
		{name: "spaces.txt", content: with("\t", "   ", "\n", " \n ")},
		{name: "quoted.csv", content: quoted(",")},
		{name: "quoted.tsv", content: quoted("\t")},
		{name: "quoted.txt", content: quoted(" ")},
		{name: "comments.txt", content: "# a b\n#c\n" + with("\t", " ")},
		{name: "late.txt", content: strings.Repeat("# a b c\n\n", 300) + "head,tail,relation\nNA,007,r\nnan,Zoë,r\n007,NA,s\n"},
		{name: "header.tsv", content: "Head\tRELATION\ttail_id\n" + cleanTable},
		{name: "header-twice.tsv", content: "s\tp\to\n" + with("nan", "s\tp\to\nnan")},
		{name: "edge-list.csv", content: "source,target,type\nNA,007,r\nnan,Zoë,r\n007,NA,s\n"},
		{name: "indexed.csv", content: ",object,predicate,subject,note\n0,007,r,NA,\"two\nlines\"\n1,Zoë,r,nan,\n2,NA,s,007,x\n"},
		{name: "title.csv", content: "My graph,,\n\nsubject,predicate,object\n" + with("\t", ",")},
		{name: "wide-title.csv", content: "Graph, saved today, by me\nsubject,predicate,object\n" + with("\t", ",")},
		{name: "own-header.tsv", content: "Kopf\tBeziehung\tZiel\n" + cleanTable, options: ReadOptions{Header: "yes"}},
		{name: "ordered.txt", content: "r NA x 007\nr nan y Zoë\ns 007 z NA\n", options: ReadOptions{Columns: "relation,head,-,tail"}},
		{name: "labels.tsv", content: with("\n", "\t1\n") + "a\tr\tb\t-1\nb\tr\tc\t0\nc\tr\td\tFALSE\nd\tr\te\t-1.00E+00\n"},
		{name: "labels.csv", content: "h,r,t,y\n" + with("\t", ",", "\n", ",true\n") + "a,s,b,false\n", options: ReadOptions{Header: "yes"}},
		{name: "packed.tsv.gz", content: gzipped(cleanTable[:7]) + gzipped(cleanTable[7:])},
		{name: "packed.tsv.zst", content: zstded(cleanTable)},
	} {
		if got, _, err := readText(t, c.name, c.content, c.options); err != nil || got != cleanTriples {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestLabelsAreExact(t *testing.T) {
	for _, c := range [][3]string{
		{"quotes.tsv", "5\" disk\tr\t\"Heroes\"\n\"Weird\tr\tAl\n", `5" disk|r|"Heroes" "Weird|r|Al`},
		{"quotes.csv", "\"5\"\" disk\",r,\"a, b\"\n", `5" disk|r|a, b`},
		{"commas.tsv", "a,b,c\tr\td;e;f\n", "a,b,c|r|d;e;f"},
		{"commas.txt", "a,b r c,d\ne r f\n", "a,b|r|c,d e|r|f"},
		{"decimals.csv", "a;r;1,5\nb,c;r;2,5\n", "a|r|1,5 b,c|r|2,5"},
		{"stated.csv", "sep=,\na;b;c,r,d\n", "a;b;c|r|d"},
		{"quoted-semicolons.csv", "\"a;b;c\",r,d\n", "a;b;c|r|d"},
		{"word.tsv", "kinship\tis_a\trelation\ndog\tis_a\tanimal\n", "kinship|is_a|relation dog|is_a|animal"},
		{"hash.tsv", "#tag\tr\t# of x\n", "#tag|r|# of x"},
		{"brackets.tsv", "<a>\t<r>\t<b>\n", "<a>|<r>|<b>"},
		{"like-a-header.tsv", "source\trelation\ttarget\ntarget\trelation\tx\n", "source|relation|target target|relation|x"},
		{"like-bzip2.tsv", "BZh9\trelated\tb\n", "BZh9|related|b"},
		{"like-turtle.txt", "prefix of word\nbase of tower\n", "prefix|of|word base|of|tower"},
	} {
		if got, _, err := readText(t, c[0], c[1], ReadOptions{}); err != nil || got != c[2] {
			t.Errorf("%s: got %q, %v; want %q", c[0], got, err, c[2])
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	var bipartite strings.Builder
	for i := range 60 {
		fmt.Fprintf(&bipartite, "user%d\tfilm%d\t%s\n", i, i%30, []string{"likes", "hates"}[i%2])
	}
	long := gzipped(strings.Repeat(cleanTable, 50_000))
	for _, c := range [][]string{
		{"short.tsv", cleanTable + "New York\tin\n", "short.tsv:4:", "a field is missing"},
		{"empty-field.tsv", cleanTable + "a\t\tb\n", "empty-field.tsv:4:", "the relation is missing"},
		{"empty-field.csv", "h1,r,t1\n\n,r,b\n", "empty-field.csv:3:", "the head is missing"},
		{"two-columns.tsv", "New York\tUSA\nLos Angeles\tUSA\n", "two-columns.tsv:1:", "found 2"},
		{"two-columns.csv", "New York City,USA\nSalt Lake City,USA\n", "two-columns.csv:1:", "found 2"},
		{"times.tsv", "a\tr\tb\t2014\n", "times.tsv:1:", "--columns head,relation,tail,-"},
		{"label.csv", "head,relation,tail,label\na,r,b,maybe\n", "label.csv:2:", `"maybe"`},
		{"unclear.csv", "id,head,relation,tail,y\n1,a,r,b,1\n2,b,r,c,-1\n", "--columns -,head,relation,tail,label"},
		{"unclear-header.csv", "source,target,weight,year\na,b,2,2001\n", "unclear-header.csv:1:", "--columns"},
		{"weights.csv", "source,target,weight\na,b,2\n", "weights.csv:1:", "does not say which columns"},
		{"own-words.csv", "drug,disease,relation\na,b,r\nc,d,r\n", "own-words.csv:1:", "does not say which columns"},
		{"two-ways.csv", "a;b;c,r,d\ne;f;g,r,h\n", "semicolons as at commas", "sep=,"},
		{"open-quote.csv", "a,r,b\n\"c,r,d\ne,r,f\n", "open-quote.csv:2:", "not closed"},
		{"latin1.tsv", "a\tr\tb\nZo\xeb\tr\tb\n", "latin1.tsv:2:", "--encoding"},
		{"tail-first.txt", "a\tb\tr\nb\tc\tr\nc\td\ts\n", "--columns head,tail,relation"},
		{"tail-first-ids.txt", "0 1 0\n1 2 0\n2 3 1\n3 4 0\n4 0 1\n5 6 1\n6 7 0\n7 8 0\n8 9 1\n9 5 0\n", "--columns head,tail,relation"},
		{"relation-first.txt", "r\ta\tb\nr\tb\tc\ns\tc\td\n", "--columns relation,head,tail"},
		{"bipartite.tsv", bipartite.String(), "--columns head,tail,relation"},
		{"own-header.tsv", "Kopf\tBeziehung\tZiel\n" + strings.Repeat(cleanTable, 20), "--header yes or --header no"},
		{"train2id.txt", "1\n0 1 0\n", "train2id.txt:1:", "OpenKE"},
		{"cut.tsv.gz", long[:len(long)-9], "cut short"},
		{"cut.tsv.zst", zstded(cleanTable)[:20], "cut short"},
		{"nothing.tsv.gz", "", "cut short"},
		{"book.xlsx", "PK\x03\x04\x14\x00\x00\x00", "not text"},
		{"graph.jsonld", `[{"@id": "a", "b": "c"}]`, "JSON"},
	} {
		t.Run(c[0], func(t *testing.T) {
			_, _, err := readText(t, c[0], c[1], ReadOptions{})
			wantError(t, err, append(c[2:], c[0])...)
		})
	}
}

func TestAttributesWithFewValues(t *testing.T) {
	table := func(middles int, lasts ...string) string {
		var rows strings.Builder
		for i := range 6 * middles {
			fmt.Fprintf(&rows, "p%d\tm%d\t%s\n", i/3, i%middles, lasts[i%len(lasts)])
		}
		return rows.String()
	}
	for _, content := range []string{table(15, "low", "mid", "high"), table(12, "0", "1"), table(500, "Yes", "No", "unknown")} {
		got, notes, err := readText(t, "attributes.tsv", content, ReadOptions{})
		if err != nil || !strings.HasPrefix(got, "p0|m0|") {
			t.Errorf("got %.40q, %v", got, err)
		}
		wantNote(t, notes, "--columns head,tail,relation")
	}
	for _, content := range []string{table(15, "bornIn", "livesIn"), table(15, "ACTED_IN", "DIRECTED"), table(500, "1", "2", "3")} {
		_, _, err := readText(t, "tail-first.tsv", content, ReadOptions{})
		wantError(t, err, "the middle column looks like entities")
	}
}

func TestSkippedRowsAreReported(t *testing.T) {
	for name, content := range map[string]string{
		"dirty.tsv": "a\tr\tb\nstray\trow\nb\tr\tc\nx\ty\t\xff\n",
		"dirty.csv": "a,r,b\nstray,row\nb,r,c\nx,y\",z\n",
	} {
		got, notes, err := readText(t, name, content, ReadOptions{SkipBadLines: true})
		if err != nil || got != "a|r|b b|r|c" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		wantNote(t, notes, "skipped 2 bad lines (2, 4)")
	}
}

func TestFormatIsFoundByContent(t *testing.T) {
	for _, content := range []string{
		"<x:a> <x:r> <x:b> .\n",
		"# comment\n<x:a>\t<x:r>\t<x:b>\t<x:graph> .\n",
		"PREFIX e: <x:>\ne:a e:r e:b .\n",
		"<x:a>\n  <x:r> <x:b> .",
		`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="x:"><rdf:Description rdf:about="x:a"><r rdf:resource="x:b"/></rdf:Description></rdf:RDF>`,
	} {
		for _, name := range []string{"graph.txt", "graph.owl"} {
			if got, _, err := readText(t, name, content, ReadOptions{}); err != nil || got != "x:a|x:r|x:b" {
				t.Errorf("%q: got %q, %v", content, got, err)
			}
		}
	}
}

func TestEachFileHasItsOwnBlankNodes(t *testing.T) {
	folder := writeFiles(t, "a.nt", "_:x <x:r> _:x .\n", "b.ttl", "_:x <x:r> [] .\n")
	g := graph.New()
	if _, err := Read(t.Context(), g, []string{filepath.Join(folder, "a.nt"), filepath.Join(folder, "b.ttl")}, ReadOptions{}); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "triples", labelled(g.Terms, g.Triples), "_:x|x:r|_:x _:b2|x:r|_:b3")
}

// FuzzTable checks that whatever is read as a table is written and read back the same.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{cleanTable, "sep=;\nhead;relation;tail;label\n\"a\";r;b;1\n", "# c\na r b\r", ",s,p,o,y\n1,a,r,b,0\n"} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		read := func(content string, from file) (*graph.Graph, error) {
			g := graph.New()
			in, err := ingest.Decode(strings.NewReader(content))
			if from.Threads = 1; err == nil {
				_, err = (&reader{terms: g.Terms}).readTable(t.Context(), g, in, from)
			}
			return g, err
		}
		g, err := read(content, file{
			path: []string{"f.csv", "f.txt"}[choice&1], counted: choice&2 != 0,
			ReadOptions: ReadOptions{SkipBadLines: choice&4 != 0, Header: []string{"", "yes"}[choice>>3&1]},
		})
		if err != nil {
			return
		}
		written := bytes.NewBufferString("\n") // so that no label is taken for the mark of a compressed file
		if err := WriteTSV(written, g); err != nil {
			t.Fatal(err)
		}
		back, err := read(written.String(), file{ReadOptions: ReadOptions{Format: "tsv", Header: "no", Columns: "hrt"}})
		if err != nil || labelled(back.Terms, back.Triples) != labelled(g.Terms, g.Triples) {
			t.Errorf("%q reads back as %q, %v", written, labelled(back.Terms, back.Triples), err)
		}
	})
}

// FuzzLabelMap checks that a map's labels and ids stay in step.
func FuzzLabelMap(f *testing.F) {
	f.Add("2\nNew York\t0\nb 1", false)
	f.Add("0\ta b\n1\t2", true)
	f.Fuzz(func(t *testing.T, content string, idFirst bool) {
		m := &labelMap{labels: graph.NewDict(), ids: graph.NewDict()}
		if m.read(strings.NewReader(content), idFirst) == nil && m.labels.Len() != m.ids.Len() {
			t.Errorf("%d labels for %d ids", m.labels.Len(), m.ids.Len())
		}
	})
}
