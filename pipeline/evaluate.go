package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kge/datasets"
	"example.com/kge/embed"
	"example.com/kge/eval"
	"example.com/kge/graph"
)

// Split names the triples to rank. The zero value means [Test].
type Split string

// The splits that can be ranked.
const (
	Valid Split = "valid"
	Test  Split = "test"
)

func (s Split) check() error {
	if s != "" && s != Valid && s != Test {
		return embed.Refuse("split cannot be %q; choose valid or test", s)
	}
	return nil
}

// Protocol says how to rank. Its zero value is the usual one.
type Protocol struct {
	Split Split
	Ties  eval.Ties
	// DropUnseen leaves out the triples with an entity that no training fact has.
	DropUnseen bool
	// Rules make the filter also drop what follows from train, the run's schema and Schema.
	Rules, Schema []string
	// MaxFacts is as in [rules.Options].
	MaxFacts int

	Threads  int
	Observer Observer
}

// Results holds the report on the split that was ranked.
type Results struct {
	Valid *Report `json:"valid,omitempty"`
	Test  *Report `json:"test,omitempty"`
}

// Report gives the metrics of a split, as a whole and in parts. A part without triples is left out.
type Report struct {
	eval.Summary
	Candidates int       `json:"candidates"`
	Ties       eval.Ties `json:"ties"`
	// Unseen counts the triples with an entity that no training fact has.
	Unseen        int  `json:"unseen"`
	UnseenDropped bool `json:"unseen_dropped"`
	// FittedOn says that a blend's weights were chosen on these triples, which are thus not held out.
	FittedOn bool `json:"fitted_on,omitempty"`
	// FilterRules are the rules whose consequences were filtered too.
	FilterRules []string `json:"filter_rules,omitempty"`

	// Entailed and NotEntailed divide the triples by whether they follow from train.
	Entailed    *eval.Summary `json:"entailed,omitempty"`
	NotEntailed *eval.Summary `json:"not_entailed,omitempty"`
	// WithoutTypes is given where some of the triples are rdf:type triples.
	WithoutTypes *eval.Summary `json:"without_types,omitempty"`
	// Classification is given where valid and the split hold false triples.
	Classification *eval.Classification `json:"classification,omitempty"`

	// Ranks has the ranks of each triple that was ranked, in the order of the split.
	Ranks []eval.TripleRanks `json:"-"`

	Categories map[graph.Category]eval.Summary `json:"categories"`
	// Relations has the one with the most triples first.
	Relations []RelationReport `json:"relations"`
}

// RelationReport gives the metrics of one relation.
type RelationReport struct {
	Label    string         `json:"label"`
	Category graph.Category `json:"category"`
	eval.Summary
}

// knownTriples returns what filters a split. For valid, that leaves test out.
func (r *Run) knownTriples(split Split) [][]graph.Triple {
	d := r.Data
	known := [][]graph.Triple{d.Train, d.SchemaFacts, d.Withheld, d.Valid}
	if split != Valid {
		known = append(known, d.Test)
	}
	return known
}

// CheckData refuses data other than the run's. It is read as the run's was, with its schema files.
func (r *Run) CheckData(ctx context.Context, data string, threads int) error {
	options := r.Settings.dataOptions()
	if options.Threads = threads; r.Manifest.From != "" { // its split was not the seed's alone
		options.Earlier = r.asEarlier()
	}
	loaded, err := datasets.Load(ctx, data, options)
	if err != nil {
		return err
	}
	if given := summarize(loaded); given.Digest != r.Manifest.Data.Digest {
		return fmt.Errorf("%s does not belong to %s: the run is over %s, and the data is %s", r.Folder.Dir, data, r.Manifest.Data, given)
	}
	return nil
}

