package rules

import (
	"context"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/rules/internal/engine"
)

// Trial finds out whether triples could join a closure without breaking a constraint. It derives
// only what each adds, and then takes that back. A triple that changes what a negation or an
// aggregate has read costs a whole materialization instead.
type Trial struct {
	run           *run
	start, latest *engine.Mark
	cases         engine.Cases // at the latest mark
	kept          []graph.Triple
	// behind says that the engine lacks some of the kept triples.
	behind bool
}

// Trial starts a trial. Until [Trial.Close], the closure also holds what follows from kept triples.
func (c *Closure) Trial() *Trial {
	start := c.run.Mark()
	return &Trial{run: c.run, start: start, latest: start, cases: c.run.Cases()}
}

// Breaks returns the name of a constraint that the triple would break, together with the input and
// the kept triples, or "". Cases in which the input breaks one already do not count. After an error,
// the closure must not be used again.
func (t *Trial) Breaks(ctx context.Context, triple graph.Triple) (constraint string, err error) {
	return t.try(ctx, triple, false)
}

// Keep is [Trial.Breaks], but a triple that breaks nothing stays for the rest of the trial.
func (t *Trial) Keep(ctx context.Context, triple graph.Triple) (constraint string, err error) {
	return t.try(ctx, triple, true)
}

func (t *Trial) try(ctx context.Context, triple graph.Triple, keep bool) (constraint string, err error) {
	if !t.run.HasConstraints() {
		return "", ctx.Err()
	}
	judge, exact := t.run, false
	if !t.behind {
		if exact, err = t.run.Suppose(ctx, t.latest, triple); err != nil {
			return "", err
		}
	}
	if !exact {
		t.run.Undo(t.latest)
		g := &graph.Graph{Terms: t.run.Terms, Triples: slices.Concat(t.run.graph.Triples, t.kept, []graph.Triple{triple})}
		if judge, err = newRun(t.run.program, g, t.run.options, goalSpec{}); err != nil {
			return "", err
		}
		if err := judge.Run(ctx); err != nil {
			return "", err
		}
	}
	if broken := judge.NewlyBroken(t.cases, exact); broken != nil {
		constraint = ruleName(broken)
	}
	switch {
	case keep && constraint == "" && exact:
		t.kept, t.latest, t.cases = append(t.kept, triple), t.run.Mark(), t.run.Cases()
	case keep && constraint == "":
		t.kept, t.cases, t.behind = append(t.kept, triple), judge.Cases(), true
	case exact:
		t.run.Undo(t.latest)
	}
	return constraint, nil
}

// Close leaves the closure as it was before the trial.
func (t *Trial) Close() { t.run.Undo(t.start) }
