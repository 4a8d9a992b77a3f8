package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/team"
)

// Data is what a trainer learns from.
type Data struct {
	// Triples are trained on, and AlsoTrue are not. Neither serves as a corruption.
	Triples, AlsoTrue []graph.Triple
	// The relations below OwnRelations are corrupted with the entities below Candidates only.
	Candidates, OwnRelations int
	// Same redirects corruptions to representatives. The triples name representatives only.
	Same graph.Aliases
}

// State is a trainer's place in its run. With the tables and the moments, it is all that a
// checkpoint needs.
type State struct {
	// Epoch counts finished epochs, and Batch the finished batches of the next one.
	Epoch int `json:"epoch"`
	Batch int `json:"batch"`
	// Loss is the sum over those batches.
	Loss float64 `json:"loss"`
	// Halvings says how often the caller has halved the learning rate.
	Halvings int `json:"halvings"`
}

// DivergedError says that training left the range of floats.
type DivergedError struct {
	Epoch int // counted from 1
	LR    float64
}

func (e DivergedError) Error() string {
	return fmt.Sprintf("training diverged in epoch %d, most likely because the learning rate %g is too high; try a tenth of it, and check the other numbers that you set", e.Epoch, e.LR)
}

// Trainer improves an embedding, an epoch at a time.
type Trainer struct {
	// State may be set between calls, to go on from a checkpoint.
	State State

	embedding *Embedding
	moments   []*Table
	crowding  [2][]float32 // by domain
	order     *order
	team      *team.Team
	workers   []*worker
	owners    []*owner
	outcomes  []outcome
}

// NewTrainer prepares to train an initialized embedding. With 0 threads it uses all cores.
func NewTrainer(e *Embedding, data Data, threads int) (*Trainer, error) {
	if err := data.check(e); err != nil {
		return nil, err
	}
	c := e.Config
	if _, ok := e.Model.NewScorer(e).(RelationScorer); c.RelationWeight > 0 && !ok {
		return nil, Refuse("%s cannot learn to tell relations; leave relation-weight out", e.Model.Name())
	}
	t := &Trainer{
		embedding: e,
		moments:   newMoments(e),
		crowding:  crowdFactors(e, data.Triples),
		order:     newOrder(data.Triples, e.Relations, projects(e.Model), c.BatchSize, blockSize(c), stream(c.Seed)),
	}
	corruption := newCorruption(e, data)
	t.team = team.New(min(cmp.Or(threads, math.MaxInt), usefulThreads(e, len(data.Triples))))
	for i := range t.team.Size() {
		t.workers = append(t.workers, newWorker(e, corruption))
		t.owners = append(t.owners, &owner{
			Trainer: t, share: uint64(i), shares: uint64(t.team.Size()),
			touched:     newRowSet(max(e.Entities, e.count(PerRelation))),
			constrained: newRowSet(e.count(PerRelation)),
		})
		if e.Entities > cachedRows && t.team.Size() > 1 && c.NegativeMode != AllEntities {
			t.owners[i].claims = new(claims)
		}
	}
	return t, nil
}

// check guards the kernels, which check no bounds.
func (d Data) check(e *Embedding) error {
	outside := func(t graph.Triple) bool {
		return int(max(t.Head, t.Tail)) >= e.Entities || int(t.Relation) >= e.Relations
	}
	switch {
	case len(d.Triples) == 0:
		return errors.New("there are no triples to train on")
	case slices.ContainsFunc(d.Triples, outside) || slices.ContainsFunc(d.AlsoTrue, outside):
		return errors.New("a triple names an entity or a relation that the embedding has no row for")
	case d.OwnRelations > 0 && (d.Candidates < 1 || d.Candidates > e.Entities):
		return errors.New("the candidates must be some of the embedding's entities")
	case d.Same != nil && (len(d.Same) != e.Entities || int(slices.Max(d.Same)) >= e.Entities):
		return errors.New("each entity, and nothing else, must have a representative")
	}
	return nil
}

// blockSize gives a batch enough blocks to share among threads, and a block enough triples to pay
// for its calls, or for packing its shared negatives.
func blockSize(c Config) int {
	most := min(max(c.BatchSize/16, 16), 128)
	if c.NegativeMode != OwnNegatives {
		most = min(max(c.BatchSize/4, 64), 256)
	}
	blocks := (c.BatchSize + most - 1) / most
	for even := blocks; even <= 2*blocks; even++ {
		if c.BatchSize%even == 0 {
			return c.BatchSize / even
		}
	}
	return c.BatchSize / blocks // so a batch falls short of its size by a few triples
}

