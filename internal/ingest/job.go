package ingest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"

	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// Job reads one file into a graph. Terms are interned in the order of the file, on any number of threads.
type Job struct {
	Graph   *graph.Graph
	Blanks  *Blanks
	Threads int  // 0 for all cores
	SkipBad bool // pass over bad lines, where the syntax lets a parser find its feet again

	// What the batches held besides triples.
	False   []graph.Triple
	Named   int
	Skipped Skipped

	ids []graph.ID
}

func (j *Job) threads() int {
	// The steps that take turns keep no more than this many busy.
	return min(cmp.Or(max(j.Threads, 0), runtime.GOMAXPROCS(0)), 8)
}

// absorb moves a batch into the graph.
func (j *Job) absorb(b *Batch) {
	terms := j.Graph.Terms
	j.ids = terms.InternPending(j.ids[:0], &b.Pending, func(label string) graph.ID { return j.Blanks.node(terms, label) })
	j.Graph.Triples = appendRenumbered(j.Graph.Triples, b.Triples, j.ids)
	j.False = appendRenumbered(j.False, b.False, j.ids)
	j.Named += b.Named
	j.Skipped.add(b.skipped.Count, b.skipped.First...)
	b.reset()
}

func appendRenumbered(to, from []graph.Triple, ids []graph.ID) []graph.Triple {
	to = grow.By(to, len(from))
	for _, t := range from {
		to = append(to, graph.Triple{Head: ids[t.Head], Relation: ids[t.Relation], Tail: ids[t.Tail]})
	}
	return to
}

// LineParser adds what one line says to a batch. The line may end in '\r'. It is called on several
// threads at once.
type LineParser func(b *Batch, line []byte, number int) *SyntaxError

// Lines reads a syntax whose lines stand alone. Each thread reads a block in its turn, parses it
// beside the others, and interns it in its turn.
func (j *Job) Lines(ctx context.Context, in io.Reader, parse LineParser) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var (
		blocks  = NewBlocks(in)
		reading sync.Mutex
		// last receives the outcome of all blocks read so far, once they are absorbed.
		last    = make(chan error, 1)
		workers sync.WaitGroup
	)
	last <- nil
	for range j.threads() {
		workers.Go(func() {
			var block Block
			var batch Batch
			for err := error(nil); err == nil; {
				reading.Lock()
				before, done := last, make(chan error, 1)
				last = done
				if err = ctx.Err(); err == nil {
					err = blocks.Next(&block)
				}
				reading.Unlock()
				if err == nil {
					err = j.parseBlock(&batch, &block, parse)
				}
				if err = cmp.Or(<-before, err); err == nil {
					j.absorb(&batch)
				} else {
					stop()
				}
				done <- err
			}
		})
	}
	workers.Wait()
	if err := <-last; err != io.EOF {
		return err
	}
	return nil
}

func (j *Job) parseBlock(b *Batch, block *Block, parse LineParser) error {
	for rest, number := block.Text, block.Line; len(rest) > 0; number++ {
		line := rest
		if end := bytes.IndexByte(rest, block.End); end >= 0 {
			line, rest = rest[:end], rest[end+1:]
		} else {
			rest = nil
		}
		mark := b.Mark()
		if fault := parse(b, line, number); fault != nil {
			fault.Line = number
			if !j.SkipBad {
				return fault
			}
			b.Skip(mark, fault)
		}
	}
	return nil
}

// Feed is where a parser that must read in sequence puts what it finds.
type Feed struct {
	*Batch
	ctx      context.Context
	exchange func(full *Batch) (empty *Batch)
}

// Pause may hand on the batch and start another. A parser calls it wherever it holds no position of a term.
func (f *Feed) Pause() error {
	if !f.Full() {
		return nil
	}
	f.Batch = f.exchange(f.Batch)
	return f.ctx.Err()
}

// Stream runs a parser that must read in sequence, while a second thread interns.
func (j *Job) Stream(ctx context.Context, parse func(*Feed) error) error {
	feed := &Feed{new(Batch), ctx, func(b *Batch) *Batch {
		j.absorb(b)
		return b
	}}
	if j.threads() > 1 {
		const spares = 3
		full, empty := make(chan *Batch, spares+1), make(chan *Batch, spares+1)
		for range spares {
			empty <- new(Batch)
		}
		var interner sync.WaitGroup
		interner.Go(func() {
			for b := range full {
				j.absorb(b)
				empty <- b
			}
		})
		defer interner.Wait()
		defer close(full)
		feed.exchange = func(b *Batch) *Batch {
			full <- b
			return <-empty
		}
	}
	if err := parse(feed); err != nil {
		return err
	}
	feed.exchange(feed.Batch)
	return ctx.Err()
}
