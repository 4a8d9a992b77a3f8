// Package team runs many short parallel phases, one after another, on a fixed set of goroutines.
//
// A training step takes microseconds, less than waking a goroutine does, so idle workers spin for
// a moment before they sleep.
package team

import (
	"runtime"
	"sync/atomic"

	"example.com/kge/internal/kernel"
)

// Team is driven by one goroutine, which is its worker 0.
type Team struct {
	workers []worker
	do      func(worker, task int) // read only while a task is held
	_       cacheLine
	pending atomic.Int64
	_       cacheLine
	closed  atomic.Bool
}

type cacheLine [128]byte

type worker struct {
	// share holds the first task of this worker's share that nobody has taken, and, in its upper
	// half, the share's end. Others take from it once their own is empty.
	share  atomic.Uint64
	_      cacheLine
	asleep atomic.Bool
	alarm  chan struct{}
	_      cacheLine
}

// New starts a team of as many workers as there are threads, or cores if those are fewer.
// With 0 threads it has all cores.
func New(threads int) *Team {
	size := runtime.GOMAXPROCS(0)
	if threads > 0 {
		size = min(size, threads)
	}
	t := &Team{workers: make([]worker, size)}
	for i := range t.workers {
		t.workers[i].alarm = make(chan struct{}, 1)
	}
	for i := 1; i < size; i++ {
		go t.serve(i)
	}
	return t
}

// Size returns the number of workers.
func (t *Team) Size() int { return len(t.workers) }

// Close ends the workers.
func (t *Team) Close() {
	t.closed.Store(true)
	for i := range t.workers {
		t.workers[i].wake()
	}
}

// Run calls do for each task from 0 to tasks-1, and returns when all are done. No two calls with
// the same worker overlap. A task tends to go to the same worker each time, whose cache is warm.
func (t *Team) Run(tasks int, do func(worker, task int)) {
	size := len(t.workers)
	if size == 1 || tasks == 1 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	t.do = do
	t.pending.Store(int64(tasks))
	for i := size - 1; i >= 0; i-- {
		if from, to := (tasks*i+size-1)/size, (tasks*(i+1)+size-1)/size; from < to {
			t.workers[i].share.Store(uint64(to)<<32 | uint64(from))
			t.workers[i].wake()
		}
	}
	t.work(0)
	t.workers[0].await(func() bool { return t.pending.Load() == 0 })
}

func (t *Team) serve(self int) {
	w := &t.workers[self]
	for !t.closed.Load() {
		t.work(self)
		w.await(func() bool { return hasTask(w.share.Load()) || t.closed.Load() })
	}
}

func hasTask(share uint64) bool { return uint32(share) < uint32(share>>32) }

func (t *Team) work(self int) {
	var done int64
	for offset := range t.workers {
		victim := &t.workers[(self+offset)%len(t.workers)].share
		for share := victim.Load(); hasTask(share); share = victim.Load() {
			if victim.CompareAndSwap(share, share+1) {
				t.do(self, int(uint32(share)))
				done++
			}
		}
	}
	if done > 0 && t.pending.Add(-done) == 0 {
		t.workers[0].wake()
	}
}

// await returns once ready holds. Whoever makes it hold must then call wake.
func (w *worker) await(ready func() bool) {
	const spins = 1 << 13 // about 0.2 ms
	for range spins {
		if ready() {
			return
		}
		kernel.Pause()
	}
	w.asleep.Store(true)
	for !ready() {
		<-w.alarm
	}
	w.asleep.Store(false)
}

func (w *worker) wake() {
	if w.asleep.Load() {
		select {
		case w.alarm <- struct{}{}:
		default:
		}
	}
}
