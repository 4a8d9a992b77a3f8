// Package paths mines weighted Horn rules from a graph, and predicts links with them.
//
// A rule is either a path, as in speaks(X,Y) <= livesIn(X,A), language(A,Y), or has constants, as
// in speaks(X,dutch) <= livesIn(X,amsterdam). [Mine] finds a [Set] of them, and a [Model] applies it
// and explains its predictions. docs/mining.md describes the method.
package paths

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"example.com/kge/graph"
	"example.com/kge/internal/team"
)

// Config is all that mined rules depend on, apart from the facts and the seed.
// A zero stands for the default.
type Config struct {
	MaxLength   int     `toml:"max-length" group:"Mining" placeholder:"N" help:"Most atoms in a rule's body, up to 6 (default: 3, and more on a sparse graph)."`
	MinSupport  int     `toml:"min-support" group:"Mining" placeholder:"N" help:"Fewest facts that a rule must predict (default: 2)."`
	Effort      float64 `toml:"effort" group:"Mining" placeholder:"X" help:"Multiplies the work spent and the rules kept (default: 1)."`
	NoConstants bool    `toml:"no-constants" group:"Mining" help:"Mine only rules that name no entity."`
}

// Check reports a setting that is impossible.
func (c Config) Check() error {
	switch {
	case c.MaxLength < 0 || c.MaxLength > MaxLength:
		return fmt.Errorf("max-length cannot be %d; choose from 1 to %d", c.MaxLength, MaxLength)
	case c.MinSupport < 0 || c.MinSupport > math.MaxInt32:
		return fmt.Errorf("min-support cannot be %d; choose 1 or more", c.MinSupport)
	case !(c.Effort >= 0 && c.Effort <= 1000):
		return fmt.Errorf("effort cannot be %v; choose a number above 0, up to 1000", c.Effort)
	}
	return nil
}

// mostWalks limits the default length beyond 3, by the mean number of walks from an entity.
const mostWalks = 200_000

func (c Config) withDefaults(n *Network) Config {
	if c.MaxLength == 0 {
		var walks []float64
		for length := 1; length <= MaxLength; length++ {
			walks = n.walks(walks)
			total := 0.0
			for _, count := range walks {
				total += count
			}
			if length <= 3 || total <= mostWalks*float64(n.entities) {
				c.MaxLength = length
			}
		}
	}
	c.MaxLength = min(c.MaxLength, 64/max(stepBits(n.steps), 1)) // a body is one word while it is looked for
	if c.MinSupport == 0 {
		c.MinSupport = 2
	}
	if c.Effort == 0 {
		c.Effort = 1
	}
	return c
}

// Options are those of [Mine].
type Options struct {
	Config
	Seed uint64
	// Threads is 0 for all cores. The rules do not depend on it.
	Threads int
	// Progress, if set, is told how much of the work is done, by one goroutine at a time.
	Progress func(done, total int)
}

// Mine returns the rules that some facts support, and the settings with their defaults filled in.
func Mine(ctx context.Context, n *Network, o Options) (*Set, Config, error) {
	if err := o.Check(); err != nil {
		return nil, o.Config, err
	}
	o.Config = o.withDefaults(n)
	m := &miner{Network: n, Options: o, ctx: ctx, workers: team.New(o.Threads)}
	defer m.workers.Close()
	m.measurers = make([]*measurer, m.workers.Size())
	for i := range m.measurers {
		m.measurers[i] = newMeasurer(n)
	}
	m.shareOut()
	set := &Set{Paths: m.minePaths()}
	m.countPredictions(set.Paths)
	set.Paths = m.recount(set.Paths)
	if !o.NoConstants {
		set.Constants = m.mineConstants()
	}
	if err := ctx.Err(); err != nil {
		return nil, o.Config, err
	}
	return set, o.Config, nil
}

// The budgets at an effort of 1.
const (
	// The work of each phase is in edges looked at, for each fact of the graph.
	discoveryWork, measuringWork, countingWork, recountingWork = 2000, 15_000, 2000, 8000
	// A graph gets the work of one whose size is between these.
	fewestFacts, mostFacts = 50_000, 2_000_000
	// mostWork is that of one task, whose sample gains little from more. Hubs would use up any budget.
	mostWork = 1 << 28
	// allBodies are measured for all relations together, and mostBodies for one.
	allBodies, mostBodies = 150_000, 10_000
	// A head with a constant keeps so many rules, times the root of the facts that it holds for.
	constantsPerRoot = 2
)

type miner struct {
	*Network
	Options
	ctx       context.Context
	workers   *team.Team
	measurers []*measurer // by worker
	shares    []float64   // of the work, by relation

	progress sync.Mutex
	done     int
}

// shareOut gives relations work by the root of their size, since the error of a sample falls by the
// root of the work.
func (m *miner) shareOut() {
	m.shares = make([]float64, m.steps/2)
	for fan, step := range m.fanSteps {
		m.shares[step.Relation()] += float64(len(m.ends(uint32(fan))))
	}
	total := 0.0
	for relation, edges := range m.shares {
		m.shares[relation] = math.Sqrt(edges)
		total += m.shares[relation]
	}
	for relation := range m.shares {
		m.shares[relation] *= m.Effort / max(total, 1)
	}
}

