//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"
)

// refusesDamage cuts, extends and alters the files of a folder that a command needs. The command must
// name each, and change nothing. internal/safetensors tries every bit of a small file.
func (s site) refusesDamage(dir, line string, names ...string) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		whole := s.tree(dir)[name]
		flipped := []byte(whole)
		flipped[random.IntN(len(whole))] ^= 1 << random.IntN(8)
		for _, damaged := range []string{"", whole[:len(whole)/2], whole + "more", string(flipped)} {
			s.write(path.Join(dir, name), damaged)
			before := s.tree(dir)
			s.fails(s.command(line), path.Join(dir, name))
			s.same(s.tree(dir).visible(), before.visible())
		}
		s.write(path.Join(dir, name), whole)
	}
	s.ok(line)
}

func TestDamagedRunIsRefused(t *testing.T) {
	s := newSite(t, train+" --out trained", mine+" --out mined", "blend trained mined --out blended")
	s.refusesDamage("trained", "eval trained", "model.safetensors", "data.safetensors", "settings.toml")
	s.refusesDamage("blended", "eval blended", "rules.safetensors", "weights.safetensors", "blend.toml")

	// Each of these would still parse, and give other ranks or a wrong account of them.
	for name, change := range map[string][2]string{"settings.toml": {"'l1'", "'l2'"}, "run.json": {`"relations": 3`, `"relations": 2`}} {
		s.copy("trained", "out")
		s.write("out/"+name, strings.Replace(s.tree("out")[name], change[0], change[1], 1))
		s.fails(s.command("eval out"), name, "has been altered")
		s.fails(s.command("train --resume --out out"), name, "has been altered")
		s.ok(train + " --out out --force")
	}
	for _, name := range []string{"settings.toml", "run.json"} {
		s.write("out/"+name, strings.ReplaceAll(s.tree("out")[name], "\n", "\r\n"))
	}
	s.ok("eval out")
}

func TestDamagedCheckpointIsRefused(t *testing.T) {
	s := newSite(t)
	s.must(os.CopyFS(s.path("out"), os.DirFS("../../pipeline/testdata/format-1-unfinished")))
	s.write("out/.kge-run.lock", "")
	s.copy("out", "restarted")
	s.refusesDamage("out", "train --resume --out out", "checkpoint.safetensors", "data.safetensors")

	// What the message advises leads to a finished run too.
	s.write("restarted/checkpoint.safetensors", "")
	s.fails(s.command("train --resume --out restarted"), "delete it, and --resume starts the run over")
	s.must(os.Remove(s.path("restarted/checkpoint.safetensors")))
	s.ok("train --resume --out restarted")
	s.ok("eval restarted")
}

func TestDamagedRanksAreRefused(t *testing.T) {
	s := newSite(t, "bench grid.toml --out out")
	for name := range s.tree("out") {
		if strings.HasSuffix(name, ".ranks") && strings.Contains(name, "transe-seed1") {
			s.refusesDamage("out", "bench grid.toml --out out", name)
			return
		}
	}
	t.Error("the grid has no ranks")
}
