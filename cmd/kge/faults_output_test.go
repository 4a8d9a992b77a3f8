//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// writers has every command that replaces results under out, of which one has over 512 bytes.
var writers = []string{
	train + " --out out",
	mine + " --out out",
	"blend trained mined --out out",
	"export trained --format npy --out out",
	"export trained --format tsv --out out",
	"report trained --out out/page.html",
	"rules mined --out out/rules.tsv",
	"predict trained ? next ? --top 100 --out out/new.tsv",
	"materialize g.tsv --rules reach.dl --out out/closure.tsv",
	"data convert g.tsv --out out/g.nt",
	"proof simulate --proofs 20 --out out",
	"proof check class --csv out/grades.csv",
	"proof export class --out out/class.nt",
	"proof draw class --proof p1 --out out/p1.svg",
	"proof classify class --folds 2 --arff out/features.arff",
}

// cramped is a child whose files cannot grow past so many blocks of 512 bytes, as on a full disk.
func (s site) cramped(blocks int, line string) *exec.Cmd {
	child := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, blocks), "sh"}, s.command(line).Args...)...)
	child.Dir = s.dir
	return child
}

// barred runs a child that may not write under out, and must say so.
func (s site) barred(line string) {
	s.Helper()
	child := s.command(line)
	if os.Getuid() == 0 { // whom no permission stops
		if _, err := os.Stat(s.path("kge")); err != nil {
			s.must(os.Link(child.Path, s.path("kge")))
		}
		child.Path, child.SysProcAttr = s.path("kge"), &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	s.must(os.Chmod(s.path("out"), 0o555))
	defer os.Chmod(s.path("out"), 0o755)
	s.fails(child, "cannot write out", "permission denied")
}

func TestUnwritableOutputKeepsEarlierResults(t *testing.T) {
	s := newSite(t, train+" --out trained", mine+" --out mined", "proof simulate --proofs 20 --out class")
	for _, line := range writers {
		s.removeOut()
		s.must(os.Mkdir(s.path("out"), 0o777))
		s.barred(line)
		s.run(s.command(line)) // proof check finds faults, and says so by its status
		earlier := s.tree("out")
		if len(earlier) == 0 {
			t.Fatalf("kge %s wrote nothing", line)
		}
		s.barred(line + " --force")
		s.fails(s.cramped(1, line+" --force"), "cannot write out", "file too large")
		s.same(s.tree("out"), earlier)
	}
	for _, line := range []string{"bench grid.toml --out out", "tune --data g.tsv --trials 1 --out out", "data split g.tsv --out out", "learn g.tsv --target skip --out out/skip.dl"} {
		s.removeOut()
		s.must(os.Mkdir(s.path("out"), 0o777))
		s.barred(line)
		s.fails(s.cramped(0, line), "cannot write out", "file too large")
		for name, content := range s.tree("out") {
			if content != "" {
				t.Errorf("kge %s left %s", line, name)
			}
		}
		s.ok(line)
	}
}

// The disk has room for the data and the best model, but not for a checkpoint with Adam's moments.
func TestWorkGoesOnAfterAFullDisk(t *testing.T) {
	const settings, blocks = " --optimizer adam --dim 64", 80
	s := newSite(t, train+settings+" --out undisturbed")
	s.fails(s.cramped(blocks, train+settings+" --out out --checkpoint-every 1ns"), "cannot write out/checkpoint.safetensors: file too large")
	s.ok("train --resume --out out")
	s.same(s.tree("out"), s.tree("undisturbed"))

	const search = "tune --data g.tsv --epochs 2 --trials 1 --out search" + settings
	s.fails(s.cramped(blocks, search+" --checkpoint-every 1ns"), "checkpoint.safetensors: file too large")
	s.ok(search)
	if s.tree("search")["best.toml"] == "" {
		t.Error("the full disk was held against the trial")
	}
}

func TestDivergedReplacementKeepsTheRun(t *testing.T) {
	s := newSite(t, train+" --out out")
	earlier := s.tree("out")
	s.fails(s.command(train+" --model distmult --optimizer sgd --unconstrained --lr 1e30 --out out --force"), "diverged", "earlier run in out is kept")
	s.same(s.tree("out"), earlier)
}

func TestStandardOutputFails(t *testing.T) {
	s := newSite(t, train+" --out trained", mine+" --out mined")
	reader, closed, err := os.Pipe()
	s.must(err)
	defer closed.Close()
	reader.Close()
	for _, line := range []string{"materialize grown.tsv --rules reach.dl", "data convert g.tsv --to ntriples", "rules mined", "eval trained --json"} {
		child := s.command(line + " --quiet")
		child.Stdout = closed
		if complaint, status := s.run(child); status != 141 || complaint != "" {
			t.Errorf("into a closed pipe, kge %s ends with status %d and %q", line, status, complaint)
		}
		if runtime.GOOS == "linux" {
			full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
			s.must(err)
			defer full.Close()
			child = s.command(line)
			child.Stdout = full
			s.fails(child, "cannot write standard output: no space left")
		}
	}
	// As in kge train 2>&1 | head -1.
	child := s.command(train + " --out out")
	child.Stdout, child.Stderr = closed, closed
	s.run(child)
	s.same(s.tree("out"), s.tree("trained"))
}

func TestOneWriterAtATime(t *testing.T) {
	s := newSite(t, train+" --out trained", mine+" --out mined")
	s.write("endless.toml", "data = 'g.tsv'\nepochs = 1000000\nno-eval = true\n")
	for first, seconds := range map[string][]string{
		"train --config endless.toml": {"train --resume", train + " --force", mine + " --force", "blend trained mined --force"},
		"bench endless.toml":          {"bench grid.toml"},
		"tune --data g.tsv":           {"tune --data g.tsv"},
	} {
		s.removeOut()
		holder := s.command(first + " --out out")
		s.must(holder.Start())
		defer holder.Process.Kill()
		for begun, start := false, time.Now(); !begun; time.Sleep(time.Millisecond) {
			s.walk("out", func(name string, _ fs.DirEntry) { begun = begun || strings.HasSuffix(name, "run.json") })
			if time.Since(start) > time.Minute {
				t.Fatalf("kge %s did not begin", first)
			}
		}
		s.must(holder.Process.Signal(syscall.SIGSTOP))
		for _, second := range seconds {
			s.fails(s.command(second+" --out out"), "another process is writing to out")
		}
		s.must(holder.Process.Kill())
		_ = holder.Wait() // it was killed
	}
}
