// Package source reads proofs from files: students' tables of nodes and edges, GraphML, and provers'
// TraceCheck, LRAT and TSTP. Any of them may be compressed.
//
// A fault that belongs to one proof, such as a dangling edge, becomes a defect of that proof and
// leaves the others whole. A file that cannot be understood is an error.
package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/kge/internal/ingest"
	"example.com/kge/internal/textfile"
	"example.com/kge/proof"
	"example.com/kge/proof/subtree"
)

// Options says how to read students' proofs.
type Options struct {
	// Columns maps the user's names of columns and GraphML keys, each as in "clause=text".
	Columns []string
	// Resolution is the kind asked of proofs whose question names none.
	Resolution string
}

// ErrOptions is in the chain of an error that is the options' fault.
var ErrOptions = errors.New("wrong option")

// Collection is what a set of files holds.
type Collection struct {
	Proofs []*proof.Proof // with distinct ids, and one Terms
	Trees  []subtree.Tree // from files in Zaki's format
	Notes  []string       // what the user should know about how they were read
}

// Load reads files, and from a folder the files whose endings it knows. An LRAT proof needs its
// formula, and a trace is held to its formula if there is one: the DIMACS file of the same name
// among the paths or beside the proof, or else the only one among the paths.
func Load(ctx context.Context, paths []string, options Options) (*Collection, error) {
	l := &loader{ctx: ctx, terms: new(proof.Terms), questions: map[string]proof.Question{}, formulas: map[string][]formula{}}
	var err error
	if l.columns, err = newColumns(options.Columns); err != nil {
		return nil, err
	}
	l.resolution = l.parseResolution(options.Resolution)
	if err := l.expand(paths); err != nil {
		return nil, err
	}
	if err := l.readAll(); err != nil {
		return nil, err
	}
	if err := l.joinAll(l.tables[nodeTable], l.tables[edgeTable]); err != nil {
		return nil, err
	}
	if l.withoutPremises > 0 {
		l.notef("no question gives the premises of %d of the proofs, so their leaves are taken on trust", l.withoutPremises)
	}
	makeDistinct(l.proofs)
	return &Collection{l.proofs, l.trees, l.notes}, nil
}

// loader holds what the files of one Load share.
type loader struct {
	ctx        context.Context
	inputs     []input
	columns    columns
	resolution proof.Resolution

	terms    *proof.Terms
	letters  []proof.Term // by DIMACS variable, plus one
	literals arena[proof.Literal]

	tables    [resultTable + 1][]*table // by role
	questions map[string]proof.Question
	formulas  map[string][]formula // those among the inputs, by stem

	proofs          []*proof.Proof
	trees           []subtree.Tree
	notes           []string
	withoutPremises int
}

func (l *loader) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(l.notes, note) {
		l.notes = append(l.notes, note)
	}
}

type input struct {
	path     string
	inFolder bool // rather than named by the user
}

// expand lists the inputs, each once.
func (l *loader) expand(paths []string) error {
	seen := map[string]bool{}
	add := func(in input) {
		if !seen[filepath.Clean(in.path)] {
			seen[filepath.Clean(in.path)], l.inputs = true, append(l.inputs, in)
		}
	}
	var unknown []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			add(input{path: path})
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			switch file := filepath.Join(path, entry.Name()); {
			case entry.IsDir() || entry.Name()[0] == '.':
			case formatOfName(file) == unknownFormat:
				unknown = append(unknown, file)
			default:
				add(input{file, true})
			}
		}
	}
	if unknown = slices.DeleteFunc(unknown, func(file string) bool { return seen[file] }); len(unknown) > 0 {
		l.notef("skipped %d of the files for their endings, such as %s; name a file to have it read", len(unknown), unknown[0])
	}
	return nil
}

// readAll reads each input once, as it may be a pipe, and those that refer to others last.
func (l *loader) readAll() error {
	var last []func() error
	for _, in := range l.inputs {
		f := formatOfName(in.path)
		read := func(text *bufio.Reader) error { return l.read(text, in, f) }
		if f.refersToOthers() {
			last = append(last, func() error { return textfile.Read(in.path, read) })
			continue
		}
		err := textfile.Read(in.path, func(text *bufio.Reader) error {
			sample, err := ingest.Peek(text, ingest.SampleSize)
			if err != nil {
				return err
			}
			if f == unknownFormat {
				f = formatOfText(sample)
			}
			if !f.refersToOthers() {
				return read(text)
			}
			held, err := io.ReadAll(text)
			last = append(last, func() error { return ingest.InFile(in.path, read(bufio.NewReader(bytes.NewReader(held)))) })
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, t := range l.tables[questionTable] {
		if err := l.addQuestions(t); err != nil {
			return err
		}
	}
	for _, read := range last {
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) read(text *bufio.Reader, in input, f format) error {
	switch f {
	case graphMLFormat:
		return l.readGraphML(text, in.path)
	case treesFormat:
		trees, err := subtree.Read(text)
		l.trees = append(l.trees, trees...)
		return err
	case dimacsFormat:
		clauses, err := l.readFormula(text)
		l.formulas[stem(in.path)] = append(l.formulas[stem(in.path)], formula{in.path, clauses})
		return err
	case tableFormat:
		t, err := l.readTable(text, in.path)
		if err == errNoHeader && in.inFolder {
			l.notef("skipped %s, which is no table of nodes, edges or questions", in.path)
			return nil
		}
		if err == nil {
			l.tables[t.role] = append(l.tables[t.role], t)
		}
		return err
	}
	return l.readProver(text, in.path, f)
}

// makeDistinct tells proofs of the same id apart by their group, else their file, else a number.
func makeDistinct(proofs []*proof.Proof) {
	for _, qualify := range [...]func(p *proof.Proof, place int) string{
		func(p *proof.Proof, _ int) string { return p.Group + "/" + p.ID },
		func(p *proof.Proof, _ int) string { return filepath.ToSlash(p.File) + "/" + p.ID },
		func(p *proof.Proof, place int) string { return p.ID + "#" + strconv.Itoa(place+1) },
	} {
		uses, qualified, qualifiedUses := map[string]int{}, make([]string, len(proofs)), map[string]int{}
		for i, p := range proofs {
			qualified[i] = qualify(p, i)
			uses[p.ID]++
			qualifiedUses[qualified[i]]++
		}
		for i, p := range proofs {
			if qualifiedUses[qualified[i]] < uses[p.ID] && uses[p.ID] > 1 {
				p.ID = qualified[i]
			}
		}
	}
}
