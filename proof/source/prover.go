package source

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/kge/internal/textfile"
	"example.com/kge/proof"
)

func (l *loader) readProver(text io.Reader, path string, f format) error {
	d := newDraft(plainName(path), path, l.terms)
	d.Group = string(f)
	if f == tstpFormat {
		if err := l.readTSTP(d, text); err != nil {
			return err
		}
		if len(d.edges) == 0 && formatOfName(path) != tstpFormat {
			l.notef("skipped TPTP files that hold no inference")
			return nil
		}
		l.proofs = append(l.proofs, d.finish())
		return nil
	}
	formula, err := l.formulaOf(path)
	switch {
	case err != nil:
	case f == traceFormat:
		err = l.readTrace(d, text)
	case formula.clauses == nil:
		err = fmt.Errorf("an LRAT proof needs its formula; give %s.cnf too, or put it beside the proof", stem(path))
	default:
		err = l.readLRAT(d, text, formula.clauses)
	}
	if err != nil {
		return err
	}
	if formula.clauses != nil {
		d.Question = proof.Question{ID: stem(formula.path), Premises: formula.clauses}
	} else {
		l.withoutPremises++
	}
	l.proofs = append(l.proofs, d.finish())
	return l.unfold(d.Proof)
}

// formulaOf returns the formula of a proof, which is empty if there is none.
func (l *loader) formulaOf(path string) (formula, error) {
	namesakes := l.formulas[stem(path)]
	if at := slices.IndexFunc(namesakes, func(f formula) bool { return filepath.Dir(f.path) == filepath.Dir(path) }); at >= 0 || len(namesakes) == 1 {
		return namesakes[max(at, 0)], nil
	}
	for _, compression := range [...]string{"", ".gz", ".zst", ".bz2"} {
		beside := formula{path: filepath.Join(filepath.Dir(path), stem(path)+".cnf"+compression)}
		if _, err := os.Stat(beside.path); err == nil {
			err := textfile.Read(beside.path, func(text *bufio.Reader) (err error) {
				beside.clauses, err = l.readFormula(text)
				return err
			})
			if err != nil { // as text, so that it keeps the name of its own file
				return formula{}, fmt.Errorf("its formula: %v", err)
			}
			return beside, nil
		}
	}
	if len(l.formulas) == 1 {
		for name, only := range l.formulas {
			// The only formula serves any proof, unless it has a proof of its own name.
			if !slices.ContainsFunc(l.inputs, func(in input) bool { return in.path != only[0].path && stem(in.path) == name }) {
				return only[0], nil
			}
		}
	}
	return formula{}, nil
}
