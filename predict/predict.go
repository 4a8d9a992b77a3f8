// Package predict puts a trained model to work: it completes triples, scores them, and finds the
// facts that a graph most likely lacks. It leaves out what is known or follows by rules, and what
// would make the graph inconsistent.
package predict

import (
	"cmp"
	"context"
	"math"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/rules"
	"example.com/kge/run"
)

var infinity = float32(math.Inf(1))

// Status says how a triple stands to the graph.
type Status string

// The statuses. Of several that apply, a triple has the first.
const (
	InValid      Status = "valid"
	InTest       Status = "test"
	InTrain      Status = "train" // which takes in the facts of a schema
	False        Status = "false" // the data labels it so
	Entailed     Status = "entailed"
	Inconsistent Status = "inconsistent"
	New          Status = "new"
)

// Prediction is a triple of rows with its score, of which a higher one is likelier.
type Prediction struct {
	graph.Triple
	Score  float32
	Status Status
	// Breaks names a constraint that an [Inconsistent] triple would break.
	Breaks string
}

// Options say what a [Predictor] reasons with. Its input is always all three splits.
type Options struct {
	// Rules decide what is entailed and what is inconsistent.
	Rules []rules.Set
	// Ontology adds owl-rl to them if the data or the schema has axioms.
	Ontology bool
	// Schema lists files of axioms and facts besides the run's own.
	Schema []string
	// MaxFacts is as in [rules.Options], and Threads is 0 for all cores. No result depends on it.
	MaxFacts, Threads int
	// Note, if set, gets sentences for the user, and Progress follows [Predictor.Discover].
	Note     func(string)
	Progress func(done, total int)
}

// Predictor answers questions with one model, for one goroutine. After an error it must not be used again.
type Predictor struct {
	Labels  run.Labels
	data    *run.Data
	model   eval.Model
	options Options
	kind    run.Kind
	known   *known
	closure *rules.Closure // nil without rules
	usual   []float32      // the mean score of each relation's facts, once it has been needed
}

// NewPredictor materializes the rules, if there are any. It may add terms to the data's dictionary.
func NewPredictor(ctx context.Context, kind run.Kind, model eval.Model, data *run.Data, o Options) (*Predictor, error) {
	p := &Predictor{Labels: run.NewLabels(data), data: data, model: model, options: o, kind: kind}
	p.known = newKnown(data, p.Labels)
	return p, p.reason(ctx)
}

func (p *Predictor) note(note string) {
	if p.options.Note != nil {
		p.options.Note(note)
	}
}

// floor returns the score at or below which the model has nothing to say.
func (p *Predictor) floor() float32 {
	if p.kind == run.Rules {
		return 0
	}
	return -infinity
}

// candidates returns how many entities may answer for a relation. Those that only a schema or rules
// brought were never set against the answers of the data's own relations.
func (p *Predictor) candidates(relation graph.ID) int {
	if int(relation) < p.data.OwnRelations {
		return p.data.Candidates
	}
	return len(p.data.Entities)
}

// Reasons returns up to most of the rules that predict a triple, each with its path of facts, the
// weightiest first. An embedding has none.
func (p *Predictor) Reasons(side graph.Side, t graph.Triple, most int) []eval.Reason {
	if explainer, ok := p.model.(eval.Explainer); ok && most > 0 {
		return explainer.Explain(eval.Ask(side, t), most)
	}
	return nil
}

// byScore orders predictions from the best, and those of one score by their rows.
func byScore(a, b Prediction) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), graph.Compare(a.Triple, b.Triple))
}
