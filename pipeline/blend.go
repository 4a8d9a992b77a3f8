package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"example.com/kge/blend"
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/learn/paths"
	"example.com/kge/run"
)

// BlendJob is a request to blend two runs. Only they and its config bear on the result.
type BlendJob struct {
	// Runs are the folders of a mined run and an embedding run, in either order.
	Runs [2]string
	blend.Config
	Destination
	// Threads is 0 for all cores.
	Threads  int
	Observer Observer
}

// Blend runs a job. The new folder holds all that it needs of both runs.
func Blend(ctx context.Context, job BlendJob) (*Outcome, error) {
	embedded, mined, err := job.openParts()
	if err != nil {
		return nil, err
	}
	rules, err := mined.rulesFor(embedded)
	if err != nil {
		return nil, err
	}
	return job.produce(ctx, Protocol{Threads: job.Threads, Observer: job.Observer}, func(r *Run) (err error) {
		r.Data, r.Settings, r.Embedding, r.Training = embedded.Data, embedded.Settings, embedded.Embedding, embedded.Training
		r.MineSettings, r.BlendConfig = mined.MineSettings, job.Config
		r.Manifest = run.Manifest{Format: run.Format, Kind: run.Blend, Data: embedded.Manifest.Data, From: embedded.Manifest.From, Notes: embedded.Manifest.Notes}
		if len(r.Data.Names.Text) == 0 {
			r.Data.Names = mined.Data.Names.Renumbered(mined.Data.Terms, r.Data.Terms)
		}
		if r.Mined, err = paths.NewModel(rules, paths.NewNetwork(r.facts())); err != nil {
			return err
		}
		d := r.Data
		r.note(job.Observer, fmt.Sprintf("blending %s with %d rules, by weights chosen on %d validation triples", r.Settings.Model, rules.Len(), min(len(d.Valid), blend.MostTriples)))
		known := eval.NewKnown(len(d.Entities), d.Same, r.knownTriples(Valid)...)
		r.Blend, err = blend.Fit(ctx, r.parts(), d.Valid, known, blend.Options{Config: job.Config, Threads: job.Threads, Progress: job.Observer.phase("fitting")})
		return err
	})
}

func (r *Run) parts() blend.Parts {
	return blend.Parts{Embedding: r.Embedding, Rules: r.Mined, Entities: len(r.Data.Entities), Relations: len(r.Data.Relations), Candidates: r.Data.Candidates}
}

func (job BlendJob) openParts() (embedded, mined *Run, err error) {
	var runs [2]*Run
	for i, dir := range job.Runs {
		if runs[i], err = openSource(dir, job.Out); err != nil {
			return nil, nil, err
		} else if err := runs[i].CheckHeldOut(); err != nil {
			return nil, nil, err
		}
	}
	if embedded, mined = runs[0], runs[1]; embedded.Manifest.Kind == run.Rules {
		embedded, mined = mined, embedded
	}
	if embedded.Manifest.Kind != run.Embedding || mined.Manifest.Kind != run.Rules {
		return nil, nil, fmt.Errorf("%s was made by %s and %s by %s; a blend needs one run of kge train and one of kge mine",
			job.Runs[0], makers[runs[0].Manifest.Kind], job.Runs[1], makers[runs[1].Manifest.Kind])
	}
	if a, b := runs[0].Manifest.Data, runs[1].Manifest.Data; a.Digest != b.Digest {
		return nil, nil, fmt.Errorf("%s and %s are over different graphs: the first over %s, and the second over %s; make both with the same --data and --schema, and for one file the same --seed and shares",
			job.Runs[0], job.Runs[1], a, b)
	}
	return embedded, mined, nil
}

// rulesFor returns a run's rules in the numbering of another run of the same data, which may have
// read it in another order.
func (r *Run) rulesFor(other *Run) (*paths.Set, error) {
	from, to := r.Data, other.Data
	renumber := func(ours, theirs []graph.ID) ([]graph.ID, error) {
		rows, ids := make(map[graph.ID]graph.ID, len(theirs)), make([]graph.ID, len(ours))
		for row, term := range theirs {
			rows[term] = graph.ID(row)
		}
		for i, term := range ours {
			same, named := to.Terms.Lookup(from.Terms.Kind(term), from.Terms.Text(term))
			row, found := rows[same]
			if ids[i] = row; !named || !found {
				return nil, fmt.Errorf("%s has %q, and %s does not; make both with the same --rules", r.Folder.Dir, from.Terms.Text(term), other.Folder.Dir)
			}
		}
		return ids, nil
	}
	entities, entitiesErr := renumber(from.Entities, to.Entities)
	relations, relationsErr := renumber(from.Relations, to.Relations)
	if err := cmp.Or(entitiesErr, relationsErr); err != nil {
		return nil, err
	}
	// A blend applies the rules to the embedding's facts, which must not be fewer.
	theirs := graph.NewIndex(graph.TailSide, len(to.Entities), other.facts().Triples)
	for _, t := range r.facts().Triples {
		if !theirs.Has(to.Same.Entity(entities[t.Head]), relations[t.Relation], to.Same.Entity(entities[t.Tail])) {
			return nil, fmt.Errorf("%s was mined from facts that %s was not trained on, such as %s %s %s; make both from the same files, with the same --rules",
				r.Folder.Dir, other.Folder.Dir, from.Entity(t.Head), from.Relation(t.Relation), from.Entity(t.Tail))
		}
	}
	return r.Mined.Rules.Renumbered(entities, relations), nil
}
