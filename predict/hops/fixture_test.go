package hops_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/predict/hops"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// model scores triples by a function.
type model func(graph.Triple) float32

func (m model) NewScorer() eval.Scorer  { return m }
func (m model) Batching() eval.Batching { return eval.Batching{Candidates: 5} }

func (m model) Answers(queries []eval.Query, scores []float32) error {
	for i, q := range queries {
		scores[i] = m(q.Side.Triple(q.Anchor, q.Relation, q.Answer))
	}
	return nil
}

func (m model) Candidates(queries []eval.Query, _ []float32, from, to graph.ID, visit func(int, []float32)) error {
	scores := make([]float32, to-from)
	for i, q := range queries {
		for at := range scores {
			scores[at] = m(q.Side.Triple(q.Anchor, q.Relation, from+graph.ID(at)))
		}
		visit(i, scores)
	}
	return nil
}

// world is a random graph of the entities e0, e1, … and the relations p, q and r, with a random model.
type world struct {
	graph.Splits
	model model
}

func newWorld(seed uint64, entities int) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	w := &world{Splits: graph.Splits{Terms: graph.NewDict(), Candidates: entities}}
	for i := range entities {
		w.Entities = append(w.Entities, w.Terms.Intern(graph.Name, fmt.Sprint("e", i)))
	}
	for _, name := range []string{"p", "q", "r"} {
		w.Relations = append(w.Relations, w.Terms.Intern(graph.Name, name))
	}
	scores := map[graph.Triple]float32{}
	for i := range 3 * entities * entities {
		t := graph.Triple{Head: graph.ID(i / 3 / entities), Relation: graph.ID(i % 3), Tail: graph.ID(i / 3 % entities)}
		scores[t] = float32(random.NormFloat64())
		if draw := random.Float64() * float64(entities); draw < 1.6 {
			w.Train = append(w.Train, t)
		} else if draw < 2.1 {
			w.Test = append(w.Test, t)
		}
	}
	w.model = func(t graph.Triple) float32 { return scores[t] }
	return w
}

func (w *world) answerer() *hops.Answerer {
	a := hops.NewAnswerer(w.Candidates, nil, w.Train)
	a.Predictor = hops.Predictor{Model: w.model, Entities: w.Candidates, Candidates: w.Candidates, Relations: 3, Sharpness: 2}
	a.Beam = w.Candidates
	return a
}

// names is the vocabulary of a graph's labels.
type names struct{ *graph.Splits }

func (n names) Entity(t syntax.Term) (graph.ID, error)  { return n.find(n.Entities, t.Text) }
func (n names) Relation(label string) (graph.ID, error) { return n.find(n.Relations, label) }

func (n names) find(terms []graph.ID, label string) (graph.ID, error) {
	term, _ := n.Terms.Lookup(graph.Name, label)
	if row := slices.Index(terms, term); row >= 0 && n.Terms.Text(term) == label {
		return graph.ID(row), nil
	}
	return 0, fmt.Errorf("no %s", label)
}

func (w *world) compile(t *testing.T, text string) ([][]syntax.Literal, hops.Goal) {
	t.Helper()
	bodies, err := syntax.ParseGoal(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	goal, err := hops.Compile(bodies, "X", names{&w.Splits}, nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return bodies, goal
}

func (w *world) text(goal hops.Goal) string {
	var alternatives []string
	for _, body := range hops.Labels(&w.Splits).Goal(goal) {
		var literals []string
		for _, literal := range body {
			literals = append(literals, literal.String())
		}
		alternatives = append(alternatives, strings.Join(literals, ", "))
	}
	return strings.Join(alternatives, "; ")
}

// ask returns the values of X that the rule engine finds, sorted.
func (w *world) ask(t *testing.T, text string, facts ...[]graph.Triple) (found []graph.ID) {
	t.Helper()
	g := &graph.Graph{Terms: w.Terms}
	for _, fact := range slices.Concat(facts...) {
		g.Triples = append(g.Triples, w.AsTerms(fact))
	}
	query, err := rules.ParseGoal(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	query.Columns = []string{"X"}
	answers, err := rules.Ask(t.Context(), &rules.Program{}, g, query, rules.QueryOptions{Options: rules.Options{Threads: 1}})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	for row := range answers.Rows() {
		found = append(found, graph.ID(slices.Index(w.Entities, row[0])))
	}
	slices.Sort(found)
	return found
}