func (m *miner) budget(workPerFact float64, relation graph.ID) int {
	facts := min(max(len(m.targets)/2, fewestFacts), mostFacts)
	return 1 + int(min(workPerFact*float64(facts)*m.shares[relation], mostWork*m.Effort))
}

// each runs the tasks of one of five phases. A task's random numbers depend on its place alone.
func (m *miner) each(phase uint64, tasks int, do func(worker, task int, random *rand.Rand)) {
	m.workers.Run(tasks, func(worker, task int) {
		if m.ctx.Err() != nil {
			return
		}
		do(worker, task, rand.New(rand.NewPCG(m.Seed, phase<<32|uint64(task))))
		if m.Progress != nil {
			m.progress.Lock()
			defer m.progress.Unlock()
			m.done += m.steps / tasks
			m.Progress(m.done, (5-oneIf(m.NoConstants))*m.steps)
		}
	})
}

func (m *miner) minePaths() (rules []PathRule) {
	reach, discoverers := m.walks(m.walks(nil)), make([]*discoverer, m.workers.Size())
	bodies := make([][]Body, m.steps/2)
	m.each(0, len(bodies), func(worker, task int, random *rand.Rand) {
		if discoverers[worker] == nil {
			discoverers[worker] = newDiscoverer(m.Network, m.MaxLength)
		}
		relation := graph.ID(task)
		most := max(1, int(min(allBodies*m.shares[relation], mostBodies*m.Effort)))
		bodies[task] = discoverers[worker].discover(relation, reach, random, m.budget(discoveryWork, relation), m.MinSupport, most)
	})
	tallies := make([][]tally, m.steps)
	m.each(1, m.steps, func(worker, task int, random *rand.Rand) {
		question := Step(task)
		directed := slices.Clone(bodies[question.Relation()])
		for i, body := range directed {
			directed[i] = body.towards(question.Side())
		}
		tallies[task] = m.measurers[worker].measure(directed, question, random, m.budget(measuringWork/2, question.Relation()))
	})
	if m.ctx.Err() != nil {
		return nil
	}
	for relation := range graph.ID(len(bodies)) {
		rules = append(rules, m.reflexiveRule(relation))
		for i, body := range bodies[relation] {
			rules = append(rules, newPathRule(relation, body, [2]tally{tallies[2*relation][i], tallies[2*relation+1][i]}))
		}
	}
	rules = slices.DeleteFunc(rules, func(r PathRule) bool {
		return int64(r.Support) < int64(m.MinSupport) || max(r.Weights[0], r.Weights[1]) < leastWeight
	})
	slices.SortFunc(rules, comparePaths)
	return rules
}

// countPredictions walks each body from all entities, and not just those with a fact to judge it by.
func (m *miner) countPredictions(rules []PathRule) {
	bodies, places := make([][]Body, m.steps), map[Body]int{}
	for _, r := range rules {
		if _, listed := places[r.Body]; !listed && r.Length > 0 {
			first := r.Steps[0]
			places[r.Body], bodies[first] = len(bodies[first]), append(bodies[first], r.Body)
		}
	}
	tallies := make([][]tally, m.steps)
	m.each(2, m.steps, func(worker, task int, random *rand.Rand) {
		tallies[task] = m.measurers[worker].measure(bodies[task], Step(task), random, m.budget(countingWork/2, Step(task).Relation()))
	})
	for i := range rules {
		if r := &rules[i]; r.Length > 0 && m.ctx.Err() == nil {
			t := tallies[r.Steps[0]][places[r.Body]]
			r.Predictions = max(rounded(t.scaled(t.predictions)), r.Judged[0], r.Judged[1])
			if !t.exact && r.Seen == 0 {
				r.Seen = r.Support
			}
		}
	}
}

func (m *miner) recount(rules []PathRule) []PathRule {
	m.each(3, m.steps/2, func(worker, task int, _ *rand.Rand) {
		from, to := pathsOf(rules, graph.ID(task))
		m.measurers[worker].recount(rules[from:to], m.budget(recountingWork, graph.ID(task)))
	})
	return slices.DeleteFunc(rules, func(r PathRule) bool { return int64(r.Support) < int64(m.MinSupport) })
}

func (m *miner) mineConstants() []ConstantRule {
	traits, miners := newTraits(m.Network), make([]*constantMiner, m.workers.Size())
	rules := make([][]ConstantRule, m.steps)
	most := func(entities int) int {
		return int(math.Ceil(m.Effort * constantsPerRoot * math.Sqrt(float64(entities))))
	}
	m.each(4, m.steps, func(worker, task int, _ *rand.Rand) {
		if miners[worker] == nil {
			miners[worker] = newConstantMiner(traits)
		}
		rules[task] = miners[worker].mine(Step(task), m.MinSupport, most)
	})
	return slices.Concat(rules...)
}
