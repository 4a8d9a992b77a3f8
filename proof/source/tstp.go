package source

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/kge/internal/ingest"
	"example.com/kge/proof"
)

// tstpReader reads a derivation: a list of "cnf(name, role, formula, source)." and the like.
type tstpReader struct {
	tokens
	*draft
	tooDeep bool
}

var languages = []string{"cnf", "fof", "tff", "tcf", "thf"}

func (l *loader) readTSTP(d *draft, r io.Reader) error {
	var text strings.Builder
	if _, err := io.Copy(&text, r); err != nil {
		return err
	}
	t := tstpReader{tokens: newTokens(text.String()), draft: d}
	// Provers print more than the derivation, and some mark where it is.
	if start := strings.Index(t.text, "SZS output start"); start >= 0 {
		if length := strings.Index(t.text[start:], "SZS output end"); length >= 0 {
			t.text = t.text[:start+length]
		}
		t.start, t.line = start, 1+int32(strings.Count(t.text[:start], "\n"))
		t.skipLine()
	}
	for t.token != "" && l.ctx.Err() == nil {
		if t.token == "include" {
			t.skipLine()
		} else if _, err := t.statement(0); err != nil {
			return err
		}
	}
	return l.ctx.Err()
}

// statement reads an annotated formula, and returns its name.
func (t *tstpReader) statement(depth int) (string, error) {
	n := proof.Node{Line: t.line}
	if !slices.Contains(languages, t.token) {
		return "", t.expected("cnf(…) or fof(…)")
	}
	t.advance()
	if err := t.expect("("); err != nil {
		return "", err
	}
	var ok bool
	if n.ID, ok = t.name(); !ok {
		return "", t.expected("a name")
	}
	if err := t.expect(","); err != nil {
		return "", err
	}
	role := t.advance()
	if err := t.expect(","); err != nil {
		return "", err
	}
	t.formula(&n)
	if role == "conjecture" { // what is to be proved is no clause to resolve with
		n.Clause, n.Notation = nil, proof.Formula
	}
	var parents []string
	if t.take(",") {
		var err error
		if n.Rule, err = t.source(&parents, depth); err != nil {
			return "", err
		}
	}
	if t.tooDeep {
		return "", tooDeepAt(n.Line)
	}
	for t.take(",") {
		t.skipItem()
	}
	if role != "type" && t.addNode(n) {
		for _, parent := range parents {
			t.addEdge(t.id(parent), t.id(n.ID), n.Line)
		}
	}
	return n.ID, t.expect(")", ".")
}

func tooDeepAt(line int32) error {
	return &ingest.SyntaxError{Line: int(line), Message: fmt.Sprintf("a term or an inference is nested more than %d deep", proof.MaxNesting)}
}

// source reads where a formula comes from. Inferences inside inferences state no formula of their
// own, so the outer one cannot be checked, and takes over their parents.
func (t *tstpReader) source(parents *[]string, depth int) (proof.Rule, error) {
	if !t.within(depth) {
		return "", tooDeepAt(t.line)
	}
	start := t.tokens
	word, ok := t.name()
	switch {
	case !ok:
		t.skipItem()
		return "unknown", nil
	case t.token != "(" && word == "unknown":
		return proof.Drawn, nil
	case t.token != "(":
		*parents = append(*parents, word)
		t.skipItem()
		return copied, nil
	case slices.Contains(languages, word): // PyRes writes some parents out in place
		t.tokens = start
		name, err := t.statement(depth + 1)
		*parents = append(*parents, name)
		return copied, err
	case word == "inference":
		return t.inference(parents, depth)
	}
	t.skipItem()
	if word == "file" {
		return proof.Drawn, nil
	}
	return proof.Rule(word), nil // such as "introduced"
}

// copied is the rule of a formula whose source is just another's name.
const copied proof.Rule = "copy"

func (t *tstpReader) inference(parents *[]string, depth int) (proof.Rule, error) {
	t.advance()
	name, ok := t.name()
	if !ok {
		return "", t.expected("the name of a rule")
	}
	rule := proof.Rule(name)
	switch name {
	case "resolution", "binary_resolution", "resolve":
		rule = proof.Resolve
	case "factor", "factoring":
		rule = proof.Factor
	case string(proof.Chain), string(proof.Weakening): // a prover means something else by these
		rule += " (prover's)"
	}
	if err := t.expect(","); err != nil {
		return "", err
	}
	t.skipItem()
	if err := t.expect(",", "["); err != nil {
		return "", err
	}
	for more := t.token != "]"; more; more = t.take(",") {
		inner, err := t.source(parents, depth+1)
		if err != nil {
			return "", err
		}
		if inner != copied && inner != "theory" && (rule == proof.Resolve || rule == proof.Factor) {
			rule = "nested " + rule
		}
	}
	return rule, t.expect("]", ")")
}

// formula reads a clause if it can, and otherwise keeps the formula's text.
func (t *tstpReader) formula(n *proof.Node) {
	start := t.tokens
	if !t.disjunction(&n.Clause, 0) || t.token != "," && t.token != ")" {
		n.Clause, n.Notation, t.tokens = nil, proof.Formula, start
		t.skipItem()
	}
	n.Text = strings.TrimSpace(t.text[start.start:t.start])
}

// disjunction reads literals between "|", in any brackets, under leading universal quantifiers.
func (t *tstpReader) disjunction(clause *proof.Clause, depth int) bool {
	for len(*clause) == 0 && t.take("!") {
		if !t.take("[") {
			return false
		}
		for t.skipItem(); t.take(","); {
			t.skipItem()
		}
		if !t.take("]") || !t.take(":") {
			return false
		}
	}
	for more := true; more; more = t.take("|") {
		if t.take("(") {
			if !t.within(depth) || !t.disjunction(clause, depth+1) || !t.take(")") {
				return false
			}
		} else if !t.take("$false") && !t.literal(clause) {
			return false
		}
	}
	return true
}

func (t *tstpReader) within(depth int) bool {
	t.tooDeep = t.tooDeep || depth > proof.MaxNesting
	return !t.tooDeep
}

func (t *tstpReader) literal(clause *proof.Clause) bool {
	negated := t.take("~")
	bracketed := negated && t.take("(")
	atom, ok := t.term(0)
	if ok && (t.token == "=" || t.token == "!=") {
		negated = negated != (t.advance() == "!=")
		var right proof.Term
		if right, ok = t.term(0); ok {
			atom = t.Terms.Apply(proof.Equals, atom, right)
		}
	}
	l := proof.Positive(atom)
	if negated {
		l = l.Complement()
	}
	*clause = append(*clause, l)
	return ok && (!bracketed || t.take(")"))
}

func (t *tstpReader) term(depth int) (proof.Term, bool) {
	name, ok := t.name()
	if !ok || !t.within(depth) {
		return 0, false
	}
	if name[0]-'A' < 26 {
		return t.Terms.Variable(name), true
	}
	var args []proof.Term
	for more := t.take("("); more; more = t.take(",") {
		arg, ok := t.term(depth + 1)
		if !ok {
			return 0, false
		}
		args = append(args, arg)
	}
	return t.Terms.Apply(name, args...), args == nil || t.take(")")
}
