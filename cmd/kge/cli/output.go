package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"example.com/kge/internal/atomicfile"
)

// refuseOverwrite guards an output path, which is empty if it was not asked for, and finds out before
// the work whether it can be written. Commands that write one take --force.
func refuseOverwrite(path string, force bool) error {
	if path == "" {
		return nil
	}
	return cmp.Or(refuseOverwrites(force, path), atomicfile.Check(path))
}

// refuseOverwrites guards outputs whose folder may not exist yet.
func refuseOverwrites(force bool, paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !force {
			return fmt.Errorf("%s exists; choose another name, or replace it with --force", path)
		}
	}
	return nil
}

// standardOutput ends the process without a word once its reader has left, as in kge rules | head.
type standardOutput struct{}

func newStandardOutput() standardOutput {
	// A reader that leaves standard error must not end a training.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return standardOutput{}
}

func (standardOutput) Write(text []byte) (int, error) {
	n, err := os.Stdout.Write(text)
	if errors.Is(err, syscall.EPIPE) {
		os.Exit(128 + int(syscall.SIGPIPE)) // what a shell reports for other programs
	} else if err != nil {
		err = atomicfile.Error{Path: "standard output", Cause: errors.Unwrap(err)}
	}
	return n, err
}
