package rdf_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
)

const (
	line    = "<x:a> <x:r> <x:b> .\n"
	xmlOpen = `<rdf:RDF xmlns:rdf="` + rdf.RDF + `" xmlns="x:">`
	// bzipped is line, since Go cannot write bzip2.
	bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xc2\x35\x80\x52\x00\x00\x04\x59\x80\x00\x10\x40\x01\x00\x15\x30\x00\x10\x40\x20\x00\x22\x34\xd0\x32\x10\x03\x03\x82\x98\xb3\x09\xb4\x18\xf1\x77\x24\x53\x85\x09\x0c\x23\x58\x05\x20"
)

func xmlOf(properties string) string {
	return xmlOpen + `<rdf:Description rdf:about="x:a">` + properties + `</rdf:Description></rdf:RDF>`
}

func TestDocumentsAsUsersSaveThem(t *testing.T) {
	const zoe = "<x:a> <x:r> \"Zoë\" .\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + xmlOf("<r>Zoë</r>"))
	for _, c := range []struct {
		format     rdf.Format
		text, want string
	}{
		{rdf.NTriples, "\uFEFF" + line, line},
		{rdf.NTriples, bzipped, line},
		{rdf.NTriples, strings.ReplaceAll("# c\n"+line+line, "\n", "\r"), line + line},
		{rdf.NTriples, `<x:a> <x:r> "Zo\u00EB"^^<` + rdf.XSD + "string> .", zoe},
		{rdf.NQuads, `<x:a> <x:r> "a"@EN-gb _:g .`, "<x:a> <x:r> \"a\"@en-gb .\n"},
		{rdf.Turtle, "@prefix p: <y:> . @prefix p: <x:> . p:a p:r p:b .", line},
		{rdf.Turtle, "<a> <#r> <../b> .", "<file:///a> <file:///#r> <file:///b> .\n"},
		{rdf.XML, `<?xml version="1.0" encoding="ISO-8859-1"?>` + xmlOf("<r>Zo\xeb</r>"), zoe},
		{rdf.XML, utf16, zoe},
		{rdf.XML, `<!DOCTYPE r [<!-- <!ENTITY z "no"> --><!ENTITY z 'Z&o;'><!ENTITY o "o&#235;">]>` + xmlOf("<r>&z;</r>"), zoe},
		{rdf.XML, `<!DOCTYPE r SYSTEM "never-opened.dtd">` + xmlOf("<r>Z<![CDATA[o]]><!-- -->ë</r>"), zoe},
		{rdf.XML, xmlOf("<r xmlns:p='x:' p:r = 'a\r\n\tb&#10;>'/><r>a\r\nb\rc</r>"), "_:b2 <x:r> \"a  b\\n>\" .\n<x:a> <x:r> _:b2 .\n<x:a> <x:r> \"a\\nb\\nc\" .\n"},
		{rdf.XML, xmlOf(`<r rdf:resource="x:New York"/>`), "<x:a> <x:r> <x:New%20York> .\n"},
		{rdf.XML, xmlOf(`<r rdf:parseType="Literal"><b z="1" a='"'>&lt;<i/></b></r>`),
			`<x:a> <x:r> "<b xmlns=\"x:\" a=\"&quot;\" z=\"1\">&lt;<i></i></b>"^^<` + rdf.RDF + "XMLLiteral> .\n"},
	} {
		if g, _, err := parse(c.text, rdf.Options{Format: c.format}); err != nil || ntriples(g) != c.want {
			t.Errorf("%q: got %q, %v", c.text, ntriples(g), err)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	many := strings.Repeat(line, 40_000) // several blocks
	laughs := `<!DOCTYPE r [<!ENTITY e0 "ha">`
	for i := range 30 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	for _, c := range []struct {
		format     rdf.Format
		text, want string
	}{
		{rdf.NTriples, many + "<x:é> <x:r> <x b> .\n" + many + "bad", `f:40001:15: an IRI cannot hold ' '`},
		{rdf.NTriples, line + "<x:a> <x:r> <x:b>", "f:2:18: expected the '.'"},
		{rdf.NTriples, "<x:a> <x:r> \"\xff\" .", "f:1:14: the byte 0xFF is not UTF-8"},
		{rdf.NTriples, "<a> <b> <c> .", "--input-format turtle"},
		{rdf.Turtle, many + "@prefix foaf: <x:> .\n foa:a", `f:40002:2: the prefix "foa" is not declared`},
		{rdf.Turtle, line + "<x:a> <x:r> <x:b> ;\n", "f:2: expected a predicate, but the file ends; is it cut short?"},
		{rdf.Turtle, line + `<x:a> <x:r> """open` + "\n" + many, `f:2:13: the string that starts here has no closing """`},
		{rdf.Turtle, "<< <x:a> <x:r> <x:b> >> <x:r> 1 .", "RDF-star"},
		{rdf.TriG, "{ " + line, "the file ends"},
		{rdf.XML, xmlOpen + "\n<A>", "f:2:4: the file ends inside <A>"},
		{rdf.XML, xmlOf(strings.Repeat("<r>b</r>\n", 20_000) + " <r>R&D</r>"), "f:20001:5: '&' starts no entity"},
		{rdf.XML, xmlOf("<r>\xeb</r>"), "declare the encoding"},
		{rdf.XML, xmlOf("<r>a</s>"), `<r> is closed by the end tag "s"`},
		{rdf.XML, xmlOf("") + xmlOf(""), "second root"},
		{rdf.XML, `<Ontology xmlns="` + rdf.OWL + `"><Declaration/></Ontology>`, "OWL/XML"},
		{rdf.XML, `<!DOCTYPE r [<!ENTITY e SYSTEM "never-opened.txt">]>` + xmlOf("<r>&e;</r>"), `the entity "e" is external`},
		{rdf.XML, `<!DOCTYPE r [<!ENTITY e "&e;">]>` + xmlOf("<r>&e;</r>"), "refers to itself"},
		{rdf.XML, laughs + "]>" + xmlOf("<r>&e30;</r>"), "limit of 20 times"},
		{rdf.XML, `<!DOCTYPE r [<!ENTITY e "` + strings.Repeat("x", 9000) + `">]>` + xmlOf("<r>"+strings.Repeat("&e;", 9000)+"</r>"), "limit of 20 times"},
		{rdf.XML, xmlOpen + strings.Repeat("<A><r>", rdf.MaxDepth), "nesting is deeper"},
		{rdf.Turtle, strings.Repeat("(", 2*rdf.MaxDepth), "nesting is deeper"},
		{rdf.Turtle, strings.Repeat("[<x:r>", 2*rdf.MaxDepth), "nesting is deeper"},
		{rdf.Turtle, "@prefix p: <x:" + strings.Repeat("y", rdf.MaxAbbreviation) + "> .", "limit of 16 KB"},
	} {
		if _, _, err := parse(c.text, rdf.Options{Format: c.format, Name: "f"}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.text, err, c.want)
		}
	}
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	_, err := rdf.Read(t.Context(), graph.New(), endless('x'), rdf.Options{Format: rdf.NTriples, SkipBadLines: true})
	if err == nil || !strings.Contains(err.Error(), "line 1: the line is longer than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestLargeTermsAndListsAreRead(t *testing.T) {
	text := strings.Repeat("0123456789", 1<<20)
	for _, c := range []struct {
		format  rdf.Format
		text    string
		triples int
	}{
		{rdf.NTriples, `<x:a> <x:r> "` + text + `" .`, 1},
		{rdf.Turtle, `<x:a> <x:r> """` + strings.ReplaceAll(text, "9", "\n") + `""" .`, 1},
		{rdf.XML, xmlOf("<r>" + text + "</r>"), 1},
		{rdf.Turtle, "<x:a> <x:r> (" + strings.Repeat("1\n", 1e6) + ") .", 2e6 + 1},
	} {
		g, _, err := parse(c.text, rdf.Options{Format: c.format})
		if err != nil || len(g.Triples) != c.triples || c.triples == 1 && len(g.Terms.Text(g.Triples[0].Tail)) != len(text)+2 {
			t.Errorf("%s: %d triples, %v", c.format, len(g.Triples), err)
		}
	}
}

func TestFailedReadIsNeverTheEnd(t *testing.T) {
	broken := errors.New("broken disk")
	for format, text := range map[rdf.Format]string{
		rdf.NTriples: strings.Repeat(line, 20_000), rdf.Turtle: strings.Repeat(line, 20_000), rdf.XML: xmlOf(strings.Repeat("<r>b</r>", 20_000)),
	} {
		o := rdf.Options{Format: format, SkipBadLines: true}
		if _, err := rdf.Read(t.Context(), graph.New(), io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), o); !errors.Is(err, broken) {
			t.Errorf("%s: got %v for a read error", format, err)
		}
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		io.WriteString(w, text)
		w.Close()
		for _, size := range []int{2, 10, packed.Len() / 2, packed.Len() - 8, packed.Len() - 1} {
			if _, _, err := parse(packed.String()[:size], o); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s: got %v for %d of %d compressed bytes", format, err, size, packed.Len())
			}
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := rdf.Read(cancelled, graph.New(), strings.NewReader(text), o); err != context.Canceled {
			t.Errorf("%s: got %v after cancelling", format, err)
		}
	}
}

func TestSkipBadLines(t *testing.T) {
	good := strings.Repeat(line, 20_000)
	for format, bad := range map[rdf.Format]string{
		rdf.NTriples: "<x:stray> <x:r> <x b> .\n",
		rdf.Turtle:   "<x:stray> <x:r> <x:b>, <x b> ;\n <x:r> 1 .\n",
		rdf.TriG:     "<x:stray> <x:r> '''\\q\n<x:a> <x:r> <x:b> .\n''' .\n",
	} {
		g, report, err := parse(good+bad+good+bad+line, rdf.Options{Format: format, SkipBadLines: true})
		if err != nil || report.Skipped.Count != 2 || len(g.Triples) != 40_001 || g.Terms.Len() != 3 {
			t.Fatalf("%s: skipped %d, kept %d triples and %d terms, %v", format, report.Skipped.Count, len(g.Triples), g.Terms.Len(), err)
		}
		if first := report.Skipped.First; first[0].Line != 20_001 || first[1].Line != 40_001+strings.Count(bad, "\n") {
			t.Errorf("%s: skipped %v", format, first)
		}
	}
}

func TestIDsDoNotDependOnThreads(t *testing.T) {
	var text strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&text, "<x:e%d> <x:r%d> _:n%d .\n", i*i%9973, i%13, i*7%10007)
	}
	want, _, err := parse(text.String(), rdf.Options{Format: rdf.NTriples, Threads: 1})
	if err != nil || ntriples(want) != text.String() {
		t.Fatalf("the graph is not written as it was read: %v", err)
	}
	for _, format := range []rdf.Format{rdf.NTriples, rdf.Turtle} {
		if got, _, err := parse(text.String(), rdf.Options{Format: format, Threads: 4}); err != nil || !reflect.DeepEqual(got.Triples, want.Triples) {
			t.Errorf("%s on four threads gives other ids: %v", format, err)
		}
	}
}

