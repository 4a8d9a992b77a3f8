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

// loading times "kge data stats", which parses, interns, drops repeats and counts, beside serdi,
// which parses and writes N-Triples that nobody reads, and rapper, which only parses.
func loading(b *bench) error {
	lubm := filepath.Join(b.data, "rdf", "lubm", "lubm10.ttl.gz")
	// via makes a file by converting another.
	via := func(name string, source func(string) error, convert func(from, to string) *exec.Cmd) func(string) error {
		return func(path string) error {
			from := filepath.Join(b.scratch, name)
			defer os.Remove(from)
			return cmp.Or(source(from), convert(from, path).Run())
		}
	}
	unpackLUBM := func(path string) error { return gunzip(lubm, path) }
	byKge := func(from, to string) *exec.Cmd { return exec.Command(b.kge, "data", "convert", from, "--out", to) }
	byRapper := func(from, to string) *exec.Cmd {
		return exec.Command("sh", "-c", `exec rapper -q -i turtle -o rdfxml "$0" >"$1"`, from, to)
	}
	peers := map[string]string{"serdi": `exec serdi "$0" >/dev/null`, "rapper": `exec rapper -q -c "$0"`}
	printHeader("input", "MB", "kge, s", "peer", "peer, s", "speed-up")
	for _, row := range []struct {
		name, file, peer string
		make             func(path string) error
	}{
		{"LUBM(10), N-Triples", "lubm.nt", "serdi", via("source.ttl", unpackLUBM, byKge)},
		{"LUBM(10), Turtle", "lubm.ttl", "serdi", unpackLUBM},
		{"LUBM(10), RDF/XML", "lubm.rdf", "rapper", via("source.ttl", unpackLUBM, byRapper)},
		{"shuffled synthetic, N-Triples", "skewed.nt", "serdi", writeSkewed},
		{"shuffled synthetic, Turtle", "skewed.ttl", "serdi", via("source.nt", writeSkewed, byKge)},
		{"20 million synthetic rows, TSV", "large.tsv", "", largeGraph.write},
	} {
		if !b.wants(row.name) {
			continue
		}
		path := filepath.Join(b.scratch, row.file)
		var peer []string
		if row.peer != "" && onPath(row.peer) {
			peer = []string{"sh", "-c", peers[row.peer], path}
		} else if row.peer == "rapper" {
			continue // it writes the input too
		}
		if err := row.make(path); err != nil {
			return fmt.Errorf("making %s: %w", row.file, err)
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		times, err := b.race([]string{b.kge, "data", "stats", "--threads", strconv.Itoa(b.threads), path}, peer)
		if err != nil {
			return err
		}
		kge, other := times[0].seconds, "–"
		if peer != nil {
			other = fmt.Sprintf("%.2f", times[1].seconds)
		}
		printRow(row.name, fmt.Sprint(info.Size()/1e6), fmt.Sprintf("%.2f", kge), cmp.Or(row.peer, "–"), other, speedup(kge, times[1].seconds))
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
	return atomicfile.Write(path, func(w io.Writer) error {
		for i := range 1_500_000 {
			fmt.Fprintf(w, "<https://example.org/entity/Q%d> <https://example.org/property/P%d> ", random.IntN(400_000), skewed(random, 800))
			if i%4 == 0 {
				fmt.Fprintf(w, "\"Straße %d, and a \\\"note\\\" on it\"@de .\n", random.Uint32())
			} else {
				fmt.Fprintf(w, "<https://example.org/entity/Q%d> .\n", skewed(random, 400_000))
			}
		}
		return nil
	})
}

// skewed returns a number below n, and low ones more often.
func skewed(random *rand.Rand, n int) int { return random.IntN(1 + random.IntN(n)) }
