package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
)

func init() {
	suites["datalog"] = timeDatalog
	suites["lubm"] = timeLUBM
	suites["backward"] = timeBackward
}

// timeDatalog races recursive programs against the same recursion in DuckDB.
func timeDatalog(b *bench) error {
	const (
		paths    = "r(X, Y) :- edge(X, Y).\nr(X, Z) :- r(X, Y), edge(Y, Z).\n"
		pathsSQL = "SELECT a, b FROM edge UNION SELECT r.x, edge.b FROM r JOIN edge ON r.y = edge.a"
	)
	random := rand.New(rand.NewPCG(1, 1))
	hasDuckDB := onPath("duckdb")
	printHeader("Work", "Facts", "kge", "DuckDB", "Speed-up")
	for i, work := range []struct {
		name, rules, sql string
		edges            int
		edge             func(int) (int, int)
	}{
		{"Transitive closure, random graph", paths, pathsSQL, 8400, func(int) (int, int) { return random.IntN(2800), random.IntN(2800) }},
		{"Transitive closure, chain", paths, pathsSQL, 3999, func(i int) (int, int) { return i, i + 1 }},
		{
			"Same generation, binary tree",
			"r(X, Y) :- edge(X, P), edge(Y, P), X != Y.\nr(X, Y) :- edge(X, A), r(A, B), edge(Y, B).\n",
			"SELECT e.a, f.a FROM edge e JOIN edge f ON e.b = f.b WHERE e.a != f.a " +
				"UNION SELECT e.a, f.a FROM r JOIN edge e ON e.b = r.x JOIN edge f ON f.b = r.y",
			4094, func(i int) (int, int) { return i + 2, (i + 2) / 2 },
		},
		{
			"Paths of two edges, sparse random graph", "r(X, Z) :- edge(X, Y), edge(Y, Z).\n",
			"SELECT DISTINCT e.a, f.b FROM edge e JOIN edge f ON e.b = f.a",
			2_000_000, func(int) (int, int) { return random.IntN(500_000), random.IntN(500_000) },
		},
		{
			"Counting each node's edges, sparse random graph", "r(X, N) :- edge(X, _), N = count{Y : edge(X, Y)}.\n",
			"SELECT a, count(DISTINCT b) FROM edge GROUP BY a",
			2_000_000, func(int) (int, int) { return random.IntN(500_000), random.IntN(500_000) },
		},
	} {
		if !b.wants(work.name) {
			continue
		}
		var table strings.Builder
		for i := range work.edges {
			from, to := work.edge(i)
			fmt.Fprintf(&table, "%d\t%d\n", from, to)
		}
		dir := filepath.Join(b.scratch, "datalog"+strconv.Itoa(i))
		if err := os.CopyFS(dir, fstest.MapFS{"edge.tsv": {Data: []byte(table.String())}, "r.dl": {Data: []byte(work.rules)}}); err != nil {
			return err
		}
		var duckDB []string
		if hasDuckDB {
			duckDB = []string{"duckdb", "-noheader", "-list", "-c", fmt.Sprintf(
				"SET threads = %d; CREATE TABLE edge AS FROM read_csv('%s', delim = '\t', header = false, columns = {a: 'INT', b: 'INT'}); "+
					"WITH RECURSIVE r(x, y) AS (%s) SELECT count(*) FROM r",
				b.threads, strings.ReplaceAll(filepath.Join(dir, "edge.tsv"), "'", "''"), work.sql)}
		}
		times, err := b.race(b.reason("query", "--facts", dir, filepath.Join(dir, "r.dl"), "--goal", "r(X, Y)", "--count"), duckDB)
		if err != nil {
			return err
		}
		facts := strings.TrimSpace(times[0].stdout)
		if theirs := strings.TrimSpace(times[1].stdout); hasDuckDB && theirs != facts {
			return fmt.Errorf("%s: kge counts %s, but DuckDB %s", work.name, facts, theirs)
		}
		printRow(work.name, facts, inSeconds(times[0].seconds), inSeconds(times[1].seconds), speedup(times[0].seconds, times[1].seconds))
	}
	return nil
}

func (b *bench) reason(args ...string) []string {
	return append([]string{b.kge, "--quiet", "--threads", strconv.Itoa(b.threads)}, args...)
}

func inSeconds(seconds float64) string {
	if seconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f s", seconds)
}

// lubmFiles returns the ontology, and LUBM(10) as plain Turtle.
func (b *bench) lubmFiles() (ontology, turtle string, err error) {
	ontology, turtle = filepath.Join(b.data, "rdf", "lubm", "univ-bench.owl"), filepath.Join(b.scratch, "lubm10-plain.ttl")
	return ontology, turtle, gunzip(filepath.Join(b.data, "rdf", "lubm", "lubm10.ttl.gz"), turtle)
}

// timeLUBM materializes LUBM(10). Soufflé has no package, so its time is carried over as a multiple of
// the time in which serdi rewrites the same file, measured once with both on one machine.
func timeLUBM(b *bench) error {
	ontology, turtle, err := b.lubmFiles()
	if err != nil {
		return err
	}
	var serdi []string
	if onPath("serdi") {
		serdi = []string{"sh", "-c", `exec serdi -i turtle -o ntriples "$0" > /dev/null`, turtle}
	}
	printHeader("Rules", "Triples", "kge, counting", "kge, writing", "serdi", "Speed-up over Soufflé, estimated")
	for _, set := range []struct {
		name            string
		soufflePerSerdi float64
	}{{"rdfs", 2.9}, {"owl-rl", 6.2}} {
		if !b.wants(set.name) {
			continue
		}
		materialize := func(args ...string) []string {
			return append(b.reason("materialize", ontology, turtle, "--rules", set.name), args...)
		}
		times, err := b.race(materialize("--count"), materialize("--out", os.DevNull), serdi)
		if err != nil {
			return err
		}
		printRow(set.name, strings.TrimSpace(times[0].stdout), inSeconds(times[0].seconds), inSeconds(times[1].seconds),
			inSeconds(times[2].seconds), speedup(times[0].seconds, set.soufflePerSerdi*times[2].seconds))
	}
	return nil
}

// timeBackward answers the LUBM queries in both directions. The times are kge's own, from the end of loading.
func timeBackward(b *bench) error {
	ontology, turtle, err := b.lubmFiles()
	if err != nil {
		return err
	}
	printHeader("Query", "Answers", "Backward", "Forward", "Speed-up")
	for number := 1; number <= 14; number++ {
		name := fmt.Sprintf("q%02d", number)
		if !b.wants(name) {
			continue
		}
		var seconds [2][]float64
		var report struct {
			Count   int
			Seconds float64
		}
		for i := range 2 * b.repeats {
			run, err := timeCommand(b.reason("query", ontology, turtle, "--rules", "owl-rl", "--count", "--json",
				"--sparql", filepath.Join(b.data, "rdf", "lubm", "queries", name+".rq"), "--direction", []string{"backward", "forward"}[i%2]))
			if err != nil {
				return err
			}
			if err := json.Unmarshal([]byte(run.stdout), &report); err != nil {
				return err
			}
			seconds[i%2] = append(seconds[i%2], report.Seconds)
		}
		backward, forward := slices.Sorted(slices.Values(seconds[0]))[b.repeats/2], slices.Sorted(slices.Values(seconds[1]))[b.repeats/2]
		printRow(name, strconv.Itoa(report.Count), fmt.Sprintf("%.1f ms", 1000*backward), fmt.Sprintf("%.1f ms", 1000*forward), speedup(backward, forward))
	}
	return nil
}