func TestWritersRoundTrip(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		g := graph.New()
		iri := rapid.StringMatching(`http://x/[ab/#]?[a-c0-9._:%é-]{0,3}`)
		name := func() graph.ID { return g.Terms.Intern(graph.Name, iri.Draw(t, "iri")) }
		blank := func() graph.ID { return g.Terms.Intern(graph.Blank, rapid.StringMatching(`_:[ab]`).Draw(t, "blank")) }
		literal := func() graph.ID {
			return g.Terms.Intern(graph.Literal, graph.LiteralParts{
				Lexical:  rapid.String().Draw(t, "text"),
				Language: rapid.SampledFrom([]string{"", "", "en-GB"}).Draw(t, "language"),
				Datatype: rapid.SampledFrom([]string{"", rdf.XSD + "int"}).Draw(t, "datatype"),
			}.Text())
		}
		makers := []func() graph.ID{name, blank, literal}
		for range rapid.IntRange(0, 20).Draw(t, "triples") {
			g.Triples = append(g.Triples, graph.Triple{Head: makers[rapid.IntRange(0, 1).Draw(t, "")](), Relation: name(), Tail: makers[rapid.IntRange(0, 2).Draw(t, "")]()})
		}
		checkRoundTrips(t, g)
	})
}

func TestLabelsAreWrittenAsDistinctIRIs(t *testing.T) {
	g := graph.New()
	g.Triples = []graph.Triple{{Head: g.Terms.Intern(graph.Name, "a b"), Relation: g.Terms.Intern(graph.Name, "a%20b"), Tail: g.Terms.Intern(graph.Name, "x:> .")}}
	if got, want := ntriples(g), "<urn:kge:a%20b> <urn:kge:a%2520b> <urn:kge:x:%3E%20.> .\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
