package pool

import (
	"slices"
	"testing"

	"example.com/kge/pipeline"
)

func TestMemoryLimitsTheRunsAbreast(t *testing.T) {
	job := pipeline.Job{Cache: &pipeline.Cache{}, Choices: []pipeline.Choice{func(s *pipeline.Settings) { s.Dim = 10_000 }}}
	one, _ := New(6, 0).Take(t.Context(), job, 1)
	for room, want := range map[float64][]int{0.5: {6}, 1.5: {6}, 2.5: {3, 3}, 100: {1, 1, 1, 1, 1, 1}} {
		p := New(6, 0)
		p.memory = room * one.bytes
		var threads []int
		for !p.Full() {
			s, _ := p.Take(t.Context(), job, 10)
			threads = append(threads, s.Threads)
		}
		if !slices.Equal(threads, want) {
			t.Errorf("with room for %v runs, they get %v threads, want %v", room, threads, want)
		}
	}

	p := New(6, 0)
	p.memory = one.bytes
	small, _ := p.Take(t.Context(), pipeline.Job{Cache: job.Cache}, 2)
	if _, ok := p.Take(t.Context(), job, 1); ok || p.Full() {
		t.Error("a large run must wait for a small one's memory, though threads are idle")
	}
	p.Return(small)
	if s, ok := p.Take(t.Context(), job, 1); !ok || s.Threads != 6 {
		t.Errorf("alone, it gets %+v", s)
	}
}
