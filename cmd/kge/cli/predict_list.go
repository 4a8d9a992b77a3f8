package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/predict"
	"example.com/kge/run"
)

// predictionList is what kge predict prints.
type predictionList struct {
	*predict.Predictor
	predict.Answers
	// parts says which of head, relation and tail the table shows, and marked whether it shows the status.
	parts  [3]bool
	marked bool
	// reasons is the most to show, which are those for side's question.
	reasons int
	side    graph.Side
	given   *graph.Graph // the triples of a file, if those were scored
}

type named struct {
	Label string `json:"label"`
	Name  string `json:"name,omitempty"`
}

func nameOf(lexicon *run.Lexicon, row graph.ID) named {
	return named{lexicon.Label(row), lexicon.Name(row)}
}

type namedTriple struct {
	Head     named `json:"head"`
	Relation named `json:"relation"`
	Tail     named `json:"tail"`
}

type predictionEntry struct {
	namedTriple
	Score   *float32       `json:"score"`
	Status  predict.Status `json:"status"`
	Breaks  string         `json:"breaks,omitempty"`
	Reasons []reasonEntry  `json:"reasons,omitempty"`
}

type reasonEntry struct {
	Rule       string        `json:"rule"`
	Confidence float64       `json:"confidence"`
	Support    int           `json:"support"`
	Path       []namedTriple `json:"path"`
	// facts is the path as text.
	facts string
}

func (l *predictionList) lexicon(part int) *run.Lexicon {
	if part == 1 {
		return l.Labels.Relations
	}
	return l.Labels.Entities
}

func (l *predictionList) name(t graph.Triple) namedTriple {
	return namedTriple{nameOf(l.Labels.Entities, t.Head), nameOf(l.Labels.Relations, t.Relation), nameOf(l.Labels.Entities, t.Tail)}
}

func (l *predictionList) entry(i int) predictionEntry {
	x := l.Predictions[i]
	if x.Status == predict.Unknown {
		t, label := l.given.Triples[i], func(term graph.ID) named { return named{Label: l.given.Terms.Text(term)} }
		return predictionEntry{namedTriple: namedTriple{label(t.Head), label(t.Relation), label(t.Tail)}, Status: x.Status}
	}
	e := predictionEntry{namedTriple: l.name(x.Triple), Score: &x.Score, Status: x.Status, Breaks: x.Breaks}
	reasons := l.Reasons(l.side, x.Triple, l.reasons)
	if len(reasons) == 0 && l.parts[0] == l.parts[2] { // the score is that of both sides
		reasons = l.Reasons(graph.HeadSide, x.Triple, l.reasons)
	}
	entity, relation := l.Labels.Entities.Short, l.Labels.Relations.Short
	for _, reason := range reasons {
		r, facts := reasonEntry{Rule: reason.Rule.Text(entity, relation), Confidence: reason.Confidence, Support: reason.Support}, []string{}
		for _, t := range reason.Path {
			r.Path, facts = append(r.Path, l.name(t)), append(facts, fmt.Sprintf("%s(%s, %s)", relation(t.Relation), entity(t.Head), entity(t.Tail)))
		}
		r.facts = strings.Join(facts, ", ")
		e.Reasons = append(e.Reasons, r)
	}
	return e
}

func (l *predictionList) noteLeftOut(out *console) {
	var counts []string
	for _, status := range slices.Sorted(maps.Keys(l.LeftOut)) {
		counts = append(counts, fmt.Sprintf("%s %d", status, l.LeftOut[status]))
	}
	if discovered := l.parts[0] && l.parts[2]; len(counts) > 0 && discovered {
		out.notef("left out: %s", strings.Join(counts, ", "))
	} else if len(counts) > 0 {
		out.notef("left out: %s; --all lists them", strings.Join(counts, ", "))
	} else if len(l.Predictions) == 0 {
		out.notef("there is no answer")
	}
}

func (l *predictionList) print(out *console) error {
	if out.JSON {
		entries := make([]predictionEntry, len(l.Predictions))
		for i := range entries {
			entries[i] = l.entry(i)
		}
		return out.printJSON(struct {
			Predictions []predictionEntry      `json:"predictions"`
			LeftOut     map[predict.Status]int `json:"left_out,omitempty"`
		}{entries, l.LeftOut})
	}
	header := []string{"score"}
	for part, title := range []string{"head", "relation", "tail"} {
		if l.parts[part] {
			header = append(header, title, "name")
		}
	}
	if l.marked {
		header = append(header, "status")
	}
	rows, reasons := make([][]string, len(l.Predictions)), make([][][2]string, len(l.Predictions))
	for i := range rows {
		e := l.entry(i)
		if rows[i] = make([]string, 1, len(header)); e.Score != nil {
			rows[i][0] = scoreText(*e.Score)
		}
		for part, n := range []named{e.Head, e.Relation, e.Tail} {
			if l.parts[part] {
				rows[i] = append(rows[i], n.Label, n.Name)
			}
		}
		if e.Breaks != "" {
			rows[i] = append(rows[i], fmt.Sprintf("%s (%s)", e.Status, e.Breaks))
		} else if l.marked {
			rows[i] = append(rows[i], string(e.Status))
		}
		for _, r := range e.Reasons {
			reasons[i] = append(reasons[i], [2]string{fmt.Sprintf("%s [confidence %.2f, support %d]", r.Rule, r.Confidence, r.Support), r.facts})
		}
	}
	out.printRows(header, rows, reasons)
	return nil
}

func scoreText(score float32) string { return strconv.FormatFloat(float64(score), 'f', 4, 32) }
