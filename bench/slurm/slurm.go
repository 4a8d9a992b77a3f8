// Package slurm runs named tasks as Slurm job arrays, over a folder that all nodes share. Each task
// is this very program, so models that it has registered are there too.
//
// Slurm only starts processes. Whether a task is finished is read from the folder, and a task that
// is neither finished nor in the queue is submitted again.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"example.com/kge/bench/internal/workdir"
)

// Work is a set of tasks, each of which can be started again after a kill.
type Work interface {
	// Unfinished lists the tasks that are left. It is called every few seconds.
	Unfinished() ([]string, error)
	// Saved returns when a task last saved its work, or the zero time.
	Saved(task string) time.Time
	// Abandon finishes a task as failed.
	Abandon(task, cause string) error
}

// Cluster says how to submit.
type Cluster struct {
	// Args are the arguments that make this program do a task, whose name is added as the last.
	Args []string
	// Sbatch are further options, such as --partition=short.
	Sbatch []string
	// Jobs, unless it is 0, is the most tasks of an array that run at once.
	Jobs int
	// Note, if set, gets sentences for the user.
	Note func(string)
}

const (
	// arraySize fits Slurm's default MaxArraySize.
	arraySize = 1000
	// mostStalls is how often in a row a task may end without saving anything.
	mostStalls = 3
	// patience is how long the controller may be out of reach.
	patience    = 5 * time.Minute
	longestWait = 10 * time.Second
)

// Check reports why nothing can be submitted from this machine.
func Check() error {
	for _, command := range []string{"sbatch", "squeue"} {
		if _, err := exec.LookPath(command); err != nil {
			return fmt.Errorf("%s is not on PATH; run this where jobs are submitted, or leave --slurm out", command)
		}
	}
	return nil
}

// attempt is the last submission of a task.
type attempt struct {
	// Job is the array's id and the task's index, as in 17_3.
	Job string `json:"job"`
	// Saved is as [Work.Saved] was then, and Stalls counts the earlier attempts that left it so.
	Saved  time.Time `json:"saved"`
	Stalls int       `json:"stalls"`
}

// queue follows the tasks of one folder.
type queue struct {
	Cluster
	dir      string // absolute
	attempts map[string]attempt
}

func (c Cluster) open(dir string) (*queue, error) {
	dir, err := filepath.Abs(filepath.Join(dir, "slurm"))
	if err != nil {
		return nil, err
	}
	q := &queue{c, dir, map[string]attempt{}}
	if err := workdir.ReadJSON(q.attemptsPath(), &q.attempts); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return q, nil
}

func (q *queue) attemptsPath() string { return filepath.Join(q.dir, "jobs.json") }

// Run submits the work, with its scripts and logs in dir/slurm, and waits until none is left. When
// the context ends the jobs go on, and another call follows them without submitting them again.
func (c Cluster) Run(ctx context.Context, dir string, work Work) error {
	q, err := c.open(dir)
	if err != nil {
		return err
	}
	if err := cmp.Or(Check(), os.MkdirAll(q.dir, 0o777)); err != nil {
		return err
	}
	var answered time.Time
	for wait := 200 * time.Millisecond; ; wait = min(wait+wait/10, longestWait) {
		// The queue is read first, so a task that has left it has written all that it will.
		states, err := jobStates(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && time.Since(answered) > patience:
			return err
		case err == nil:
			answered = time.Now()
			if finished, err := q.tend(ctx, work, states); finished || err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// tend submits the tasks that are left and not in the queue.
func (q *queue) tend(ctx context.Context, work Work, states map[string]state) (finished bool, err error) {
	unfinished, err := work.Unfinished()
	if err != nil || len(unfinished) == 0 {
		return true, err
	}
	var again, fresh []string
	queued := 0
	for _, task := range unfinished {
		last, submitted := q.attempts[task]
		if !submitted {
			fresh = append(fresh, task)
			continue
		}
		if states[last.Job].queued() {
			queued++
			continue
		}
		if last.Stalls++; !work.Saved(task).Equal(last.Saved) {
			last.Stalls = 0
		}
		ending := fmt.Sprintf("Slurm job %s ended%s", last.Job, states[last.Job].reason())
		if q.attempts[task] = last; last.Stalls < mostStalls {
			q.notef("%s before %s was done, so that is submitted again", ending, task)
			again = append(again, task)
			continue
		}
		delete(q.attempts, task)
		cause := fmt.Sprintf("%s, and %d tries in a row saved nothing; see %s", ending, mostStalls, filepath.Join(q.dir, task+".log"))
		if err := cmp.Or(work.Abandon(task, cause), workdir.WriteJSON(q.attemptsPath(), q.attempts)); err != nil {
			return false, err
		}
	}
	if queued < arraySize/2 { // clusters limit the jobs that a user may have in the queue
		again = append(again, fresh...)
	}
	if len(again) == 0 {
		return false, nil
	}
	return false, q.submit(ctx, work, again[:min(len(again), arraySize)])
}

// Queued lists the ids of the arrays that were submitted for dir and still have tasks in the queue.
func Queued(ctx context.Context, dir string) ([]string, error) {
	q, err := Cluster{}.open(dir)
	if err != nil || len(q.attempts) == 0 || Check() != nil {
		return nil, err
	}
	states, err := jobStates(ctx)
	var arrays []string
	for _, last := range q.attempts {
		if states[last.Job].queued() {
			arrays = append(arrays, arrayOf(last.Job))
		}
	}
	slices.Sort(arrays)
	return slices.Compact(arrays), err
}

// Cancel ends the jobs that were submitted for dir, and waits until they have left the queue.
func Cancel(ctx context.Context, dir string) error {
	for cancelled := false; ; cancelled = true {
		arrays, err := Queued(ctx, dir)
		if err != nil || len(arrays) == 0 {
			return err
		}
		if !cancelled {
			if _, err := command(ctx, "scancel", append([]string{"--quiet"}, arrays...)...); err != nil {
				return err
			}
		}
		time.Sleep(time.Second)
	}
}

func (c Cluster) notef(format string, args ...any) {
	if c.Note != nil {
		c.Note(fmt.Sprintf(format, args...))
	}
}