// usefulThreads keeps small batches on few threads, since handing rows from core to core would
// take longer than the work on them.
func usefulThreads(e *Embedding, triples int) int {
	const floatsPerThread = 60_000
	c, widest := e.Config, 0
	for _, table := range e.Tables {
		widest = max(widest, table.Rows.Width/max(1, min(table.Height, 32))) // a product reuses what it reads
	}
	rows := min(c.BatchSize, triples) * (2 + c.negativesEach(GraphSize{Entities: e.Entities}))
	return int(max(1, min(float64(rows)*float64(widest)/floatsPerThread, 1<<16)))
}

// Close ends the trainer's goroutines.
func (t *Trainer) Close() { t.team.Close() }

// Moments returns the optimizer's state, which a checkpoint saves and restores in place.
func (t *Trainer) Moments() []*Table { return t.moments }

// Done returns how many triples of the present epoch have been trained on.
func (t *Trainer) Done() int {
	t.order.plan(t.State.Epoch)
	return t.order.done[min(t.State.Batch, t.order.batchCount())]
}

// Rate returns the learning rate of the next batch.
func (t *Trainer) Rate() float64 {
	c, batches := &t.embedding.Config, t.order.batchCount()
	done := min(1, float64(t.State.Epoch*batches+t.State.Batch)/float64(max(c.Epochs, 1)*batches))
	rate := math.Ldexp(c.LR, -t.State.Halvings)
	switch c.Schedule {
	case Linear:
		return rate * (1 - done)
	case Cosine:
		return rate * (1 + math.Cos(math.Pi*done)) / 2
	}
	return rate
}

// Epoch finishes the present epoch and returns its mean loss a triple, without regularizers.
// afterBatch may be nil. When ctx ends, Epoch stops between two batches and can be called again.
func (t *Trainer) Epoch(ctx context.Context, afterBatch func()) (float64, error) {
	t.order.plan(t.State.Epoch)
	seed := stream(t.embedding.Config.Seed).branch(forNegatives).branch(uint64(t.State.Epoch))
	var (
		firstBlock, step int
		rate             float32
	)
	differentiate := func(self, task int) {
		w, out := t.workers[self], &t.outcomes[task]
		if w.step != step {
			w.gradients.reset()
			w.step = step
		}
		w.sampler.triples = t.order.gather(w.sampler.triples[:0], firstBlock+task)
		loss, err := w.differentiate(seed.branch(uint64(firstBlock + task)))
		out.worker, out.loss, out.err = self, loss, err
		w.gradients.endBlock(out.logged)
	}
	update := func(_, share int) { t.owners[share].update(t.outcomes, rate, step) }

	for batches := t.order.batchCount(); t.State.Batch < batches; {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		first, blocks := t.order.batch(t.State.Batch)
		firstBlock, step, rate = first, t.State.Epoch*batches+t.State.Batch+1, float32(t.Rate())
		t.fitOutcomes(blocks)
		t.team.Run(len(t.outcomes), differentiate)
		loss := t.State.Loss
		for i := range t.outcomes {
			if err := t.outcomes[i].err; err != nil {
				return 0, fmt.Errorf("%s: %w", t.embedding.Model.Name(), err)
			}
			loss += t.outcomes[i].loss
		}
		if !(math.Abs(loss) <= math.MaxFloat32) {
			return 0, DivergedError{t.State.Epoch + 1, t.embedding.Config.LR}
		}
		t.team.Run(len(t.owners), update)
		t.State.Batch, t.State.Loss = t.State.Batch+1, loss
		if afterBatch != nil {
			afterBatch()
		}
	}
	loss := t.State.Loss / float64(len(t.order.triples))
	t.State.Epoch, t.State.Batch, t.State.Loss = t.State.Epoch+1, 0, 0
	return loss, nil
}

func (t *Trainer) fitOutcomes(blocks int) {
	t.outcomes = resize(t.outcomes, blocks)
	for i := range t.outcomes {
		if t.outcomes[i].logged == nil {
			t.outcomes[i].logged = make([]span, len(t.embedding.Tables), max(len(t.embedding.Tables), 4))
		}
	}
}
