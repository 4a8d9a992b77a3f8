package slurm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/shell"
)

// submit queues some tasks as one array.
func (q *queue) submit(ctx context.Context, work Work, tasks []string) error {
	program, err := q.copyProgram()
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	path := filepath.Join(q.dir, "array.sh") // sbatch takes a copy
	if err := atomicfile.WriteBytes(path, []byte(script(here, q.dir, append([]string{program}, q.Args...), tasks))); err != nil {
		return err
	}
	array := fmt.Sprintf("--array=0-%d", len(tasks)-1)
	if q.Jobs > 0 {
		array += fmt.Sprintf("%%%d", q.Jobs)
	}
	saved := make([]attempt, len(tasks))
	for i, task := range tasks {
		saved[i] = attempt{Saved: work.Saved(task), Stalls: q.attempts[task].Stalls}
	}
	// Of two options that disagree, the later wins. Ctrl-C must not lose the id of a queued job.
	args := slices.Concat([]string{"--job-name=kge", "--requeue", "--output=/dev/null"}, q.Sbatch, []string{"--parsable", array, path})
	answer, err := command(context.WithoutCancel(ctx), "sbatch", args...)
	if err != nil {
		return err
	}
	id, _, _ := strings.Cut(strings.TrimSpace(answer), ";")
	if id == "" || strings.Trim(id, "0123456789") != "" {
		return fmt.Errorf("sbatch gave no job id, but %q; leave out any option that keeps it from submitting", answer)
	}
	for i, task := range tasks {
		saved[i].Job = fmt.Sprintf("%s_%d", id, i)
		q.attempts[task] = saved[i]
	}
	q.notef("submitted Slurm job %s, an array of %d", id, len(tasks))
	return workdir.WriteJSON(q.attemptsPath(), q.attempts)
}

// script returns a batch script. It opens the log itself, since sbatch reads a path as a pattern.
func script(here, logs string, command, tasks []string) string {
	return fmt.Sprintf(`#!/bin/sh
set -- %s
shift "$SLURM_ARRAY_TASK_ID"
exec >>%s/"$1".log 2>&1
echo "job ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID on $(uname -n), $(date)"
cd %s || exit
exec %s "$1"
`, shell.Quote(tasks...), shell.Quote(logs), shell.Quote(here), shell.Quote(command...))
}

// copyProgram puts this program in the shared folder, where the nodes see it and no rebuild or
// upgrade changes it under the waiting tasks.
func (q *queue) copyProgram() (string, error) {
	original, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(content)
	path := filepath.Join(q.dir, fmt.Sprintf("program-%x", digest[:5]), filepath.Base(original))
	if !workdir.Exists(path) {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), atomicfile.WriteBytes(path, content)); err != nil {
			return "", err
		}
	}
	return path, os.Chmod(path, 0o755)
}
