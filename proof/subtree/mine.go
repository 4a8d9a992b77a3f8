package subtree

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// Limits beyond which mining stops with an error, since their cause is a support that is too low.
const (
	// MaxResult bounds the nodes of all patterns together, plus the trees that they list.
	MaxResult = 100_000_000
	// maxCandidates bounds the places at which one pattern could grow, beyond a few for each node.
	maxCandidates = 30_000_000
)

// Options says which subtrees are wanted.
type Options struct {
	// Embedded lets an edge of a pattern match an ancestor and its descendant, and siblings match
	// any nodes of which neither is above the other. Otherwise edges match edges: induced subtrees.
	Embedded   bool
	MinSupport int // the number of trees that must contain a pattern; at least 1
	MaxSize    int // the most nodes of a pattern; 0 for any number
	Threads    int
	ListTrees  bool // fill in Pattern.Trees
}

// Pattern is a frequent subtree, with each node's children in the order of their labels.
type Pattern struct {
	Tree    Tree
	Support int
	Trees   []int32 // the indexes of the trees that contain it, ascending
}

// Mine returns every frequent subtree once, single nodes included, in a fixed order.
func Mine(ctx context.Context, trees []Tree, options Options) ([]Pattern, error) {
	s, err := run(ctx, trees, options, true)
	if err != nil {
		return nil, err
	}
	patterns := slices.Concat(s.found...)
	slices.SortFunc(patterns, func(a, b Pattern) int {
		return slices.CompareFunc(a.Tree, b.Tree, func(a, b Node) int { return compareNodes(b, a) })
	})
	return patterns, nil
}

// Count returns the number of patterns that [Mine] would, without storing them or limiting them.
func Count(ctx context.Context, trees []Tree, options Options) (int, error) {
	s, err := run(ctx, trees, options, false)
	if err != nil {
		return 0, err
	}
	return int(s.count.Load()), nil
}

// search is what the miners of one run share.
type search struct {
	Options
	*forest
	keep          bool
	ctx           context.Context
	fail          context.CancelCauseFunc
	idle          chan *miner // miners that a busy one can hand a branch to
	active        sync.WaitGroup
	count, stored atomic.Int64
	found         [][]Pattern // by miner
}

func run(ctx context.Context, trees []Tree, options Options, keep bool) (*search, error) {
	options.MinSupport, options.Threads = max(options.MinSupport, 1), max(options.Threads, 1)
	f, err := newForest(trees, options.MinSupport)
	if err != nil {
		return nil, err
	}
	s := &search{Options: options, forest: f, keep: keep, idle: make(chan *miner, options.Threads)}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	miners := make([]*miner, options.Threads)
	for i := range miners {
		miners[i] = &miner{search: s}
		s.idle <- miners[i]
	}
	first := <-s.idle
	first.start(func() { first.grow(first.roots()) })
	s.active.Wait()
	for _, m := range miners {
		s.found = append(s.found, m.patterns)
	}
	return s, context.Cause(s.ctx)
}

// miner grows patterns depth first, a node at a time, in preorder.
//
// It keeps no embeddings. Of each occurrence of the current pattern it keeps only the candidates:
// the nodes of that tree that could be the pattern's next node. Growing the pattern filters these,
// so whatever is infrequent, taken or out of canonical order is never looked at again.
type miner struct {
	*search
	pattern              Tree // with the forest's labels
	patterns             []Pattern
	pending, pendingSize int64    // not yet added to count and to stored
	spare                []*level // for reuse
	tallies              []tally  // by extension, during a projection; zero otherwise
	touched              []int32
}

// start runs work on a goroutine of this miner's own.
func (m *miner) start(work func()) {
	m.active.Go(func() {
		work()
		m.flushCount()
		m.idle <- m
	})
}

func (m *miner) flushCount() {
	m.count.Add(m.pending)
	if m.stored.Add(m.pendingSize) > MaxResult {
		m.fail(errors.New("there are too many frequent subtrees to list; raise the minimum support or limit their size"))
	}
	m.pending, m.pendingSize = 0, 0
}

// grow reports each extension of the current pattern, and goes on from it.
func (m *miner) grow(l *level) {
	// Small branches are cheaper to mine than to hand over.
	const worthSharing = 2000
	for e := range l.extensions {
		if m.pending++; m.pending >= 256 {
			m.flushCount()
		}
		if m.ctx.Err() != nil {
			break
		}
		m.pattern = append(m.pattern, l.extensions[e].Node)
		if m.keep {
			m.record(l, int32(e))
		}
		if len(m.pattern) != m.MaxSize {
			if next := m.project(l, int32(e)); len(next.candidates) < worthSharing || !m.handOver(next) {
				m.grow(next)
			}
		}
		m.pattern = m.pattern[:len(m.pattern)-1]
	}
	m.spare = append(m.spare, l)
}

func (m *miner) handOver(l *level) bool {
	select {
	case other := <-m.idle:
		other.pattern = append(other.pattern[:0], m.pattern...)
		other.start(func() { other.grow(l) })
		return true
	default:
		return false
	}
}

func (m *miner) record(l *level, e int32) {
	p := Pattern{Tree: slices.Clone(m.pattern), Support: int(l.extensions[e].support)}
	for i := range p.Tree {
		p.Tree[i].Label = m.labels[p.Tree[i].Label]
	}
	if m.ListTrees {
		p.Trees = make([]int32, 0, p.Support)
		for _, place := range l.placesOf(e) {
			if tree := l.occurrences[place.occurrence].tree; len(p.Trees) == 0 || p.Trees[len(p.Trees)-1] != tree {
				p.Trees = append(p.Trees, tree)
			}
		}
	}
	m.pendingSize += int64(len(p.Tree) + len(p.Trees))
	m.patterns = append(m.patterns, p)
}
