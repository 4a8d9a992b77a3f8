package rules

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"example.com/kge/rules/syntax"
)

// maxIndent is the depth from which the text of a tree states its depth, rather than moving further right.
const maxIndent = 40

// WriteText writes the explanation as an indented tree. A derived fact's premises are shown once.
func (x *Explanation) WriteText(w io.Writer, prefixes syntax.Prefixes) error {
	out := bufio.NewWriter(w) // Flush reports errors
	shown := map[*Step]bool{}
	var write func(facts []*Step, conditions []syntax.Literal, indent string, depth int)
	write = func(facts []*Step, conditions []syntax.Literal, indent string, depth int) {
		lines := len(facts) + len(conditions)
		for i := range lines {
			branch, below := "├─ ", "│  "
			switch {
			case depth == 0:
				branch, below = "", ""
			case depth > maxIndent:
				branch, below = fmt.Sprintf("(%d) ", depth), ""
			case i == lines-1:
				branch, below = "└─ ", "   "
			}
			if i >= len(facts) {
				fmt.Fprintf(out, "%s%s%s\n", indent, branch, prefixes.Format(conditions[i-len(facts)]))
				continue
			}
			step := facts[i]
			if fmt.Fprintf(out, "%s%s%s  [%s", indent, branch, prefixes.Format(step.Fact), step.RuleName()); shown[step] {
				out.WriteString(", as above]\n")
				continue
			}
			out.WriteString("]\n")
			shown[step] = step.Rule != nil
			write(step.Premises, step.Conditions, indent+below, depth+1)
		}
	}
	write(x.Facts, x.Conditions, "", 0)
	return out.Flush()
}

// jsonStep refers to its premises by their places in the list of steps.
type jsonStep struct {
	ID         int      `json:"id"`
	Fact       string   `json:"fact"`
	Given      bool     `json:"given"`
	Rule       string   `json:"rule,omitempty"`
	RuleText   string   `json:"rule_text,omitempty"`
	Premises   []int    `json:"premises"`
	Conditions []string `json:"conditions"`
	Depth      int      `json:"depth"`
}

type jsonExplanation struct {
	Goal       []int      `json:"goal"`
	Conditions []string   `json:"conditions"`
	Shallowest bool       `json:"shallowest"`
	Steps      []jsonStep `json:"steps"`
}

func (x *Explanation) flatten(prefixes syntax.Prefixes) jsonExplanation {
	ids := map[*Step]int{}
	refer := func(facts []*Step, conditions []syntax.Literal) ([]int, []string) {
		numbers, texts := []int{}, []string{}
		for _, step := range facts {
			numbers = append(numbers, ids[step])
		}
		for _, l := range conditions {
			texts = append(texts, prefixes.Format(l))
		}
		return numbers, texts
	}
	flat := jsonExplanation{Shallowest: x.Shallowest, Steps: []jsonStep{}}
	for id, step := range x.Steps() {
		ids[step] = id
		s := jsonStep{ID: id, Fact: prefixes.Format(step.Fact), Given: step.Rule == nil, Depth: step.Depth}
		if s.Premises, s.Conditions = refer(step.Premises, step.Conditions); !s.Given {
			s.Rule = step.RuleName()
		}
		if !s.Given && step.Rule.Head != nil {
			s.RuleText = prefixes.Format(*step.Rule)
		}
		flat.Steps = append(flat.Steps, s)
	}
	flat.Goal, flat.Conditions = refer(x.Facts, x.Conditions)
	return flat
}

// WriteJSON writes the explanation as a list of steps, premises first, which refer to each other by number.
func (x *Explanation) WriteJSON(w io.Writer, prefixes syntax.Prefixes) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(x.flatten(prefixes))
}

// WriteDOT writes the explanation for Graphviz, with arrows from premises to what follows from them.
func (x *Explanation) WriteDOT(w io.Writer, prefixes syntax.Prefixes) error {
	out := bufio.NewWriter(w) // Flush reports errors
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	out.WriteString("digraph explanation {\n\trankdir=BT\n\tnode [shape=box]\n")
	for _, s := range x.flatten(prefixes).Steps {
		if s.Given {
			fmt.Fprintf(out, "\tf%d [label=\"%s\" style=filled]\n", s.ID, escape(s.Fact))
		} else {
			fmt.Fprintf(out, "\tf%d [label=\"%s\\n[%s]\"]\n", s.ID, escape(s.Fact), escape(s.Rule))
		}
		for _, premise := range s.Premises {
			fmt.Fprintf(out, "\tf%d -> f%d\n", premise, s.ID)
		}
		for i, condition := range s.Conditions {
			fmt.Fprintf(out, "\tc%d_%d [label=\"%s\" style=dashed]\n\tc%[1]d_%[2]d -> f%[1]d\n", s.ID, i, escape(condition))
		}
	}
	out.WriteString("}\n")
	return out.Flush()
}
