package ingest

import "example.com/kge/graph"

// Batch is what a parser found in a stretch of a file. Its triples hold positions in its terms.
type Batch struct {
	graph.Pending
	Triples []graph.Triple
	False   []graph.Triple // rows of a table that are labelled false
	Named   int            // triples that were in a named graph
	Scratch []byte         // the parser's, for building a term
	skipped Skipped
}

// Mark is a state of a batch that it can return to.
type Mark struct{ terms, triples int }

// Mark returns the present state.
func (b *Batch) Mark() Mark { return Mark{b.Len(), len(b.Triples)} }

// Undo drops the terms and triples that came after the mark.
func (b *Batch) Undo(m Mark) {
	b.Truncate(m.terms)
	b.Triples = b.Triples[:m.triples]
}

// Skip undoes a bad statement that began at the mark, and records it.
func (b *Batch) Skip(m Mark, fault *SyntaxError) {
	b.Undo(m)
	b.skipped.add(1, fault)
}

// Full reports whether the batch is worth handing on.
func (b *Batch) Full() bool { return len(b.Triples)+len(b.False) >= 8192 || b.Size() >= blockSize }

func (b *Batch) reset() {
	b.Undo(Mark{})
	b.False, b.Named, b.skipped = b.False[:0], 0, Skipped{}
}
