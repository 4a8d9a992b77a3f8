package patterns

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/proof"
	"example.com/kge/proof/subtree"
)

// Kind is a sort of pattern.
type Kind string

const (
	Step     Kind = "step"   // see [Forms]
	Change   Kind = "change" // see [Forms]
	Induced  Kind = "induced"
	Embedded Kind = "embedded"
)

// Pattern is something that proofs contain.
type Pattern struct {
	Kind Kind
	// Text is a step's form, or a subtree as in "□({A}, {¬A})", parents in brackets.
	Text   string
	Proofs []int32 // the indexes of the proofs that contain it, ascending
}

// Support is the least number of proofs that must contain a pattern, or their least percentage.
type Support struct {
	Amount  float64
	Percent bool
}

// UnmarshalText reads "35" or "2.5%".
func (s *Support) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	amount, err := strconv.ParseFloat(number, 64)
	if err != nil || !(amount >= 0) || percent && amount > 100 || !percent && (amount != math.Floor(amount) || amount > math.MaxInt32) {
		return errors.New("give a whole number of proofs or trees, such as 35, or a percentage, such as 2.5%")
	}
	*s = Support{amount, percent}
	return nil
}

// Of returns the number, at least 1, that the support asks for out of a total.
func (s Support) Of(total int) int {
	if s.Percent {
		return max(1, int(math.Ceil(s.Amount*float64(total)/100-1e-9)))
	}
	return max(1, int(s.Amount))
}

// Options says which patterns are wanted.
type Options struct {
	Kinds      []Kind
	MinSupport int
	MaxSize    int // the most nodes of a subtree; 0 for any number
	Threads    int
}

// Mine returns the frequent patterns, kind by kind and the most frequent first.
// Subtrees are sought only in proofs that are binary trees.
func Mine(ctx context.Context, reports []*proof.Report, options Options) ([]Pattern, error) {
	var all []Pattern
	var g Generalizer
	for _, kind := range options.Kinds {
		var found []Pattern
		var err error
		switch kind {
		case Step, Change:
			found, err = g.mine(ctx, reports, kind)
		case Induced, Embedded:
			found, err = mineSubtrees(ctx, reports, kind, options)
		default:
			err = errors.New("no kind of pattern is called " + string(kind))
		}
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(p Pattern) bool { return len(p.Proofs) < options.MinSupport })
		slices.SortFunc(found, func(a, b Pattern) int {
			return cmp.Or(len(b.Proofs)-len(a.Proofs), strings.Compare(a.Text, b.Text))
		})
		all = append(all, found...)
	}
	return all, nil
}

func (g *Generalizer) mine(ctx context.Context, reports []*proof.Report, kind Kind) ([]Pattern, error) {
	var found []Pattern
	indexes := map[string]int{}
	for i, r := range reports {
		for k := range r.Proof.Nodes {
			if k%1024 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			forms, ok := g.Generalize(r.Proof, &r.Proof.Nodes[k])
			if !ok {
				continue
			}
			text := forms.Step
			if kind == Change {
				text = forms.Change
			}
			at, known := indexes[text]
			if !known {
				at, indexes[text] = len(found), len(found)
				found = append(found, Pattern{Kind: kind, Text: text})
			}
			if in := found[at].Proofs; !known || in[len(in)-1] != int32(i) {
				found[at].Proofs = append(in, int32(i))
			}
		}
	}
	return found, nil
}

func mineSubtrees(ctx context.Context, reports []*proof.Report, kind Kind, options Options) ([]Pattern, error) {
	trees, labels := toTrees(reports)
	mined, err := subtree.Mine(ctx, trees, subtree.Options{Embedded: kind == Embedded, MinSupport: options.MinSupport,
		MaxSize: options.MaxSize, Threads: options.Threads, ListTrees: true})
	found := make([]Pattern, len(mined))
	for i, p := range mined {
		found[i] = Pattern{kind, p.Tree.Format(func(label int32) string { return labels[label] }), p.Trees}
	}
	return found, err
}

// toTrees labels each node with its clause as a set. Labels are numbered in the order of their
// text, so a pattern is written alike whichever proofs it was found in.
func toTrees(reports []*proof.Report) (trees []subtree.Tree, labels []string) {
	trees = make([]subtree.Tree, len(reports))
	var texts []string // of all nodes, in the order of the trees
	for i, r := range reports {
		p := r.Proof
		if !isBinaryTree(p) {
			continue
		}
		type visit struct{ node, depth int32 }
		for stack := []visit{{int32(p.Root()), 0}}; len(stack) > 0; {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			n := &p.Nodes[v.node]
			text := n.Notation.String()
			if n.HasClause() {
				text = p.Terms.Format(p.Terms.Normalize(n.Clause), proof.Set)
			}
			trees[i], texts = append(trees[i], subtree.Node{Depth: v.depth}), append(texts, text)
			for _, parent := range n.Parents {
				stack = append(stack, visit{parent, v.depth + 1})
			}
		}
	}
	labels = slices.Compact(slices.Sorted(slices.Values(texts)))
	for _, tree := range trees {
		for k := range tree {
			label, _ := slices.BinarySearch(labels, texts[0])
			tree[k].Label, texts = int32(label), texts[1:]
		}
	}
	return trees, labels
}
