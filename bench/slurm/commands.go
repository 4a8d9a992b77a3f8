package slurm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// state is a job's as squeue names it, and empty for one that Slurm has forgotten.
type state string

func (s state) queued() bool {
	return !slices.Contains([]state{"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}, s)
}

func (s state) reason() string {
	if s == "" {
		return ""
	}
	return " as " + string(s)
}

func arrayOf(job string) string {
	array, _, _ := strings.Cut(job, "_")
	return array
}

// jobStates returns the state of each of the user's jobs, by ids such as 17_3.
func jobStates(ctx context.Context) (map[string]state, error) {
	listing, err := command(ctx, "squeue", "--me", "--all", "--array", "--states=all", "--noheader", "--format=%i %T")
	states := map[string]state{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 {
			states[fields[0]] = state(fields[1])
		}
	}
	return states, err
}

// command returns the output of one of Slurm's programs, or its complaint.
func command(ctx context.Context, name string, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = &complaint
	// These variables narrow what is listed, and a job that is not listed is submitted again.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(output), nil
}
