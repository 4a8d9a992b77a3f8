//go:build unix

package main

import (
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

var kills = flag.Int("kills", 4, "how often the fault tests kill each command")

// watch runs a command, and kills it at the given count of changes to the names under out. Such
// moments lie in and between its writes, however fast the machine is.
func (s site) watch(line string, killAt int) (changes int, killed bool) {
	child := s.command(line)
	s.must(child.Start())
	done := make(chan error, 1)
	go func() { done <- child.Wait() }()
	list := func() (names string) {
		s.walk("out", func(name string, _ fs.DirEntry) { names += name + "\n" })
		return names
	}
	for before := list(); ; {
		select {
		case err := <-done:
			if killed = !child.ProcessState.Exited(); !killed {
				s.must(err)
			}
			return changes, killed
		case <-time.After(100 * time.Microsecond):
		}
		if now := list(); now != before {
			if before, changes = now, changes+1; changes == killAt {
				_ = child.Process.Kill() // it may have ended
			}
		}
	}
}

// killRepeatedly resets the folder out, kills a command that writes there, and calls after. That
// gets the folder as an undisturbed command leaves it.
func (s site) killRepeatedly(line string, reset func(), after func(undisturbed tree)) {
	reset()
	changes, _ := s.watch(line, -1)
	undisturbed, random := s.tree("out"), rand.New(rand.NewPCG(1, 2))
	for landed, tries := 0, 0; landed < *kills; tries++ {
		if tries > 100**kills {
			s.Fatal("the command always ended before the kill")
		}
		reset()
		if seen, killed := s.watch(line, 1+random.IntN(max(changes, 1))); killed {
			landed++
			after(undisturbed)
		} else {
			changes = seen
		}
	}
}

func (s site) removeOut() { s.must(os.RemoveAll(s.path("out"))) }

func TestKilledTrainingResumes(t *testing.T) {
	s := newSite(t, train+" --out earlier")
	for name, line := range map[string]string{
		"adam":       train + " --model transh --optimizer adam",
		"two phases": train + " --model transr",
		"from":       "train --from earlier --data grown.tsv",
		"refit":      "train --refit earlier",
	} {
		t.Run(name, func(t *testing.T) {
			s, line := site{t, s.dir}, line+" --out out --resume"
			s.killRepeatedly(line+" --checkpoint-every 1ns", s.removeOut, func(undisturbed tree) {
				if model, ok := s.tree("out")["model.safetensors"]; ok && model != undisturbed["model.safetensors"] {
					s.Fatal("an unfinished model passes for the result")
				}
				s.ok(line)
				s.same(s.tree("out"), undisturbed)
			})
		})
	}
}

// A kill leaves the earlier run or the new one, whole. In the instant of the swap, it leaves a folder
// that says so.
func TestKilledReplacementKeepsARun(t *testing.T) {
	s := newSite(t, train+" --seed 2 --out earlier", train+" --out trained", mine+" --out mined")
	earlier := s.tree("earlier").visible()
	for name, line := range map[string]string{"train": train + " --checkpoint-every 1ns", "mine": mine, "blend": "blend trained mined"} {
		t.Run(name, func(t *testing.T) {
			s, line := site{t, s.dir}, line+" --out out"
			s.killRepeatedly(line+" --force", func() { s.copy("earlier", "out") }, func(undisturbed tree) {
				left := s.tree("out")
				if _, whole := left["run.json"]; !whole {
					s.fails(s.command("eval out"), "cut off")
				} else if !maps.Equal(left.visible(), earlier) {
					s.same(left.visible(), undisturbed.visible())
				}
				if _, begun := left[".replacement/run.json"]; begun && name == "train" {
					s.ok("train --resume --out out")
				} else {
					s.ok(line + " --force")
				}
				s.same(s.tree("out"), undisturbed)
			})
		})
	}
}

func TestKilledMiningIsRepeated(t *testing.T) {
	s := newSite(t)
	s.killRepeatedly(mine+" --out out", s.removeOut, func(undisturbed tree) {
		if complaint, status := s.run(s.command(mine + " --out out")); status != 0 && !strings.Contains(complaint, "holds an earlier run") {
			s.Fatal(complaint)
		}
		s.same(s.tree("out"), undisturbed)
	})
}

func TestKilledGridGoesOn(t *testing.T) {
	s, line := newSite(t), "bench grid.toml --out out"
	timeless := func(files tree) tree {
		for name := range files {
			if strings.HasPrefix(name, "results.") || strings.HasPrefix(name, "records/") && strings.HasSuffix(name, ".json") {
				files[name] = ""
			}
		}
		return files
	}
	s.killRepeatedly(line+" --checkpoint-every 1ns", s.removeOut, func(undisturbed tree) {
		s.ok(line)
		s.same(timeless(s.tree("out")), timeless(undisturbed))
	})
}

// Each file is the old or the new one, the two kinds are never mixed, and repeating leaves no litter.
func TestKilledWritersLeaveWholeFiles(t *testing.T) {
	s := newSite(t, train+" --out small", train+" --data grown.tsv --out large")
	for name, lines := range map[string][2]string{
		"materialize": {"materialize g.tsv --rules reach.dl --out out/closure.tsv", "materialize grown.tsv --rules reach.dl --out out/closure.tsv"},
		"export":      {"export small --format npy --out out", "export large --format npy --out out"},
	} {
		t.Run(name, func(t *testing.T) {
			s := site{t, s.dir}
			s.removeOut()
			s.must(os.Mkdir(s.path("out"), 0o777))
			s.ok(lines[0])
			s.copy("out", "old")
			old := s.tree("old")
			s.killRepeatedly(lines[1]+" --force", func() { s.copy("old", "out") }, func(undisturbed tree) {
				allOld, allNew := true, true
				for name, content := range s.tree("out").visible() {
					allOld, allNew = allOld && content == old[name], allNew && content == undisturbed[name]
				}
				if !allOld && !allNew || len(s.tree("out").visible()) == 0 {
					s.Fatal("the folder holds neither the old files nor the new")
				}
				s.ok(lines[1] + " --force")
				s.same(s.tree("out"), undisturbed)
			})
		})
	}
}
