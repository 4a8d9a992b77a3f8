package simulate

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/proof"
)

// File is one CSV file of a class.
type File struct {
	Name string
	rows [][]string
}

// Write writes the file's content.
func (f File) Write(w io.Writer) error { return csv.NewWriter(w).WriteAll(f.rows) }

// Files returns nodes.csv, edges.csv and questions.csv, as an editor for proofs would save them,
// and planted.csv with each proof's errors.
func (c *Class) Files() []File {
	random := rand.New(rand.NewPCG(c.seed, 1))
	nodes := [][]string{{"proof", "group", "question", "node", "clause", "deleted"}}
	edges := [][]string{{"proof", "parent", "child", "deleted"}}
	planted := [][]string{{"proof", "errors"}}
	for _, a := range c.answers {
		style := style{pick(random, []string{"¬", "~", "-", "!", "not "}), pick(random, []string{", ", ",", " , "}),
			pick(random, []string{"□", "{}", "[]", "⊥"})}
		ids := random.Perm(len(a.nodes) + 1) // one more for a node that may be deleted
		id := func(i int) string { return strconv.Itoa(ids[i] + 1) }
		rows := make([][]string, len(ids))
		for i, n := range a.nodes {
			rows[ids[i]] = []string{a.id, a.group, a.question.id, id(i), a.typeOut(n, style, random), "0"}
			for _, k := range random.Perm(len(n.parents)) {
				edges = append(edges, []string{a.id, id(n.parents[k]), id(i), "0"})
			}
		}
		if last := len(a.nodes); random.IntN(4) == 0 { // second thoughts
			scrap := a.typeOut(node{clause: pick(random, a.question.goals), malformed: random.IntN(2) == 0}, style, random)
			rows[ids[last]] = []string{a.id, a.group, a.question.id, id(last), scrap, "1"}
			edges = append(edges, []string{a.id, id(random.IntN(last)), id(last), strconv.Itoa(random.IntN(2))},
				[]string{a.id, id(random.IntN(last)), id(random.IntN(last)), "1"})
		}
		nodes = append(nodes, slices.DeleteFunc(rows, func(row []string) bool { return row == nil })...)
		planted = append(planted, []string{a.id, a.planted.String()})
	}
	questions := [][]string{{"question", "resolution", "premises"}}
	for _, q := range c.questions {
		var premises []string
		for _, premise := range q.premises() {
			premises = append(premises, q.write(premise, q.kind.Notation(), style{"¬", ", ", "□"}))
		}
		questions = append(questions, []string{q.id, string(q.kind), strings.Join(premises, "; ")})
	}
	return []File{{"nodes.csv", nodes}, {"edges.csv", edges}, {"questions.csv", questions}, {"planted.csv", planted}}
}

// style is one student's habits of typing.
type style struct{ negation, comma, empty string }

func (a *answer) typeOut(n node, s style, random *rand.Rand) string {
	c := slices.Clone(n.clause)
	if a.notation == proof.Set {
		random.Shuffle(len(c), func(i, j int) { c[i], c[j] = c[j], c[i] })
	}
	text := a.question.write(c, a.notation, s)
	if n.malformed {
		return pick(random, []string{text[:len(text)-1], text[1:], text[:len(text)-1] + ",)"})
	}
	return text
}

func (q *question) write(c clause, notation proof.Notation, s style) string {
	if len(c) == 0 {
		return s.empty
	}
	literals := make([]string, len(c))
	for i, l := range c {
		letter := max(l, -l)
		if literals[i] = q.names[letter]; (l < 0) != q.flipped[letter] {
			literals[i] = s.negation + literals[i]
		}
	}
	if notation == proof.List {
		return "[" + strings.Join(literals, s.comma) + "]"
	}
	return "{" + strings.Join(literals, s.comma) + "}"
}
