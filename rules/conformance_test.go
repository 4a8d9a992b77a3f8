package rules_test

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/testenv"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// description is a graph that a test reads for its content, such as a manifest.
type description struct{ *graph.Graph }

// objects returns the objects of a subject's properties whose IRIs end in #name.
func (d description) objects(subject graph.ID, name string) (ids []graph.ID) {
	for _, t := range d.Triples {
		if t.Head == subject && strings.HasSuffix(d.Terms.Text(t.Relation), "#"+name) {
			ids = append(ids, t.Tail)
		}
	}
	return ids
}

// texts is objects, as lexical forms and the parts of IRIs after any #.
func (d description) texts(subject graph.ID, name string) (texts []string) {
	for _, id := range d.objects(subject, name) {
		if text := d.Terms.Text(id); d.Terms.Kind(id) == graph.Literal {
			texts = append(texts, graph.SplitLiteral(text).Lexical)
		} else {
			texts = append(texts, text[strings.IndexByte(text, '#')+1:])
		}
	}
	return texts
}

func (d description) subjects(name string) (ids []graph.ID) {
	for _, t := range d.Triples {
		if strings.HasSuffix(d.Terms.Text(t.Relation), "#"+name) {
			ids = append(ids, t.Head)
		}
	}
	return ids
}

func isInconsistent(t *testing.T, p *rules.Program, g *graph.Graph) bool {
	closure := must(rules.Materialize(ctx, p, g, rules.Options{}))(t)
	inconsistencies := must(closure.Inconsistencies(ctx, 1))(t)
	for _, inconsistency := range inconsistencies {
		if len(inconsistency.Examples) == 0 || len(inconsistency.Examples[0].Inputs()) == 0 {
			t.Errorf("%s is broken, but no cause is given", inconsistency.RuleName())
		}
	}
	return len(inconsistencies) > 0
}

// entails asks for a conclusion as a goal, with its blank nodes as variables.
func entails(t *testing.T, p *rules.Program, premise, conclusion *graph.Graph) bool {
	term := func(id graph.ID) syntax.Term {
		if conclusion.Terms.Kind(id) == graph.Blank {
			return syntax.Variable(conclusion.Terms.Text(id))
		}
		return syntax.Constant(conclusion.Terms, id)
	}
	var body []syntax.Literal
	for _, triple := range conclusion.Triples {
		if conclusion.Terms.Text(triple.Tail) != rdf.OWL+"Ontology" { // the header of a document is no claim
			body = append(body, syntax.Atom{Predicate: "triple", Args: []syntax.Term{term(triple.Head), term(triple.Relation), term(triple.Tail)}})
		}
	}
	q := &rules.Query{Branches: []rules.Branch{{body}}}
	if _, err := rules.Ask(ctx, p, premise, q, rules.QueryOptions{}); errors.Is(err, rules.ErrUnknownName) {
		return false
	}
	return len(ask(t, p, premise, q)) > 0
}

// judge requires that a case passes, or else is listed with the reason why it cannot.
func judge(t *testing.T, name string, passes bool, exceptions map[string]string) {
	if reason, listed := exceptions[name]; passes == listed {
		t.Errorf("%s: passes is %t, and its listed exception is %q", name, passes, reason)
	}
}

var entailmentExceptions = map[string]string{
	"datatypes-non-well-formed-literal-1": "it asks that xsd:integer be unknown, and kge always knows it",
}

func TestW3CEntailmentSuite(t *testing.T) {
	files := testenv.Untar(t, "rdf", "w3c", "rdf-mt.tar.gz")
	read := func(name string) *graph.Graph {
		g := graph.New()
		must(rdf.Read(ctx, g, bytes.NewReader(files[path.Join("rdf-mt", name)]), rdf.Options{Format: rdf.Turtle, Name: name}))(t)
		return g
	}
	manifest, full, cases := description{read("manifest.ttl")}, must(rules.Load("rdfs-full"))(t), 0
	for _, cell := range manifest.subjects("first") {
		test := manifest.objects(cell, "first")[0]
		if len(manifest.objects(test, "action")) == 0 {
			continue
		}
		cases++
		file := func(name string) string {
			return strings.TrimPrefix(manifest.Terms.Text(manifest.objects(test, name)[0]), "file:///")
		}
		p, premise := full, read(file("action"))
		if manifest.texts(test, "entailmentRegime")[0] == "simple" {
			p = &rules.Program{}
		}
		follows := isInconsistent(t, p, premise) || manifest.texts(test, "result")[0] != "false" && entails(t, p, premise, read(file("result")))
		judge(t, manifest.texts(test, "name")[0], follows == slices.Contains(manifest.texts(test, "type"), "PositiveEntailmentTest"), entailmentExceptions)
	}
	if cases != 48 {
		t.Errorf("ran %d cases, want 48", cases)
	}
}

// The rules of OWL 2 RL are complete only for conclusions that are facts about named individuals and classes.
const (
	onlyFunctional = "the case is given only in functional syntax, which kge does not read"
	newNode        = "the conclusion has a class expression or list that the premise lacks, and the rules make no new nodes"
	difference     = "no rule concludes that individuals differ"
	datatypeRange  = "no rule concludes a range from the value spaces of datatypes"
	annotation     = "the case holds only under the direct semantics, which ignores the annotation that it concludes"
)

