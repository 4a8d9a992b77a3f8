package pipeline

import (
	"fmt"

	"example.com/kge/run"
)

// Observer is told how the work goes. Any of its functions may be nil.
type Observer struct {
	// Note gets a sentence for the user.
	Note func(string)
	// Download is as in [datasets.Options].
	Download func(address string, done, total int64)
	// Training is called after each batch, so it should be quick.
	Training func(Status)
	// Validated gets each point of the learning curve that was validated.
	Validated func(point run.Point, best bool)
	// Ranking follows the final ranking.
	Ranking func(done, total int)
	// Phase follows the mining of rules and the fitting of a blend.
	Phase func(name string, done, total int)
}

// Status is a moment of training.
type Status struct {
	Model string
	// Epoch counts the finished ones, of at most Epochs.
	Epoch, Epochs int
	// Soonest is the epoch at which training ends unless a validation gains until then.
	Soonest int
	// Done counts the triples that the present epoch has seen, of Triples.
	Done, Triples int
	// Loss is the mean of the last finished epoch, or of the first so far.
	Loss float64
}

func (o Observer) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}

// phase returns the progress callback of a phase, or nil.
func (o Observer) phase(name string) func(done, total int) {
	if o.Phase == nil {
		return nil
	}
	return func(done, total int) { o.Phase(name, done, total) }
}
