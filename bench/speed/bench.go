package main

import (
	"bytes"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// bench is what every suite works with.
type bench struct {
	data, scratch, kge string
	threads, repeats   int
	only               string
}

// wants reports whether the row of this name was asked for.
func (b *bench) wants(row string) bool { return strings.Contains(row, b.only) }

// onPath reports whether a peer is installed, and says so if it is not.
func onPath(peer string) bool {
	_, err := exec.LookPath(peer)
	if err != nil {
		log.Printf("%s is not on PATH, so it is left out", peer)
	}
	return err == nil
}

// timing is what one command took and printed.
type timing struct {
	seconds float64
	stdout  string
	peak    int64 // bytes of resident memory; 0 where the system does not tell
}

// race runs the commands in turn, repeatedly, so that a noisy minute hits them all alike,
// and returns the median run of each. A nil command is skipped and takes 0 seconds.
func (b *bench) race(commands ...[]string) ([]timing, error) {
	runs := make([][]timing, len(commands))
	for range b.repeats {
		for i, command := range commands {
			t, err := timeCommand(command)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], t)
		}
	}
	medians := make([]timing, len(commands))
	for i, list := range runs {
		slices.SortFunc(list, func(a, b timing) int { return int(1e9 * (a.seconds - b.seconds)) })
		medians[i] = list[len(list)/2]
	}
	return medians, nil
}

func timeCommand(command []string) (timing, error) {
	if command == nil {
		return timing{}, nil
	}
	var stdout, stderr bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Stdout, process.Stderr = &stdout, &stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		return timing{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	return timing{time.Since(start).Seconds(), stdout.String(), peakMemory(process.ProcessState)}, nil
}

// printHeader starts a Markdown table.
func printHeader(columns ...string) {
	printRow(columns...)
	printRow(slices.Repeat([]string{"---"}, len(columns))...)
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// speedup formats how many times faster than a peer kge was, or a dash without the peer.
func speedup(kgeSeconds, peerSeconds float64) string {
	if peerSeconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f×", peerSeconds/kgeSeconds)
}
