// Package rules runs Datalog over graphs and facts, forward and backward.
//
// A [Program] comes from rule text, or is one of the built-in sets for RDFS and OWL 2 RL, which are rule
// text too. [Materialize] derives all that follows from it. [Ask] answers one goal and derives only what
// that needs, [Explain] shows why a fact holds, and [Abduce] finds what would make it hold.
//
// On a graph, a binary predicate that is an IRI or the label of a relation stands for the triples with
// that relation, a unary IRI for the rdf:type triples with that class, and triple(S, P, O) for all of them.
// What rules derive for those predicates comes out of [Closure.Triples]. Any other predicate is plain,
// and is read with [Closure.Tuples]; but see [Options.NewRelations].
//
// The language is described in docs/rules.md.
package rules

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"example.com/kge/internal/suggest"
	"example.com/kge/internal/textfile"
	"example.com/kge/rules/internal/engine"
	"example.com/kge/rules/syntax"
)

//go:embed sets/*.dl
var setFiles embed.FS

// filesOfSet lists the built-in rule sets.
var filesOfSet = map[string][]string{
	"rdfs":      {"rdfs.dl"},
	"rdfs-full": {"rdfs.dl", "rdfs-full.dl", "datatypes.dl"},
	"owl-rl":    {"owl-rl.dl", "datatypes.dl"},
}

// SetNames returns the names of the built-in rule sets, sorted.
func SetNames() []string { return slices.Sorted(maps.Keys(filesOfSet)) }

// restating lists the built-in rules whose axioms say no more about the data than their premises do.
var restating = []string{"scm-dom1", "scm-dom2", "scm-rng1", "scm-rng2", "scm-eqc2", "scm-eqp2"}

// Program is a list of safe, stratified rules. It never changes, and may be run many times at once.
// The zero value has no rules.
type Program struct {
	parts []part
}

// part is one text.
type part struct {
	*syntax.File
	builtIn string // the name of its file, if it belongs to a built-in set
}

// Set is a built-in rule set, or the text of a file of rules.
type Set struct {
	// Name is one of [SetNames], or the path of the file.
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
}

// Load returns the program of these rule sets, each one of [SetNames] or the path of a file.
func Load(names ...string) (*Program, error) {
	sets, err := ReadSets(names...)
	if err != nil {
		return nil, err
	}
	return FromSets(sets...)
}

// ReadSets is the first half of [Load], for a caller who keeps the texts.
func ReadSets(names ...string) (sets []Set, err error) {
	for _, name := range names {
		set := Set{Name: name}
		if filesOfSet[name] == nil {
			set.Text, err = ReadText(name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is neither a file nor one of the rule sets (%s)%s",
				name, strings.Join(SetNames(), ", "), suggest.Hint(name, maps.Keys(filesOfSet)))
		} else if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// FromSets is the second half of [Load].
func FromSets(sets ...Set) (*Program, error) {
	var parts []part
	for _, set := range sets {
		for _, file := range filesOfSet[set.Name] {
			parts = append(parts, builtInPart(file))
		}
		if filesOfSet[set.Name] != nil {
			continue
		}
		file, err := syntax.Parse(set.Name, set.Text)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{File: file})
	}
	return newProgram(parts)
}

// ReadText returns the content of a file of rules or of a query, which may be compressed or in UTF-16.
func ReadText(path string) (string, error) {
	var text strings.Builder
	err := textfile.Read(path, func(in *bufio.Reader) error {
		text.Grow(textfile.SizeHint(path))
		_, err := io.Copy(&text, in)
		return err
	})
	return text.String(), err
}

func builtInPart(name string) part {
	text, _ := setFiles.ReadFile("sets/" + name)
	file, err := syntax.Parse(name, string(text))
	if err != nil {
		panic(err) // the tests load every set
	}
	return part{file, name}
}

// Parse returns the program of a text. The name stands in error messages.
func Parse(name, text string) (*Program, error) {
	file, err := syntax.Parse(name, text)
	if err != nil {
		return nil, err
	}
	return newProgram([]part{{File: file}})
}

// FromRules returns the program of rules that were parsed or built elsewhere.
func FromRules(rules ...syntax.Rule) (*Program, error) {
	return newProgram([]part{{File: &syntax.File{Rules: slices.Clone(rules)}}})
}

// Combine returns one program with the rules of all.
func Combine(programs ...*Program) (*Program, error) {
	var parts []part
	for _, p := range programs {
		parts = append(parts, p.parts...)
	}
	return newProgram(parts)
}

func newProgram(parts []part) (*Program, error) {
	p := &Program{}
	for _, part := range parts {
		if !p.has(part.builtIn) {
			p.parts = append(p.parts, part)
		}
	}
	own := slices.DeleteFunc(p.sources(), func(s engine.Source) bool { return s.BuiltIn })
	if _, err := checkArities(own, nil); err != nil {
		return nil, err
	}
	if err := engine.Check(own); err != nil {
		return nil, err
	}
	return p, nil
}

// has reports whether the program includes a built-in file.
func (p *Program) has(file string) bool {
	return file != "" && slices.ContainsFunc(p.parts, func(part part) bool { return part.builtIn == file })
}

func (p *Program) sources() []engine.Source {
	var sources []engine.Source
	for _, part := range p.parts {
		for i := range part.Rules {
			r, builtIn := &part.Rules[i], part.builtIn != ""
			sources = append(sources, engine.Source{Rule: r, BuiltIn: builtIn, Restates: builtIn && slices.Contains(restating, r.Name)})
		}
	}
	return sources
}

// Rules returns the rules and facts, in the order of their texts.
func (p *Program) Rules() []syntax.Rule {
	var rules []syntax.Rule
	for _, part := range p.parts {
		rules = append(rules, part.Rules...)
	}
	return rules
}

// Prefixes returns the prefixes that the texts declare. Of two with one name, the later counts.
func (p *Program) Prefixes() syntax.Prefixes {
	prefixes := syntax.Prefixes{}
	for _, part := range p.parts {
		maps.Copy(prefixes, part.Prefixes)
	}
	return prefixes
}
