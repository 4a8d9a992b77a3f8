package team

import (
	"runtime"
	"testing"
	"time"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, threads := range []int{1, 2, 5} {
		team := New(threads)
		for phase := range 300 {
			if phase%50 == 0 {
				time.Sleep(2 * time.Millisecond) // the workers fall asleep
			}
			// Plain writes, so that the race detector sees a missing order.
			runs, byWorker := make([]int, phase%13), make([]int, team.Size())
			team.Run(len(runs), func(worker, task int) {
				runs[task]++
				byWorker[worker]++
			})
			for task, count := range runs {
				if count != 1 {
					t.Fatalf("%d threads: task %d of %d ran %d times", threads, task, len(runs), count)
				}
			}
		}
		team.Close()
	}
}