var owlExceptions = map[string]string{
	"Disjoint_Props_via_Disjoint_Domains":      onlyFunctional,
	"Disjoint_Props_via_Disjoint_Ranges":       onlyFunctional,
	"functionality-clash":                      onlyFunctional,
	"Individual-Class_Punning_vs._ObjectOneOf": onlyFunctional,
	"New-Feature-ObjectPropertyChain-BJP-002":  onlyFunctional,
	"Plus and Minus Zero are Distinct":         onlyFunctional,
	"string-integer-clash":                     onlyFunctional,
	"WebOnt-imports-013":                       "the case has no premise in RDF/XML, and says nothing to test",
	"DisjointClasses-001":                      newNode,
	"DisjointClasses-003":                      newNode,
	"New-Feature-ObjectQCR-002":                newNode,
	"WebOnt-I5.26-010":                         newNode,
	"WebOnt-I5.5-005":                          newNode,
	"New-Feature-DisjointDataProperties-002":   difference,
	"New-Feature-DisjointObjectProperties-001": difference,
	"New-Feature-DisjointObjectProperties-002": difference,
	"owl2-rl-rules-fp-differentFrom":           difference,
	"owl2-rl-rules-ifp-differentFrom":          difference,
	"WebOnt-differentFrom-001":                 difference,
	"WebOnt-I5.8-006":                          datatypeRange,
	"WebOnt-I5.8-008":                          datatypeRange,
	"WebOnt-I5.8-009":                          datatypeRange,
	"WebOnt-I4.6-005-Direct":                   annotation,
	"WebOnt-equivalentClass-008-Direct":        annotation,
	"chain2trans1":                             "no rule concludes that a property is transitive",
	"New-Feature-ReflexiveProperty-001":        "reflexive properties are outside the profile, and have no rule",
}

func TestW3COWLRLCases(t *testing.T) {
	suite, owl, cases := description{readFiles(t, testenv.Path(t, "rdf", "owl2", "all.rdf.gz"))}, must(rules.Load("owl-rl"))(t), 0
	read := func(texts ...string) *graph.Graph {
		g := graph.New()
		for _, text := range texts {
			must(rdf.Read(ctx, g, strings.NewReader(text), rdf.Options{Format: rdf.XML}))(t)
		}
		return g
	}
	for _, test := range slices.Compact(suite.subjects("profile")) {
		if !slices.Contains(suite.texts(test, "profile"), "RL") {
			continue
		}
		cases++
		name, kinds, documents := suite.texts(test, "identifier")[0], suite.texts(test, "type"), suite.texts(test, "rdfXmlPremiseOntology")
		if len(documents) == 0 {
			judge(t, name, false, owlExceptions)
			continue
		}
		for _, imported := range suite.objects(test, "importedOntology") {
			documents = append(documents, suite.texts(imported, "rdfXmlInputOntology")...)
		}
		premise := read(documents...)
		passes := isInconsistent(t, owl, premise) == slices.Contains(kinds, "InconsistencyTest")
		for _, conclusion := range suite.texts(test, "rdfXmlConclusionOntology") {
			passes = passes && entails(t, owl, premise, read(conclusion))
		}
		for _, conclusion := range suite.texts(test, "rdfXmlNonConclusionOntology") {
			passes = passes && !entails(t, owl, premise, read(conclusion))
		}
		judge(t, name, passes, owlExceptions)
	}
	if cases != 94 {
		t.Errorf("ran %d cases, want 94", cases)
	}
}

// The suite has some of these kinds of inconsistency, but only in functional syntax.
func TestClashesOfValues(t *testing.T) {
	const hasValue = `a [ owl:onProperty :size ; owl:hasValue %s ]`
	for text, want := range map[string]bool{
		":size a owl:FunctionalProperty . :box " + fmt.Sprintf(hasValue+" ; "+hasValue, "3", "4") + " .":    true,
		":size a owl:FunctionalProperty . :box " + fmt.Sprintf(hasValue+" ; "+hasValue, "3", "03") + " .":   false,
		`:size a owl:FunctionalProperty . :box :size "+0.0"^^xsd:float, "-0.0"^^xsd:float .`:                true,
		":size a owl:FunctionalProperty . :box :size :large, 3, 4 .":                                        true,
		`:size a owl:FunctionalProperty . :box :size "L"^^:code, 3, 4 .`:                                    true,
		`:size a owl:FunctionalProperty . :box :size "L"^^:code, :large, 3 .`:                               false,
		":size a owl:FunctionalProperty . :box :size 3, :large, :small . :large owl:differentFrom :small .": true,
		":x owl:sameAs 3, 4 .": true,
		":size rdfs:range xsd:integer . :box " + fmt.Sprintf(hasValue, `"large"`) + " .": true,
	} {
		if got := isInconsistent(t, must(rules.Load("owl-rl"))(t), turtle(t, text)); got != want {
			t.Errorf("%s: inconsistent is %t", text, got)
		}
	}
}
