package paths

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/internal/top"
	"example.com/kge/rules/syntax"
)

// Rule is a rule of either kind, for reading.
type Rule struct {
	eval.Clause
	Counts
	// Sampled says that the counts are estimates.
	Sampled bool
}

// Selection chooses rules. Its zero value chooses all.
type Selection struct {
	// MinConfidence applies to the standard confidence.
	MinConfidence float64
	// MinSupport applies to the facts that were seen, and not to an estimate.
	MinSupport int
	// NoConstants leaves out the rules that name an entity.
	NoConstants bool
	// Most is the number of rules at which to stop, or 0 for no limit.
	Most int
}

// Select returns rules by falling confidence, which is lowered for those of little support.
func (s *Set) Select(choice Selection) []Rule {
	type entry struct {
		merit float32
		place int32 // among the paths, and then the constants
	}
	best := top.NewList(cmp.Or(max(choice.Most, 0), math.MaxInt), func(a, b entry) int { return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.place, b.place)) })
	consider := func(place int, c Counts, seen uint32) {
		if seen = cmp.Or(seen, c.Support); c.Confidence() >= choice.MinConfidence && int64(seen) >= int64(choice.MinSupport) {
			best.Offer(entry{float32(c.Confidence()) * float32(seen) / (float32(seen) + pathDoubt), int32(place)})
		}
	}
	for i := range s.Paths {
		consider(i, s.Paths[i].Counts, s.Paths[i].Seen)
	}
	for i := 0; i < len(s.Constants) && !choice.NoConstants; i++ {
		consider(len(s.Paths)+i, s.Constants[i].Counts, 0)
	}
	entries := best.Sorted()
	rules := make([]Rule, len(entries))
	for i, e := range entries {
		if place := int(e.place); place < len(s.Paths) {
			r := &s.Paths[place]
			rules[i] = Rule{r.Clause(), r.Counts, r.Seen > 0}
		} else {
			r := &s.Constants[place-len(s.Paths)]
			rules[i] = Rule{Clause: r.Clause(), Counts: r.Counts}
		}
	}
	return rules
}

// WriteDatalog writes rules in the language of package rules, each with its counts as a comment.
// It leaves out those without a body, which Datalog cannot state, and returns how many it wrote.
func WriteDatalog(w io.Writer, rules []Rule, labels *graph.Splits) (written int, err error) {
	for _, r := range rules {
		if len(r.Body) == 0 {
			continue
		}
		about := map[bool]string{true: "about "}[r.Sampled]
		if _, err := fmt.Fprintf(w, "%s %% %s%d of %d, confidence %.4f, PCA %.4f for tails and %.4f for heads\n",
			datalog(r.Clause, labels), about, r.Support, r.Predictions, r.Confidence(), r.PCA(graph.TailSide), r.PCA(graph.HeadSide)); err != nil {
			return written, err
		}
		written++
	}
	return written, nil
}

// datalog spells out that the terms of a clause differ, so that the rule predicts what was counted.
func datalog(c eval.Clause, labels *graph.Splits) syntax.Rule {
	term := func(t eval.Term) syntax.Term {
		if t.Variable != "" {
			return syntax.Variable(t.Variable)
		}
		return syntax.Constant(labels.Terms, labels.Entities[t.Entity])
	}
	var terms []eval.Term
	atom := func(a eval.Atom) syntax.Atom {
		for _, t := range []eval.Term{a.Head, a.Tail} {
			if !slices.Contains(terms, t) {
				terms = append(terms, t)
			}
		}
		return syntax.Atom{Predicate: labels.Relation(a.Relation), Args: []syntax.Term{term(a.Head), term(a.Tail)}}
	}
	rule := syntax.Rule{Head: new(atom(c.Head))}
	for _, a := range c.Body {
		rule.Body = append(rule.Body, atom(a))
	}
	for i, left := range terms {
		for _, right := range terms[i+1:] {
			if left.Variable != "" || right.Variable != "" {
				rule.Body = append(rule.Body, syntax.Comparison{Op: "!=", Left: term(left), Right: term(right)})
			}
		}
	}
	return rule
}

// WriteAnyBURL writes rules as AnyBURL does: predictions, support, confidence and rule, with tabs
// between them. It leaves out those that the format cannot state, and returns how many it wrote:
// reflexive ones, and those with a label that has white space or would pass for a variable.
func WriteAnyBURL(w io.Writer, rules []Rule, labels *graph.Splits) (written int, err error) {
	var fits bool
	entity := func(id graph.ID) string {
		label := labels.Entity(id)
		fits = fits && len(label) > 1 && !strings.ContainsAny(label, " \t\r\n")
		return label
	}
	relation := func(id graph.ID) string {
		label := labels.Relation(id)
		fits = fits && !strings.ContainsAny(label, " \t\r\n(")
		return label
	}
	for _, r := range rules {
		fits = r.Head.Head != r.Head.Tail
		if text := r.Text(entity, relation); fits {
			if _, err := fmt.Fprintf(w, "%d\t%d\t%.6g\t%s\n", r.Predictions, r.Support, r.Confidence(), text); err != nil {
				return written, err
			}
			written++
		}
	}
	return written, nil
}

// WriteTable writes all that is known of each rule, with tabs between the fields and a header.
func WriteTable(w io.Writer, rules []Rule, labels *graph.Splits) (written int, err error) {
	if _, err := fmt.Fprintln(w, "support\tpredictions\tconfidence\tpca_tails\tpca_heads\tsampled\trule"); err != nil {
		return 0, err
	}
	oneField := strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)
	for _, r := range rules {
		text := oneField.Replace(r.Text(labels.Entity, labels.Relation))
		if strings.ContainsAny(text[:1], `=+-@"`) { // a spreadsheet would compute or unquote it
			text = " " + text
		}
		if _, err := fmt.Fprintf(w, "%d\t%d\t%.6g\t%.6g\t%.6g\t%t\t%s\n", r.Support, r.Predictions, r.Confidence(), r.PCA(graph.TailSide), r.PCA(graph.HeadSide), r.Sampled, text); err != nil {
			return written, err
		}
		written++
	}
	return written, nil
}
