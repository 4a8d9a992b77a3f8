package store

import (
	"sync"
	"sync/atomic"
)

// Parallel calls do for each job from 0 up to jobs, on at most so many threads, which it numbers from 0.
func Parallel(threads, jobs int, do func(thread, job int)) {
	ParallelWhile(threads, jobs, func(thread, job int) bool {
		do(thread, job)
		return true
	})
}

// ParallelWhile is [Parallel], but starts no more jobs once do returns false. The jobs that were done are the first ones.
func ParallelWhile(threads, jobs int, do func(thread, job int) bool) {
	if threads <= 1 || jobs <= 1 {
		for job := 0; job < jobs && do(0, job); job++ {
		}
		return
	}
	var next atomic.Int64
	work := func(thread int) {
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			if !do(thread, job) {
				next.Store(int64(jobs))
			}
		}
	}
	var group sync.WaitGroup
	for thread := 1; thread < min(threads, jobs); thread++ {
		group.Go(func() { work(thread) })
	}
	work(0)
	group.Wait()
}
