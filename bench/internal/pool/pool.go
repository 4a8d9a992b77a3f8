// Package pool shares a machine's threads and memory among runs that go side by side.
package pool

import (
	"cmp"
	"context"
	"runtime"

	"example.com/kge/pipeline"
)

// Pool belongs to one goroutine.
type Pool struct {
	// Jobs is the most runs at a time, and Running those that hold a share.
	Jobs, Running int

	idle         int
	memory, used float64
}

// Share is what one run holds.
type Share struct {
	Threads int
	bytes   float64
}

// New takes 0 threads for all cores, and 0 jobs for one a thread.
func New(threads, jobs int) *Pool {
	threads = cmp.Or(threads, runtime.GOMAXPROCS(0))
	return &Pool{Jobs: min(cmp.Or(jobs, threads), threads), idle: threads, memory: pipeline.MemoryLimit()}
}

// Full reports whether a run must end before any other can start.
func (p *Pool) Full() bool { return p.Running == p.Jobs || p.idle == 0 }

// Take gives a share to the first of some waiting jobs, unless it has to wait for memory. It leaves
// threads for as many more of its size as would fit. A job that is alone never waits: if it is too
// large or cannot start, training says so.
func (p *Pool) Take(ctx context.Context, job pipeline.Job, waiting int) (s Share, ok bool) {
	job.Threads, job.Observer = p.idle, pipeline.Observer{}
	if p.Jobs > 1 {
		if prepared, err := pipeline.Prepare(ctx, job); err == nil {
			s.bytes, _ = prepared.MemoryNeeded(p.idle) // 0 for settings that training refuses
		}
	}
	abreast := min(p.Jobs-p.Running, waiting, p.idle)
	if free := p.memory - p.used; s.bytes > free && p.Running > 0 {
		return s, false
	} else if s.bytes*float64(abreast) > free {
		abreast = max(int(free/s.bytes), 1)
	}
	s.Threads = p.idle / abreast
	p.Running, p.idle, p.used = p.Running+1, p.idle-s.Threads, p.used+s.bytes
	return s, true
}

// Return takes a share back.
func (p *Pool) Return(s Share) {
	p.Running, p.idle, p.used = p.Running-1, p.idle+s.Threads, p.used-s.bytes
	if s.bytes > p.memory/16 {
		runtime.GC() // or the next run's tables would come on top of these
	}
}
