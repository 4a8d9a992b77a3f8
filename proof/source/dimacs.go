package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
	"example.com/kge/proof"
)

// numbers reads the words of DIMACS, TraceCheck and LRAT, where line ends mean nothing.
type numbers struct {
	*loader
	lines   *bufio.Scanner
	rest    []byte // of the current line
	line    int32
	err     error
	scratch proof.Clause
}

func (l *loader) newNumbers(r io.Reader) *numbers {
	s := &numbers{loader: l, lines: bufio.NewScanner(r)}
	s.lines.Buffer(make([]byte, 1<<16), math.MaxInt)
	return s
}

func (s *numbers) failf(format string, args ...any) {
	if s.err == nil {
		fault := ingest.Faultf(format, args...)
		fault.Line, s.err = int(s.line), fault
	}
}

// more skips white space and comments, and reports whether a word follows.
func (s *numbers) more() bool {
	for s.err == nil {
		for len(s.rest) > 0 && (s.rest[0] == ' ' || s.rest[0] == '\t' || s.rest[0] == '\r') {
			s.rest = s.rest[1:]
		}
		if len(s.rest) > 0 && s.rest[0] != 'c' && s.rest[0] != 'p' {
			return true
		}
		if !s.lines.Scan() {
			s.err = s.lines.Err()
			return false
		}
		if s.rest, s.line = s.lines.Bytes(), s.line+1; s.line%4096 == 0 {
			s.err = s.ctx.Err()
		}
	}
	return false
}

// take consumes a word of one character, if it comes next.
func (s *numbers) take(word byte) bool {
	if !s.more() || s.rest[0] != word {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// next returns a number, or 0 after an error.
func (s *numbers) next() int {
	if !s.more() {
		s.failf("the file ends in the middle of a clause; is it cut short?")
		return 0
	}
	n, sign, end := 0, 1, 0
	if s.rest[0] == '-' {
		sign, end = -1, 1
	}
	digits := end
	for ; end < len(s.rest) && s.rest[end]-'0' <= 9 && end < 18; end++ {
		n = 10*n + int(s.rest[end]-'0')
	}
	if end == digits || end < len(s.rest) && s.rest[end] > ' ' {
		if bytes.IndexByte(s.rest, 0) >= 0 {
			s.failf("the file is binary; have the solver write text, as with CaDiCaL's --no-binary")
		}
		word, _, _ := bytes.Cut(s.rest, []byte(" "))
		s.failf("expected a number, not %s", ingest.Excerpt(word))
		return 0
	}
	s.rest = s.rest[end:]
	return sign * n
}

// clause reads literals up to a 0.
func (s *numbers) clause() proof.Clause {
	s.scratch = s.scratch[:0]
	for n := s.next(); n != 0; n = s.next() {
		l := proof.Positive(s.letter(max(n, -n)))
		if n < 0 {
			l = l.Complement()
		}
		s.scratch = append(s.scratch, l)
	}
	return s.literals.clone(s.scratch)
}

// letter returns the atom of a DIMACS variable.
func (l *loader) letter(variable int) proof.Term {
	if variable >= 1<<25 { // too sparse for the table
		return l.terms.Apply(strconv.Itoa(variable))
	}
	if missing := variable + 1 - len(l.letters); missing > 0 {
		l.letters = append(l.letters, make([]proof.Term, missing)...)
	}
	if l.letters[variable] == 0 {
		l.letters[variable] = l.terms.Apply(strconv.Itoa(variable)) + 1
	}
	return l.letters[variable] - 1
}

// formula is a DIMACS file.
type formula struct {
	path    string
	clauses []proof.Clause
}

func (l *loader) readFormula(r io.Reader) (clauses []proof.Clause, err error) {
	s := l.newNumbers(r)
	for s.more() && !s.take('%') { // SATLIB's files end in "%"
		clauses = append(clauses, s.clause())
	}
	if s.err == nil && len(clauses) == 0 {
		return nil, errors.New("the formula has no clauses")
	}
	return clauses, s.err
}

// implicit marks a chain whose clause is not stated, until it is unfolded.
const implicit proof.Rule = "*"

func (d *draft) numberedID(n int) graph.ID { return d.id(strconv.Itoa(n)) }

// readTrace reads TraceCheck: "id literals 0 antecedents 0", or "id * antecedents 0".
func (l *loader) readTrace(d *draft, r io.Reader) error {
	s := l.newNumbers(r)
	for s.more() {
		n := proof.Node{Line: s.line, ID: strconv.Itoa(s.next())}
		if s.take('*') {
			n.Rule = implicit
		} else {
			n.Clause = s.clause()
		}
		id, edges := d.id(n.ID), len(d.edges)
		for antecedent := s.next(); antecedent != 0; antecedent = s.next() {
			d.addEdge(d.numberedID(antecedent), id, n.Line)
			if n.Rule == proof.Drawn {
				n.Rule = proof.Chain
			}
		}
		if !d.addNode(n) {
			d.edges = d.edges[:edges]
		}
	}
	return s.err
}

// readLRAT reads "id literals 0 hints 0" and "id d ids 0". The premises are numbered from 1, and
// each becomes a node when it is first used.
func (l *loader) readLRAT(d *draft, r io.Reader, premises []proof.Clause) error {
	s := l.newNumbers(r)
	var deletedOn []int32 // by id
	use := func(number int) graph.ID {
		id := d.numberedID(number)
		if 0 < number && number <= len(premises) && d.nodeOf[id] == absent {
			d.addNode(proof.Node{ID: d.ids.Text(id), Clause: premises[number-1]})
		}
		return id
	}
	for s.more() {
		line, number := s.line, s.next()
		if s.take('d') {
			for gone := s.next(); gone != 0; gone = s.next() {
				id := d.numberedID(gone)
				deletedOn = append(deletedOn, make([]int32, len(d.nodeOf)-len(deletedOn))...)
				deletedOn[id] = line
			}
			continue
		}
		n := proof.Node{ID: strconv.Itoa(number), Line: line, Clause: s.clause(), Rule: proof.Chain}
		if number <= len(premises) {
			s.failf("step %d has the number of one of the formula's %d clauses; is this the proof of another formula?", number, len(premises))
		}
		id, edges, isRAT := d.id(n.ID), len(d.edges), false
		for hint := s.next(); hint != 0; hint = s.next() {
			isRAT = isRAT || hint < 0
			parent := use(max(hint, -hint))
			if int(parent) < len(deletedOn) && deletedOn[parent] != 0 {
				d.defect(d.File, line, "step %d uses clause %s, which line %d deleted", number, d.ids.Text(parent), deletedOn[parent])
			}
			d.addEdge(parent, id, line)
		}
		// A blocked clause needs no hints. The empty clause has no literal to be RAT on.
		if (isRAT || len(d.edges) == edges) && len(n.Clause) > 0 {
			n.Rule = "RAT"
		}
		if !d.addNode(n) {
			d.edges = d.edges[:edges]
		}
	}
	return s.err
}

// arena hands out small slices from large blocks.
type arena[T any] struct{ free []T }

func (a *arena[T]) clone(items []T) []T {
	if len(items) > 1<<10 {
		return slices.Clone(items)
	}
	if len(items) > len(a.free) {
		a.free = make([]T, 1<<14)
	}
	clone := a.free[:len(items):len(items)]
	a.free = a.free[copy(clone, items):]
	return clone
}
