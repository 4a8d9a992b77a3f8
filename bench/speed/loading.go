package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"example.com/kge/internal/atomicfile"
)

func init() { suites["loading"] = loading }

// loading times "kge data stats", which parses, interns, drops repeats and indexes, beside serdi,
// which parses and writes N-Triples that nobody reads.
func loading(b *bench) error {
	lubm := filepath.Join(b.data, "rdf", "lubm", "lubm10.ttl.gz")
	convert := func(from string) func(string) error {
		return func(to string) error { return exec.Command(b.kge, "data", "convert", from, "--out", to).Run() }
	}
	serdi := onPath("serdi")
	printHeader("input", "MB", "kge, s", "serdi, s", "speed-up")
	for _, row := range []struct {
		name, file string
		make       func(path string) error
	}{
		{"LUBM(10), N-Triples", "lubm.nt", convert(lubm)},
		{"LUBM(10), Turtle", "lubm.ttl", func(path string) error { return gunzip(lubm, path) }},
		{"synthetic, N-Triples", "skewed.nt", writeSkewed},
		{"synthetic, Turtle", "skewed.ttl", func(path string) error {
			source := filepath.Join(b.scratch, "source.nt")
			defer os.Remove(source)
			return cmp.Or(writeSkewed(source), convert(source)(path))
		}},
	} {
		if !b.wants(row.name) {
			continue
		}
		path := filepath.Join(b.scratch, row.file)
		if err := row.make(path); err != nil {
			return fmt.Errorf("making %s: %w", row.file, err)
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		var peer []string
		if serdi {
			peer = []string{"sh", "-c", `exec serdi "$0" >/dev/null`, path}
		}
		times, err := b.race([]string{b.kge, "data", "stats", "--threads", strconv.Itoa(b.threads), path}, peer)
		if err != nil {
			return err
		}
		kge, other := times[0].seconds, times[1].seconds
		printRow(row.name, fmt.Sprint(info.Size()/1e6), fmt.Sprintf("%.2f", kge), fmt.Sprintf("%.2f", other), speedup(kge, other))
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func gunzip(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return atomicfile.Write(to, func(w io.Writer) error {
		_, err := io.Copy(w, text)
		return err
	})
}

// writeSkewed writes a graph that is hard on interning: 1.5 million triples in random order over
// 400,000 entities of skewed degree, with a literal in every fourth.
func writeSkewed(path string) error {
	random := rand.New(rand.NewPCG(1, 1))
	skewed := func(n int) int { return random.IntN(1 + random.IntN(n)) }
	return atomicfile.Write(path, func(w io.Writer) error {
		for i := range 1_500_000 {
			fmt.Fprintf(w, "<https://example.org/entity/Q%d> <https://example.org/property/P%d> ", random.IntN(400_000), skewed(800))
			if i%4 == 0 {
				fmt.Fprintf(w, "\"Straße %d, and a \\\"note\\\" on it\"@de .\n", random.Uint32())
			} else {
				fmt.Fprintf(w, "<https://example.org/entity/Q%d> .\n", skewed(400_000))
			}
		}
		return nil
	})
}
