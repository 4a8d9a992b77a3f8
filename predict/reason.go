package predict

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/rules"
)

// reason materializes the rules on all that the run knows.
func (p *Predictor) reason(ctx context.Context) error {
	d, o := p.data, p.options
	g := &graph.Graph{Terms: d.Terms, Triples: slices.Clip(d.Background)}
	notes, err := datasets.Read(ctx, g, o.Schema, datasets.ReadOptions{Threads: o.Threads})
	if err != nil {
		return err
	}
	if len(o.Schema) > 0 && !slices.ContainsFunc(g.Triples[len(d.Background):], p.mentionsRun) {
		return ForeignError(fmt.Sprintf("the schema in %s names none of its entities and relations", o.Schema[0]))
	}
	sets := o.Rules
	if len(o.Schema) > 0 && len(sets) == 0 || o.Ontology && hasAxioms(g) {
		sets = append(slices.Clip(sets), rules.Set{Name: "owl-rl"})
	}
	if len(sets) == 0 {
		return nil
	}
	program, err := rules.FromSets(sets...)
	if err != nil {
		return err
	}
	for _, list := range d.Stated() {
		g.Triples = slices.Grow(g.Triples, len(list))
		for _, t := range list {
			g.Triples = append(g.Triples, d.AsTerms(t))
		}
	}
	if p.closure, err = rules.Materialize(ctx, program, g, rules.Options{Threads: o.Threads, MaxFacts: o.MaxFacts, NewRelations: true}); err != nil {
		return err
	}
	broken, err := p.closure.Inconsistencies(ctx, 0)
	if len(broken) > 0 {
		notes = append(notes, fmt.Sprintf("the graph breaks %s already, so only what breaks more counts as inconsistent; kge materialize shows the triples", broken[0].RuleName()))
	}
	for _, note := range notes {
		p.note(note)
	}
	return err
}

// ForeignError says why a run does not belong to some data.
type ForeignError string

func (e ForeignError) Error() string { return string(e) }

func (p *Predictor) mentionsRun(t graph.Triple) bool {
	return slices.ContainsFunc([]graph.ID{t.Head, t.Tail}, func(term graph.ID) bool {
		_, isEntity := p.Labels.Entities.Row(term)
		_, isRelation := p.Labels.Relations.Row(term)
		return isEntity || isRelation
	})
}

func hasAxioms(g *graph.Graph) bool {
	if len(g.Triples) == 0 {
		return false
	}
	sieve := datasets.NewSieve(g.Terms, g.Triples)
	return slices.ContainsFunc(g.Triples, func(t graph.Triple) bool {
		kind := sieve.Kind(t)
		return kind == datasets.Axiom || kind == datasets.SameAs
	})
}

func (p *Predictor) follows(t graph.Triple) bool {
	return p.closure != nil && p.closure.Holds(p.data.AsTerms(t))
}

// judge gives predictions their status.
type judge struct {
	*Predictor
	listed func(graph.Triple) Status
	trial  *rules.Trial // nil without rules
	// together judges each new triple along with the earlier ones.
	together bool
}

func (p *Predictor) newJudge(listed func(graph.Triple) Status) *judge {
	j := &judge{Predictor: p, listed: listed}
	if p.closure != nil {
		j.trial = p.closure.Trial()
	}
	return j
}

func (j *judge) close() {
	if j.trial != nil {
		j.trial.Close()
	}
}

func (j *judge) decide(ctx context.Context, x *Prediction) (err error) {
	if x.Status = j.listed(x.Triple); x.Status != "" {
		return nil
	}
	switch x.Status = New; {
	case j.trial == nil:
	case j.together:
		x.Breaks, err = j.trial.Keep(ctx, j.data.AsTerms(x.Triple))
	case j.follows(x.Triple):
		x.Status = Entailed
	default:
		x.Breaks, err = j.trial.Breaks(ctx, j.data.AsTerms(x.Triple))
	}
	if x.Breaks != "" {
		x.Status = Inconsistent
	}
	return err
}
