package rdf_test

import (
	"testing"

	"example.com/kge/rdf"
)

// fuzz checks that a parser ends without a panic, that what it accepts survives being written and
// read again, and that a wider syntax reads it alike.
func fuzz(f *testing.F, format, wider rdf.Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, skip bool) {
		rdf.Detect([]byte(text))
		g, report, err := parse(text, rdf.Options{Format: format, SkipBadLines: skip, Threads: 1})
		if err != nil {
			return
		}
		checkRoundTrips(t, g)
		if wider == "" || report.Skipped.Count > 0 || report.InNamedGraphs > 0 {
			return
		}
		if same, _, err := parse(text, rdf.Options{Format: wider, Threads: 1}); err != nil || !isomorphic(g, same) {
			t.Errorf("as %s, it reads as %q, %v", wider, ntriples(same), err)
		}
	})
}

func FuzzNQuads(f *testing.F) {
	fuzz(f, rdf.NQuads, rdf.Turtle, line, `_:a.b <x:\u00e9> "\"\n\U0001F600"@en-GB <x:g> . # c`+"\r"+`<x:a> <x:r> "1"^^<x:t>.`)
}

const turtleSeed = `@prefix p: <x:> . BASE <http://a/b/c?q> p:a\.%41 a <../d#e>, [ p:r (1 -2.5 3e4 true) ] ; p: """a"b
""", 'c'@en, "d"^^p:t ; . [] p:r _:b .`

func FuzzTurtle(f *testing.F) { fuzz(f, rdf.Turtle, rdf.TriG, turtleSeed, `""""e"`) }

func FuzzTriG(f *testing.F) {
	fuzz(f, rdf.TriG, "", turtleSeed, "GRAPH <g> { <a> <r> <b> } [] { [ <r> 1 ] } { <a> <r> () . }")
}

func FuzzXML(f *testing.F) {
	fuzz(f, rdf.XML, "", `<?xml version="1.0" encoding="latin1"?><!DOCTYPE r [<!--'--><!ENTITY e "x:&#97;">]>`+xmlOf(
		`<r rdf:ID="i" xml:lang="en" xml:base="y:/a/">&e;</r><rdf:li rdf:parseType="Collection"><A rdf:nodeID="n" rdf:value="v"/></rdf:li>`+
			`<r rdf:parseType="Literal"><b xmlns:p="p:" p:a="1"><?i?></b></r><r rdf:parseType="Resource"><r rdf:datatype="t"/></r><r rdf:resource="../b"/>`))
}