// Evaluate ranks a split. With rules, it may add terms to the run's dictionary.
func (r *Run) Evaluate(ctx context.Context, p Protocol) (Results, error) {
	if err := r.CheckHeldOut(); err != nil {
		return Results{}, err
	}
	p.Ties = cmp.Or(p.Ties, eval.MeanTies)
	if ties := []eval.Ties{eval.MeanTies, eval.BestTies, eval.WorstTies}; !slices.Contains(ties, p.Ties) {
		return Results{}, embed.Refuse("ties cannot be %q; choose one of %q", p.Ties, ties)
	}
	if len(p.Schema) > 0 && len(p.Rules) == 0 {
		return Results{}, embed.Refuse("a schema changes the filter only through rules; add --rules")
	}
	if err := p.Split.check(); err != nil {
		return Results{}, err
	}
	report, err := r.report(ctx, p)
	if p.Split == Valid {
		return Results{Valid: report}, err
	}
	return Results{Test: report}, err
}

func (r *Run) report(ctx context.Context, p Protocol) (*Report, error) {
	d, options := r.Data, eval.Options{Threads: p.Threads, Progress: p.Observer.Ranking}
	valid, split := eval.Labelled{True: d.Valid, False: d.ValidFalse}, eval.Labelled{True: d.Test, False: d.TestFalse}
	if p.Split == Valid {
		split = valid
	}
	report := &Report{Candidates: d.Candidates, Ties: p.Ties, UnseenDropped: p.DropUnseen, FilterRules: p.Rules}
	report.FittedOn = r.Blend != nil && p.Split == Valid
	seen := r.seenOnly(split.True)
	report.Unseen = len(split.True) - len(seen)
	if p.DropUnseen {
		if split = (eval.Labelled{True: seen, False: r.seenOnly(split.False)}); len(seen) == 0 {
			return nil, fmt.Errorf("every triple of the split has an entity that train lacks, so dropping those leaves none")
		}
	}

	known := eval.NewKnown(len(d.Entities), d.Same, r.knownTriples(p.Split)...)
	fans, entailed, reasoned := known.Fans(len(d.Relations)), d.Entailed, d.Reasoned
	if len(p.Rules) > 0 {
		found, err := r.consequencesFor(ctx, p)
		if err != nil {
			return nil, err
		}
		known = eval.NewKnown(len(found.entities), d.Same.Union(found.same, len(found.entities)), append(r.knownTriples(p.Split), found.facts, found.entailed)...)
		entailed, reasoned = found.entailed, true
	}
	ranks, err := eval.Ranks(ctx, r.Model(), split.True, d.Candidates, known, options)
	if err != nil {
		return nil, err
	}
	parts := breakdown{split.True, ranks, p.Ties}
	report.Ranks, report.Summary = ranks, eval.Summarize(ranks, p.Ties)
	report.Categories, report.Relations = parts.byCategory(fans), parts.byRelation(&d.Splits, fans)
	report.WithoutTypes = parts.withoutTypes(&d.Splits)
	if reasoned {
		follows := setOf(nil, entailed)
		report.Entailed, report.NotEntailed = parts.divide(func(t graph.Triple) bool { return follows[t] })
	}
	if len(valid.False) > 0 && len(split.False) > 0 {
		classification, err := eval.Classify(ctx, r.Model(), valid, split, options)
		if err != nil {
			return nil, err
		}
		report.Classification = &classification
	}
	return report, nil
}

// seenOnly returns the triples both of whose entities occur in a training fact.
func (r *Run) seenOnly(triples []graph.Triple) []graph.Triple {
	d := r.Data
	seen := make([]bool, len(d.Entities))
	for _, list := range [][]graph.Triple{d.Train, d.SchemaFacts} {
		for _, t := range list {
			seen[d.Same.Entity(t.Head)], seen[d.Same.Entity(t.Tail)] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(triples), func(t graph.Triple) bool {
		t = d.Same.Triple(t)
		return !seen[t.Head] || !seen[t.Tail]
	})
}

// setOf returns the set of some triples, by their representatives.
func setOf(same graph.Aliases, lists ...[]graph.Triple) map[graph.Triple]bool {
	set := map[graph.Triple]bool{}
	for _, list := range lists {
		for _, t := range list {
			set[same.Triple(t)] = true
		}
	}
	return set
}
